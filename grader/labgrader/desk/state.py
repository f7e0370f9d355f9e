"""What the desk's requests share: the class, and who is asking."""

from __future__ import annotations

from base64 import urlsafe_b64decode, urlsafe_b64encode
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated

from flask import abort, current_app, g, request
from pydantic import StringConstraints

from labgrader.desk.refresher import Refresher
from labgrader.desk.runs import Runs
from labgrader.gradebook import ClassFolder
from labgrader.gradebook.worklist import Share, Worklist, key_of
from labgrader.reports.names import NameMask
from labgrader.results import Record, Result

COOKIE = "labgrader-assistant"


class Assistant(Record):
    """Who sits at one browser, and what they have taken."""

    who: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]
    share: Share = Share()

    def cookie(self) -> str:
        return urlsafe_b64encode(self.model_dump_json().encode()).decode()


@dataclass(frozen=True)
class Desk:
    folder: ClassFolder
    worklist: Worklist
    refresher: Refresher
    runs: Runs
    default: Assistant  # as the command line says

    def close(self) -> None:
        """End the programs being played, and bring the report on disk up to date."""
        self.runs.close()
        self.refresher.close()


def current_desk() -> Desk:
    desk: Desk = current_app.extensions["labgrader"]
    return desk


def current_assistant() -> Assistant:
    if "assistant" not in g:
        g.assistant = current_desk().default
        with suppress(KeyError, ValueError):
            g.assistant = Assistant.model_validate_json(urlsafe_b64decode(request.cookies[COOKIE]))
    assistant: Assistant = g.assistant
    return assistant


def name_of(key: str) -> str:
    """The submission that a page's address means. Answers 404 if there is none."""
    desk = current_desk()
    if key not in desk.worklist.names:
        if key in map(key_of, desk.folder.unfinished()):
            abort(
                423, "This hand-in is being graded, or its run was cut off. Try again after that."
            )
        abort(404, "The class has no such hand-in.")
    return desk.worklist.names[key]


def mask_of(name: str) -> NameMask:
    desk = current_desk()
    row, absent = desk.worklist.rows.get(name), desk.folder.run.absent
    students = row.students if row else [absent[name]] if name in absent else []
    return NameMask(name, students, key_of(name))


def as_shown(name: str, text: str) -> str:
    """A text about a submission, without its names if the assistant has hidden them."""
    return mask_of(name).text(text) if current_assistant().share.hide_names else text


def label_of(name: str) -> str:
    """What the assistant calls a submission."""
    return mask_of(name).alias if current_assistant().share.hide_names else name


def shown_result(result: Result) -> Result:
    hidden = current_assistant().share.hide_names
    return mask_of(result.submission).result(result) if hidden else result
