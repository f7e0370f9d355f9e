"""Giving a counter-example's inputs again."""

from __future__ import annotations

import re
from collections.abc import Iterator

from labgrader.languages.base import Program
from labgrader.languages.calls.building import build_alone, can_be_called
from labgrader.languages.calls.errors import NotCompiled
from labgrader.languages.calls.running import run_script
from labgrader.languages.calls.script import USUAL_SIZE, script_of
from labgrader.results import Evidence, Turn


def replay(program: Program, evidence: Evidence) -> Iterator[Turn]:
    """The turns of a counter-example that is run again, whether it is of calls or not."""
    if evidence.mode == "call" and can_be_called(program):
        return _replay_calls(program, evidence)
    return program.replay(evidence)


def _replay_calls(program: Program, evidence: Evidence) -> Iterator[Turn]:
    """The turns of the lab's scenario that begins with these calls; none if it has no such one."""
    sent = [turn.sent for turn in evidence.turns if turn.sent is not None]
    size = re.fullmatch(r"n = (\d{1,9})", sent[0]) if sent else None
    codes = sent[1:] if size else sent
    for check in program.context.task.checks.values():
        for scenario in check.scenarios:
            script = script_of(scenario)
            if codes and [step.code for step in script.steps[: len(codes)]] == codes:
                try:
                    built = build_alone(program, script)
                except NotCompiled:
                    yield from (Turn(sent=code) for code in codes)
                    return
                done = run_script(built, scenario, int(size[1]) if size else USUAL_SIZE)
                yield from done.evidence(len(codes) - 1).turns
                return
