"""A reply as sentences, and as slots: places for a number, known again by their words."""

from __future__ import annotations

import functools
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from labgrader.numerals import Token, readings, tokens_in, wording_of

_KEPT = 8000  # characters at the end of a reply
_LONGEST_LINE = 400
_MOST_ALIKE = 6  # sentences that are worded alike, if each is to have slots of its own
_BREAK = re.compile(r"(?<=[.!?])(?<!^\d\.)\s+(?=[^\W\d_]|\d+ ?[^\W\d_])")
_ONE_NUMBER = re.compile(r"(?<![\d,.])(?<!\d )\d+(?:(?:[, ]\d{3})+(?:[.,]\d\d)?|,\d\d)(?![, ]?\d)")
_DECIMAL_COMMA = re.compile(r"(?<![\d,.])-?(?:\d{1,3}(?:\.\d{3})+(?:,\d+)?|\d+,\d+)(?![,.]?\d)")
_SPELLED = {
    word: number
    for number, words in enumerate(
        "zero|none|noll|inga one|single|last|sista|en|ett two|två three|tre four|fyra five|fem "  # noqa: SIM905
        "six|sex seven|sju eight|åtta nine|nio ten|tio eleven|elva twelve|tolv".split()
    )
    for word in words.split("|")
}
_NUMBER_WORD = re.compile(rf"\b(?:{'|'.join(_SPELLED)})\b", re.I)
_ORDINAL = re.compile(r"^(?:first|second|third|fourth|fifth|sixth|seventh|eighth)\b", re.I)
# What a program fills in: a word with gaps, letters on their own, a row of the same letter.
_GAPPED = re.compile(r"\b[^\W_]*_(?:\w| (?=[^\W\d]?_|[^\W\d]{1,4}\b))*")
_LETTERS = re.compile(r"(?<![\w'’])([^\W\d_])\1*(?![\w'’])", re.I)
_ALPHABET = re.compile(r"\b[a-z]{7,}\b", re.I)
_SIGNS = re.compile(r"([^\w\s#]{1,3}?)(?: *\1)+")
_SUITS = re.compile("[♠♣♥♦♤♧♡♢]\ufe0f?")
_GAUGE = re.compile(r"\[[^\w\[\]]{5,}\]|[▀-▟■□▮▯▰▱♥♡❤\ufe0f]{2,}")
# Between the numbers of a list, which may have any length.
_IN_LIST = r"(?:\s*[\])│|][, ]*[\[(│|]\s*|[,+ ]+)"
_CELL = re.compile(r"-?\w[\w.,]*(?: [^\W\d_]+)*")
_FIGURE, _HEADING = re.compile(r"-?[\d.,]+"), re.compile(r"[^\W\d_]{2}[^\d.,]*")
_PIECE = re.compile(r"[^\W\d_]{2,}|#")
_MARK = re.compile(r"[^\w\s\ufe0f]|_|(?<!\w)([^\W\d_]|0)\1*(?!\w)")
_SAME_VERB = {"is": "ar", "are": "ar", "has": "hav", "was": "wer"}


class Sentence(NamedTuple):
    text: str
    wording: str  # equal for sentences that differ only in numbers, drawings and plurals


class Slot(NamedTuple):
    """`form` is how the value is written; `place` tells it from others of that form."""

    # sentence, final (the last of a list, in its last sentence), neighbours, cents, comma (as a
    # decimal sign), marks, grid or row
    form: str
    place: tuple[Any, ...]


class Shown(NamedTuple):
    """What stands in a slot of one reply."""

    position: int
    value: Any
    exact: Slot  # the slot of the same thing that is known by its whole sentence


