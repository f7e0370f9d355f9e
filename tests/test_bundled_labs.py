"""The model solution, each sample and each seeded fault of the bundled labs.

Rewordings, cheats and mutants are left to `labgrader verify`, which `make test-long` runs.
"""

import functools

import pytest

from labgrader.grading.handin import model_tree
from labgrader.grading.lab import load_lab
from labgrader.verify.files import read_explanations, read_faults, read_samples
from labgrader.verify.running import Verifier
from labgrader.verify.verdicts import (
    faults_part,
    model_checks,
    model_part,
    samples_part,
    unseeded_part,
)

LABS = {name: load_lab(name) for name in ("wordgames", "seminar", "crossword")}
FAULTS = {name: read_faults(lab, model_tree(lab).files) for name, lab in LABS.items()}
SAMPLES = {name: read_samples(lab) for name, lab in LABS.items()}


# Each word game must be compiled, so `make test` leaves most of them to the two programs of
# tests/judges/wordgames, which have the same faults and are compiled once.
QUICK_IN_CPP = {"wordchain", "hangman", "hangman-e1", "absolute-path"}
SLOW_TO_FAIL = {"permutes", "generate-all-first", "endless"}


def each(by_lab):
    named = [(lab, each, getattr(each, "name", each)) for lab in by_lab for each in by_lab[lab]]
    return [
        pytest.param(lab, item, id=f"{lab}-{name}", marks=[pytest.mark.long] * is_long(lab, name))
        for lab, item, name in named
    ]


def is_long(lab, name):
    return name not in QUICK_IN_CPP if lab == "wordgames" else name in SLOW_TO_FAIL


@functools.cache
def runner(lab):
    return Verifier(LABS[lab], jobs=1)


def assert_sound(part):
    assert [(p.text, p.check and p.check.summary) for p in part.problems] == []
    assert part.is_evidence


@pytest.mark.parametrize(("lab", "task"), each({name: lab.tasks for name, lab in LABS.items()}))
def test_the_model_solution_passes_every_check(lab, task):
    assert_sound(model_part(model_checks(runner(lab), [task])))


@pytest.mark.parametrize(("lab", "sample"), each(SAMPLES))
def test_a_sample_gets_its_expected_verdicts(lab, sample):
    assert_sound(samples_part(runner(lab), list(LABS[lab].tasks), [sample]))


@pytest.mark.parametrize(("lab", "fault"), each(FAULTS))
def test_a_seeded_fault_fails_its_own_check_and_no_other(lab, fault):
    assert_sound(faults_part(runner(lab), list(LABS[lab].tasks), [fault]))


@pytest.mark.parametrize("lab", LABS)
def test_every_scored_check_has_a_seeded_fault(lab):
    assert_sound(unseeded_part(LABS[lab], list(LABS[lab].tasks), FAULTS[lab]))


@pytest.mark.parametrize("lab", LABS)
def test_the_explained_survivors_are_lines_of_the_model_solution(lab):
    files = model_tree(LABS[lab]).files
    entries = [entry for entry in read_explanations(LABS[lab], files) if entry.before]
    assert entries
    assert [e.before for e in entries if e.before.encode() not in files[e.file]] == []
