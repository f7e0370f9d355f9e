"""The course's code and packages, and what a student uses that is not there."""

import tempfile
import zipfile
from pathlib import Path

import pytest

from labgrader.languages.python import packages
from labgrader.languages.python.language import Python

READ = "a, b = int(input()), int(input())\n"
C_MAIN = """#include <stdio.h>
int main() { int a, b; scanf("%d %d", &a, &b); printf("%d\\n", plus(a, b)); }"""
JAVA_MAIN = """public class Main { public static void main(String[] args) {
    var in = new java.util.Scanner(System.in);
    System.out.println(course.Sums.plus(in.nextInt(), in.nextInt())); } }"""
SUMS = (
    "package course;\npublic class Sums {\npublic static int plus(int a, int b) {\nreturn %s; } }"
)


def test_the_courses_module_replaces_a_copy_in_any_folder(handed_in):
    files = {
        "main.py": f"from lib.course import plus\n{READ}print(plus(a, b))",
        "lib/course.py": "def plus(a, b):\n    return 0",
    }
    lab = {"course.py": "def plus(a, b):\n    return a + b"}
    graded = handed_in("python", "'*.py'", files, "provided: course.py", lab=lab)
    assert graded.verdicts == "pass"
    assert list(graded.result.sources[0].files) == ["main.py"]


def test_an_own_module_that_only_shares_the_name_stays(handed_in):
    files = {
        "a.py": f"from my.util import f\n{READ}print(f(a, b))",
        "my/util.py": "f = int.__add__",
    }
    graded = handed_in("python", "a.py", files, "provided: util.py", lab={"util.py": "g = 1"})
    assert graded.verdicts == "pass"


def test_a_provided_skeleton_does_not_replace_the_source(handed_in):
    files, lab = {"a.py": f"{READ}print(a + b)"}, {"given/a.py": "pass"}
    assert handed_in("python", "a.py", files, "provided: given", lab=lab).verdicts == "pass"


def test_a_c_library_replaces_a_copy_and_is_compiled_once(handed_in):
    library = {"sums.h": "#pragma once\nint plus(int, int);", "never.c": "does not compile"}
    library["sums.c"] = '#include "sums.h"\nint plus(int a, int b) {\nreturn a + b; }'
    lab, store = {f"lib/{name}": text for name, text in library.items()}, {}
    changed = {f"x/lib/{name}": text.replace("a + b", "0") for name, text in library.items()}
    first = {"x/src/a.c": f'#include "../lib/sums.h"\n{C_MAIN}', **changed}
    second = {"a.c": f"#include <sums.h>\n{C_MAIN}"}
    assert handed_in("c", "a.c", first, "provided: lib", lab=lab, store=store).verdicts == "pass"
    before = len(store)
    assert handed_in("c", "a.c", second, "provided: lib", lab=lab, store=store).verdicts == "pass"
    assert len(store) - before <= 3  # its own unit, the program and the outcome


def test_course_code_that_does_not_compile_is_the_labs_fault(handed_in):
    lab = {"sums.c": "int plus(int a, int b) { return a + ; }"}
    graded = handed_in("c", "a.c", {"a.c": C_MAIN}, "provided: sums.c", lab=lab)
    assert graded.verdicts == "error" and "sums.c" in graded.check.summary


def test_the_courses_main_runs_a_header(handed_in):
    lab, header = {"main.c": f'#include "plus.h"\n{C_MAIN}'}, "int plus(int a, int b) {{\n{}; }}"
    right, broken = (
        handed_in("c", "plus.h", {"plus.h": header.format(body)}, "provided: main.c", lab=lab)
        for body in ("return a + b", "return c")
    )
    assert (right.verdicts, broken.verdicts) == ("pass", "fail")
    assert broken.check.summary.startswith("plus.h:2 ")


@pytest.mark.long
def test_a_java_package_replaces_the_students_copy(handed_in):
    files = {"src/Main.java": JAVA_MAIN, "src/Sums.java": SUMS % "0"}
    lab = {"given/course/Sums.java": SUMS % "a + b"}
    assert handed_in("java", "Main.java", files, "provided: given", lab=lab).verdicts == "pass"