def without_boards(text: str) -> str:
    """The text without words that have gaps, letters in the alphabet's order, and grids."""

    def gaps(match: re.Match[str]) -> str:
        return match[0] if re.fullmatch(r"[^\W_]{2,}(_[^\W_]{2,})+ ?", match[0]) else " "

    def alphabet(match: re.Match[str]) -> str:
        return " " if list(match[0]) == sorted(set(match[0])) else match[0]

    def row(line: str) -> str:
        signs = len(line) < 80 and line.count("|") + line.count("│") > 1
        numbers = re.search(r"\d", line) and not re.search(r"[^\W\d]", line)
        return "" if signs and not numbers and not re.search(r"\w\w", line) else line

    lines = (row(line[:_LONGEST_LINE]) + line[_LONGEST_LINE:] for line in text.split("\n"))
    text = "\n".join(lines)
    return _ALPHABET.sub(alphabet, _GAPPED.sub(gaps, text) if "_" in text else text)


@functools.lru_cache(maxsize=8192)
def wording(sentence: str) -> str:
    """A sentence without what a program fills in: its numbers, boards and rows of marks."""
    text = without_boards(_NUMBER_WORD.sub("0", _GAUGE.sub(" ", _ORDINAL.sub("0", sentence))))
    # A letter or two may be the answer, as in "X wins"; more of them are cards or marks.
    if len("".join(m[0] for m in _LETTERS.finditer(text))) > 2 or re.search(r"\d", text):
        text = _LETTERS.sub(lambda match: match[0] if match[0] in "iI" else " ", text)
    masked = re.sub(rf"[,+ ]*#(?:{_IN_LIST}#)*[,+ ]*", " # ", wording_of(_SUITS.sub(" ", text)))
    words = _SIGNS.sub(r"\1", masked).split()
    return " ".join(_SAME_VERB.get(word, word) for word in words)


@functools.lru_cache(maxsize=8192)
def _split(line: str) -> tuple[Sentence, ...]:
    parts = _BREAK.split(line.strip()[-_LONGEST_LINE:])
    return tuple(Sentence(part, wording(part)) for part in parts if part)


def lines_of(text: str) -> list[str]:
    return [line for line in text[-_KEPT:].split("\n") if line.strip()]


@functools.lru_cache(maxsize=4096)
def sentences(text: str) -> tuple[Sentence, ...]:
    return tuple(sentence for line in lines_of(text) for sentence in _split(line))


@functools.lru_cache(maxsize=4096)
def wordings(text: str) -> frozenset[str]:
    return frozenset(sentence.wording for sentence in sentences(text))


def last_sentence(text: str) -> str:
    return "".join(each.text for each in sentences(text)[-1:])


def prompt_of(text: str) -> str:
    """The wording of the last sentence that has a word, or else of the last one."""
    last = [sentence.wording for sentence in sentences(text)[-4:]]
    if re.search(r"\d[^\w\n]{0,3}[:?=] ?\Z", text[-20:]):
        return last[-1]  # a sum, such as "4 * 3 ="
    worded = [each for each in last if re.search(r"[^\W\d_][^\W\d_/]|\w/\w", each)]
    return (worded or last or [""])[-1]


