"""The driver for C and C++."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from labgrader.languages.base import Bundle, Driver, Program
from labgrader.languages.calls.script import Script, ScriptStep
from labgrader.languages.calls.sources import (
    DriverSource,
    inside,
    mark_of,
    script_name,
    statements_of,
)
from labgrader.languages.tokens import without_comments

# Only the headers that the calls need are included, since any may clash with a student's names.
_C_HEADERS = {
    "stddef.h": "NULL size_t",
    "stdbool.h": "bool true false",
    "stdint.h": "int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t SIZE_MAX",
    "limits.h": "INT_MAX INT_MIN UINT_MAX LONG_MAX LONG_MIN LLONG_MAX LLONG_MIN CHAR_MAX",
    "stdio.h": "printf puts putchar sprintf snprintf fprintf fopen fclose fgets FILE stdin stdout",
    "stdlib.h": "malloc calloc realloc free qsort rand srand abs atoi",
    "string.h": "strlen strcmp strncmp strcpy strncpy strcat strdup memcmp memcpy memset",
    "math.h": "fabs sqrt pow floor ceil isnan INFINITY NAN M_PI",
}
_TEMPLATES = (
    "vector list deque array map set unordered_map unordered_set queue stack tuple optional"
)
_CPP_HEADERS = {
    **{name: name for name in _TEMPLATES.split()},
    "string": "string to_string stoi",
    "string_view": "string_view",
    "utility": "pair make_pair move swap",
    "iostream": "cout cin cerr endl boolalpha",
    "sstream": "stringstream istringstream ostringstream",
    "fstream": "fstream ifstream ofstream",
    "stdexcept": "exception out_of_range invalid_argument runtime_error logic_error",
    "memory": "unique_ptr shared_ptr make_unique make_shared",
    "functional": "function less greater",
    "limits": "numeric_limits",
    "random": "mt19937 uniform_int_distribution",
}
_CPP_HEADER_OF = {name: header for header, names in _CPP_HEADERS.items() for name in names.split()}
STANDARD_NAMES = {"std", *_CPP_HEADER_OF, *" ".join(_C_HEADERS.values()).split()}
_FOR_OTHER_NAMES = ("algorithm", "numeric", "iterator", "cmath")
# These need no `std::` in a call. A whole `using namespace` would let std::gcd stand in for theirs.
_BARE = re.compile(
    r"(?<![\w:.>])(?:(string|cout|cin|endl|[io]?stringstream|make_pair|to_string)\b"
    rf"|({_TEMPLATES.replace(' ', '|')}|pair|unique_ptr|shared_ptr)\s*<)"
)
_ARRAY = "#ifndef ARRAY\n#define ARRAY(items, n) (*(__typeof__(*(items))(*)[n])(items))\n#endif"


def write(program: Program, scripts: Sequence[Script]) -> DriverSource:
    is_cpp = program.language == "cpp"
    suffix = "cpp" if is_cpp else "c"
    steps = [step for script in scripts for step in script.steps]
    code = "\n".join(step.code for step in steps)
    theirs = _their_text(program)
    lines = [
        '#include "labgrader_calls.h"',
        *(f'#include "{name}"' for name in _sources(program.bundle)),
        *dict.fromkeys(line for step in steps for line in statements_of(step).headings),
        *(f"#include <{name}>" for name in dict.fromkeys(_headers(code, theirs, is_cpp))),
        _ARRAY,
    ]
    for number, script in enumerate(scripts):
        lines.append(f"static void {script_name(number)}(labgrader_size {_size_name(script)}) {{")
        body = [line for step in script.steps for line in _step(step, is_cpp)]
        if is_cpp:
            bare = _bare_names("\n".join(step.code for step in script.steps), theirs)
            lines += [*(f"using std::{name};" for name in bare), "try {"]
            lines += [*body, "} catch (...) { labgrader::raised(false); } }"]
        else:
            lines += ["{", *body, "} }"]
    names = ", ".join(script_name(number) for number in range(len(scripts)))
    lines.append(f"const labgrader_script labgrader_scripts[] = {{{names}}};")
    lines.append(f'const char labgrader_mark[] = "{mark_of(program)}";')
    files = {
        f"labgrader_calls.{suffix}": "\n".join([*lines, ""]).encode(),
        "labgrader_calls.h": inside("calls.h"),
        f"labgrader_runtime.{suffix}": inside("runtime.c") + inside("runtime.cpp") * is_cpp,
    }
    # The compiler must not put its own `strlen` in the place of the student's.
    driver = Driver(files, flags=("-fno-builtin",), debug=True)
    return DriverSource(driver, f"labgrader_calls.{suffix}")


def _sources(bundle: Bundle) -> list[str]:
    """What a driver includes. Templates in `stack.cpp` work only if their user includes that."""
    main = PurePosixPath(bundle.main)
    for path in map(PurePosixPath, bundle.files):
        is_twin = path != main and path.with_suffix("") == main.with_suffix("")
        if is_twin and main.suffix.startswith(".h") and path.name not in bundle.text(str(main)):
            text = without_comments(bundle.text(str(path)), "cpp")
            if re.search(r"\btemplate\s*<", text):
                return [path.name] if main.name in text else [main.name, path.name]
    return [main.name]


def _size_name(script: Script) -> str:
    return "n" if script.sized else "labgrader_unused"


def _step(step: ScriptStep, is_cpp: bool) -> list[str]:
    parts = statements_of(step)
    last = f"{parts.last};"
    if step.reads:
        last = (
            f"labgrader::Value(), ({parts.last});" if is_cpp else f"LABGRADER_VALUE({parts.last});"
        )
    lines = [last, "labgrader_returned();"]
    if step.raises and is_cpp:
        lines = ["try {", *lines, "} catch (...) { labgrader::raised(true); }"]
    return ["labgrader_step();", parts.before, *lines]


def _their_text(program: Program) -> str:
    provided = (data.decode(errors="replace") for data in program.context.provided.values())
    return "\n".join([*map(program.bundle.text, program.bundle.files), *provided])


def _defines(text: str, name: str) -> bool:
    """Whether the student's or the course's code seems to have a type or function of that name."""
    as_type = rf"\b(?:class|struct|define|using)\s+{name}\b(?!:)|\btypedef\b[^;]*\b{name}\b[^;>]*;"
    as_function = rf"^\w[\w \t*&:<>]*[ *&]{name}\s*\([^;{{]*\)\s*\{{"
    return bool(re.search(f"{as_type}|{as_function}", text, re.MULTILINE))


def _bare_names(code: str, theirs: str) -> list[str]:
    names = dict.fromkeys("".join(found) for found in _BARE.findall(code))
    return [name for name in names if not _defines(theirs, name)]


def _headers(code: str, theirs: str, is_cpp: bool) -> Iterator[str]:
    words = set(re.findall(r"(?<![\w.>])\w+", code))
    for header, names in _C_HEADERS.items():
        if any(not _defines(theirs, name) for name in words.intersection(names.split())):
            yield from [] if is_cpp and header == "stdbool.h" else [header]
    if is_cpp:
        for name in [*re.findall(r"\bstd::(\w+)", code), *_bare_names(code, theirs)]:
            yield from [_CPP_HEADER_OF[name]] if name in _CPP_HEADER_OF else _FOR_OTHER_NAMES
