"""Finding a list of numbers in a reply: in a row, in a column, or as rows of marks."""

from __future__ import annotations

import functools
import itertools
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from labgrader.dialogue.screen import Shown, Slot, lines_of, sentences

_LONGEST_LINE = 400
_BRACKETS = re.compile(r"\[([^\[\]]*)\]|\(([^()]*)\)|\{([^{}]*)\}")
_LABEL = re.compile(r"([^\W\d_]+|\d+(?=\s*[:=]))")
_LABELLED = re.compile(r"(?<!\w)(?:([^\W\d_]{2,}) ?#?)?(?:\d|[A-Z])\]? ?[:=] *(\d+)")
_SIGN = re.compile(r"[^\w\s()\[\]]|[oOIxX](?![a-z]{2})")
_COUNTED = re.compile(r"^\W*\d+ ?[.):\]] +(?=\S)")


class NumberList(NamedTuple):
    ordered: bool
    signed: bool  # else a minus is part of a drawing


@functools.lru_cache(maxsize=4096)
def row_slots(text: str, row: NumberList) -> dict[Slot, Shown]:
    """Each run of numbers in a reply, also an empty one, by each way of knowing its place."""
    slots: dict[Slot, Shown] = {}
    seen = Counter[tuple[Any, ...]]()
    number = re.compile(r"-?\d+(?:\.\d+)?" if row.signed else r"\d+(?:\.\d+)?")
    for position, (place, run) in enumerate(_runs(text)):
        items = tuple(f"{float(each):.12g}" for each in number.findall(run))
        seen[place] += 1
        for slot in (Slot("row", (*place, "last")), Slot("row", (*place, seen[place]))):
            slots[slot] = Shown(position, items if row.ordered else frozenset(items), slot)
    return slots


def _runs(text: str) -> Iterator[tuple[tuple[Any, ...], str]]:
    lines = [line[:_LONGEST_LINE] for line in lines_of(text)]
    yield from (*_columns(lines), *_labelled(text))
    for sentence in sentences(text):  # as in "Question 2: what is 4 times 3?"
        starts = [match.start() for match in re.finditer(r"-?\d+", sentence.text)][:-1]
        for size, at in enumerate(reversed(starts[-4:])):
            yield (sentence.wording, size), sentence.text[at:]
    for at, line in enumerate(lines):
        first, *rest = _LABEL.split(line)
        labels = ["", "", *rest[::2]]
        for before, label, run in zip(labels, labels[1:], [first, *rest[1::2]], strict=False):
            yield (before, label), run
            yield (None, label), run
            if own := re.match(r"\W*(\d+)(.*)", run):  # as in "Peg 1 | 3 2"
                yield (label, int(own[1])), own[2]
        for index, match in enumerate(_BRACKETS.finditer(line)):
            yield ("[", *labels[2:3], index), match[0]
        if rest and not _COUNTED.match(line):  # a heading, with an item on each line below it
            below = _bare_lines(lines[at + 1 :])
            yield (labels[-1], "\n"), " ".join(_COUNTED.sub("", each) for each in below)


def _columns(lines: list[str]) -> Iterator[tuple[tuple[Any, ...], str]]:
    """The lists that have an item on each line: a bare one, or a numbered one."""

    def is_item(line: str) -> bool:
        return bool(_COUNTED.match(line)) or not re.search(r"[^\W\d_]", line)

    for listed, group in itertools.groupby(lines, is_item):
        if listed:
            yield ("\n",), " ".join(_COUNTED.sub("", each) for each in group)


def _labelled(text: str) -> Iterator[tuple[tuple[Any, ...], str]]:
    """The lists whose items each have a label, as in "Heap 1: 3, Heap 2: 5", on lines or not."""
    items = [match for line in lines_of(text) for match in _LABELLED.findall(line[:_LONGEST_LINE])]
    for label, group in itertools.groupby(items, lambda item: item[0]):
        yield ("each", label), " ".join(value for _, value in group)
    for first, lines in itertools.groupby(lines_of(text), _first_word):
        rows = [line[:_LONGEST_LINE] for line in lines]
        if rows[1:]:
            yield ("ends", first), " ".join(n for row in rows for n in re.findall(r"\d+", row)[-1:])
            signs = [_SIGN.findall(re.split(r"[:|)\]]", row, maxsplit=1)[-1]) for row in rows]
            for mark, _ in Counter(itertools.chain(*signs)).most_common(1):
                yield ("marks", first), " ".join(str(each.count(mark)) for each in signs)
    alike: dict[str, list[str]] = {}
    for sentence in sentences(text):
        alike.setdefault(sentence.wording, []).append(sentence.text)
    for wording, texts in alike.items():  # as in "Room 12 is free. Room 14 is free."
        for at in (0, -1) if "#" in wording else ():
            numbers = (re.findall(r"\d+", each) for each in texts)
            yield ("alike", wording, at), " ".join(each[at] for each in numbers if each)


def _first_word(line: str) -> str:
    """Empty if the line begins with a number or a letter on its own."""
    return "".join(re.findall(r"^\W*([^\W\d_]{2,})", line))


def _bare_lines(lines: list[str]) -> Iterator[str]:
    for line in lines:
        if re.search(r"[^\W\d_]", line):
            return
        yield line
