"""The driver for Java."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ast_grep_py import SgRoot

from labgrader.languages.base import Driver, Program
from labgrader.languages.calls.script import Script, ScriptStep
from labgrader.languages.calls.sources import (
    DriverSource,
    inside,
    mark_of,
    script_name,
    statements_of,
)
from labgrader.syntax.nodes import field_text, parts_of

_CLASS = "LabgraderCalls"
# A class of the student's goes before one of these with the same name.
_PACKAGES = ("java.io", "java.math", "java.util", "java.util.function", "java.util.stream")
_STRING_OR_CALL = re.compile(r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|(?<![\w.])\w+(?=\s*\()""")
_PRIVATE = re.compile(r"\bprivate(?=\s+static\b[^=;({]*\b(\w+)\s*\()")
_MAY_STAND_ALONE = ("method_invocation", "assignment_expression", "update_expression")


def write(program: Program, scripts: Sequence[Script]) -> DriverSource:
    package: str = getattr(program, "package", "")
    steps = [step for script in scripts for step in script.steps]
    methods = _static_methods(program.bundle.text(program.bundle.main))
    lines = [
        f"package {package};" if package else "",
        *(f"import {name}.*;" for name in (*_PACKAGES, *_other_packages(program))),
        *dict.fromkeys(line for step in steps for line in statements_of(step).headings),
        f"public class {_CLASS} {{",
        "public static void main(java.lang.String[] arguments) throws java.lang.Exception {",
        f'labgrader.Reports.begin("{mark_of(program)}");',
        "int n = java.lang.Integer.parseInt(arguments[1]);",
        "try { switch (java.lang.Integer.parseInt(arguments[0])) {",
        *(f"case {number}: {script_name(number)}(n); break;" for number in range(len(scripts))),
        "} } catch (java.lang.Throwable error) { labgrader.Reports.raised(error, false); }",
        "labgrader.Reports.end(); }",
    ]
    for number, script in enumerate(scripts):
        size = "n" if script.sized else "labgraderUnused"
        lines.append(f"static void {script_name(number)}(int {size}) throws java.lang.Throwable {{")
        code = "\n".join(line for step in script.steps for line in _step(step))
        lines += [_qualified(code, methods), "}"]
    files = {
        **_opened(program, steps),
        f"{_CLASS}.java": "\n".join([*lines, "}", ""]).encode(),
        "labgrader/Reports.java": inside("Reports.java"),
    }
    main = f"{package}.{_CLASS}" if package else _CLASS
    return DriverSource(Driver(files, main, debug=True), f"{_CLASS}.java")


def _static_methods(text: str) -> dict[str, str]:
    """The class of each static method in a file's outermost classes."""
    return {
        field_text(member, "name"): field_text(kind, "name")
        for kind in reversed(parts_of(SgRoot(text, "java").root()))
        for member in parts_of(kind.field("body"))
        if member.kind() == "method_declaration" and "static" in parts_of(member)[0].text().split()
    }


def _qualified(code: str, methods: dict[str, str]) -> str:
    """The code with `Lab.fib(10)` for `fib(10)`. A class in no package cannot be imported from."""

    def with_class(call: re.Match[str]) -> str:
        return f"{methods[call[0]]}.{call[0]}" if call[0] in methods else call[0]

    return _STRING_OR_CALL.sub(with_class, code)


def _opened(program: Program, steps: Sequence[ScriptStep]) -> dict[str, bytes]:
    """The source without `private` on the static methods that are called, if it has any such.

    Their author has called them from `main`, where that makes no difference.
    """
    text = program.bundle.text(program.bundle.main)
    names = {name for step in steps for name in re.findall(r"\w+", step.code)}
    opened = _PRIVATE.sub(
        lambda found: " " * len(found[0]) if found[1] in names else found[0], text
    )
    return {} if opened == text else {program.bundle.main.rpartition("/")[2]: opened.encode()}


def _other_packages(program: Program) -> list[str]:
    """The student's packages, so that a call need not know how they are arranged."""
    texts = (program.bundle.text(path) for path in program.bundle.files if path.endswith(".java"))
    found = (SgRoot(text, "java").root().find(kind="package_declaration") for text in texts)
    return sorted({parts_of(each)[-1].text() for each in found if each})


def _step(step: ScriptStep) -> list[str]:
    parts = statements_of(step)
    if step.reads:
        last = f"labgrader.Reports.value({parts.last});"
    elif _is_only_a_value(parts.last):
        last = f"{{ java.lang.Object labgraderValue = {parts.last}; }}"
    else:
        last = f"{parts.last};"
    lines = [last, "labgrader.Reports.returned();"]
    if step.raises:
        caught = "java.lang.Throwable labgraderError"
        lines = ["try {", *lines, f"}} catch ({caught}) {{"]
        lines.append("labgrader.Reports.raised(labgraderError, true); }")
    return [parts.before, *lines]


def _is_only_a_value(code: str) -> bool:
    """Java lets `a[5]` or `1 / x` stand only where its value is used."""
    block = SgRoot(f"class A {{ void f() {{ {code}; }} }}", "java").root().find(kind="block")
    first = next(iter(parts_of(block)), None)
    if first is None or first.kind() != "expression_statement":
        return False
    return parts_of(first)[0].kind() not in _MAY_STAND_ALONE
