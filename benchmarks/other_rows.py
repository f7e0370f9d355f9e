"""The rows of a single command, and of a large class."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from benchmarks.class_rows import LAB, first_complete, plain_copy, sources_of
from benchmarks.classes import ROOT, distinct_copies, edit, write_files
from benchmarks.floor import floor, jobs_in
from benchmarks.table import Row, at_most
from benchmarks.timing import LABGRADER, Cost, cost_of, execute, timed, typical
from benchmarks.tracing import traced
from labgrader.languages.cpp import toolchain

# One check that runs each hand-in's code: the whole lab would take half an hour.
_SCALE_LAB = b"""\
extends: seminar
tasks:
  automaton:
    checks: {picture: remove, predicate: remove, factory: remove, answers: remove}
"""
_MOST_MB = 300
_WITH_PEAK = """
import pathlib, labgrader.cli
try:
    labgrader.cli.main()
finally:
    print(pathlib.Path("/proc/self/status").read_text())
"""


def second_check(scratch: Path, given: Path | None, repeats: int) -> Iterator[Row]:
    original = first_complete(given) if given else ROOT / "reference" / LAB
    hand_in, env = plain_copy(original, scratch / "student"), _own_cache(scratch / "student-cache")
    check = ["check", LAB, hand_in]
    execute([*LABGRADER, *check], env, codes=(0, 1))
    for task in ("wordchain", "hangman"):
        source = hand_in / sources_of(hand_in)[task].main
        edit(source)
        jobs = jobs_in(traced(scratch, check, env))
        costs, allowed = [], []
        for _ in range(repeats):
            edit(source)
            costs.append(timed([*LABGRADER, *check], env, codes=(0, 1)))
            parts = floor(jobs)[1]
            allowed.append(parts.compiling * 1.5 + parts.running)
        work = f"A second `check` after editing the {task}"
        yield at_most(work, typical(costs), "1.5x compiling it, plus its runs", typical(allowed), 1)


def model_solutions(scratch: Path, repeats: int) -> Iterator[Row]:
    for lab in ("seminar", "crossword"):
        check = [*LABGRADER, "check", lab, ROOT / "reference" / lab]
        cost = typical([timed(check, _own_cache(scratch / f"{lab}-{n}")) for n in range(repeats)])
        work = f"A first `check` of the {lab}'s model solution"
        yield Row(work, cost, "", None, "", "about 2 s or less", cost.wall <= 2)


def help_text(repeats: int) -> Iterator[Row]:
    bare, ours = [sys.executable, "-c", "pass"], [*LABGRADER, "--help"]
    bases, costs = zip(*[(timed(bare), timed(ours)) for _ in range(7 * repeats)], strict=True)
    yield at_most("`labgrader --help`", typical(costs), "`python -c pass`", typical(bases), 5)


def scale(scratch: Path, size: int) -> Iterator[Row]:
    (base, _), (cost, peak) = (_large_class(scratch / f"{n}", n) for n in (size, 10 * size))
    work = f"A class of {10 * size:,} on `automaton/next-state`"
    row = at_most(work, cost, f"a class of {size:,}", base, 11)
    yield replace(
        row,
        ratio=f"{row.ratio}; {peak:.0f} MB",
        target=f"{row.target}; main process under {_MOST_MB} MB",
        met=row.met and peak < _MOST_MB,
    )


def _large_class(folder: Path, size: int) -> tuple[Cost, float]:
    """The cost, and the main process's peak in MB."""
    source = distinct_copies("seminar", size, folder / "class")
    lab = write_files(folder / "lab", {"lab.yaml": _SCALE_LAB})
    grade = ["grade", lab, source, "--task", "automaton", "--out", folder / "out"]
    printed: list[str] = []
    cost = cost_of(lambda: printed.append(execute([sys.executable, "-c", _WITH_PEAK, *grade])))
    return cost, int(re.findall(r"^VmHWM:\s*(\d+) kB", printed[0], re.MULTILINE)[-1]) / 1024


def _own_cache(folder: Path) -> dict[str, str]:
    """No cached verdicts, but the machine's precompiled headers, which lie here unless as root."""
    (folder / "labgrader").mkdir(parents=True)
    (folder / "labgrader" / toolchain.cache_folder().name).symlink_to(toolchain.cache_folder())
    return {"XDG_CACHE_HOME": str(folder)}
