"""Typing moves in the way that one program wants them, and keeping what it replied."""

from __future__ import annotations

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from labgrader.dialogue import prompts
from labgrader.dialogue.dialect import Dialect, Offer
from labgrader.dialogue.keys import guesses
from labgrader.dialogue.rulebook import Rulebook
from labgrader.dialogue.runs import Run
from labgrader.dialogue.screen import prompt_of, wordings
from labgrader.dialogue.steps import Edge, Move, State, parts_of
from labgrader.numerals import numbers_in
from labgrader.results import Evidence
from labgrader.sandbox import Status
from labgrader.terminal import Session

_MOST_ASIDES = 6  # in a row


@dataclass(frozen=True)
class Exchange:
    """One move and the reply to it. The opening is an exchange without a move."""

    move: Move
    typed: tuple[str, ...]
    text: str  # from the move's last line to the next prompt that is no aside
    turn: int  # in the transcript, of the reply to the move's last line
    last_turn: int
    status: Status
    prompt: str
    leaves: bool = False  # it asks what follows a game: "Again?", or its first menu
    broke: bool = False
    at_menu: bool = False  # its prompt is one at which choices have been seen to work
    asks_part: bool = False  # it asks for a part of the move again
    asked: frozenset[str] = frozenset()  # the wordings that came between the move's parts

    @cached_property
    def said(self) -> frozenset[str]:
        """The reply's wordings, in which a word of the move that is repeated counts as a number."""
        words = (part for part in parts_of(self.move)[1:] if isinstance(part, str) and part[1:])
        echo = "|".join(map(re.escape, words))
        return wordings(re.sub(rf"(?i)\b(?:{echo})\b", "0", self.text) if echo else self.text)


@dataclass(frozen=True, eq=False)
class Game:
    exchanges: tuple[Exchange, ...]
    evidence: Evidence

    @property
    def moves(self) -> list[Move]:
        return [exchange.move for exchange in self.exchanges[1:]]


