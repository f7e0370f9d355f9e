"""What running a check showed, before titles, hints and points are put on it. This is cached."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from pydantic import Field

from labgrader.results import Evidence, Part, Record, Text, Verdict
from labgrader.sandbox import Stop
from labgrader.text import clip
from labgrader.trials.findings import Fail, Finding, Review, Skip, TooSlow, Unreached, Unusable
from labgrader.trials.trial import Trial

_PARTS_WITH_EVIDENCE = 10


class Obstructed(Review):
    """The program lacks something here that its author has, such as a package or a display."""


class Outcome(Record):
    verdict: Verdict
    summary: Text = ""
    cause: Text = ""
    notes: tuple[Text, ...] = ()
    evidence: Evidence | None = None
    blocking: bool = False  # the fault leaves nothing to try, so only one check fails for it
    held: bool = False  # nothing was run, and a person must look at the hand-in
    timed: bool = False  # rests on measured time
    parts: tuple[Part, ...] = ()
    wordings: dict[str, tuple[Text, ...]] = Field(default_factory=dict)
    about_source: tuple[Text, ...] = ()  # notes that belong with the task's first check


@dataclass
class Tried:
    """What the scenarios of one check have shown so far."""

    parts: list[tuple[str, Finding | None]] = field(default_factory=list)
    named: bool = False  # a judge has reported tests or cases
    notes: list[str] = field(default_factory=list)
    wordings: dict[str, tuple[str, ...]] = field(default_factory=dict)
    shown: Evidence | None = None

    def add(self, trial: Trial, finding: Finding | None) -> None:
        """Take in a scenario's trial, and what its judges raised."""
        self.parts += trial.parts
        self.named |= bool(trial.parts)
        if not trial.parts or (finding and all(finding is not f for _, f in trial.parts)):
            self.parts.append((f"scenario {len(self.parts) + 1}", finding))
        self.notes += [note for note in trial.notes if note not in self.notes]
        for kind, said in trial.wordings.items():
            self.wordings[kind] = tuple(dict.fromkeys((*self.wordings.get(kind, ()), *said)))
        self.shown = trial.shown or self.shown

    @property
    def finding(self) -> Finding | None:
        """The first fail; else the first doubt; else a skip, if every part was skipped."""
        found = [finding for _, finding in self.parts if finding]
        kinds = (Fail, Review, Skip) if len(found) == len(self.parts) else (Fail, Review)
        return next((each for kind in kinds for each in found if isinstance(each, kind)), None)

    def outcome(self, finding: Finding | None, partial: bool, about_source: list[str]) -> Outcome:
        """The check's outcome. `finding` is this one's own, once it has been made sure of."""
        doubt = next((each for _, each in self.parts if isinstance(each, Review)), None)
        if partial and doubt and not isinstance(finding, Review):
            finding = doubt  # the points are not known until a person has seen that part
        findings = (
            [each for _, each in self.parts if each] if partial else [finding] if finding else []
        )
        return Outcome(
            verdict=_verdict(finding),
            summary=finding.summary if finding else "",
            cause=finding.cause if finding else "",
            notes=tuple(self.notes),
            evidence=finding.evidence if finding else self.shown,
            blocking=isinstance(finding, Unusable),
            held=isinstance(finding, Obstructed | Unreached),
            timed=any(
                isinstance(f, TooSlow) or (f.status and f.status.stop is Stop.IDLE)
                for f in findings
            ),
            parts=tuple(self._listed_parts()) if partial or self.named else (),
            wordings=self.wordings,
            about_source=tuple(about_source),
        )

    def _listed_parts(self) -> Iterator[Part]:
        shown = 0
        for name, finding in self.parts:
            shown += bool(finding)
            yield Part(
                name=clip(name, 200),
                verdict=_verdict(finding),
                summary=clip(finding.summary, 1200) if finding else "",
                evidence=finding.evidence if finding and shown <= _PARTS_WITH_EVIDENCE else None,
            )


def _verdict(finding: Finding | None) -> Verdict:
    kinds = {Fail: Verdict.FAIL, Review: Verdict.REVIEW, Skip: Verdict.SKIPPED}
    return next((v for kind, v in kinds.items() if isinstance(finding, kind)), Verdict.PASS)
