"""Giving a program two words, in the way that it was found to want them."""

from __future__ import annotations

import functools
import re
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from labgrader.api import Question, Review, Route, Search, Session, Stop, Trial, Unusable

from ..wordlists import DICTIONARY, padded
from .reading import Printout

_PATH = ("gravy", "grave", "crave", "crane")
_CUES = "words|two|from|start|first|två|från|först"
_FILE = Question("file", DICTIONARY, "list|dictionary|path|fil|ordlist", required=False)
# The two words go on one line, or each on its own.
_WAYS = (
    (Question("both", f"{_PATH[0]} {_PATH[-1]}", _CUES),),
    (
        Question("first", _PATH[0], _CUES),
        Question("second", _PATH[-1], "second|end|goal|andra|till"),
    ),
)
_ONE_LINE = Route(_WAYS[0])
_MOST_RUNS = 24
SMALL_SECONDS = 2
LIMITS_REACHED = (Stop.CPU, Stop.MEMORY, Stop.OUTPUT)


@dataclass(frozen=True)
class Habits:
    route: Route
    prose: frozenset[str] = frozenset()  # words that it prints whatever the chain
    headings: int | None = None  # times it names each typed word besides the chain, if that is all


@dataclass(frozen=True)
class ChainReply:
    session: Session
    text: str


def _start(trial: Trial, file: Mapping[str, bytes], cpu: float) -> Session:
    return trial.start(file, replace(trial.program.limits, cpu=cpu))


def ask(
    trial: Trial, habits: Habits, ends: Sequence[str], file: Mapping[str, bytes], cpu: float
) -> ChainReply:
    """What a fresh run on this dictionary prints, given two words."""
    session = _start(trial, file, cpu)
    lines = habits.route.lines({"both": " ".join(ends), "first": ends[0], "second": ends[1]})
    return ChainReply(session, "".join(session.send(line).text for line in lines))


def habits_of(trial: Trial) -> Habits:
    """How the program talks. Raises Unusable or Review if it cannot be given two words."""
    return trial.shared("habits", lambda: _learn(trial))


def _with_chain(route: Route, session: Session) -> Habits | None:
    """The habits that a run shows, if it names a word between the two that it was given."""
    ends, text = (_PATH[0], _PATH[-1]), "".join(turn.printed for turn in session.turns[1:])
    printout = Printout(text, _PATH, ends)
    if not printout.inner_words:
        return None
    prose = frozenset(re.findall("[a-z]+", text.lower())).difference(_PATH)
    is_plain = len(printout.inner_words) == 2 and printout.chains()
    return Habits(route, prose, min(map(printout.count, ends)) - 1 if is_plain else None)


def _in_turn(*searches: Search) -> Iterator[tuple[Search, Route, Session]]:
    """The searches' routes, one from each in turn."""
    going = deque((search, iter(search)) for search in searches)
    while going:
        search, routes = going.popleft()
        if found := next(routes, None):
            yield search, *found
            going.append((search, routes))


def _learn(trial: Trial) -> Habits:
    start = functools.partial(_start, trial, padded(_PATH), SMALL_SECONDS)
    searches = (Search(start, [*way, _FILE], runs=_MOST_RUNS, longest=5) for way in _WAYS)
    for search, route, session in _in_turn(*searches):
        if habits := _with_chain(route, session):
            return search.shortest(route, habits, _with_chain)[1]
        if session.status.timed_out:
            return Habits(route)  # no other way of asking will be quicker
    answer = ask(trial, Habits(_ONE_LINE), (_PATH[0], _PATH[-1]), padded(_PATH), SMALL_SECONDS)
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
