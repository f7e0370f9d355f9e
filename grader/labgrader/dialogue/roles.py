"""Which numbers in a reply are answers? Change the input a little, and see which of them move."""

from __future__ import annotations

import difflib
import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import Enum

from labgrader.dialogue.numbers import values_in
from labgrader.dialogue.runs import Run, play
from labgrader.numerals import Notation, Token, tokens_in
from labgrader.trials.trial import Trial

_WORD = re.compile(r"[^\W\d]+|\n")
_LARGE = 20  # a step of 1 in so large a number may not show in a rounded answer
_NUMBERS_VARIED = 4
_CHARACTERS_ALIGNED = 10_000
_PIECES_ALIGNED = 300


class Role(Enum):
    WORDING = "wording"  # the same whatever the input
    ECHO = "echo"  # always one of the typed numbers
    COMPUTED = "computed"


@dataclass(frozen=True)
class Control:
    """The same input but for one change: a number replaced, or the input made longer."""

    lines: tuple[str, ...]
    change: tuple[int, Decimal, Decimal] | None = None  # which number, what it was, what it is


@dataclass(frozen=True)
class Roles:
    by_start: dict[int, Role]
    moved_by_numbers: frozenset[int]  # a numbered prompt moves too when the input gets longer
    ignores_input: bool  # no change of the input changed the reply

    def __getitem__(self, token: Token) -> Role:
        return self.by_start.get(token.start, Role.COMPUTED)


def controls(lines: Sequence[str], first: int) -> Iterator[Control]:
    places = [(row, token) for row, line in enumerate(lines) for token in tokens_in(line)]
    above = max(values_in(lines), default=Decimal(0)) + 3
    chosen = list(enumerate(places))
    if len(chosen) > _NUMBERS_VARIED:
        chosen = chosen[: _NUMBERS_VARIED // 2] + chosen[-_NUMBERS_VARIED // 2 :]
    for index, (row, token) in chosen:
        halved = [token.value // 2] if abs(token.value) >= _LARGE else []
        for value in (token.value - 1, above, *halved):
            line = f"{lines[row][: token.start]}{value}{lines[row][token.end :]}"
            yield Control((*lines[:row], line, *lines[row + 1 :]), (index, token.value, value))
    row = max(first - 1, 0)
    for line in filter(str.strip, lines[row : row + 1]):
        yield Control((*lines[:row], f"{line} {line}", *lines[row + 1 :]))
        if len(lines) > 1:
            yield Control((*lines[:row], line, *lines[row:]))


def try_control(trial: Trial, control: Control, first: int) -> Run:
    """A run on the changed input, with tight limits: the lab may never have promised it."""
    usual = trial.program.limits
    limits = replace(usual, cpu=min(usual.cpu, 1), idle=min(usual.idle, 2))
    return play(trial, control.lines, first, limits=limits)


def find_roles(trial: Trial, run: Run, notation: Notation) -> Roles:
    """The role of each number in the run's answer, as read in this notation."""
    own = {token.start: token.value for token in tokens_in(run.answer, notation)}
    seen: dict[int, list[tuple[Control, Decimal]]] = {}
    same = []
    most = 2 if len(run.answer) > 10 * _CHARACTERS_ALIGNED else None  # each run is slow
    for control in itertools.islice(controls(run.lines, run.first), most):
        other = try_control(trial, control, run.first)
        if not other.broke:
            same.append(other.answer.strip() == run.answer.strip())
            for start, value in _aligned(run, other, notation):
                seen.setdefault(start, []).append((control, value))
    moved = [
        start for start, each in seen.items() if any(c.change and v != own[start] for c, v in each)
    ]
    roles = {start: _role(own[start], each) for start, each in seen.items()}
    return Roles(roles, frozenset(moved), bool(same) and all(same))


def _role(value: Decimal, seen: Sequence[tuple[Control, Decimal]]) -> Role:
    moves = [(control.change, now) for control, now in seen if now != value]
    if not moves:
        return Role.WORDING
    by_number = [(change, now) for change, now in moves if change]
    numbers = {change[0] for change, _ in by_number}
    tried = [now for control, now in seen if control.change and control.change[0] in numbers]
    follows = all(change[1:] == (value, now) for change, now in by_number)
    return Role.ECHO if len(numbers) == 1 and follows and value not in tried else Role.COMPUTED


def _aligned(run: Run, other: Run, notation: Notation) -> Iterator[tuple[int, Decimal]]:
    """For numbers in the run's answer: where each starts, and what stands there in the other."""
    pairs = list(zip(run.turns, other.turns, strict=False))
    if len(run.lines) != len(other.lines):
        pairs = [(run.answer, other.answer)]
    offset = 0
    for text, other_text in pairs:
        ours, theirs = _last_pieces(text, notation), _last_pieces(other_text, notation)
        if _masked(ours) == _masked(theirs):
            matches = [difflib.Match(0, 0, len(ours))]
        else:
            ours, theirs = ours[-_PIECES_ALIGNED:], theirs[-_PIECES_ALIGNED:]
            matcher = difflib.SequenceMatcher(None, _masked(ours), _masked(theirs), autojunk=False)
            matches = matcher.get_matching_blocks()
        for here, there, size in matches:
            for piece, partner in zip(ours[here : here + size], theirs[there:], strict=False):
                if isinstance(piece, Token) and isinstance(partner, Token):
                    yield offset + piece.start, partner.value
        offset += len(text)


def _last_pieces(text: str, notation: Notation) -> list[Token | str]:
    """The numbers, words and line ends of the text's last lines."""
    first = position = text.rfind("\n", 0, max(len(text) - _CHARACTERS_ALIGNED, 0)) + 1
    pieces: list[Token | str] = []
    for start, end, value in tokens_in(text[first:], notation):
        pieces += _WORD.findall(text, position, first + start)
        position = first + end
        pieces.append(Token(first + start, position, value))
    return [*pieces, *_WORD.findall(text, position)]


def _masked(pieces: Sequence[Token | str]) -> list[str]:
    return ["#" if isinstance(piece, Token) else piece for piece in pieces]
