"""Hiding whose work it is, so that a name does not sway the marking. It is no secrecy."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from labgrader.reports.overview import Row
from labgrader.reports.rewriting import rewritten
from labgrader.results import Result, Student

_BLANK = "▒▒▒"
_SHORTEST = 3  # a shorter word is too often a variable
_SHORTEST_NUMBER = 5  # and a shorter id a constant


class NameMask:
    """Blanks one hand-in's names, emails and ids wherever they stand as whole words."""

    def __init__(self, name: str, students: Sequence[Student], key: str) -> None:
        self.alias = f"Hand-in {key[:4]}-{key[4:8]}"
        whole = {name, *(word for s in students for word in (s.name, s.email, *s.ids.values()))}
        whole |= {student.email.partition("@")[0] for student in students}
        # One name alone counts only as it is spelt, or Max would take every max() with him.
        single = {word for student in students for word in re.findall(r"\w+", student.name)}
        self._words = [
            (word, flags)
            for words, flags in ((whole, "i"), (single, ""))
            for word in sorted(words, key=len, reverse=True)
            if len(word) >= (_SHORTEST_NUMBER if word.isdigit() else _SHORTEST)
        ]

    def text(self, text: str) -> str:
        lower = text.lower()
        found = [f"(?{flags}:{re.escape(w)})" for w, flags in self._words if w.lower() in lower]
        if not found:
            return text
        return re.sub(rf"(?<![^\W_])(?:{'|'.join(found)})(?![^\W_])", _BLANK, text)

    def result(self, result: Result) -> Result:
        """Its notes go too, since they name partners."""
        bare = {"submission": self.alias, "students": (), "notes": (), "origin": None}
        masked = rewritten(result, self.text, keep=("who", "title", "levels", "files", "project"))
        sources = tuple(
            masked_source.model_copy(update={"files": self._files(source.files)})
            for source, masked_source in zip(result.sources, masked.sources, strict=True)
        )
        return masked.model_copy(update={**bare, "sources": sources})

    def _files(self, files: dict[str, str]) -> dict[str, str]:
        """Each file stays, in its place, also where two paths differ only by a name."""
        masked: dict[str, str] = {}
        for path, text in files.items():
            shown = self.text(path)
            while shown in masked:
                shown = f"▒{shown}"
            masked[shown] = self.text(text)
        return masked

    def row(self, row: Row) -> Row:
        students = tuple(Student(name=self.alias, section=s.section) for s in row.students)
        cells = tuple(replace(c, cause=self.text(c.cause)) if c.cause else c for c in row.cells)
        wordings = tuple((task, kind, self.text(said)) for task, kind, said in row.wordings)
        return replace(row, name=self.alias, students=students, cells=cells, wordings=wordings)
