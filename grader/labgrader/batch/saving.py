"""Grading a run's hand-ins into the class folder, a submission's attempts together."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from labgrader.batch.progress import RunProgress
from labgrader.batch.rounds import Assignment, Workers, grade_all
from labgrader.gradebook import ClassFolder, attempts, recording
from labgrader.gradebook.added import added_folders
from labgrader.gradebook.upgrade import receipt_of
from labgrader.intake import Submission
from labgrader.intake.kept import KeptTree
from labgrader.intake.tree import Opener
from labgrader.results import Kind, Receipt, Result, Verdict
from labgrader.text import printable


class Saver:
    """Workers know a hand-in by its name, so those of one submission are told apart by a number."""

    def __init__(
        self, folder: ClassFolder, hand_ins: Mapping[str, Sequence[Submission]], lab_digest: str
    ) -> None:
        self._folder, self._hand_ins, self._lab_digest = folder, hand_ins, lab_digest
        self._ways = {"", *(added.path.name for added in added_folders(folder))}
        self._jobs: dict[str, tuple[str, int]] = {}  # whose each is, and which of theirs
        self._results: dict[str, dict[int, Result]] = {}
        self._outdated: list[Submission] = []

    def grade(self, assignment: Assignment, workers: Workers, progress: RunProgress) -> None:
        jobs = [
            self._job(submission, name, number)
            for name, own in self._hand_ins.items()
            for number, submission in enumerate(own)
        ]
        grade_all(assignment, jobs, workers, self._save, progress)
        if self._outdated:
            progress.total += len(self._outdated)
            progress.say(f"Grading {len(self._outdated):,} earlier attempts by the changed lab.")
            grade_all(assignment, self._outdated, workers, self._save_earlier, progress)

    def _job(self, submission: Submission, name: str, number: int) -> Submission:
        job = name
        while job in self._jobs or (job != name and job in self._hand_ins):
            job += f" [{number + 1}]"
        self._jobs[job] = name, number
        return replace(submission, name=job)

    def _save(self, result: Result) -> None:
        name, number = self._jobs[result.submission]
        submission, own = self._hand_ins[name][number], self._results.setdefault(name, {})
        stamps: dict[str, object] = {"lab_digest": self._lab_digest}
        if isinstance(submission.open, Opener) and any(check.held for check in result.checks):
            stamps["fingerprint"] = submission.open.fingerprint()
        if isinstance(submission.open, Opener) and _may_lack_files(result):
            stamps["gaps"] = tuple(map(printable, submission.open.gaps()))
        receipt = (submission.receipt or Receipt()).model_copy(update=stamps)
        own[number] = result.model_copy(update={"receipt": receipt})
        if len(own) < len(self._hand_ins[name]):
            return
        del self._results[name]
        kept = recording.save(self._folder, name, [own[n] for n in sorted(own)], self._ways)
        for attempt in kept if self._folder.run.attempts == "best" else kept[-1:]:
            if attempt.sources and receipt_of(attempt).lab_digest != self._lab_digest:
                earlier = replace(submission, open=KeptTree(attempt.sources), single_file=None)
                self._outdated.append(self._job(earlier, name, attempt.attempt))

    def _save_earlier(self, result: Result) -> None:
        name, number = self._jobs[result.submission]
        kept = [
            attempts.from_kept_source(each, result, self._lab_digest)
            if each.attempt == number
            else each
            for each in recording.stored_attempts(self._folder, name)
        ]
        recording.store(self._folder, name, kept)


def _may_lack_files(result: Result) -> bool:
    """Whether a task fails as it would without one of its files: half of it, or more."""
    required = [check for check in result.checks if check.kind is Kind.REQUIRED]
    failed = {c.task for c in required if c.verdict in (Verdict.FAIL, Verdict.SKIPPED)}
    return any(
        sum(check.verdict is Verdict.PASS for check in own) * 2 <= len(own)
        for own in ([check for check in required if check.task == task] for task in failed)
    )
