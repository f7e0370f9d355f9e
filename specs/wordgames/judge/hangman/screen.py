"""Reading a game's state off the screen: its pattern, its numbers and the words that it names."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from .families import mask

_WORD = re.compile(r"[^\W\d_]+")
_NUMBER = re.compile(r"(?<!\d)(?:\d{1,3}(?:[,']\d{3})+|\d{1,18})(?!\d)")
_LONGEST_LINE = 2000  # longer ones are lists of words

Context = tuple[tuple[str, ...], tuple[str, ...]]


class PatternMatch(NamedTuple):
    """A stretch of a line that could be the pattern."""

    pattern: str
    alone: bool  # no letter touches it
    context: Context
    line: int
    span: range
    is_cut: bool  # a further blank stands next to it

    def overlaps(self, other: PatternMatch) -> bool:
        starts = (self.span[0] in other.span, other.span[0] in self.span)
        return self.line == other.line and any(starts)


def words_in(text: str, guessed: str = "") -> list[str]:
    """The prose: lower-case words, without those that could be a list of guessed letters."""
    found = _WORD.findall(text.lower())
    return [word for word in found if len(word) > 1 and word.strip(guessed)]


def last_words(text: str, guessed: str = "") -> tuple[str, ...]:
    """The last line that says anything, which is the prompt if there is one."""
    lines = (words_in(line, guessed) for line in reversed(text[-4000:].split("\n")))
    return tuple(next(filter(None, lines), ()))


def numbers_on(text: str) -> list[int]:
    return [int(re.sub("[,']", "", number)) for number in _NUMBER.findall(text)]


def named(text: str, words: Sequence[str]) -> list[str]:
    """Those of the words that the text spells out, in any case, spaced or not."""
    text = text.lower()
    whole = set(_WORD.findall(text))
    if found := [word for word in words if word in whole]:
        return found
    spelled = " ".join(
        "".join(_WORD.findall(run[0]))
        for run in re.finditer(r"(?<![a-z])[a-z](?:[^a-z\n]{1,3}[a-z](?![a-z]))+", text)
    )
    # A short word would be found inside other words, so only long ones may touch their label.
    return [word for word in words if word in spelled or (len(word) > 4 and word in text)]


@dataclass(frozen=True)
class PatternStyle:
    """How one program draws the pattern."""

    blank: str
    separator: str  # a regular expression
    context: Context = ((), ())  # the words before and after it on its line
    decoys: bool = False  # it also draws rules that look like a blank pattern
    forgets: bool = False  # it shows only the latest letter
    one_place: int = 0  # it shows only a letter's first place (1) or last (-1)
    leads_row: bool = False  # the guessed letters follow it, spaced as it is
    echoes: frozenset[Context] = frozenset()  # where else on the screen it stands

    def drawn(self, pattern: str, latest: str) -> str:
        """How this program shows a pattern, after the guess `latest`."""
        if self.forgets:
            return mask(pattern, latest)
        cells = pattern[:: self.one_place or 1]
        kept = ("-" if self.one_place and c in cells[:at] else c for at, c in enumerate(cells))
        return "".join(kept)[:: self.one_place or 1]

    def read(
        self, text: str, length: int, guessed: str, plausible: Collection[str] = ()
    ) -> str | None:
        """The pattern in our own notation, or None if the text shows none."""

        def rank(found: PatternMatch) -> tuple[bool, ...]:
            fits, has_letters = found.pattern in plausible, bool(found.pattern.strip("-"))
            in_place = found.context == self.context
            if self.decoys:
                return has_letters and (fits or in_place), in_place, fits, found.alone
            return in_place and found.alone, fits, has_letters, found.alone

        candidates = [
            found
            for found in self.candidates(text, length, guessed)
            # Letters alone may be a word of the prose, or the list of guesses.
            if "-" in found.pattern or found.pattern in plausible
        ]
        candidates = self._without_shifted(candidates, plausible)
        if self.echoes:
            candidates = _without_listings(candidates, self.echoes | {self.context}, plausible)
        best = max(reversed(candidates), key=rank, default=None)
        whole = [
            c for c in candidates if "-" not in c.pattern and c.alone and c.context == self.context
        ]
        return (whole[-1] if whole else best).pattern if best else None

    def _without_shifted(
        self, candidates: list[PatternMatch], plausible: Collection[str]
    ) -> list[PatternMatch]:
        """In `_ _ _ w`, a guessed letter beside the pattern makes a second, shifted one."""

        def alignment(found: PatternMatch) -> tuple[bool, int]:
            return (True, -found.span[0]) if self.leads_row else (not found.is_cut, found.span[0])

        fitting = [found for found in candidates if found.pattern in plausible][-200:]
        return [
            found
            for found in candidates
            if not any(
                other.overlaps(found) and alignment(other) > alignment(found) for other in fitting
            )
        ]

    def candidates(self, text: str, length: int, guessed: str) -> Iterator[PatternMatch]:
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
                    context, span = _context(before, after, guessed), range(*match.span(1))
                    yield PatternMatch(pattern, alone, context, number, span, bool(is_cut))


def _without_listings(
    candidates: list[PatternMatch], places: Collection[Context], plausible: Collection[str]
) -> list[PatternMatch]:
    """A debugging list of every family does not say which one was kept."""
    shown = {
        place: {c.pattern for c in candidates if c.context == place and c.pattern in plausible}
        for place in places
    }
    if not any(len(patterns) == 1 for patterns in shown.values()):
        return candidates
    return [candidate for candidate in candidates if len(shown.get(candidate.context, ())) < 2]


def _context(before: str, after: str, guessed: str) -> Context:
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
            found = list(style.candidates(text, len(pattern), guessed))
            places = [c for c in found if c.pattern == pattern]
            if places and style not in seen:
                seen.add(style)
                last = places[-1]
                yield replace(
                    style,
                    context=last.context,
                    decoys=any(not c.pattern.strip("-") for c in found),
                    leads_row=any(c.overlaps(last) and c.span[0] > last.span[0] for c in found),
                    echoes=frozenset(c.context for c in places) - {last.context},
                )
