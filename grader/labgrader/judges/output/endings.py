"""Judges of how a run ends, and of the files that it leaves."""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import Field

from labgrader.api import Fail, Spec, Trial, judge
from labgrader.dialogue.differences import first_difference
from labgrader.dialogue.numbers import Wanted, listing
from labgrader.dialogue.phrases import occurrences
from labgrader.dialogue.runs import own_run, quoted
from labgrader.spec.settings import Numerals, Phrases, Tolerance, short_for
from labgrader.text import decode_file

ExitStatus = Annotated[int, Field(ge=0, le=255)] | Literal["error", "any"]


class Exit(Spec):
    status: ExitStatus = 0
    """A number, `error` for any but 0, or `any`. A bare value is short for this."""


class WrittenFile(Spec):
    name: str
    """A file in the program's folder. A bare name only asks that it be written."""
    text: str | None = None
    """Its whole content. Line endings, and spaces at a line's or the file's end, are ignored."""
    words: Phrases = ()
    """Words or phrases that it must hold."""
    numbers: Numerals = ()
    """All the numbers that it holds, in their order."""
    tolerance: Tolerance | None = None
    """As for `number`."""


@judge
def exit(trial: Trial, settings: Annotated[Exit, short_for("status", Exit | ExitStatus)]) -> None:
    """The program has ended, with this status. One that waits for more input fails at once."""
    run = own_run(trial)
    status, wanted = run.status, settings.status
    if status.waiting:
        raise run.fail("the program should end, but it is waiting for input.", "does not end")
    if wanted != "any" and (status.code == 0 if wanted == "error" else status.code != wanted):
        due = "another than 0" if wanted == "error" else wanted
        complaint = f"the exit status should be {due}, but it is {status.code}."
        raise run.fail(complaint, "wrong exit status")


@judge
def waits(trial: Trial) -> None:
    """The program is still running, and waits for more input."""
    run = own_run(trial)
    if not run.status.waiting:
        raise run.fail(f"the program should want more input, but it {run.status}.", "ends early")


@judge
def file(
    trial: Trial, settings: Annotated[WrittenFile, short_for("name", WrittenFile | str)]
) -> None:
    """The program has written this file."""
    run, name = own_run(trial), settings.name
    unfinished = " It is still running: is the file closed?" if run.status.waiting else ""

    def wrong(complaint: str, cause: str = "a written file is wrong") -> Fail:
        return run.fail(complaint + unfinished, cause)

    content = trial.program.written(name)
    if content is None:
        raise wrong(f"there is no file named {name}.", "a file is not written")
    asks_content = settings.text is not None or settings.words or settings.numbers
    if not asks_content and content == trial.program.launch(trial.files).files.get(name):
        raise wrong(f"{name} is as it was before.", "a file is not written")
    text = decode_file(content)
    if settings.text is not None and (found := first_difference(_rows(settings.text), _rows(text))):
        raise wrong(f"{name} is wrong. {found}")
    for phrase in settings.words:
        if not occurrences(phrase, text):
            raise wrong(f"{name} should hold {quoted(phrase)}, but it holds {quoted(text)}.")
    if settings.numbers:
        wanted = Wanted.of(settings.numbers, settings.tolerance)
        tokens = wanted.read(text)
        if wanted.among(tokens) != tokens:
            raise wrong(f"{name} should hold {wanted}, not {listing(tokens) or 'no number'}.")


def _rows(text: str) -> list[str]:
    return [row.rstrip(" \t") for row in text.rstrip(" \t\r\n").splitlines()]
