"""A hand-in's source as its pages show it: files, marked lines, comments, and links into them."""

from __future__ import annotations

from dataclasses import dataclass, field

from labgrader.reports.places import SourcePlace, line_of, place_in
from labgrader.results import CheckResult, Comment, Part, Result, Verdict


@dataclass(frozen=True)
class SourceListing:
    """A source file, the lines to mark in it, and the comments by line."""

    path: str
    text: str
    marked: frozenset[int]
    comments: dict[int, list[Comment]] = field(default_factory=dict)


@dataclass(frozen=True)
class SourceLink:
    place: SourcePlace
    file: int | None  # its index among the listings, unless the result does not hold it

    @property
    def anchor(self) -> str:
        return f"f{self.file}-{self.place.line}" if self.place.line else f"f{self.file}"


class Listings:
    def __init__(self, result: Result) -> None:
        self._result = result
        self._sources = {source.task: source for source in result.sources}
        # Tasks on different branches may each have their own text of one file.
        self._files = list(
            dict.fromkeys(
                file
                for source in result.sources
                for file in sorted(source.files.items(), key=lambda f: f[0] != source.path)
            )
        )
        faults = (self.link(c) for c in result.checks if c.verdict is not Verdict.PASS)
        named = [link for link in faults if link and not link.place.reason]
        self.files = [
            SourceListing(*file, frozenset(k.place.line or 0 for k in named if k.file == index))
            for index, file in enumerate(self._files)
        ]
        self.comments = [(comment, self._anchored(comment)) for comment in result.comments]
        for comment, link in self.comments:
            if link and link.file is not None and link.place.line:
                self.files[link.file].comments.setdefault(link.place.line, []).append(comment)

    def link(self, check: CheckResult, part: Part | None = None) -> SourceLink | None:
        """Where to read about a check, or about one of its parts."""
        place, source = place_in(self._result, check, part), self._sources.get(check.task)
        if place is None:
            return None
        file = (place.path, source.files.get(place.path)) if source else None
        return SourceLink(place, self._files.index(file) if file in self._files else None)

    def _anchored(self, comment: Comment) -> SourceLink | None:
        """The line that a comment stands at, which follows its text when the code has changed."""
        if (at := comment.location) is None:
            return None
        found = [
            (abs(line - at.line), index, line)
            for index, (path, text) in enumerate(self._files)
            if path == at.path and (line := line_of(at, text))
        ]
        _, index, line = min(found) if found else (0, None, at.line)
        return SourceLink(SourcePlace(at.path, line, at.text), index)
