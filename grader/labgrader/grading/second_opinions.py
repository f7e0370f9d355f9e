"""Reasons not to trust a fail: guessed turns, the optimiser, or something that is lacking here."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property

from labgrader.grading.outcome import Obstructed
from labgrader.languages.base import Program
from labgrader.results import Evidence
from labgrader.sandbox import Stop
from labgrader.terminal import Session
from labgrader.trials.findings import Fail, Finding, Review, Skip, TooSlow

_PATIENT_QUIET = 0.13  # seconds of silence for each turn when a guessed fail is played again


class SecondOpinions:
    """On the fails of one program."""

    def __init__(self, program: Program) -> None:
        self._program = program

    def on(self, fail: Fail, is_advice: bool, passes: Callable[[Program], bool]) -> Finding:
        """The fail, explained; or a review. `passes` runs the same check on another build."""
        program, evidence = self._program, fail.evidence
        replayable = evidence and evidence.turns and not isinstance(fail, TooSlow)
        is_about_source = evidence and evidence.location and not evidence.turns
        if (
            program.guessed_turns
            and not is_about_source
            and (program.paused or (evidence and replayable and not self._repeats(evidence)))
        ):
            return Review(
                "It could not be told when the program waits for input, and it pauses or goes "
                f"differently when given more time. The first run suggested: {fail.summary}",
                cause="turns are uncertain on this machine",
                evidence=evidence,
            )
        if evidence is None or not replayable or is_advice:
            return fail
        if fail.status and fail.status.stop is Stop.CRASHED and not evidence.location:
            evidence = fail.evidence = program.explain(evidence)
        # Endless output is nearly always a failed read, which needs no undefined behaviour.
        has_broken = fail.status and fail.status.broke and fail.status.stop is not Stop.OUTPUT
        is_suspect = has_broken or program.may_be_undefined(evidence)
        if is_suspect and evidence.mode == "terminal" and self._unoptimised:
            plain, warnings = self._unoptimised
            if passes(plain):
                return Review(
                    "It is right when built with -O0 and wrong when optimised, a sign of undefined "
                    f"behaviour. Optimised: {fail.summary}",
                    cause="right only without optimisation",
                    evidence=evidence.model_copy(update={"detail": warnings or evidence.detail}),
                )
        return fail

    @cached_property
    def _unoptimised(self) -> tuple[Program, str] | None:
        return self._program.unoptimised()

    def _repeats(self, evidence: Evidence) -> bool:
        """Whether a counter-example goes the same way when each turn gets plenty of time."""
        if evidence.mode != "terminal":
            return True
        program = self._program
        try:
            turns = tuple(program.replay(evidence, _PATIENT_QUIET))
        finally:
            program.stop()
        assert program.session is not None
        same_end = evidence.ending in ("", program.session.evidence().ending)
        return turns == evidence.turns and same_end and not program.paused


def unless_obstructed(
    finding: Finding, program: Program, session: Session | None = None
) -> Finding:
    """The finding, or a review if the run shows that the program lacks something here."""
    if isinstance(finding, Skip):
        return finding
    evidence = finding.evidence or Evidence()
    ended = session.turns[-1:] if session and not session.status.waiting else ()
    printed = [turn.printed for turn in (*evidence.turns[-1:], *ended)]
    obstacle = program.obstacle("\n".join([finding.summary, evidence.detail, *printed]))
    if obstacle is None:
        return finding
    return Obstructed(obstacle.summary, cause=obstacle.cause, evidence=finding.evidence)
