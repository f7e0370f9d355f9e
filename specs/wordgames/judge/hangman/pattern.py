"""Reading the pattern off the screen.

Where it stands is learnt from a game whose pattern is known. Whatever else looks like a pattern
there, such as a rule of hyphens, is thereby known not to be it.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from enum import Enum
from typing import NamedTuple

from .families import mask
from .screen import words_in

_LONGEST_LINE = 2000  # longer ones are lists of words

Place = tuple[tuple[str, ...], tuple[str, ...]]  # the words before and after it on its line


class LettersShown(Enum):
    """Which of the letters found a program shows. All but the first are faults."""

    ALL = "every letter in every place"
    LATEST = "only the latest letter"
    FIRST_PLACE = "only a letter's first place"
    LAST_PLACE = "only a letter's last place"

    def of(self, pattern: str, latest: str) -> str:
        """The pattern as it is shown after the guess `latest`."""
        if self in (LettersShown.ALL, LettersShown.LATEST):
            return pattern if self is LettersShown.ALL else mask(pattern, latest)
        place = pattern.index if self is LettersShown.FIRST_PLACE else pattern.rindex
        return "".join(cell if place(cell) == at else "-" for at, cell in enumerate(pattern))

    @property
    def drops_repeats(self) -> bool:
        return self in (LettersShown.FIRST_PLACE, LettersShown.LAST_PLACE)


class _Row(NamedTuple):
    """A stretch of a line that could be the pattern."""

    pattern: str
    alone: bool  # no letter touches it
    place: Place
    line: int
    span: range
    is_cut: bool  # a further blank stands next to it

    @property
    def has_letters(self) -> bool:
        return bool(self.pattern.strip("-"))

    def overlaps(self, other: _Row) -> bool:
        starts = (self.span[0] in other.span, other.span[0] in self.span)
        return self.line == other.line and any(starts)


@dataclass(frozen=True)
class PatternStyle:
    """How and where one program draws the pattern."""

    blank: str
    separator: str  # a regular expression
    drawing: LettersShown = LettersShown.ALL
    place: Place = ((), ())  # the last on the screen
    places: frozenset[Place] = frozenset()  # all in which it stands
    blank_places: frozenset[Place] = frozenset()  # where blanks stand, whatever the pattern is
    from_left: bool = False  # it begins its row of cells, which then goes on with the guesses

    def read(
        self, text: str, length: int, guessed: str, plausible: Collection[str] = ()
    ) -> str | None:
        """The pattern in our own notation, or None if the text shows none."""
        # Letters alone may be a word of the prose, or the list of guesses.
        rows = self._rows(text, length, guessed)
        found = [row for row in rows if "-" in row.pattern or row.pattern in plausible]
        found = self._without_lists(self._without_shifted(found, plausible), plausible)
        if any(r.has_letters and (r.pattern in plausible or r.place in self.places) for r in found):
            found = [row for row in found if row.has_letters or row.place not in self.blank_places]

        def rank(row: _Row) -> tuple[bool, ...]:
            in_place = row.place == self.place and row.alone
            is_whole = in_place and "-" not in row.pattern
            return is_whole, in_place, row.pattern in plausible, row.has_letters, row.alone

        return max(reversed(found), key=rank).pattern if found else None

    def _without_shifted(self, rows: list[_Row], plausible: Collection[str]) -> list[_Row]:
        """In `_ _ _ w`, a guessed letter beside the pattern makes a second, shifted one."""

        def alignment(row: _Row) -> tuple[bool, int]:
            return (True, -row.span[0]) if self.from_left else (not row.is_cut, row.span[0])

        fitting = [row for row in rows if row.pattern in plausible][-200:]
        return [
            row
            for row in rows
            if not any(fit.overlaps(row) and alignment(fit) > alignment(row) for fit in fitting)
        ]

    def _without_lists(self, rows: list[_Row], plausible: Collection[str]) -> list[_Row]:
        """A place that shows several families does not say which was kept, if another does."""
        shown = {
            place: {row.pattern for row in rows if row.place == place and row.pattern in plausible}
            for place in self.places
        }
        if not any(len(patterns) == 1 for patterns in shown.values()):
            return rows
        return [row for row in rows if len(shown.get(row.place, ())) < 2]

    def _rows(self, text: str, length: int, guessed: str) -> Iterator[_Row]:
        blank, gap = re.escape(self.blank), self.separator
        cell = f"(?:{blank}|[{guessed}])" if guessed else blank
        row = f"(?<!{blank})(?=({cell}(?:{gap}{cell}){{{length - 1}}})(?!{blank}))"
        for number, line in enumerate(text.lower().split("\n")):
            for match in re.finditer(row, line) if len(line) < _LONGEST_LINE else ():
                before, after = line[: match.start()], line[match.end(1) :]
                cells = match[1]
                if gap and self.blank not in gap:
                    cells = re.sub(f"({cell})(?:{gap})?", r"\1", cells)
                pattern = cells.replace(self.blank, "-")
                alone = not (before[-1:].isalpha() or after[:1].isalpha())
                if len(pattern) == length and (alone or "-" in pattern):
                    is_cut = re.search(f"{blank}{gap}$", before) or re.match(gap + blank, after)
                    place, span = _place(before, after, guessed), range(*match.span(1))
                    yield _Row(pattern, alone, place, number, span, bool(is_cut))

    def _located(self, text: str, pattern: str, guessed: str) -> PatternStyle | None:
        """This style with the places in which the text shows the pattern, if it does."""
        rows = list(self._rows(text, len(pattern), guessed))
        own = [row for row in rows if row.pattern == pattern]
        if not own:
            return None
        return replace(
            self,
            place=own[-1].place,
            places=frozenset(row.place for row in own),
            blank_places=frozenset(row.place for row in rows if not row.has_letters),
            from_left=any(r.overlaps(own[-1]) and r.span[0] > own[-1].span[0] for r in rows),
        )


def _place(before: str, after: str, guessed: str) -> Place:
    def signs(text: str) -> tuple[str, ...]:
        return tuple(words_in(re.sub(r"\d+", " number ", text), guessed))

    return signs(before)[-1:], signs(after)[:1]


def styles_showing(text: str, pattern: str, guessed: str) -> Iterator[PatternStyle]:
    """Every way in which the text could be showing this pattern, which begins with a blank."""
    cells = ["(?P=blank)" if cell == "-" else cell for cell in pattern[1:]]
    first = rf"(?P<blank>(?P<sign>[^\s{guessed}])(?P=sign){{0,2}})"
    strict = first + r"(?P<gap>[^a-z0-9\n]{0,4}?)" + "(?P=gap)".join(cells)
    seen = set()
    for shape in (strict, " *".join([first, *cells])):
        for match in re.finditer(f"(?={shape})", text[-20_000:].lower()):
            gap = match.groupdict().get("gap")
            style = PatternStyle(match["blank"], " *" if gap is None else re.escape(gap))
            if style not in seen and (located := style._located(text, pattern, guessed)):
                yield located
            seen.add(style)
