import json
import shutil
from pathlib import Path

import pytest
import yaml

from labgrader.authoring.importing import Hints, draft_from

SUITE = """\
    import unittest
    from helpers import TWO
    from calc import add

    class T(unittest.TestCase):
        def test_a(self): self.assertEqual(add(1, 1), TWO)
        def test_b(self): self.assertEqual(add(0, 0), 0)
"""
PROJECT = {"old/tests/test_sums.py": SUITE, "old/tests/helpers.py": "TWO = 2", "old/notes.py": ""}
ADD = "def add(a, b): return a + b\n"
PROGRAM = "print(sum(map(int, input().split())))\n"


def _tasks(folder="lab"):
    return yaml.load(Path(folder, "lab.yaml").read_text(), yaml.BaseLoader)["tasks"]


def _files(folder="lab"):
    paths = (path.relative_to(folder) for path in Path(folder).rglob("*") if path.is_file())
    return {str(path) for path in paths} - {"lab.yaml", "lab.schema.json"}


def test_a_suite_and_nothing_else(labgrader, write, checked):
    write({**PROJECT, "ann/calc.py": ADD.replace("+", "*")})
    said = labgrader("new", "--from", "old/tests/test_sums.py")
    assert "students hand in calc.py" in said
    assert "Put a model solution in reference/" in said
    assert _files("calc-lab") == {"tests/test_sums.py", "tests/helpers.py"}
    assert checked("calc-lab", "ann")["tests"].points == 1


@pytest.mark.parametrize(
    ("code", "kept"),
    [
        (ADD, {"reference/calc.py"}),
        ("def add(a, b): pass", {"starter/calc.py"}),
        (ADD.replace("+", "*"), set()),
    ],
    ids=["right", "a stub", "half right"],
)
def test_the_code_beside_the_tests_is_tried(labgrader, write, code, kept):
    write({**PROJECT, "old/calc.py": code})
    labgrader("new", "lab", "--from", "old")
    assert _files() == {"tests/test_sums.py", "tests/helpers.py", *kept}


@pytest.mark.parametrize(
    ("name", "text", "language", "source"),
    [
        (
            "test_x.py",
            "import numpy as np\nfrom src.stats import f\ndef test(): 1",
            "python",
            "stats.py",
        ),
        (
            "src/test/java/a/StackTest.java",
            "class StackTest { @Test void a() { new Item(); Stack s; } }",
            "java",
            "Stack.java",
        ),
        (
            "Lab1Tests.java",
            "import java.io.File;\nclass X { @Test void a() { new File(new Die()); } }",
            "java",
            "Die.java",
        ),
        (
            "t.cpp",
            '#include "catch.hpp"\n#include "../src/list.h"\nTEST_CASE("a") {}',
            "cpp",
            "list.h",
        ),
    ],
)
def test_the_source_is_told_from_the_tests(labgrader, write, name, text, language, source):
    write({f"old/{name}": text})
    labgrader("new", "lab", "--from", f"old/{name}")
    (task,) = _tasks().values()
    assert (task["language"], task["source"]) == (language, source)
    assert task.get("requires") == (["numpy"] if "numpy" in text else None)


KATTIS = {
    "sum/problem.yaml": "name: S\nlimits: {time_limit: 2}\nvalidator_flags: float_tolerance 1e-3",
    **{f"sum/data/sample/1.{end}": text for end, text in (("in", "1 2"), ("ans", "3.0001"))},
    **{f"sum/data/secret/big/1.{end}": text for end, text in (("in", "-5 2"), ("ans", "-3"))},
    "sum/data/secret/big/testdata.yaml": "accept_score: 40\noutput_validator_flags: case_sensitive",
    "sum/submissions/accepted/a.py": PROGRAM,
    "sum/submissions/accepted/a.rb": "puts 3",
    "sum/submissions/wrong_answer/b.py": "print(3)",
}


@pytest.mark.parametrize("packed", [False, True])
def test_a_kattis_package(labgrader, write, packed):
    write(KATTIS)
    labgrader(
        "new", "lab", "--from", shutil.make_archive("sum", "zip", ".", "sum") if packed else "sum"
    )
    task = _tasks()["sum"]
    assert task["limits"] == {"cpu": "2"}
    assert task["checks"] == {
        "sample": {"cases": "data/sample/*.in", "tolerance": "1e-3", "points": "0"},
        "big": {
            "cases": "data/secret/big/*.in",
            "tolerance": "1e-3",
            "compare": ["case_sensitive"],
            "points": "40",
            "hidden": "yes",
        },
    }
    expected = yaml.safe_load(Path("lab/submissions/expected.yaml").read_text())["submissions"]
    assert expected == {"accepted-a-py": {}, "wrong-answer-b-py": {"sum/big": "fail"}}
    assert Path("lab/reference/a.py").read_text() == PROGRAM


def test_a_folder_of_cases(labgrader, write, checked):
    write({"old/1.in": "1 2", "old/1.out": "3", "ann/mine.py": PROGRAM})
    labgrader("new", "lab", "--from", "old")
    assert checked("lab", "ann")["cases"].verdict.value == "pass"


