"""A page for one student: nothing of anyone else, of hidden checks or of the grader's machine."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import Path

from pydantic import ValidationError

from labgrader.errors import InputError
from labgrader.formats import too_new
from labgrader.reports import html
from labgrader.reports.evidence import first_fault, label
from labgrader.reports.html.listings import Listings
from labgrader.reports.overview import Cell, Row
from labgrader.reports.rewriting import rewritten
from labgrader.reports.sums import terms
from labgrader.results import FORMAT, QUESTION, CheckResult, Kind, Result, Source, Verdict
from labgrader.text import decode_file, plural

# The folders of an absolute path; the file's own name may stay.
_FOLDERS = re.compile(r"(?<![\w./…<])/[A-Za-z][\w.+@~-]{2,}/(?:[\w.+@~-]+/)*")
_STORED = re.compile(r'<script type="application/json" id="result">(.*?)</script>', re.DOTALL)
_DATA_KEPT = 10_000  # characters of one file
_INPUTS = ("sent", "args", "files")  # of evidence: the lab made them, and a replay needs them


def feedback_page(result: Result, name: str, title: str, places: Iterable[str] = ()) -> str:
    """The page as HTML. `places` are folders of this machine that messages may mention."""
    shown = for_student(result, places)
    return html.render(
        "feedback.html",
        title=title,
        name=name,
        result=shown,
        row=Row.of(result),
        outcome=_outcome(result),
        first=first_fault(shown.checks),
        terms=terms(result),
        code=Listings(shown),
        stored=shown.model_dump(
            mode="json", include={"format", "lab", "submission", "seed", "checks", "sources"}
        ),
    )


def read_feedback(path: Path) -> Result:
    """The result that a feedback page carries for `replay`. Raises InputError."""
    try:
        found = _STORED.search(decode_file(path.read_bytes()))
        result = Result.model_validate_json(found[1] if found else "")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except ValidationError as error:
        raise InputError(
            f"{path}: not a feedback page that can be replayed. Download the file itself from "
            "the course site, not a preview of it."
        ) from error
    if cause := too_new(result.format, FORMAT):
        raise InputError(f"{path}: {cause}")
    # A page comes from outside, and must not choose the code that is loaded as its lab.
    return result.model_copy(update={"lab_path": None, "origin": None})


def _outcome(result: Result) -> str:
    if result.completion:
        return "Hand in again: the staff ask for a completion."
    if result.whole:
        return "The course staff have graded your hand-in as a whole."
    required = [check for check in result.checks if check.kind is Kind.REQUIRED]
    failed = [check for check in required if check.verdict is Verdict.FAIL]
    if not failed:
        left = sum(check.verdict is not Verdict.PASS for check in required)
        waiting = plural(left, "required check has", "required checks have")
        return f"{waiting} no verdict." if left else "All required checks pass."
    hidden = sum(check.hidden for check in failed)
    unseen = f", and {plural(hidden, 'of them is', 'of them are')} hidden" if hidden else ""
    verb = "fails" if len(failed) == 1 else "fail"
    return f"{len(failed)} of {plural(len(required), 'required check')} {verb}{unseen}."


def for_student(result: Result, places: Iterable[str]) -> Result:
    """A result made anew of what the student may see. Its notes and name may tell of others."""
    roots = [place for place in (result.origin, result.lab_path, *places) if place]
    roots = sorted((root for root in roots if "/" in root.strip("/")), key=len, reverse=True)
    secrets = [rf"(?<![\w/-]){re.escape(c.id)}(?![\w/-])" for c in result.checks if c.hidden]

    def scrub(text: str) -> str:
        for root in roots:
            text = text.replace(root.rstrip("/"), "…")
        for secret in secrets:
            text = re.sub(secret, "another check", text)
        return _FOLDERS.sub("…/", text)

    checks = [check for check in result.for_student().checks if not check.id.startswith(QUESTION)]
    tasks = {check.task for check in checks}
    return Result(
        lab=result.lab,
        submission="your hand-in",
        seed=result.seed,
        checks=tuple(rewritten(_as_decided(check), scrub, _INPUTS) for check in checks),
        sources=tuple(_lighter(source) for source in result.sources if source.task in tasks),
        comments=tuple(comment.model_copy(update={"who": ""}) for comment in result.comments),
        completion=result.completion,
        deadline_note=result.deadline_note,
        attempt=result.attempt,
        attempts=result.attempts,
    )


def _lighter(source: Source) -> Source:
    """Without large data files: the student has them, and a class's pages go in one upload."""
    project = {path: data for path, data in source.project.items() if len(data) <= _DATA_KEPT}
    return source.model_copy(update={"passed_over": (), "project": project})


def _as_decided(check: CheckResult) -> CheckResult:
    """Leave out what was written for the assistant, and what an assistant has overruled."""
    made = check.override
    update: dict[str, object] = {"wordings": {}, "was": ()}
    update["override"] = made.model_copy(update={"who": ""}) if made and not made.stale else None
    if check.is_pending:
        summary = "This was not decided. It does not change your grade."
        if Cell.of(check).holds_grade:
            summary = "The course staff have not decided this yet."
        update |= {"summary": summary, "evidence": None, "notes": (), "parts": (), "override": None}
    elif made and not made.stale and made.computed is not check.verdict:
        lost = label(check) != "pass" or check.points < check.max_points
        update |= {"summary": "", "evidence": None, "parts": ()}
        if lost and check.evidence:  # the run shows what cost the points
            update["evidence"] = check.evidence.model_copy(update={"detail": ""})
        if lost and (made.computed is Verdict.FAIL or check.held):
            update |= {"summary": check.summary, "evidence": check.evidence, "parts": check.parts}
    return check.model_copy(update=update)