class Player:
    """Makes the moves of one game, in a run that has been taken along the dialect's route."""

    def __init__(self, book: Rulebook, dialect: Dialect, session: Session) -> None:
        self._book, self._dialect, self.session = book, dialect, session
        self._first_prompts = {  # that show a new start, if they come again
            prompt_of(text)
            for step, text in zip(dialect.route.steps, dialect.route.asked, strict=True)
            if not isinstance(step, str)
            or prompts.asks_name(text)
            or prompts.speaks_of_quitting(text, 6)
        }
        self._given: tuple[str, ...] = ()  # the parts of a refused move that it has kept
        self.spoilt = False  # by a probe, so that no more moves can be made
        text = "\n".join(turn.printed for turn in session.turns)
        self.exchanges = [self._exchange(None, (), text, len(session.turns) - 1)]
        dialect.move_prompts.update([self.exchanges[0].prompt], dialect.menus)

    def game(self) -> Game:
        return Game(tuple(self.exchanges), self.session.evidence())

    def type(self, line: str) -> str:
        """The reply to a line that is no move, with what follows its pauses."""
        return self.session.send(line).text + self._answer_asides(None, ())

    def has_broken(self, text: str) -> bool:
        status = self.session.status
        return not status.waiting and Run((), (text,), status, Evidence()).broke

    def look_at_menu(self, state: State, draw: int) -> None:
        """Guess keys for the choices of this state that have none."""
        dialect = self._dialect
        placed = {*dialect.keys, *itertools.chain(*dialect.entries, *dialect.unfound)}
        choices = self._book.choices(state) if self._book.rules.menu else []
        if choices := [choice for choice in choices if choice not in placed]:
            texts = (self.exchanges[-1].text, self.exchanges[0].text)
            moves = tuple(exchange.move for exchange in self.exchanges[1:])
            dialect.offers[tuple(choices)] = Offer(moves, draw, texts)
            for keys, worded in itertools.islice(guesses(self._book, choices, texts), 1):
                dialect.keys.update(keys)
                dialect.known.update((choice,) for choice in worded)

    def can_make(self, move: Move) -> bool:
        """False for a move that does not go on from a refused one, or that is a key by chance."""
        dialect, head = self._dialect, self._book.head_of(move)
        if not self._given and not self._book.rules.menu:
            return True
        lines, kept = dialect.lines(self._book, move), len(self._given)
        keys = [*dialect.keys.values(), *(k for e in dialect.entries.values() for k in e.keys[:1])]
        bare = not head or (head in dialect.entries and not dialect.entries[head].keys)
        if head in dialect.unfound or (bare and lines[0].casefold() in map(str.casefold, keys)):
            return False
        return lines[:kept] == self._given and len(lines) > kept

    def make(self, move: Move, ahead: Sequence[Edge]) -> Exchange:
        """Type a move. `ahead` are the outcomes that the rules allow."""
        dialect, session = self._dialect, self.session
        lines, choice = dialect.lines(self._book, move), self._book.choice_of(move)
        refusable = any(edge.then.kind in self._book.refusals for edge in ahead)
        text, turn, at, asked = "", 0, 0, frozenset[str]()
        for at in range(len(self._given), len(lines)):
            turn, asked = len(session.turns), asked | wordings(text)
            text = session.send(lines[at]).text
            text += self._answer_asides(move, ahead if at == len(lines) - 1 else ())
            if not session.status.waiting or at == len(lines) - 1:
                break
            known = dialect.part_prompts.setdefault((choice, at + 1), set())
            prompt = prompt_of(session.last.text)
            is_known = _unlisted(prompt) in map(_unlisted, known)
            if refusable and not is_known and (known or prompt in dialect.move_prompts):
                break  # refused before it was whole
            if not refusable:
                known.add(prompt)
                dialect.part_replies.add(wordings(text))
        if session.status.waiting and (way_out := dialect.exits.get(prompt_of(text))) is not None:
            text += "\n" + session.send(way_out).text + self._answer_asides(move, ())
        self._given = ()
        exchange = self._exchange(move, lines, text, turn, ahead)
        if all(edge.then.over for edge in ahead) and not exchange.leaves:
            exchange = self._read_on(exchange, ahead)
        if exchange.status.waiting and not exchange.leaves:
            if refusable and len(lines) > 1:
                self._given = lines[: self._part_due(exchange, choice, at)]
            elif len(lines) > 1:
                self._given = lines[: self._part_due(exchange, choice, 0)]
            elif not refusable and not any(edge.then.over for edge in ahead):
                dialect.move_prompts.add(exchange.prompt)
        self.exchanges.append(replace(exchange, asks_part=bool(self._given), asked=asked))
        return self.exchanges[-1]

    def _exchange(
        self, move: Move, typed: tuple[str, ...], text: str, turn: int, ahead: Sequence[Edge] = ()
    ) -> Exchange:
        session, status = self.session, self.session.status
        prompt = prompt_of(session.last.text)
        leaves = False
        if ahead and status.waiting and prompt not in self._dialect.move_prompts:
            last = session.last.text
            asks = prompts.offers_another_game(last) or prompts.offers_yes_and_no(last)
            asks |= prompts.lists_another_game(last) and any(edge.then.over for edge in ahead)
            leaves = (asks or prompt in self._first_prompts) and not self._is_menu(last, ahead)
        broke, last_turn = self.has_broken(text), len(session.turns) - 1
        at_menu = prompt in self._dialect.menus
        return Exchange(move, typed, text, turn, last_turn, status, prompt, leaves, broke, at_menu)

    def _read_on(self, exchange: Exchange, ahead: Sequence[Edge]) -> Exchange:
        """The last exchange of a game, with what follows unknown prompts, which may be pauses."""
        known, text = self._dialect.move_prompts, exchange.text
        for _ in range(2 * _MOST_ASIDES if ahead[0].then.values else 0):
            before = self.session.last.text
            if not exchange.status.waiting or exchange.leaves or exchange.prompt in known:
                break
            reply = self.session.send("")
            if not (reply.status.exited or reply.status.waiting) or prompt_of(reply.text) in known:
                break  # it did not want Enter, or has begun another game
            if not numbers_in(reply.text) and wordings(reply.text) <= wordings(before):
                break
            text += "\n" + reply.text
            further = self._exchange(exchange.move, exchange.typed, text, exchange.turn, ahead)
            if further.broke:
                break
            exchange = further
        return exchange

    def _is_menu(self, text: str, ahead: Sequence[Edge]) -> bool:
        """Whether a question is one that the rules have a choice for, such as "Another card?"."""
        book, keys = self._book, self._dialect.keys
        states = dict.fromkeys(e.then.state for e in ahead if book.rules.menu and not e.then.over)
        again, yes_or_no = prompts.offers_another_game(text), prompts.offers_yes_and_no(text)
        for choices in {tuple(book.choices(state)) for state in states} - {()}:
            line = prompts.unmarked(prompts.last_line(text))
            named = sum(bool(prompts.mentions(line, book.words_for(c))) for c in choices)
            named *= named > 1 or not prompts.is_pause(text)
            answers = (*prompts.YES[:4], *prompts.NO[:3])
            by_yes = len(choices) < 3 and all(keys.get(c, "y").lower() in answers for c in choices)
            if (named or not again) and (by_yes if yes_or_no else named):
                return True
        return False

    def _answer_asides(self, move: Move, ahead: Sequence[Edge]) -> str:
        """Answer pauses and questions that the rules do not have; return what it then printed."""
        text = ""
        for _ in range(_MOST_ASIDES):
            answer = self._aside(move, ahead) if self.session.status.waiting else None
            if answer is None:
                break
            asked = prompt_of(self.session.last.text)
            reply = self.session.send(answer).text
            text += "\n" + reply
            guessed = self._dialect.asides.get(asked) == answer and self._dialect.guesses_asides
            if guessed:
                taken = not self.has_broken(reply) and prompt_of(reply) != asked
                self._dialect.guess_taken = taken and self._dialect.guess_taken is not False
        return text

    def _aside(self, move: Move, ahead: Sequence[Edge]) -> str | None:
        dialect, text = self._dialect, self.session.last.text
        prompt = prompt_of(text)
        if prompt in dialect.asides or prompt in dialect.move_prompts:
            return dialect.asides.get(prompt)
        if prompts.offers_another_game(text) or self._is_menu(text, ahead):
            return None
        if prompts.is_pause(text) and not prompts.offers_yes_and_no(text):
            return ""
        if not prompts.offers_yes_and_no(text):
            return None
        ends = sum(edge.then.over for edge in ahead) / (len(ahead) or 1)
        if ends == 1 and self._book.choice_of(move):
            confirms = prompts.speaks_of_quitting(text, 1) or prompts.mentions(text, "sure|säker")
            return prompts.yes_or_no(text, prompts.YES if confirms else prompts.NO)
        if ends > 0.2 * (len(self.exchanges) == 1):
            return None
        quits = prompts.speaks_of_quitting(prompts.last_line(text).partition("?")[0], 1)
        quits &= not prompts.mentions(prompts.last_line(text), "contin|another|more|fortsätt")
        dialect.asides[prompt] = prompts.yes_or_no(text, prompts.NO if quits else prompts.YES)
        return dialect.asides[prompt]

    def _part_due(self, refusal: Exchange, choice: str | None, last_typed: int) -> int:
        """Which part of a move it asks for after a refusal: 0, or one that it asks for again.

        If the prompt does not tell, and `last_typed` is not 0, it is found by a probe.
        """
        dialect, said = self._dialect, wordings(refusal.text)
        parts = [
            at
            for at in range(1, len(refusal.typed))
            if refusal.prompt in dialect.part_prompts.get((choice, at), ())
        ]
        if bool(parts) != (refusal.prompt in dialect.move_prompts):
            return parts[0] if parts else 0
        if said not in dialect.resumes and last_typed:
            self.spoilt = True
            reply = self.session.send(refusal.typed[0])
            dialect.resumes[said] = (
                0 if wordings(reply.text) in dialect.part_replies else last_typed
            )
        return dialect.resumes.get(said, 0)


def _unlisted(prompt: str) -> str:
    """A prompt without what it has in brackets, which may list what can be chosen just now."""
    return re.sub(r"\(.*\)|\[.*\]", "", prompt)