def test_github_classroom(labgrader, write, checked):
    run = {"run": "python3 calc.py --quiet", "setup": "", "timeout": 10}
    tests = [
        {
            "name": "Adds!",
            **run,
            "input": "1 2",
            "output": "3",
            "comparison": "included",
            "points": 2,
        },
        {
            "name": "Adds!",
            **run,
            "input": "2 2",
            "output": "4",
            "comparison": "exact",
            "points": 0.5,
        },
        {"name": "Unit", "run": "python -m unittest tests.test_sums.T.test_a", "points": 3},
        {"name": "Style", "run": "flake8 . | wc -l", "input": "", "output": "0", "points": None},
    ]
    code = (
        ADD + "import sys\nif '--quiet' in sys.argv: print('Sum:', add(*map(int, input().split())))"
    )
    write({**PROJECT, "ann/calc.py": code})
    write({"old/.github/classroom/autograding.json": json.dumps({"tests": tests})})
    said = labgrader("new", "lab", "--from", "old/.github/classroom/autograding.json")
    assert "`flake8 . | wc -l` (Style) is not understood" in said
    found = {name: (c.verdict.value, c.max_points) for name, c in checked("lab", "ann").items()}
    assert found == {
        "adds": ("pass", 2),
        "adds-2": ("fail", 0.5),
        "unit": ("pass", 3),
        "style": ("review", 0),
    }


@pytest.mark.parametrize(
    ("files", "path", "said"),
    [
        ({"old/a.py": "x = 1"}, "old", "old: no tests were found"),
        ({"old/test_a.py": "def test(): 1"}, "old", "Name it with --source"),
        ({"old/1.in": ""}, "old", "1.in has no answer"),
        ({**KATTIS, "sum/problem.yaml": "validation: custom interactive"}, "sum", "interactive"),
        ({**KATTIS, "sum/problem.yaml": "name: [a"}, "sum", "problem.yaml:1"),
        ({"a.json": '{"tests": [}'}, "a.json", "a.json:1: not valid JSON"),
        ({"a.json": '{"tests": [{"name": "a"}]}'}, "a.json", "test 1: `run`"),
        ({"a.json": "[]"}, "a.json", "no list of `tests`"),
        ({**PROJECT, "lab/tests/helpers.py": "mine"}, "old", "helpers.py: it is already there"),
    ],
)
def test_what_cannot_be_made_a_lab_is_refused_and_nothing_is_written(
    labgrader, write, files, path, said
):
    write(files)
    assert said in labgrader("new", "lab", "--from", path, status=2)
    assert not Path("lab/lab.yaml").exists()


REPOSITORY = {
    "tests/test_a.py": "import calc\ndef test_x(): 1",
    "src/test/java/p/ATest.java": "class ATest { @Test void x() { new A(); } }",
    "t.cpp": '#include "doctest.h"\n#include "list.h"\nTEST_CASE("one two") {}',
    "main.cpp": "int main() {}",
    "in.txt": "from a file",
}


@pytest.mark.parametrize(
    ("run", "output", "source", "keys", "given"),
    [
        (
            "pytest -q tests/test_a.py::test_x",
            "",
            "calc.py",
            {"suite": "tests/test_a.py::test_x"},
            None,
        ),
        (
            "python -m pytest tests -k 'x or y'",
            "",
            "calc.py",
            {"suite": {"file": "tests/test_a.py", "options": ["-k", "x or y"]}},
            None,
        ),
        (
            "./mvnw -q test -Dtest='ATest#x'",
            "",
            "A.java",
            {"suite": "src/test/java/p/ATest.java::x"},
            None,
        ),
        (
            "gradle test --tests p.ATest",
            "",
            "A.java",
            {"suite": "src/test/java/p/ATest.java"},
            None,
        ),
        ("make && ./tests 'one two'", "", "list.h", {"suite": "t.cpp::one two"}, None),
        ("echo 3 4 | python3 -u sum.py x", "7", "sum.py", {"args": ["x"]}, "3 4\n"),
        ("javac Sum.java; java -cp . Sum < in.txt", "7", "Sum.java", {}, "from a file"),
        ("./a.out", "7", "main.cpp", {}, ""),
        ("./tests '[tag]'", "", "first.py", {"by_hand": "yes"}, None),
        ("make test-style", "", "first.py", {"by_hand": "yes"}, None),
        ("./check.sh", "ok", "first.py", {"by_hand": "yes"}, None),
        ("python3 -c 'print(1)'", "1", "first.py", {"by_hand": "yes"}, None),
        ("pytest tests/absent.py", "", "first.py", {"by_hand": "yes"}, None),
    ],
)
def test_classrooms_commands(write, tmp_path, run, output, source, keys, given):
    tests = [{"name": "a", "run": "python first.py"}, {"name": "b", "run": run, "output": output}]
    write({**REPOSITORY, "autograding.json": json.dumps({"tests": tests})})
    draft = draft_from(tmp_path / "autograding.json", Hints())
    (task,) = (task for task in draft.tasks.values() if "b" in task["checks"])
    assert task["source"] == source
    assert {key: task["checks"]["b"][key] for key in keys} == keys
    assert draft.files.get("cases/b.in") == (None if given is None else given.encode())
