"""How C and C++ differ."""

from __future__ import annotations

from dataclasses import dataclass

from labgrader.languages.cpp import toolchain

HEADERS = (".h", ".hh", ".hpp", ".hxx", ".tpp", ".ipp", ".inl", ".tcc", ".inc")


@dataclass(frozen=True)
class CDialect:
    name: str
    language: str  # as the compiler's -x takes it
    program: str
    sources: tuple[str, ...]
    standards: tuple[str, ...]  # the usual one first
    flags: tuple[str, ...]
    sign: str


CPP = CDialect(
    "cpp",
    "c++",
    "g++",
    (".cpp", ".cc", ".cxx", ".c++"),
    (toolchain.STANDARD, "-std=gnu++20", "-std=gnu++11"),
    (),
    r"#\s*include\s*<\w+>|std::",
)
# Older compilers let a variable be defined in a header, which is what -fcommon allows.
C = CDialect(
    "c",
    "c",
    "gcc",
    (".c",),
    ("-std=gnu17", "-std=gnu2x", "-std=gnu89"),
    ("-fcommon",),
    r"#\s*include\s*<\w+\.h>",
)
