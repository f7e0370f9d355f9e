"""Giving a program two words, in the way that it was found to want them."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from labgrader.api import Review, Session, Stop, Trial, Unusable

from ..wordlists import DICTIONARY, padded
from .reading import Printout

_PATH = ("gravy", "grave", "crave", "crane")
_ONE_LINE, _TWO_LINES = ("{0} {1}",), ("{0}", "{1}")
_FIRST_ANSWERS = ((), (DICTIONARY,), ("",), ("1",), ("y",), ("j",))
SMALL_SECONDS = 2
LIMITS_REACHED = (Stop.CPU, Stop.MEMORY, Stop.OUTPUT)


@dataclass(frozen=True)
class Habits:
    lines: tuple[str, ...]  # what to type, with the two words left open
    prose: frozenset[str] = frozenset()  # words that it prints whatever the chain
    headings: int | None = None  # times it names each typed word besides the chain, if that is all


@dataclass(frozen=True)
class ChainReply:
    session: Session
    text: str


def ask(
    trial: Trial, habits: Habits, ends: Sequence[str], file: Mapping[str, bytes], cpu: float
) -> ChainReply:
    session = trial.start(file, replace(trial.program.limits, cpu=cpu))
    return ChainReply(
        session, "".join(session.send(line.format(*ends)).text for line in habits.lines)
    )


def habits_of(trial: Trial) -> Habits:
    return trial.shared("habits", lambda: _learn(trial))


def _learn(trial: Trial) -> Habits:
    ends, file = (_PATH[0], _PATH[-1]), padded(_PATH)
    for lines in ((*first, *pair) for first in _FIRST_ANSWERS for pair in (_ONE_LINE, _TWO_LINES)):
        answer = ask(trial, Habits(lines), ends, file, SMALL_SECONDS)
        printout = Printout(answer.text, _PATH, ends)
        if printout.inner_words:
            prose = frozenset(re.findall("[a-z]+", answer.text.lower())).difference(_PATH)
            plain = len(printout.inner_words) == 2 and printout.chains()
            headings = min(map(printout.count, ends)) - 1 if plain else None
            return Habits(lines, prose, headings)
        if len(answer.session.turns) == 1 or answer.session.status.timed_out:
            break  # it never read, or no other way of asking will be quicker
    answer = ask(trial, Habits(_ONE_LINE), ends, file, SMALL_SECONDS)
    session = answer.session
    if len(session.turns) == 1:
        summary = f"The program {session.status} without reading two words."
        raise Unusable(summary, cause="reads no words", status=session.status)
    prompt = session.opening.text.strip().rpartition("\n")[2]
    if session.status.waiting and not (prompt and answer.text.strip().endswith(prompt)):
        raise Review(
            "It printed no chain and asked for something more. Try it once, and judge by hand.",
            cause="its dialogue could not be followed",
        )
    return Habits(_ONE_LINE)
