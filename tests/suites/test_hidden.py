"""A public check's files hold nothing of a hidden one's, and nothing of the model solution."""

import pytest

from labgrader.grading.lab import load_lab
from labgrader.spec.data import content_of
from labgrader.spec.nodes import SpecError

ONE_FILE = {
    "calc.py": (
        "test_calc.py",
        "import unittest\nclass T(unittest.TestCase):\n    def test_open(self): OPEN\n"
        "class U(unittest.TestCase):\n    SECRET = 1\n    @unittest.skipIf(SECRET, '')\n"
        "    def test_shut(self):\n        SECRET\nEND = 1\n",
    ),
    "Calc.java": (
        "CalcTest.java",
        'class CalcTest {\n@Test void test_open() { OPEN("}"); }\n// SECRET\n'
        '@ParameterizedTest @CsvSource({"SECRET", "{"})\nvoid test_shut(int n) throws X {\n'
        "if (n > 0) { SECRET('}'); } }\nint END; }\n",
    ),
    "calc.h": (
        "calc_test.cpp",
        '#include "doctest.h"\nTEST_CASE("test_open") { OPEN("}"); }\n'
        'TEST_CASE("test_shut") {\n SUBCASE("SECRET") { /* } */ }\n SECRET; }\nint END;\n',
    ),
}


def _files(folder, check):
    suites = load_lab(folder).tasks["t"].checks[check].scenarios[0].suite
    return {name: content_of(file).decode() for each in suites for name, file in each.files.items()}


@pytest.mark.parametrize("source", ONE_FILE)
@pytest.mark.parametrize(
    ("public", "hidden"), [("::test_open", "::test_shut"), ("", "::test_shut"), ("::test_open", "")]
)
def test_a_hidden_test_is_taken_out_of_the_public_file(lab, source, public, hidden):
    name, text = ONE_FILE[source]
    checks = {"open": f"suite: '{name}{public}'", "shut": f"suite: '{name}{hidden}', hidden: yes"}
    folder = lab(source, checks, {name: text})
    shown = _files(folder, "open")[name]
    assert ("OPEN" in shown, "SECRET" in shown, "test_shut" in shown) == (True, False, False)
    assert shown[: shown.index("END")].count("\n") == text[: text.index("END")].count("\n")
    assert _files(folder, "shut")[name] == text
    if source.endswith(".py"):
        compile(shown, name, "exec")


def test_a_hidden_test_that_cannot_be_taken_out_is_refused(lab):
    checks = {"open": "suite: t.py", "shut": "suite: 't.py::test[2]', hidden: yes"}
    with pytest.raises(SpecError, match="put the hidden tests in a file of their own"):
        load_lab(lab("calc.py", checks, {"t.py": "def test(n): pass"}))


def test_a_suite_brings_what_it_uses_and_nothing_else(lab):
    files = dict.fromkeys(["calc.py", "solution.py", "reference/util.py", "notes.txt"], "")
    files |= dict.fromkeys(["data/small.csv", "data/big.csv", "data/s.in", "data/s.ans"], "")
    files |= dict.fromkeys(["tests/conftest.py", "tests/case1.json", "tests/deep.py"], "")
    files |= {
        "tests/util.py": "import deep",
        "tests/test_a.py": "# The solution passes.\nimport calc, util\n"
        "def test(n): open(f'case{n}.json'), os.listdir('data')",
        "tests/test_b.py": "def test(): open('data/big.csv')",
    }
    checks = {"a": "suite: tests/test_a.py", "b": "suite: tests/test_b.py, hidden: yes"}
    folder = lab("calc.py", {**checks, "c": "cases: data, hidden: yes"}, files)
    assert sorted(_files(folder, "a")) == [
        "data/small.csv",
        *(
            f"tests/{name}"
            for name in ("case1.json", "conftest.py", "deep.py", "test_a.py", "util.py")
        ),
    ]
    assert load_lab(folder).tasks["t"].requires == ("pytest",)


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ("suite: tests/absent.py", "there is no file `tests/absent.py`"),
        ("suite: tests/plain.py", "`tests/plain.py` has no tests for pytest, unittest"),
        ("suite: tests", "`tests` holds no tests"),
        ("suite: ''", "there is no file ``"),
        ("suite: {tests: a}", "`file` is missing"),
        ("suite: {file: t.py, framework: nose}", "`framework` should be 'pytest'"),
        ("suite: {file: t.py, files: [a]}", "`files` should be `key: value` lines"),
        ("suite: [[t.py]]", "`suite` should be `key: value` lines"),
        ("suite: t.py, call: f()", "`call` cannot stand beside `suite`"),
    ],
)
def test_mistakes_in_the_spec(lab, keys, said):
    with pytest.raises(SpecError, match=said):
        load_lab(lab("calc.py", {"c": keys}, {"tests/plain.py": "x = 1", "t.py": "def test(): 1"}))
