import shutil
from pathlib import Path

import pytest

from labgrader.authoring import freeze
from labgrader.errors import InputError
from labgrader.grading.keys import check_keys
from labgrader.grading.lab import load_lab
from labgrader.sandbox import best_isolation

LAB = """
    languages: {perl: {suffixes: .pl, run: [perl, "{source}"]}}
    tasks:
      t:
        language: perl
        source: main.pl
        checks:
          fixed: {send: 2, expect: {number: 4}}
          generated: {expect: {as_model: {send: "{n}", inputs: {n: 1..999}, cases: 8}}}
"""
BOTH = ["t/fixed", "t/generated"]


@pytest.fixture(autouse=True)
def _lab(write):
    write(
        {
            "lab/lab.yaml": LAB,
            "lab/reference/main.pl": 'print "Twice: ", 2 * <>',
            "right/main.pl": '$n = <>; print $n + $n, " it is"',
            "wrong/main.pl": "print 2 * <> % 256",
        }
    )


def make_kit():
    Path("kit").mkdir()
    shutil.copy("lab/lab.yaml", "kit")
    Path("kit/frozen.json").write_bytes(freeze(load_lab("lab"), BOTH))


def keys(lab):
    return check_keys(load_lab(lab), "t", 0, best_isolation())


def test_a_kit_judges_as_the_model_does(checked):
    make_kit()
    assert checked("kit", "right")["generated"].verdict.value == "pass"
    assert checked("kit", "wrong")["generated"].verdict.value == "fail"
    assert "After '128' the answer should be 256" in checked("lab", "wrong")["generated"].summary


def test_only_the_named_checks_are_frozen():
    assert freeze(load_lab("lab"), ["t/fixed"]) == b""
    assert freeze(load_lab("lab"), BOTH) == freeze(load_lab("lab"), BOTH)
    assert freeze(load_lab("lab"), BOTH) != freeze(load_lab("lab"), BOTH, seed=1)


@pytest.mark.parametrize(
    ("content", "said"),
    [('{"format": 2}', "needs a newer"), ("{", "not valid JSON"), ("[]", "no `format`")],
)
def test_a_damaged_file_gives_no_grade(checked, write, content, said):
    write({"kit/lab.yaml": LAB, "kit/frozen.json": content})
    check = checked("kit", "right")["generated"]
    assert check.verdict.value == "error"
    assert said in check.summary


def test_the_model_counts_in_the_cache_key_only_where_it_is_asked(write):
    before = keys("lab")
    write({"lab/reference/faults.yaml": "faults: {}", "lab/reference/cheats/a/main.pl": "1"})
    assert keys("lab") == before
    write({"lab/reference/main.pl": "print 3 * <>"})
    assert [keys("lab")[check] == before[check] for check in before] == [True, False]


def test_what_is_frozen_counts_in_the_cache_key():
    make_kit()
    before = keys("kit")
    Path("kit/frozen.json").write_bytes(freeze(load_lab("lab"), BOTH, seed=1))
    assert [keys("kit")[check] == before[check] for check in before] == [True, False]


def test_a_judge_that_needs_the_living_model_cannot_be_frozen(write):
    judge = "from labgrader.api import judge\n@judge\ndef own(trial): trial.model.start()"
    write({"lab/lab.yaml": LAB + "          own: {expect: own}", "lab/judge.py": judge})
    with pytest.raises(InputError, match="t/own cannot run in a kit"):
        freeze(load_lab("lab"), ["t/own"])
