"""A task's outcomes where it is not certain which file is the hand-in, or that there is one."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from labgrader.grading.outcome import Outcome
from labgrader.languages.finding import Choice
from labgrader.languages.missing import Missing
from labgrader.results import Kind, Verdict
from labgrader.spec.models import Task

Outcomes = dict[str, Outcome]

_HELD = "the source may be in another file"


def absent(name: str, task: Task, missing: Missing) -> Outcome:
    """The outcome of each check of a task that has no source."""
    if task.optional:
        where = f": no branch, folder or file is named {task.variant[0]}" if task.variant else ""
        return Outcome(verdict=Verdict.SKIPPED, summary=f"{name} is not handed in{where}.")
    summary = f"No file named {' or '.join(task.source)} was found, at any depth."
    there = ", ".join(missing.instead)
    if missing.is_held:
        summary += f" The hand-in holds {there}. Is the work there?"
        return Outcome(verdict=Verdict.REVIEW, summary=summary, cause=_HELD, held=True)
    summary += f" The hand-in also holds {there}." if there else ""
    cause = "the source file is missing"
    return Outcome(verdict=Verdict.FAIL, summary=summary, cause=cause, blocking=True)


def reconciled(
    task: Task, choice: Choice, runs: Sequence[Outcomes], unread: Mapping[str, Outcomes]
) -> Outcomes:
    """What the runs agree on. They are of the choice's bundles, then of its later versions.

    A file that was passed over, in `unread`, counts only if it passes more checks.
    """
    better = {path: run for path, run in unread.items() if _passes(run) > _passes(runs[0])}
    runs = [*runs, *better.values()]
    outcomes, paths = (
        dict(runs[0]),
        [*(bundle.main for bundle in choice.bundles), *choice.later, *better],
    )
    for number, (check, outcome) in enumerate(runs[0].items()):
        verdicts = [run[check].verdict for run in runs]
        is_open = len(set(verdicts)) > 1 or (number == 0 and len(choice.bundles) > 1)
        change: dict[str, object] = {}
        if choice.tentative and outcome.verdict is Verdict.FAIL:
            summary = f"{paths[0]} does not seem to be meant for this task: {outcome.summary}"
            change = {"verdict": Verdict.SKIPPED, "summary": summary}
        elif is_open and Verdict.ERROR not in verdicts and not choice.tentative:
            each = ", ".join(f"{p}: {v.value}" for p, v in zip(paths, verdicts, strict=True))
            summary = f"Which file is the hand-in? {each}. {outcome.summary}".strip()
            change = {"verdict": Verdict.REVIEW, "summary": summary, "cause": "several sources"}
        if number == 0:
            about = dict.fromkeys(note for o in runs[0].values() for note in o.about_source)
            guessed = [f"{choice.guess}, and was graded."] if choice.guess.endswith("task") else []
            change["notes"] = (*outcome.notes, *guessed, *choice.notes, *about)
        outcomes[check] = Outcome(**{**dict(outcome), **change}) if change else outcome
    return _held(task, choice.guess, outcomes) if choice.guess else outcomes


def _passes(outcomes: Outcomes) -> int:
    return sum(outcome.verdict is Verdict.PASS for outcome in outcomes.values())


def _held(task: Task, guess: str, outcomes: Mapping[str, Outcome]) -> Outcomes:
    """A guess can earn points but cost none: if anything fails, a person looks at the whole."""
    counted = {n: o for n, o in outcomes.items() if task.checks[n].kind is not Kind.ADVICE}
    verdicts = [outcome.verdict for outcome in counted.values()]
    if Verdict.FAIL not in verdicts or Verdict.ERROR in verdicts:
        return dict(outcomes)
    summary = f"{guess}. Run as {' or '.join(task.source)}, it does not pass. Is it the hand-in?"
    held = {"verdict": Verdict.REVIEW, "summary": summary, "cause": _HELD, "held": True}
    return {
        name: Outcome.model_validate(
            {
                **dict(outcome),
                **held,
                "parts": (),
                "notes": (
                    f"Run so: {outcome.verdict.value}. {outcome.summary}".strip(),
                    *outcome.notes,
                ),
            }
        )
        for name, outcome in outcomes.items()
    }
