"""The headers of C++17's standard library."""

STANDARD_HEADERS = (
    *("algorithm", "any", "array", "atomic", "bitset", "charconv", "chrono", "complex"),
    *("condition_variable", "deque", "exception", "filesystem", "forward_list", "fstream"),
    *("functional", "future", "initializer_list", "iomanip", "ios", "iosfwd", "iostream"),
    *("istream", "iterator", "limits", "list", "locale", "map", "memory", "mutex", "new"),
    *("numeric", "optional", "ostream", "queue", "random", "ratio", "regex", "set"),
    *("shared_mutex", "sstream", "stack", "stdexcept", "streambuf", "string", "string_view"),
    *("system_error", "thread", "tuple", "type_traits", "typeindex", "typeinfo"),
    *("unordered_map", "unordered_set", "utility", "valarray", "variant", "vector"),
    *("cassert", "cctype", "cerrno", "cfloat", "cinttypes", "climits", "clocale", "cmath"),
    *("csignal", "cstdarg", "cstddef", "cstdint", "cstdio", "cstdlib", "cstring", "ctime"),
    *("cwchar", "cwctype"),
)
