/* What a driver in C or C++ uses. It comes before the student's code, out of reach of its macros,
 * and so includes next to nothing that could clash with their names. */
#ifdef __cplusplus
extern "C" {
#endif
typedef int labgrader_size;
typedef void (*labgrader_script)(labgrader_size);
extern const labgrader_script labgrader_scripts[];
extern const char labgrader_mark[];
void labgrader_step(void);
void labgrader_returned(void);
void labgrader_begin_value(void);
void labgrader_end_value(void);
void labgrader_sign(const char *sign);
void labgrader_text(const char *text, unsigned long length);
void labgrader_string(const char *text, unsigned long room);
void labgrader_plain(char kind, const void *value, unsigned long size);
void labgrader_items(char kind, const void *items, unsigned long size, unsigned long whole);
#ifdef __cplusplus
}
#endif

#ifndef __cplusplus
#define LABGRADER_KINDS(F) \
    F(_Bool, 'b') F(char, 'c') F(signed char, 'i') F(short, 'i') F(int, 'i') F(long, 'i') \
    F(long long, 'i') F(unsigned char, 'u') F(unsigned short, 'u') F(unsigned, 'u') \
    F(unsigned long, 'u') F(unsigned long long, 'u') F(float, 'f') F(double, 'f') \
    F(long double, 'f') F(char *, 's') F(const char *, 's')
#define LABGRADER_ONE(type, kind) type: kind,
#define LABGRADER_MANY(type, kind) \
    __typeof__(type)(*)[]: kind + 256 * sizeof(type), \
    const __typeof__(type)(*)[]: kind + 256 * sizeof(type),
#define LABGRADER_IS_VOID(...) __builtin_types_compatible_p(__typeof__(__VA_ARGS__), void)
#define LABGRADER_VALUE(...) do { \
    __auto_type labgrader_it = __builtin_choose_expr( \
        LABGRADER_IS_VOID(__VA_ARGS__), ((__VA_ARGS__), 0), (__VA_ARGS__)); \
    unsigned long labgrader_array = \
        _Generic((__typeof__(__VA_ARGS__) *)0, LABGRADER_KINDS(LABGRADER_MANY) default: 0); \
    char labgrader_kind = _Generic(labgrader_it, LABGRADER_KINDS(LABGRADER_ONE) \
        default: __builtin_classify_type(labgrader_it) == 5 ? 'p' : '?'); \
    if (LABGRADER_IS_VOID(__VA_ARGS__)) break; \
    labgrader_begin_value(); \
    if (labgrader_array) \
        labgrader_items(labgrader_array % 256, &labgrader_it, labgrader_array / 256, \
                        sizeof(__typeof__(__VA_ARGS__))); \
    else labgrader_plain(labgrader_kind, &labgrader_it, sizeof labgrader_it); \
    labgrader_end_value(); \
} while (0)
#else
#include <iosfwd>
#include <type_traits>
#include <utility>

namespace labgrader {
void raised(bool expected);
std::ostream &begin_text();
void end_text();

/* Of the overloads that a value fits, the one with the highest rank is taken. */
template <int N> struct Rank : Rank<N - 1> {};
template <> struct Rank<0> {};
template <bool B> using If = typename std::enable_if<B>::type;
template <class T> using Bare = typename std::remove_cv<T>::type;

struct Writer {
    template <class T> static void any(T &&value) { write(value, Rank<9>()); }

    template <class T> static If<std::is_arithmetic<T>::value> write(T &value, Rank<9>) {
        char kind = std::is_same<Bare<T>, bool>::value ? 'b'
                  : std::is_same<Bare<T>, char>::value ? 'c'
                  : std::is_floating_point<T>::value   ? 'f'
                  : std::is_signed<T>::value           ? 'i' : 'u';
        Bare<T> copy = value;
        labgrader_plain(kind, &copy, sizeof copy);
    }
    template <class T> static If<std::is_enum<T>::value> write(T &value, Rank<9>) {
        any(static_cast<long long>(value));
    }
    template <class T>
    static If<std::is_convertible<T &, const char *>::value && !std::is_class<T>::value>
    write(T &value, Rank<8>) {
        labgrader_string(value, std::is_array<T>::value ? sizeof value : ~0ul);
    }
    template <class T> static If<std::is_same<typename T::traits_type::char_type, char>::value>
    write(T &value, Rank<8>, decltype(std::declval<T &>().data()) * = 0) {
        labgrader_text(value.data(), value.size());
    }
    template <class T>
    static auto write(T &value, Rank<7>) -> decltype(void(value.has_value()), void(*value)) {
        value.has_value() ? any(*value) : labgrader_sign("None");
    }
    template <class T> static auto write(T &value, Rank<6>, typename T::mapped_type * = 0)
        -> decltype(void(value.begin()->second)) {
        labgrader_sign("{");
        for (auto &&entry : value)
            any(entry.first), labgrader_sign(":"), any(entry.second), labgrader_sign(",");
        labgrader_sign("}");
    }
    template <class T> static auto write(T &value, Rank<5>, typename T::key_type * = 0)
        -> decltype(void(value.begin() != value.end())) {
        items(value, "unordered([", "])");
    }
    template <class T>
    static auto write(T &value, Rank<4>) -> decltype(void(value.begin() != value.end())) {
        items(value, "[", "]");
    }
    template <class T>
    static If<std::is_array<T>::value> write(T &value, Rank<4>) { items(value, "[", "]"); }
    template <class T> static If<(sizeof(std::tuple_size<Bare<T>>) > 0)> write(T &value, Rank<3>) {
        labgrader_sign("(");
        parts<0>(value, Rank<1>());
        labgrader_sign(")");
    }
    /* An item of a vector<bool>. */
    template <class T>
    static auto write(T &value, Rank<3>) -> decltype(value.flip(), void(bool(value))) {
        any(bool(value));
    }
    template <class T>
    static auto write(T &value, Rank<2>) -> decltype(void(*value), void(value == nullptr)) {
        labgrader_sign(value == nullptr ? "None" : "other('a pointer')");
    }
    template <class T>
    static auto write(T &value, Rank<1>) -> decltype(void(begin_text() << value)) {
        begin_text() << value;
        end_text();
    }
    template <class T> static void write(T &, Rank<0>) { labgrader_sign("other('an object')"); }

    template <class T> static void items(T &value, const char *open, const char *close) {
        labgrader_sign(open);
        for (auto &&item : value) any(item), labgrader_sign(",");
        labgrader_sign(close);
    }
    template <unsigned I, class T>
    static If<(I < std::tuple_size<Bare<T>>::value)> parts(T &value, Rank<1>) {
        using std::get;
        any(get<I>(value)), labgrader_sign(",");
        parts<I + 1>(value, Rank<1>());
    }
    template <unsigned I, class T> static void parts(T &, Rank<0>) {}
};

/* `Value(), (expression)` reports the expression's value, and is plain C++ if it has none. */
struct Value {
    template <class T> void operator,(T &&value) && {
        labgrader_begin_value();
        Writer::any(value);
        labgrader_end_value();
    }
};
}
#endif
