"""`cases: data/*.in` spelled out: each input with its answer."""

from __future__ import annotations

import glob
import os
import re
from collections.abc import Iterable
from pathlib import Path

from labgrader.spec.nodes import MapNode, Problems, Scalar, items, listed_nodes, table

ANSWER_SUFFIXES = (".ans", ".out")
_MOST_CASES = 5000


def spell_out_cases(scenario: MapNode, problems: Problems) -> None:
    """Put each case that the scenario's patterns find in their place."""
    given = scenario["cases"]
    cases: list[object] = []
    for each in listed_nodes(given):
        cases += _found(each, problems) if isinstance(each, Scalar) else [each]
    if not listed_nodes(given):
        problems.append((given.place, "`cases` is empty"))
    scenario["cases"] = items(given.place, cases)
    if isinstance(validator := scenario.get("validator"), Scalar):
        scenario["validator"] = _validator(validator, problems)


def matching(pattern: Scalar) -> list[Path]:
    """The files and folders that a name or a pattern means, in natural order."""
    folder = pattern.place.file.parent
    if os.path.lexists(folder / pattern):
        return [Path(os.path.abspath(folder / pattern))]
    found = glob.glob(pattern, root_dir=folder, recursive=True)
    return in_order(Path(os.path.abspath(folder / name)) for name in found)


def files_below(folder: Path) -> list[Path]:
    """All files in a folder and those below it, but for hidden ones, in natural order."""
    found = (folder / name for name in glob.glob("**", root_dir=folder, recursive=True))
    return in_order(p for p in found if p.is_file() and "__pycache__" not in p.parts)


def in_order(paths: Iterable[Path]) -> list[Path]:
    """Sorted so that 2 comes before 10."""
    return sorted(paths, key=lambda p: (re.sub(r"\d+", lambda n: n[0].zfill(20), str(p)), p))


def _found(pattern: Scalar, problems: Problems) -> list[MapNode]:
    inputs: list[Path] = []
    for path in matching(pattern) if pattern else ():
        inputs += [p for p in files_below(path) if p.suffix == ".in"] if path.is_dir() else [path]
    inputs = [path for path in dict.fromkeys(inputs) if path.suffix not in ANSWER_SUFFIXES]
    place, cases = pattern.place, []
    if not inputs:
        problems.append((place, f"`cases`: `{pattern}` finds no input file"))
    if len(inputs) > _MOST_CASES:
        problems.append((place, f"`cases`: `{pattern}` finds more than {_MOST_CASES:,} inputs"))
        return []
    for path in inputs:
        name = os.path.relpath(path, place.file.parent)
        answers = (path.with_suffix(suffix) for suffix in ANSWER_SUFFIXES)
        if answer := next(filter(os.path.isfile, answers), None):
            files = {
                "input": table(place, {"path": path}),
                "answer": table(place, {"path": answer}),
            }
            cases.append(table(place, {"name": name, **files}))
        else:
            lacking = f"`{path.stem}.ans` or `{path.stem}.out`"
            problems.append((place, f"`{name}` has no answer: there is no {lacking} beside it"))
    return cases


def _validator(name: Scalar, problems: Problems) -> MapNode:
    path = Path(os.path.abspath(name.place.file.parent / name))
    folder = path if path.is_dir() else path.parent
    paths = files_below(path) if path.is_dir() else [path] * path.is_file()
    if not paths:
        problems.append((name.place, f"`validator`: there is no program `{name}`"))
    files = {p.relative_to(folder).as_posix(): table(name.place, {"path": p}) for p in paths}
    return table(name.place, files)
