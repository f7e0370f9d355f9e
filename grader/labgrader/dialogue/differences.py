"""Comparing lines, and saying where they differ, also when the eye cannot see it."""

from __future__ import annotations

import difflib
import re
import unicodedata
from collections.abc import Sequence

from labgrader.dialogue.runs import Run, Tone, quoted
from labgrader.numerals import wording_of

_LOOK_ALIKES = str.maketrans(
    {
        **dict.fromkeys("‘’‚′´`", "'"),
        **dict.fromkeys("“”„″", '"'),
        **dict.fromkeys("‐‑–—−", "-"),
        **dict.fromkeys("\xa0\u2007\u2009\u202f\u200b\ufeff", " "),
    }
)
_AROUND = 25
_LINES_COMPARED = 1000


def plain(text: str) -> str:
    """Typographic signs as their plain twins. Every character keeps its place."""
    return text.translate(_LOOK_ALIKES)


def _name(character: str) -> str:
    if not character:
        return "the end of the line"
    if character.isascii() and character.isalnum():
        return repr(character)
    name = unicodedata.name(character, "tab" if character == "\t" else "character").lower()
    return f"{name} (U+{ord(character):04X})"


def look_alike(text: str) -> str | None:
    """The name of the first character that passes for another."""
    return next((_name(ours) for ours in text if plain(ours) != ours), None)


def difference(expected: str, printed: str) -> str:
    unequal = (at for at, (a, b) in enumerate(zip(expected, printed, strict=False)) if a != b)
    at = next(unequal, min(len(expected), len(printed)))
    start, end = max(at - _AROUND, 0), at + _AROUND

    def around(line: str) -> str:
        return repr(("..." if start else "") + line[start:end] + ("..." if line[end:] else ""))

    return (
        f"At character {at + 1} there is {_name(printed[at : at + 1])} instead of "
        f"{_name(expected[at : at + 1])}: {around(printed)} should be {around(expected)}."
    )


def first_difference(expected: Sequence[str], printed: Sequence[str]) -> str | None:
    for number, (wanted, row) in enumerate(zip(expected, printed, strict=False), 1):
        if wanted != row:
            return f"Line {number} differs. {difference(wanted, row)}"
    if len(printed) < len(expected):
        return f"Line {len(printed) + 1}, {quoted(expected[len(printed)])}, is missing."
    if len(printed) > len(expected):
        return f"Line {len(expected) + 1}, {quoted(printed[len(expected)])}, is one too many."
    return None


def _rows(texts: Sequence[str]) -> list[str]:
    rows = (row.replace("\0", "").rstrip(" \t") for text in texts for row in text.split("\n"))
    return [row for row in rows if row]


def _find(wanted: list[str], run: Run) -> tuple[list[str], int] | None:
    """The printed lines, and where the wanted ones start. Prompts may stand between them."""
    for tones in ((*Tone,), (Tone.PLAIN, Tone.ASKING), (Tone.PLAIN,)):
        printed = _rows([run.said(*tones)])
        for start in (at for at, row in enumerate(printed) if [row] == wanted[:1]):
            if printed[start : start + len(wanted)] == wanted:
                return printed, start
    return None


def holds_lines(texts: Sequence[str], run: Run) -> list[str]:
    """The wanted lines, if the reply holds them."""
    return _rows(texts) if _find(_rows(texts), run) else []


def require_lines(run: Run, texts: Sequence[str]) -> None:
    wanted = _rows(texts)
    if found := _find(wanted, run):
        printed, start = found
        end = start + len(wanted)
        outlines = {_outline(row) for row in wanted}
        for row in (*printed[max(start - 1, 0) : start], *printed[end : end + 1]):
            if len(wanted) > 1 and _outline(row) in outlines:
                raise run.fail(f"the line {quoted(row)} is one too many.", "a line too many")
    elif wanted:
        printed = _rows([run.said(Tone.PLAIN, Tone.ASKING)])[-_LINES_COMPARED:]
        start = max(range(len(printed)), key=lambda at: _likeness(wanted, printed[at:]), default=0)
        seen = first_difference(wanted, printed[start : start + len(wanted)])
        raise run.fail(f"it printed other lines than it should. {seen}", "a line is wrong")


def _outline(row: str) -> str:
    """Equal for `***` and `*****`, and for `3 x 4` and `3 x 5`."""
    return re.sub(r"(.+?)\1+", r"\1", wording_of(row[:200]) + " ")


def _likeness(wanted: Sequence[str], printed: Sequence[str]) -> float:
    equal = sum(a == b for a, b in zip(wanted, printed, strict=False))
    return equal + difflib.SequenceMatcher(None, wanted[0], printed[0]).quick_ratio()
