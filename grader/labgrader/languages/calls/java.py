"""The driver for Java."""

from __future__ import annotations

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
from labgrader.syntax.nodes import parts_of

_CLASS = "LabgraderCalls"
# A class of the student's goes before one of these with the same name.
_PACKAGES = ("java.io", "java.math", "java.util", "java.util.function", "java.util.stream")
_MAY_STAND_ALONE = ("method_invocation", "assignment_expression", "update_expression")


def write(program: Program, scripts: Sequence[Script]) -> DriverSource:
    package: str = getattr(program, "package", "")
    steps = [step for script in scripts for step in script.steps]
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
        lines += [*(line for step in script.steps for line in _step(step)), "}"]
    files = {
        f"{_CLASS}.java": "\n".join([*lines, "}", ""]).encode(),
        "labgrader/Reports.java": inside("Reports.java"),
    }
    main = f"{package}.{_CLASS}" if package else _CLASS
    return DriverSource(Driver(files, main, debug=True), f"{_CLASS}.java")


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
