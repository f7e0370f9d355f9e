"""The row of the desk: a decision and the next case, in a large class and in a small one."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from werkzeug.test import Client

from benchmarks.classes import ROOT
from benchmarks.table import Row, at_most
from benchmarks.timing import Cost, cost_of, typical
from labgrader.desk.app import open_desk
from labgrader.desk.state import Assistant
from labgrader.gradebook import ClassFolder, decide, recording
from labgrader.gradebook.actions import Mark
from labgrader.gradebook.manifest import ClassRun, Owner
from labgrader.results import CheckResult, Kind, Result, Source, Verdict

_SMALL = 20
_TIMED = 9  # decisions in each class


def marking(scratch: Path, size: int) -> Iterator[Row]:
    base, cost = (_decision(_half_marked(scratch / f"desk-{n}", n)) for n in (_SMALL, size))
    work = f"A decision at the desk and the next case, in a class of {size:,}, half marked"
    yield at_most(work, cost, f"a class of {_SMALL}", base, 2)


def _half_marked(path: Path, size: int) -> Path:
    """Hand-ins with 24 checks, of which one is open for the same cause in all."""
    code = (ROOT / "reference/wordgames/wordchain.cpp").read_text()
    checks = tuple(
        CheckResult(
            id=f"game/c{n}",
            kind=Kind.REQUIRED,
            verdict=Verdict.PASS if n else Verdict.REVIEW,
            points=bool(n),
            max_points=1,
            cause="" if n else "unclear",
        )
        for n in range(24)
    )
    names = [f"student-{n}" for n in range(size)]
    results = (
        Result(
            lab="lab",
            submission=name,
            checks=checks,
            sources=(
                Source(
                    task="game", path="a.cpp", sha256=name, files={"a.cpp": f"// {name}\n{code}"}
                ),
            ),
        )
        for name in names
    )
    folder, owners = ClassFolder(path), dict.fromkeys(names, Owner())
    folder.files.create()
    recording.begin(folder, ClassRun(lab="lab", title="Lab", submissions={}, owners=owners), owners)
    for result in results:
        recording.save(folder, result.submission, [result])
    recording.finish(folder)
    with folder.decisions.held():
        for name in names[::2]:
            decide(folder, name, Mark(check="game/c0", verdict=Verdict.PASS), why=name, who="bench")
    return path


def _decision(path: Path) -> Cost:
    desk, app = open_desk(ClassFolder(path), Assistant(who="bench"))
    client, root = Client(app), f"/{app.token}/"
    pages = [client.get(f"{root}next", follow_redirects=True)]

    def step() -> None:
        (stamp,) = re.findall(r'data-stamp="([^"]*)"', pages[-1].text)
        answer = client.post(
            pages[-1].request.path,
            json={"do": "mark", "check": "game/c0", "verdict": "pass", "seen": stamp},
            headers={"Origin": "http://localhost"},
        )
        pages.append(client.get(root + answer.get_json()["next"]))

    with closing(desk):
        return typical([cost_of(step) for _ in range(_TIMED)])
