"""Evidence that a lab fails only wrong programs, and catches them."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import TypeVar

from labgrader.errors import GraderError, InputError
from labgrader.grading.lab import Lab, Problems
from labgrader.results import Verdict
from labgrader.spec.nodes import SpecError
from labgrader.spec.reading import BUNDLED
from labgrader.verify.cheats import cheats_part
from labgrader.verify.coverage import coverage_part
from labgrader.verify.fairness import layouts_part, rewordings_part
from labgrader.verify.files import read_explanations, read_faults, read_samples
from labgrader.verify.mutants import mutants_part
from labgrader.verify.report import PartReport
from labgrader.verify.running import Verifier
from labgrader.verify.verdicts import (
    faults_part,
    model_checks,
    model_part,
    samples_part,
    unseeded_part,
)

T = TypeVar("T")
USUAL_PARTS = ("model", "samples", "rewordings", "layouts", "faults", "cheats", "coverage")
PARTS = (*USUAL_PARTS, "mutants")


def verify(
    lab: Lab,
    tasks: Sequence[str] = (),
    parts: Collection[str] = USUAL_PARTS,
    *,
    seed: int | None = None,
    jobs: int | None = None,
) -> Iterator[PartReport]:
    """Each part as soon as it is done. Errors in the lab's files are raised before any of them.

    The model solution is always graded, since the other parts rest on it.
    """
    tasks = lab.select(tasks)
    if lab.companion("reference") is None and lab.folders[-1].parent == BUNDLED:
        raise InputError(
            f"Verifying {lab.name} needs its model solution. An installed labgrader holds none, "
            "so that students cannot read it; use a checkout, which has reference/."
        )
    runner = Verifier(lab, seed, jobs)
    errors: Problems = []
    samples = _collecting(errors, lambda: read_samples(lab))
    faults = _collecting(errors, lambda: read_faults(lab, runner.model.files))
    explained = _collecting(errors, lambda: list(read_explanations(lab, runner.model.files)))
    if errors:
        raise SpecError(errors)

    checks = model_checks(runner, tasks)
    if broken := next((check for check in checks if check.verdict is Verdict.ERROR), None):
        raise GraderError(f"The model solution cannot be graded on {broken.id}: {broken.summary}")
    yield model_part(checks)
    unsound = {check.task for check in checks if check.verdict is not Verdict.PASS}
    if not (tasks := [task for task in tasks if task not in unsound]):
        return
    if "samples" in parts:
        yield samples_part(runner, tasks, samples)
    if "rewordings" in parts:
        yield rewordings_part(runner, tasks)
    if "layouts" in parts:
        yield layouts_part(runner, tasks)
    if "faults" in parts:
        yield faults_part(runner, tasks, faults)
        yield unseeded_part(lab, tasks, faults)
    if "cheats" in parts:
        yield cheats_part(runner, tasks)
    if "coverage" in parts:
        yield coverage_part(runner, tasks)
    if "mutants" in parts:
        yield mutants_part(runner, tasks, explained)


def _collecting(errors: Problems, read: Callable[[], list[T]]) -> list[T]:
    try:
        return read()
    except SpecError as error:
        errors += error.problems
        return []
