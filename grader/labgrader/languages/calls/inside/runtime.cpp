/* What C++ adds to runtime.c, which stands before this text. */
#include <cxxabi.h>

#include <cstdlib>
#include <exception>
#include <iostream>
#include <sstream>
#include <string>
#include <typeinfo>

static void flush_streams(void) {
    if (std::cout.good()) std::cout.flush();
}

namespace {
/* How the Itanium ABI, which g++ and clang follow, records a class's bases. */
struct OneBase {
    const void *table, *name;
    const std::type_info *base;
};
struct ManyBases {
    const void *table, *name;
    unsigned flags, count;
    struct { const std::type_info *type; long offset; } bases[1];
};

void write_lineage(const std::type_info &type) {
    char *name = abi::__cxa_demangle(type.name(), nullptr, nullptr, nullptr);
    std::fprintf(reports, "%s|", name ? name : type.name());
    std::free(name);
    const std::string layout = typeid(type).name();
    if (layout.find("__si_class") != std::string::npos)
        write_lineage(*reinterpret_cast<const OneBase &>(type).base);
    if (layout.find("__vmi_class") != std::string::npos) {
        const ManyBases &many = reinterpret_cast<const ManyBases &>(type);
        for (auto *base = many.bases; base < many.bases + many.count; base++)
            write_lineage(*base->type);
    }
}

std::string message() {
    try {
        throw;
    } catch (const std::exception &error) {
        return error.what();
    } catch (const std::string &text) {
        return text;
    } catch (const char *text) {
        return text ? text : "";
    } catch (...) {
        return "";
    }
}

std::ostringstream text;
}

void labgrader::raised(bool expected) {
    if (expected && step == counted_step) _exit(LABGRADER_COUNTED);
    const std::string said = message();
    begin_report(expected ? "raised" : "failed");
    write_lineage(*abi::__cxa_current_exception_type());
    std::fputs(": ", reports);
    for (char sign : said) std::fputc(sign == '\n' ? ' ' : sign, reports);
    end_report();
}

std::ostream &labgrader::begin_text() {
    text.str("");
    return text;
}

void labgrader::end_text() {
    const std::string written = text.str();
    labgrader_sign("other(");
    labgrader_text(written.data(), written.size());
    labgrader_sign(")");
}
