"""Trying lines at one place in a program's dialogue, to see what they lead to."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from labgrader.dialogue.dialect import Dialect
from labgrader.dialogue.games import Player
from labgrader.dialogue.playing import Referee
from labgrader.dialogue.screen import prompt_of, sentences, wording, wordings
from labgrader.dialogue.steps import Move

_MOST_RUNS = 16  # in a search for keys
NONSENSE = ("97", "zq")  # on no menu


class ProbeReply(NamedTuple):
    """The reply to a line, with what followed its pauses."""

    text: str
    prompt: str
    waiting: bool
    broke: bool


class ProbedPlace:
    """Where a program waits after some moves. Each new question costs a run."""

    def __init__(
        self, referee: Referee, dialect: Dialect, moves: Sequence[Move] = (), draw: int = 0
    ) -> None:
        self._referee, self._dialect, self._moves, self._draw = referee, dialect, moves, draw
        self._seen: dict[tuple[str, ...], ProbeReply] = {}
        self._latest: tuple[tuple[str, ...], Player] | None = None  # a run that can be typed on

    def after(self, *lines: str) -> ProbeReply:
        if lines not in self._seen:
            typed, player = self._resume(lines)
            for size in range(len(typed) + 1, len(lines) + 1):
                self._seen.setdefault(lines[:size], _seen(player, player.type(lines[size - 1])))
            self._latest = lines, player
        return self._seen[lines]

    def _resume(self, lines: tuple[str, ...]) -> tuple[tuple[str, ...], Player]:
        if self._latest:
            typed, player = self._latest
            if lines[: len(typed)] == typed and player.session.is_current:
                return self._latest
        player = self._reach()
        self._seen.setdefault((), _seen(player, player.exchanges[-1].text))
        return (), player

    def taken(self, keys: Iterable[str]) -> Iterator[str]:
        """Those of the keys that are not refused here, without other spellings of one.

        Refused ones are typed in one run, so the cost is a run for each that is taken.
        """
        found, runs = list[str](), 0
        stays = [self.is_back(each) for each in NONSENSE]
        player: Player | None = None
        for key in keys:
            if (key,) not in self._seen:
                if not player or not player.session.is_current:
                    if (runs := runs + 1) > _MOST_RUNS:
                        return
                    player = self._reach()
                self._seen[key,] = _seen(player, player.type(key))
                if not (stays[key.isalpha()] and self.after(key).waiting and self._is_idle(key)):
                    player = None
            alike = [each for each in found if self.after(each) == self.after(key)]
            if not self._is_idle(key) and not any(_is_spelling(key, each) for each in alike):
                found.append(key)
                yield key

    def _is_idle(self, key: str) -> bool:
        """As `is_refused`, but also for a program that refuses in silence."""
        return self.is_refused(key) or any(self.after(key) == self.after(n) for n in NONSENSE)

    def _reach(self) -> Player:
        return self._referee.reach(self._dialect.varied(), self._moves, self._draw)

    def is_refused(self, *lines: str) -> bool:
        """Whether the last line gets the complaint, or the crash, that nonsense gets there."""
        seen, said = self.after(*lines), self.said(*lines)
        if seen.broke:
            return True
        earlier = {self.after(*lines[:size]).prompt for size in range(len(lines))}
        if lines[1:] and seen.waiting and seen.prompt not in earlier and len(said) < 2:
            return False  # it only asks for the next part, and may check them all at the end
        others = ((*lines[:-1], each) for each in NONSENSE)
        same = (said == self.said(*o) or seen.text == self.after(*o).text for o in others)
        return bool(said) and any(same)

    def is_back(self, *lines: str) -> bool:
        """Whether the lines lead back to this place's prompt."""
        here, seen = self.after(), self.after(*lines)
        if not seen.waiting or seen.prompt == here.prompt:
            return seen.waiting
        if _last_line(seen.text) != _last_line(here.text):
            return False
        if not _last_line(here.text) and self.after(NONSENSE[0]).prompt == here.prompt:
            return False  # it has no bare prompt, and repeats its question
        # A bare prompt such as `>` says nothing, so see how it takes nonsense.
        return self.said(*lines, NONSENSE[0]) == self.said(NONSENSE[0])

    def pause_after_nonsense(self) -> str | None:
        """The prompt that follows a refusal, if any answer to it leads back here alike."""
        here, seen = self.after(), self.after(NONSENSE[0])
        if not seen.waiting or self.is_back(NONSENSE[0]):
            return None
        first, second = (self.after(NONSENSE[0], answer) for answer in ("", NONSENSE[1]))
        return seen.prompt if first == second and first.prompt == here.prompt else None

    def asks_more(self, *lines: str) -> bool:
        """Whether the lines are taken, and lead to a further question."""
        waiting = self.after(*lines).waiting
        return waiting and not self.is_back(*lines) and not self.is_refused(*lines)

    def said(self, *lines: str) -> frozenset[str]:
        """The wordings that are new in the reply to the last line, with any echo of it masked."""
        old = wordings(self.after().text)
        echo = re.compile(rf"(?<!\w){re.escape(lines[-1] or NONSENSE[0])}(?!\w)", re.I)
        new = (each for each in sentences(self.after(*lines).text) if each.wording not in old)
        return frozenset(wording(echo.sub("0", each.text)) for each in new)


def _seen(player: Player, text: str) -> ProbeReply:
    session = player.session
    return ProbeReply(
        text, prompt_of(session.last.text), session.status.waiting, player.has_broken(text)
    )


def _is_spelling(one: str, other: str) -> bool:
    short, long = sorted((one.casefold(), other.casefold()), key=len)
    return bool(short) and long.startswith(short)


def _last_line(text: str) -> str:
    return wording(text.rpartition("\n")[2])
