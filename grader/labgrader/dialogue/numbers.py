"""Numbers as programs print them: finding, comparing, and seeing which of them form a list."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal

from labgrader.numerals import NOTATIONS, PLAIN, Notation, Token, tokens_in, wording_of

_SEPARATOR = re.compile(r"[ \t]*(?:[,;|/]|-+>?|=>)?[ \t]*")
_AND = re.compile(r",? (?:and|och|&) ")


def values_in(lines: Iterable[str]) -> list[Decimal]:
    return [token.value for line in lines for token in tokens_in(line)]


def _half_unit(value: Decimal) -> Decimal:
    exponent = value.as_tuple().exponent
    assert isinstance(exponent, int)
    return Decimal(5).scaleb(exponent - 1)


@dataclass(frozen=True)
class Wanted:
    """The numbers that should be there."""

    values: tuple[Decimal, ...]
    tolerance: str | None = None
    ordered: bool = True

    @classmethod
    def of(cls, texts: Iterable[str], tolerance: str | None, ordered: bool = True) -> Wanted:
        return cls(tuple(values_in(texts)), tolerance, ordered)

    def __str__(self) -> str:
        return listing(self.values) + (f" (± {self.tolerance})" if self.tolerance else "")

    def close(self, value: Decimal, printed: Decimal) -> bool:
        """Whether `printed` gives `value`. With no tolerance, a whole number is exact, and a
        decimal may be rounded either way."""
        if value == printed:
            return True
        error = abs(value - printed)
        if self.tolerance:
            amount = Decimal(self.tolerance.rstrip(" %"))
            return error <= (abs(value) * amount / 100 if "%" in self.tolerance else amount)
        fine = _half_unit(printed) <= Decimal("0.005")
        if _half_unit(value) == Decimal("0.5"):
            return fine and error < Decimal("1e-9")  # 6.999999999999999
        # C++ prints six digits unless it is told otherwise.
        six_digits = len(printed.as_tuple().digits) >= 6 or _half_unit(printed) > 1
        return error <= _half_unit(value) or ((fine or six_digits) and error <= _half_unit(printed))

    def holds(self, token: Token) -> bool:
        return any(self.close(value, token.value) for value in self.values)

    def _search(self, tokens: Sequence[Token]) -> tuple[list[Token], Decimal | None]:
        found: list[Token] = []
        rest = iter(tokens)
        for value in self.values:
            pool = rest if self.ordered else (token for token in tokens if token not in found)
            token = next((token for token in pool if self.close(value, token.value)), None)
            if token is None:
                return found, value
            found.append(token)
        return found, None

    def among(self, tokens: Sequence[Token]) -> list[Token] | None:
        found, lacking = self._search(tokens)
        return found if lacking is None else None

    def notation(self, text: str) -> Notation:
        """The first notation in which the text shows the wanted numbers, or else the plain one."""
        return next((each for each in NOTATIONS if self.among(tokens_in(text, each))), PLAIN)

    def read(self, text: str) -> list[Token]:
        """The text's numbers, in the notation that shows the wanted ones if any does."""
        tokens = tokens_in(text)
        return tokens if self.among(tokens) is not None else tokens_in(text, self.notation(text))

    def complaint(self, tokens: Sequence[Token]) -> tuple[str, str]:
        """Why they are not among these, as the end of a sentence and as a cause."""
        if not tokens:
            return "", "prints no number"
        if len(self.values) == 1:
            return "", "wrong number"
        lacking = Wanted(self.values, self.tolerance, ordered=False)._search(tokens)[1]
        if lacking is None:
            return " The order is wrong.", "numbers in the wrong order"
        return f" {lacking} is missing.", "a number is missing"


def listing(values: Iterable[object], most: int = 12) -> str:
    shown = [str(value) for value in values]
    return ", ".join(shown if len(shown) <= most else [*shown[: most - 2], "...", shown[-1]])


def by_line(text: str, tokens: Sequence[Token]) -> list[tuple[str, list[Token]]]:
    """The lines that hold numbers, each with its own."""
    lines: list[tuple[str, list[Token]]] = []
    end = -1
    for token in tokens:
        if token.start > end:
            end = text.find("\n", token.start) % (len(text) + 1)
            lines.append((text[text.rfind("\n", 0, token.start) + 1 : end], []))
        lines[-1][1].append(token)
    return lines


def rows(text: str, tokens: Sequence[Token]) -> list[list[Token]]:
    """Numbers side by side with the same separator. A lone number is a row too."""
    found: list[list[Token]] = []
    separator = None
    for token in tokens:
        gap = text[found[-1][-1].end : token.start] if found else "\n"
        if _SEPARATOR.fullmatch(gap) and separator in (None, gap.strip()):
            found[-1].append(token)
            separator = gap.strip()
        elif separator is not None and _AND.fullmatch(gap):
            found[-1].append(token)
        else:
            found.append([token])
            separator = None
    return found


def columns(text: str, tokens: Sequence[Token]) -> list[list[Token]]:
    """Numbers at the same place in lines that are worded alike."""
    found: dict[tuple[str, int], list[Token]] = {}
    for line, own in by_line(text, tokens):
        wording = wording_of(line)
        for place, token in enumerate(own):
            found.setdefault((wording, place), []).append(token)
    return list(found.values())


def blocks(text: str, tokens: Sequence[Token]) -> list[list[Token]]:
    """Rows that go on over several lines."""
    found: list[list[Token]] = []
    for row in rows(text, tokens):
        if found and re.fullmatch(r"[ \t,]*\n[ \t]*", text[found[-1][-1].end : row[0].start]):
            found[-1] += row
        else:
            found.append(row)
    return found


def _has_headings(text: str, row: Sequence[Token]) -> bool:
    """Whether a word stands above each number, so that they are not items of one list."""
    above, _, start = text[max(row[0].start - 200, 0) : row[0].start].rpartition("\n")
    headings = above.rpartition("\n")[2].replace("|", " ").split()
    alone = not start.strip(" |") and "\n" not in text[row[0].start : row[-1].end]
    return alone and len(headings) == len(row) and all(map(str.isalpha, headings))


def as_list(
    wanted: Wanted, text: str, tokens: Sequence[Token], typed: Sequence[Decimal]
) -> tuple[list[list[Token]], list[Token]]:
    """All lists laid out like the one that holds just the wanted numbers, and no extra items.

    If they stand only within a longer list: no lists, and its extra items. A list has three items
    or more.
    """
    if len(wanted.values) < 3:
        return [], []
    extra: list[Token] = []
    for layout in (rows, columns, blocks):
        lists = [each for each in layout(text, tokens) if len(each) > 2]
        for each in lists:
            echoed = [token.value for token in each[: len(typed)]] == list(typed)
            items = each[len(typed) :] if echoed and wanted.among(each[len(typed) :]) else each
            if (found := wanted.among(items)) and len(found) == len(items):
                return lists, []
            if found and not extra and not _has_headings(text, each):
                inside = set(each)
                if not wanted.among([token for token in tokens if token not in inside]):
                    extra = sorted(set(items) - set(found))
    return [], extra