def test_a_prolog_file_can_be_consulted(handed_in):
    files, lab = {"a.pl": ":- consult(facts).\np(X) :- q(X)."}, {"facts.pl": "q(1)."}
    checks = "asks: {query: 'p(1)', expect: succeeds}"
    assert handed_in("prolog", "a.pl", files, "provided: facts.pl", checks, lab).verdicts == "pass"


@pytest.fixture
def index(tmp_path, monkeypatch):
    """A package index that holds `sums`, and an empty shelf that the sandbox can read."""
    with zipfile.ZipFile(tmp_path / "sums-1.0-py3-none-any.whl", "w") as wheel:
        wheel.writestr("sums.py", "def plus(a, b): return a + b")
        wheel.writestr(
            "sums-1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: sums\nVersion: 1.0"
        )
        wheel.writestr("sums-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true")
        wheel.writestr("sums-1.0.dist-info/RECORD", "")
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    with tempfile.TemporaryDirectory(dir=packages.shelf()) as shelf:
        Path(shelf).chmod(0o755)
        monkeypatch.setattr(packages, "shelf", lambda: Path(shelf))
        yield Path(shelf)


def test_a_required_package_can_be_imported_and_not_changed(handed_in, index):
    source = f"import os, sums\nassert not os.access(sums.__file__, os.W_OK)\n{READ}"
    files = {"a.py": f"{source}print(sums.plus(a, b))"}
    assert handed_in("python", "a.py", files, "requires: sums").verdicts == "pass"
    assert handed_in("python", "a.py", files).verdicts == "review"


@pytest.mark.long
def test_a_package_that_cannot_be_installed_is_the_labs_fault(handed_in, index):
    graded = handed_in("python", "a.py", {"a.py": f"{READ}print(a + b)"}, "requires: absent")
    assert graded.verdicts == "error" and "requires absent" in graded.check.summary


@pytest.mark.parametrize(
    ("language", "name", "text", "verdict"),
    [
        ("python", "a.py", "from pandas.io import x", "review"),
        ("python", "a.py", "import turtle; turtle.forward(1)", "review"),
        ("python", "a.py", "try: import colorama\nexcept ImportError: print(1 / 0)", "fail"),
        ("python", "a.py", "try: import rich\nexcept ImportError: exit('Install rich')", "review"),
        ("python", "a.py", "import os.nothing", "fail"),
        ("c", "a.c", "#include <conio.h>", "review"),
        ("c", "a.c", "#include <stdoi.h>", "fail"),
        ("c", "a.c", '#include "mine.h"', "fail"),
        ("cpp", "a.cpp", "#include <SFML/Graphics.hpp>", "review"),
        pytest.param(
            "java", "A.java", "import javafx.Stage; class A {}", "review", marks=pytest.mark.long
        ),
    ],
)
def test_what_only_the_student_has_is_for_a_person(handed_in, language, name, text, verdict):
    graded = handed_in(language, name, {name: text})
    assert (graded.verdicts, graded.check.held) == (verdict, verdict == "review")


def test_so_is_a_window_in_a_call(handed_in):
    files = {"a.py": "def f():\n    import tkinter\n    tkinter.Tk()"}
    checks = "calls: {call: f(), expect: {returns: 1}}"
    assert handed_in("python", "a.py", files, checks=checks).verdicts == "review"


def test_a_class_asks_the_model_solution_once(handed_in, monkeypatch):
    built, build = [], Python.build
    monkeypatch.setattr(Python, "build", lambda *given: built.append(given[1]) or build(*given))
    lab, store = {"reference/a.py": f"{READ}print(a + b)  # the model"}, {}
    checks = "same: {expect: {as_model: {send: ['{n}', '{n}'], inputs: {n: 1..9}}}}"
    for answer in ("b + a", "sum([a, b])"):
        files = {"a.py": f"{READ}print({answer})"}
        assert handed_in("python", "a.py", files, "", checks, lab, store=store).verdicts == "pass"
    assert sum(b"the model" in context.bundle.files["a.py"] for context in built) == 1
