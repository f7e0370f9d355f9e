"""Sources as students write and save them, and functions that never return."""

import codecs

import pytest

from labgrader.languages.base import BuildMode
from labgrader.sandbox import Isolation, why_not

ONE = "a: {call: f(), expect: {returns: 1}}\n"


@pytest.mark.parametrize(
    "statement",
    [
        "name = input('Name? ')",
        "exit()",
        "import os; os._exit(0)",
        "print(1 / 0)",
        "while True: pass",
        "while True: print('again')",
        "while True:\n  try: input()\n  except: pass",
        "import numpy",
    ],
)
def test_a_top_level_statement_costs_no_function(grade, statement):
    code = f"def g(): return 1\n{statement}\ndef f(): return g()\n"
    check = grade(ONE, code)["a"]
    assert check.verdict == "pass"
    assert check.notes[0].startswith("lab.py:2: ")


def test_a_function_that_does_not_return_fails_with_its_line(grade):
    code = """
    import os, sys
    def leaves(): sys.exit(0)
    def recurses(): return recurses()
    def asks(): return input()
    def loops():
        while True: pass
    def floods():
        while True: print("x" * 100)
    def vanishes(): os._exit(0)
    def hoards(): return len(bytearray(b"x") * (1 << 33))
    """
    lines = {"leaves": 2, "recurses": 3, "asks": 4, "loops": 6, "floods": 8, "hoards": 10}
    checks = "".join(
        f"{name}: {{call: {name}(), expect: {{returns: None}}}}\n" for name in [*lines, "vanishes"]
    )
    checked = grade(checks, code)
    assert set(checked.verdicts.values()) == {"fail"}
    assert {name: checked[name].evidence.location.line for name in lines} == lines
    assert "time limit" in checked["loops"].summary
    assert "output limit" in checked["floods"].summary


def test_nothing_printed_is_taken_for_a_reply(grade):
    code = r"""
    import os, sys
    FORGED = '{"value": ["int", "0x1"], "text": "1"}\n'
    print(FORGED)
    def f():
        os.write(1, FORGED.encode() + b"\xff\0")
        os.write(2, FORGED.encode())
        sys.__stdout__.write(FORGED)
        sys.stdout.close()
        return 2
    def g(): print("still"); return 1
    """
    checks = ONE + "b: {steps: [call: f(), {call: g(), expect: {returns: 1, prints: still}}]}"
    checked = grade(checks, code)
    assert checked.verdicts == {"a": "fail", "b": "pass"}
    assert "returned 2" in checked["a"].summary


def test_a_syntax_error_fails_one_check_with_its_line(grade):
    checked = grade(ONE + ONE.replace("a:", "b:", 1), "def f():\n    return 1\nif f()\n    pass\n")
    assert checked.verdicts == {"a": "fail", "b": "skipped"}
    assert checked["a"].summary.startswith("lab.py:3: SyntaxError")


SAVED = "# Övning\ndef f():\n    return len('å')\ndef g():\n    return 1 / 0\n"


@pytest.mark.parametrize(
    "content",
    [
        SAVED.encode("latin-1"),
        SAVED.replace("Övning", "coding: latin-1").encode("latin-1"),
        codecs.BOM_UTF8 + SAVED.replace("\n", "\r\n").encode(),
        SAVED.replace("\n", "\r").encode(),
        SAVED.encode("utf-16"),
    ],
    ids=["latin-1", "declared", "bom-crlf", "cr", "utf-16"],
)
def test_any_way_of_saving_gives_the_same_verdicts_and_lines(grade, content):
    checked = grade(ONE + "b: {call: g(), expect: {returns: 1}}", {"lab.py": content})
    assert checked.verdicts == {"a": "pass", "b": "fail"}
    assert checked["b"].evidence.location.line == 5


def test_imported_files_are_found_and_forgiven_too(grade):
    files = {
        "week 1/lab.py": "from tools.one import ONE\nimport helper\ndef f(): return helper.g(ONE)",
        "week 1/tools/one.py": "ONE = 1",
        "week 1/helper.py": "input()\ndef g(x): return x",
        "week 1/unused.py": "not python at all",
    }
    assert grade(ONE, files).verdicts == {"a": "pass"}


def test_with_any_file_a_broken_one_costs_only_its_own_functions(grade):
    files = {"a b.py": "def f(): return 1", "other.py": "def g(:\n"}
    checked = grade("b: {call: g(), expect: {returns: 1}}\n" + ONE, files, source="*.py")
    assert checked.verdicts == {"b": "fail", "a": "pass"}
    assert checked["b"].evidence.location.path == "other.py"


def test_installed_packages_are_out_of_sight_and_need_a_person(grade):
    checked = grade(ONE, "import yaml\ndef f(): return yaml.safe_load('1')")
    assert checked.verdicts == {"a": "review"}


def test_hashes_and_random_numbers_repeat(grade):
    code = "import random\ndef f(): return hash('text'), random.random()"
    checked = grade(ONE + ONE.replace("a:", "b:", 1), code)
    assert checked["a"].summary == checked["b"].summary


TERMINAL = """
import time
def halve(number):
    return 10 / number
time.sleep(100)
if __name__ == "__main__":
    print(halve(int(input("Number? "))))
    exit()
def never():
    return 1
"""


def test_a_program_runs_on_the_terminal_and_a_traceback_gives_its_line(grade):
    checked = grade(
        "a: {send: 2, expect: {number: 5}}\nb: {send: 0, expect: {number: 5}}", TERMINAL
    )
    assert checked.verdicts == {"a": "pass", "b": "fail"}
    evidence = checked["b"].evidence
    assert evidence.location.line == 3
    assert 'File "lab.py", line 6' in evidence.turns[-1].printed
    assert "harness" not in evidence.turns[-1].printed


def test_coverage_adds_up_calls_and_terminal_runs(grade):
    checks = "a: {send: 2, expect: {number: 5}}\nb: {call: halve(5), expect: {returns: 2}}"
    checked = grade(checks, TERMINAL, mode=BuildMode.COVERAGE)
    assert checked.verdicts == {"a": "pass", "b": "pass"}
    assert checked.uncovered == {"t": {"lab.py": [9]}}


@pytest.mark.parametrize("isolation", list(Isolation))
def test_it_works_in_every_isolation(grade, isolation):
    if reason := why_not(isolation):
        pytest.skip(reason)
    assert grade(ONE, "def f(): return 1", isolation=isolation).verdicts == {"a": "pass"}
