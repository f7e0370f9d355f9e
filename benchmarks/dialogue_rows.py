"""A class of Nim in each language, against building each source and piping it the same lines."""

from __future__ import annotations

import shlex
import sys
from collections.abc import Iterator
from pathlib import Path
from unittest.mock import patch

from benchmarks.classes import ROOT
from benchmarks.table import Row, at_most
from benchmarks.timing import LABGRADER, timed
from labgrader.grading.lab import load_lab
from labgrader.grading.runner import CheckRunner, Conditions
from labgrader.languages.base import Bundle
from labgrader.sandbox import best_isolation
from labgrader.terminal import Session

_LAB = ROOT / "examples/nim"
_MOST_STARTS = 170
_JAVA = "-XX:+UseSerialGC -XX:TieredStopAtLevel=1"
# A sample hand-in, how a comment begins in it, and the plain commands that build and run it.
_LANGUAGES = {
    "Python": ("swedish/nim.py", "#", "true", f"{shlex.quote(sys.executable)} nim.py"),
    "C": ("status-line/nim.c", "//", "gcc -O1 nim.c", "./a.out"),
    "C++": ("start-menu/nim.cpp", "//", "g++ -O1 nim.cpp", "./a.out"),
    "Java": ("both-moves/Nim.java", "//", "javac Nim.java", f"java {_JAVA} Nim"),
}


def nim(scratch: Path, size: int) -> Iterator[Row]:
    for language, (sample, comment, build, run) in _LANGUAGES.items():
        source, folder = _LAB / "submissions" / sample, scratch / f"nim-{language}"
        runs = _typed(source)
        for number in range(size):
            hand_in = folder / "class" / f"student-{number}"
            hand_in.mkdir(parents=True)
            text = f"{source.read_text(encoding='utf-8')}{comment} {number}\n"
            (hand_in / source.name).write_text(text, encoding="utf-8")
        grade = [*LABGRADER, "grade", _LAB, folder / "class", "--out", folder / "out", "--jobs", 1]
        cost = timed(grade, {"XDG_CACHE_HOME": str(folder / "cache")})
        for number, lines in enumerate(runs):
            (folder / f"{number}.in").write_text("".join(f"{line}\n" for line in lines))
        script = (
            f"for each in {shlex.quote(str(folder))}/class/*; do cd $each && {build} || exit 1; "
            f"for typed in ../../*.in; do {run} <$typed >/dev/null 2>&1; done; done; exit 0"
        )
        floor = timed(["sh", "-c", script])
        work = f"Nim in {language}, {size} hand-ins"
        yield at_most(work, cost, "A plain build, and the same lines piped in", floor, 1.25)
        starts = f"{len(runs)} starts"
        target = f"at most {_MOST_STARTS}"
        yield Row(
            "One of them", cost * (1 / size), "", None, starts, target, len(runs) <= _MOST_STARTS
        )


def _typed(source: Path) -> list[list[str]]:
    """The lines of each run that the grader makes of a source."""
    sessions: list[Session] = []
    lab, close = load_lab(_LAB), Session.close

    def logged_close(session: Session) -> None:
        if session not in sessions:
            sessions.append(session)
        close(session)

    bundle = Bundle(source.name, {source.name: source.read_bytes()})
    with (
        patch.object(Session, "close", logged_close),
        CheckRunner(lab, "nim", bundle, Conditions(best_isolation())) as runner,
    ):
        for check in lab.tasks["nim"].checks:
            runner.run(check)
    return [[turn.sent for turn in each.turns if turn.sent is not None] for each in sessions]
