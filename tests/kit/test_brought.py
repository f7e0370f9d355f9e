"""Kits of labs that bring tests, cases, the course's code and packages."""

import shutil
from pathlib import Path

import pytest

from labgrader.grading.lab import load_lab
from tests.checking import check_one

EXAMPLES = Path(__file__).parents[2] / "examples"
LAB = {
    "lab/lab.yaml": """
        tasks:
          twice:
            language: python
            source: twice.py
            provided: course
            checks:
              small: {suite: tests/test_twice.py::Small}
              large: {suite: tests/test_twice.py::Secret, hidden: yes}
              own: {suite: starter/test_more.py, hidden: yes}
              sample: {cases: course/data/sample.in}
              rest: {cases: course/data/*.in, hidden: yes}
    """,
    "lab/tests/test_twice.py": """
        import unittest
        from twice import twice

        class Small(unittest.TestCase):
            def test_two(self):
                self.assertEqual(twice(2), 4)

        class Secret(unittest.TestCase):
            def test_large(self):
                self.assertEqual(twice(7351), 14702)
    """,
    "lab/starter/test_more.py": """
        import unittest

        class More(unittest.TestCase):
            def test_other(self):
                self.assertTrue(6262)
    """,
    "lab/starter/twice.py": "# TODO",
    "lab/course/factors.py": "TWO = 2",
    "lab/course/data/sample.in": "3\n",
    "lab/course/data/sample.ans": "6\n",
    "lab/course/data/far.in": "48151\n",
    "lab/course/data/far.ans": "96302\n",
}
SOLUTION = """
    from factors import TWO
    def twice(n): return TWO * n
    if __name__ == "__main__": print(twice(int(input())))
"""


def verdicts_in_kit():
    checks = check_one(load_lab(Path("kit/.labgrader/lab")), Path("kit")).result.checks
    return {check.id: check.verdict.value for check in checks if not check.by_hand}


def test_hidden_tests_and_cases_are_in_nothing_that_students_get(write, labgrader, unpacked):
    write(LAB)
    labgrader("kit", "lab", "--out", "kit")
    files = {name: data for name, data in unpacked(Path("kit")).items() if ".whl/" not in name}
    everything = b"".join(
        name.encode() + data for name, data in files.items() if "kit.json" not in name
    )
    secrets = (b"7351", b"6262", b"48151", b"96302", b"far.")
    assert [secret for secret in secrets if secret in everything] == []
    assert b"twice(2)" in files["kit/tests/test_twice.py"]
    assert (files["kit/factors.py"], files["kit/course/data/sample.ans"]) == (b"TWO = 2", b"6\n")

    shutil.rmtree("lab")
    write({"kit/twice.py": SOLUTION, "kit/factors.py": "TWO = 3"})
    assert verdicts_in_kit() == {"twice/small": "pass", "twice/sample": "pass"}


def test_a_hidden_class_of_tests_is_left_out_whole(write, labgrader):
    write(LAB)
    labgrader("kit", "lab", "--out", "kit")
    assert "Secret" not in Path("kit/tests/test_twice.py").read_text()


@pytest.mark.long
@pytest.mark.parametrize(
    ("example", "brought"),
    [
        ("pytest-suite", "stations.py"),
        ("junit-suite", "library/model/Book.java"),
        ("cases", "data/sample/square.in"),
        ("stack", "Makefile"),
    ],
)
def test_an_examples_model_solution_passes_in_its_kit(example, brought, labgrader):
    labgrader("kit", str(EXAMPLES / example), "--out", "kit")
    assert Path("kit", brought).is_file()
    beside = shutil.ignore_patterns("faults.yaml")
    shutil.copytree(EXAMPLES / example / "reference", "kit", ignore=beside, dirs_exist_ok=True)
    assert set(verdicts_in_kit().values()) == {"pass"}