@functools.lru_cache(maxsize=4096)
def number_slots(text: str) -> dict[Slot, Shown]:
    """Every number of a reply, whether in digits, in words or as a row of marks."""
    found: dict[tuple[str, tuple[Any, ...]], list[tuple[int, float]]] = {}
    near: list[tuple[Slot, int, float]] = []
    position, previous = 0, dict[tuple[Any, ...], int]()
    firsts: dict[str, int] = {}  # by wording, the first line that has it
    for number, line in enumerate(_with_headings(lines_of(text))):
        for sentence in _split(line):
            for place, neighbours, value, cents in _numbers(sentence):
                position += 1
                found.setdefault(("sentence", place), []).append((position, value))
                near.append((Slot("neighbours", neighbours), position, value))
                near.append((Slot("final", (*place[:2], -1, "last")), position, value))
                if firsts.setdefault(place[0], number) == number:
                    near.append((Slot("final", (*place[:2], -1, "first")), position, value))
                near.append((Slot("neighbours", (place[0].partition(" ")[0],)), position, value))
                if value == place[2] + 1:  # things that are numbered: 1 2 3 4
                    numbered = found.setdefault(("marks", (*place[:2], "numbered")), [])
                    numbered[len(numbered) - bool(place[2]) :] = [(position, value)]
                if cents:
                    found.setdefault(("cents", place), []).append((position, value * 100))
            for at, match in enumerate(_DECIMAL_COMMA.finditer(sentence.text)):
                value = float(match[0].replace(".", "").replace(",", "."))
                found.setdefault(("comma", (sentence.wording, at, 0)), []).append((position, value))
        position += 1
        marks = dict(_marks(line))
        for place, count in marks.items():
            found.setdefault(("marks", place), []).append((position, count))
            if not place[1]:  # a drawing of several lines
                marks[place] += previous.get(place, 0)
                whole = found.setdefault(("marks", (*place, "lines")), [])
                whole[len(whole) - (place in previous) :] = [(position, marks[place])]
        previous = marks
    slots, exact = dict[Slot, Shown](), dict[int, Slot]()
    for (form, place), each in found.items():
        which = {"only": each[0]} if len(each) == 1 else {"first": each[0], "last": each[-1]}
        if form == "sentence" and len(each) <= _MOST_ALIKE:  # as in "Heap 2: 5"
            which |= {f"{n} before the last": each[-1 - n] for n in range(1, len(each) - 1)}
        for name, (at, value) in which.items():
            slot = Slot(form, (*place, name))
            slots[slot] = Shown(at, round(float(value), 6), slot)
            exact.setdefault(at, slot)
    slots.update({slot: Shown(at, value, exact.get(at, slot)) for slot, at, value in near})
    return slots


def _with_headings(lines: list[str]) -> Iterator[str]:
    """The lines, with each number of a table's row after the heading of its column."""
    headings: list[str] = []
    for line in lines:
        cells = _CELL.findall(line[:_LONGEST_LINE])
        if len(cells) == len(headings) > 1 and all(map(_FIGURE.fullmatch, cells)):
            line = "; ".join(map(": ".join, zip(headings, cells, strict=True)))
        elif cells:
            headings = cells * all(map(_HEADING.fullmatch, cells))
        yield line


@functools.lru_cache(maxsize=8192)
def _numbers(sentence: Sentence) -> list[tuple[tuple[str, int, int], tuple[str, str], float, bool]]:
    """For each number: its place in the sentence, its neighbours, its value, if it has cents."""
    text = _NUMBER_WORD.sub(lambda m: str(_SPELLED[m[0].lower()]), sentence.text)
    tokens: list[Token] = tokens_in(text)
    if _ONE_NUMBER.search(text):
        tokens = min(readings(text), key=lambda each: (len(each), -sum(abs(t.value) for t in each)))
    found, group, index = [], -1, 0
    for number, token in enumerate(tokens[:40]):
        gap = _SUITS.sub(" ", text[tokens[number - 1].end : token.start]) if number else ""
        listed = re.fullmatch(_IN_LIST, _LETTERS.sub(" ", gap))
        group, index = (group, index + 1) if listed else (group + 1, 0)
        before = _PIECE.findall(wording(text[: token.start]))[-1:]
        after = _PIECE.findall(wording(text[token.end :]))[:1]
        cents = token.value.as_tuple().exponent == -2
        neighbours = ("".join(before), "".join(after))
        found.append(((sentence.wording, group, index), neighbours, float(token.value), cents))
    return found


@functools.lru_cache(maxsize=8192)
def _marks(line: str) -> tuple[tuple[tuple[Any, ...], int], ...]:
    """How often each sign or lone letter stands in a line, by the sign and the line's words."""
    counts: Counter[str] = Counter()
    for match in _MARK.finditer(line[:_LONGEST_LINE]):
        counts[match[0][0]] += len(match[0])
    words = " ".join(
        each
        for each in _PIECE.findall(wording(_LETTERS.sub(" ", line[:_LONGEST_LINE])))
        if each != "#"
    )
    return tuple(((sign, words), n) for sign, n in counts.items() if sign not in ",:'" or n > 3)


def literal_numbers(text: str, among: frozenset[str]) -> Iterator[float]:
    """The numbers in the sentences that have one of these wordings."""
    for sentence in sentences(text):
        if sentence.wording in among:
            yield from (value for _, _, value, _ in _numbers(sentence))
