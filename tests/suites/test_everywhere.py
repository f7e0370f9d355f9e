"""Suites and cases in coverage, a kit, Gradescope and on a machine that shares no disk."""

import io
import zipfile

import pytest
from click.testing import CliRunner

from labgrader.batch.packing import pack
from labgrader.cli import main
from labgrader.grading.lab import load_lab
from labgrader.languages.base import BuildMode
from tests.checking import check_one

MODEL = """\
import random
def twice(n):
    return 2 * n
def half(n):
    return n // 2
def unused():
    return 0
if __name__ == "__main__":
    print(twice(int(input())))
"""
SUITE = """
    import unittest, calc
    class T(unittest.TestCase):
        def test_open(self): self.assertEqual(calc.twice(2), 4)
        def test_shut(self): self.assertEqual(calc.half(86420), 43210)
"""


@pytest.fixture
def folder(lab, write):
    checks = {
        "open": "suite: 'tests/t.py::test_open'",
        "shut": "suite: 'tests/t.py::test_shut', hidden: yes",
        "sample": "cases: data/1.in",
        "secret": "cases: data/*.in, hidden: yes",
    }
    files = {"data/1.in": "1", "data/1.ans": "2", "data/2.in": "43210", "data/2.ans": "86420"}
    write({"calc.py": MODEL.replace("//", "%")}, "student")
    return lab("calc.py", checks, {**files, "tests/t.py": SUITE, "reference/calc.py": MODEL})


def _verdicts(lab, folder):
    return [
        check.verdict.value for check in check_one(lab, folder.parent / "student").result.checks
    ]


def _kit(folder, *options):
    return CliRunner().invoke(
        main, ["kit", str(folder), "--out", str(folder.parent / "kit"), *options]
    )


def test_coverage_adds_up_over_the_checks(folder):
    graded = check_one(load_lab(folder), folder / "reference", mode=BuildMode.COVERAGE)
    assert graded.uncovered == {"t": {"calc.py": [7]}}


def test_a_kit_runs_the_public_tests_and_holds_no_others(folder):
    assert _kit(folder).exit_code == 0
    kit = folder.parent / "kit"
    texts = [p.read_bytes() for p in kit.rglob("*") if p.is_file() and p.suffix != ".whl"]
    assert not [text for text in texts if b"43210" in text or b"test_shut" in text]
    assert _verdicts(load_lab(kit / ".labgrader/lab"), folder) == ["pass", "pass"]


def test_no_kit_is_made_of_tests_that_the_model_fails(folder, write):
    write({"data/1.ans": "3"})
    made = _kit(folder)
    assert (made.exit_code, "data/1.in" in made.output) == (3, True)


def test_gradescope_gets_all_of_them(folder):
    assert _kit(folder, "--gradescope").exit_code == 0
    zipfile.ZipFile(io.BytesIO((folder.parent / "kit/autograder.zip").read_bytes())).extractall(
        folder.parent / "zip"
    )
    (spec,) = (folder.parent / "zip").rglob("lab.yaml")
    assert _verdicts(load_lab(spec.parent), folder) == ["pass", "fail", "pass", "pass"]


def test_they_travel_to_a_worker(folder):
    packed = pack(load_lab(folder), [])
    folder.rename(folder.with_name("gone"))
    assert _verdicts(packed.unpack(folder.parent / "worker"), folder) == [
        "pass",
        "fail",
        "pass",
        "pass",
    ]
