"""A lab from the tests that a teacher has: a suite, cases, a Kattis package or a Classroom file."""

from __future__ import annotations

from pathlib import Path

from labgrader.authoring.importing.classroom import CONFIGURATION, from_classroom
from labgrader.authoring.importing.draft import Draft, Hints
from labgrader.authoring.importing.kattis import from_kattis
from labgrader.authoring.importing.project import Project
from labgrader.authoring.importing.suites import from_suites
from labgrader.errors import InputError

__all__ = ["Draft", "Hints", "draft_from"]


def draft_from(path: Path, hints: Hints) -> Draft:
    """The lab for whatever lies at `path`. Raises InputError if that is no tests."""
    if path.is_file() and path.suffix == ".json":
        return from_classroom(path, hints)
    if (path / CONFIGURATION).is_file():
        return from_classroom(path / CONFIGURATION, hints)
    project = Project.at(path)
    if "problem.yaml" in project.files and (path.name == "problem.yaml" or not project.chosen):
        return from_kattis(project, hints)
    if suites := project.suites():
        return from_suites(project, suites, hints)
    if not path.is_file() or not project.chosen:
        cases = project.narrowed()
        if any(name.endswith(".in") for name in cases.files):
            return from_kattis(cases, hints)
    raise InputError(
        f"{path}: no tests were found. Give a file or folder of pytest, unittest, doctest, JUnit, "
        "C++ doctest or Catch2 tests, a folder of .in and .ans files, a Kattis package, or a "
        "GitHub Classroom autograding.json."
    )
