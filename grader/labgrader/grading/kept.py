"""What a result keeps of a task's source, and running that again."""

from __future__ import annotations

import base64
import binascii

from labgrader.errors import InputError
from labgrader.languages.base import Bundle
from labgrader.languages.finding import Choice
from labgrader.results import Result, Source
from labgrader.text import clip, printable

_LONGEST_FILE = 400_000  # characters
_PROJECT_KEPT = 100_000  # bytes


def source_of(task: str, choice: Choice) -> Source:
    """The record of what a task was graded on."""
    bundle, room, project = choice.bundles[0], _PROJECT_KEPT, {}
    for path, content in bundle.project.items():
        if len(content) <= room and printable(path) == path:
            project[path] = base64.b64encode(content).decode()
            room -= len(content)
    files = {path: clip(bundle.text(path), _LONGEST_FILE) for path in bundle.files}
    is_whole = all(printable(text) == bundle.text(path) for path, text in files.items())
    code = [bundle.code_sha256, *(each.code_sha256 for each in choice.later.values())]
    return Source(
        task=task,
        path=bundle.main,
        sha256=bundle.identity or bundle.code_sha256,
        code_sha256="+".join(code),
        commit=choice.commit,
        branch=choice.branch,
        files=files,
        passed_over=choice.passed_over,
        project=project,
        replaced=dict(bundle.replaced),
        complete=is_whole
        and len(project) == len(bundle.project)
        and not (choice.later or choice.guess),
    )


def kept_choice(result: Result, task: str) -> Choice:
    """A task's source as it was graded. Raises InputError if the result does not hold it."""
    kept = next((source for source in result.sources if source.task == task), None)
    if kept is None or kept.path not in kept.files:
        raise InputError(f"there is no source of {task} to run.")
    paths = (*kept.files, *kept.project, *kept.replaced)
    if any(part in ("", "..") for path in paths for part in path.split("/")):
        raise InputError("sources: a path leads outside the submission.")
    try:
        project = {path: base64.b64decode(content) for path, content in kept.project.items()}
    except (binascii.Error, ValueError) as error:
        raise InputError(f"sources: project: a file is not in base64: {error}") from error
    files = {path: text.encode() for path, text in kept.files.items()}
    bundle = Bundle(kept.path, files, project, kept.replaced, identity=kept.sha256)
    return Choice((bundle,), kept.commit)
