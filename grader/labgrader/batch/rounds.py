"""From a class to one final result a submission, whoever does the work."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from labgrader.batch.progress import RunProgress
from labgrader.grading.grader import Graded, Grader
from labgrader.grading.handin import read_hand_in
from labgrader.grading.lab import Lab
from labgrader.grading.runner import Conditions
from labgrader.intake import Submission
from labgrader.intake.tree import Refusal
from labgrader.results import Result
from labgrader.sandbox import Isolation

TICK = 0.5  # seconds


@dataclass(frozen=True)
class Lost:
    """The work came to nothing, through no known fault of the submission's."""

    why: str


Answer = tuple[Submission, Graded | Lost]


class Workers(Protocol):
    def grade(self, submissions: Sequence[Submission], alone: bool) -> Iterator[Answer | None]:
        """One answer for each, in any order, with a None at least every TICK between them.

        `alone`: never two at once on a machine.
        """


@dataclass(frozen=True)
class Assignment:
    """What every submission of a run is graded on."""

    lab: Lab
    tasks: Sequence[str]  # those asked for; none means all
    seed: int

    def not_graded(self, submission: Submission, why: str) -> Result:
        """A result that says `error` for every check."""
        unread = read_hand_in(self.lab, replace(submission, open=Refusal(why)), self.tasks)
        return Grader(self.lab, Conditions(Isolation.NONE, self.seed)).grade(unread).result


def grade_all(
    assignment: Assignment,
    submissions: Sequence[Submission],
    workers: Workers,
    save: Callable[[Result], None],
    progress: RunProgress,
) -> None:
    """First side by side; then, alone, what timed out or was lost. Each is saved exactly once."""
    lost_once: set[str] = set()
    alone = False
    while submissions:
        again = []
        for answer in workers.grade(submissions, alone):
            if answer is None:
                progress.advance(0)
                continue
            submission, graded = answer
            if isinstance(graded, Lost) and submission.name in lost_once:
                graded = Graded(assignment.not_graded(submission, graded.why))
            if isinstance(graded, Lost):
                lost_once.add(submission.name)
                progress.say(f"{submission.name} will be tried again: {graded.why}")
                again.append(submission)
            elif graded.unsettled:
                again.append(submission)
            else:
                save(graded.result)
                progress.advance(1)
        submissions, alone = again, True
        if again:
            progress.say(f"Grading {len(again):,} again, alone, after a time-out or a lost worker.")
