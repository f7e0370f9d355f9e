"""Reading the messages of a compiler of which we know only that it names files and lines."""

from __future__ import annotations

import re
from collections.abc import Mapping

from labgrader.languages.building import BuildFailed
from labgrader.languages.bundle import Bundle
from labgrader.results import Evidence
from labgrader.text import clip

_NO_ERROR = re.compile(r"\b(warning|note)\b:|^(In file included |\s+)from ", re.IGNORECASE)
_LINK_ERROR = re.compile(r"(undefined reference to|multiple definition of) [`'].*?'")


def first_error(messages: str, paths: Mapping[str, str]) -> tuple[str, int, str] | None:
    """The path, the line and the words of the first error. `paths` are by the compiler's names.

    Knows `a.c:3`, `a.cs(3`, `a.pl line 3` and `"a.ml", line 3`.
    """
    names = "|".join(map(re.escape, sorted(paths, key=len, reverse=True))) or "(?!)"
    place = re.compile(rf'(?<![^\s/"])({names})(?::|\(+|"?,? line )(\d{{1,7}})[-:\d,()]*')
    rows = [row for row in messages.split("\n") if not _NO_ERROR.search(row)]
    for number, row in sorted(enumerate(rows), key=lambda each: "error" not in each[1].lower()):
        if found := place.search(row):
            after = re.sub(r"^\s*(fatal )?error:\s*(\[.*\])?", "", row[found.end() :]).strip()
            starts_with_place = " " not in row[: found.start()]
            said = after or "".join(rows[number + 1 : number + 2]) if starts_with_place else row
            return paths[found[1]], int(found[2]), said.strip(" •")[:300]
    return None


def failure_in(messages: str, bundle: Bundle, paths: Mapping[str, str]) -> BuildFailed:
    """The first error in a file of the student's, with its line."""
    own = {name: path for name, path in paths.items() if path in {*bundle.files, *bundle.project}}
    if error := first_error(messages, own):
        evidence = Evidence(location=bundle.location(*error[:2]), detail=clip(messages, 2400))
        summary = f"{error[0]}:{error[1]} does not compile: {error[2]}"
        return BuildFailed(summary, "does not compile", evidence, messages)
    evidence = Evidence(detail=clip(messages, 2400))
    if problem := _LINK_ERROR.search(messages):
        summary = f"{bundle.main} does not link: {problem[0]}."
        return BuildFailed(summary, "does not link", evidence, messages)
    said = f": {error[2]}" if (error := first_error(messages, paths)) else "."
    return BuildFailed(
        f"{bundle.main} does not compile{said}", "does not compile", evidence, messages
    )
