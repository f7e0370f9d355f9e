"""Typing moves in the way that one program wants them, and keeping what it replied."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from labgrader.dialogue import prompts
from labgrader.dialogue.guard import call
from labgrader.dialogue.menus import keys_for, keys_in
from labgrader.dialogue.reach import Route
from labgrader.dialogue.rulebook import Edge, Move, Rulebook, State, parts_of
from labgrader.dialogue.runs import Run
from labgrader.dialogue.screen import prompt_of, wordings
from labgrader.results import Evidence
from labgrader.sandbox import Status
from labgrader.terminal import Session

_MOST_ASIDES = 6  # in a row
_MOST_FILLINGS = 24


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
    asks_part: bool = False  # it asks for a part of the move again


@dataclass(frozen=True, eq=False)
class Game:
    exchanges: tuple[Exchange, ...]
    evidence: Evidence

    @property
    def moves(self) -> list[Move]:
        return [exchange.move for exchange in self.exchanges[1:]]


@dataclass
class Dialect:
    """A guess at how a program wants its input. The rest is filled in by playing."""

    route: Route
    spelling: int = 0
    joiner: str = "\n"  # between the parts of a move
    way: int = 0  # which of the readings of its menus
    filling: int = 0  # which order of the keys that no words speak for
    asides: dict[str, str] = field(default_factory=dict)  # answers, by prompt
    guesses_asides: bool = False  # they were given to it, and not read from the prompts
    misfits: bool = False  # such an answer was refused
    keys: dict[str, str] = field(default_factory=dict)
    ways: int = 1  # how many there are to choose from
    fillings: int = 1
    move_prompts: set[str] = field(default_factory=set)
    # By choice and part of a move: the prompts for that part, and the whole replies that hold them.
    part_prompts: dict[tuple[str | None, int], set[str]] = field(default_factory=dict)
    part_replies: set[frozenset[str]] = field(default_factory=set)
    resumes: dict[frozenset[str], int] = field(default_factory=dict)  # the part due, by refusal

    def learn_keys(self, book: Rulebook, choices: Sequence[str], texts: Sequence[str]) -> None:
        """Give each choice a key, from the first of `texts` that speaks of most of them."""
        words = {choice: book.words_for(choice) for choice in choices}
        text = max(texts, key=lambda t: sum(bool(prompts.mentions(t, w)) for w in words.values()))
        ways = keys_for(text, words)
        if len(choices) == 2 and prompts.offers_yes_and_no(texts[0]):
            both = [prompts.yes_or_no(texts[0], usual) for usual in (prompts.YES, prompts.NO)]
            ways[:0] = [dict(zip(choices, both[::side], strict=True)) for side in (1, -1)]
        ways += [{}] if len(ways[0] if ways else ()) < len(choices) else []
        way = ways[min(self.way, len(ways) - 1)]
        lacking = [choice for choice in choices if choice not in way]
        spare = [key for key in keys_in(text) if key not in way.values()]
        spare += [key for key in "1234" if key not in (*spare, *way.values())]
        near = itertools.permutations(spare[: len(lacking)])
        orders = itertools.chain(near, itertools.permutations(spare[:8], len(lacking)))
        fillings = list(dict.fromkeys(itertools.islice(orders, 2 * _MOST_FILLINGS))) or [()]
        filling = fillings[min(self.filling, len(fillings) - 1)]
        self.ways = max(self.ways, len(ways))
        self.fillings = max(self.fillings, min(len(fillings), _MOST_FILLINGS))
        names = {choice: choice for choice in lacking}
        self.keys = {**names, **dict(zip(lacking, filling, strict=False)), **way, **self.keys}


class Player:
    """Makes the moves of one game, in a run that has been taken along the dialect's route."""

    def __init__(self, book: Rulebook, dialect: Dialect, session: Session) -> None:
        self._book, self._dialect, self._session = book, dialect, session
        self._first_prompts = {prompt_of(text) for text in dialect.route.asked}
        self._given: tuple[str, ...] = ()  # the parts of a refused move that it has kept
        self.spoilt = False  # by a probe, so that no more moves can be made
        text = "\n".join(turn.printed for turn in session.turns)
        self.exchanges = [self._exchange(None, (), text, len(session.turns) - 1)]
        dialect.move_prompts.add(self.exchanges[0].prompt)

    def game(self) -> Game:
        return Game(tuple(self.exchanges), self._session.evidence())

    def lines(self, move: Move) -> tuple[str, ...]:
        dialect, rules = self._dialect, self._book.rules
        spelt = move
        if dialect.spelling or "spellings" in vars(type(rules)):
            spelt = call(rules, "spellings", move)[: dialect.spelling + 1][-1]
        parts = [dialect.keys.get(p, p) if p in rules.menu else str(p) for p in parts_of(spelt)]
        return tuple(dialect.joiner.join(parts).split("\n"))

    def look_at_menu(self, state: State) -> None:
        choices = self._book.choices(state) if self._book.rules.menu else []
        if not self._dialect.keys.keys() >= set(choices):
            texts = [self._session.last.text, self.exchanges[0].text]
            self._dialect.learn_keys(self._book, choices, texts)

    def can_make(self, move: Move) -> bool:
        """False for a move that does not go on from a refused one, or that is a key by chance."""
        if not self._given and not self._dialect.keys:
            return True
        lines, kept = self.lines(move), len(self._given)
        keys = (key.casefold() for key in self._dialect.keys.values())
        if self._book.choice_of(move) is None and isinstance(move, str) and move.casefold() in keys:
            return False
        return lines[:kept] == self._given and len(lines) > kept

    def make(self, move: Move, ahead: Sequence[Edge]) -> Exchange:
        """Type a move. `ahead` are the outcomes that the rules allow."""
        dialect, session = self._dialect, self._session
        lines, choice = self.lines(move), self._book.choice_of(move)
        refusable = any(edge.then.kind in self._book.refusals for edge in ahead)
        text, turn, at = "", 0, 0
        for at in range(len(self._given), len(lines)):
            turn = len(session.turns)
            text = session.send(lines[at]).text
            text += self._answer_asides(move, ahead if at == len(lines) - 1 else ())
            if not session.status.waiting or at == len(lines) - 1:
                break
            known = dialect.part_prompts.setdefault((choice, at + 1), set())
            prompt = prompt_of(session.last.text)
            if refusable and known and prompt not in known:
                break  # refused before it was whole
            if not refusable:
                known.add(prompt)
                dialect.part_replies.add(wordings(text))
        self._given = ()
        exchange = self._exchange(move, lines, text, turn, ahead)
        if exchange.status.waiting and not exchange.leaves:
            if refusable and len(lines) > 1:
                self._given = lines[: self._part_due(exchange, choice, at)]
            elif len(lines) > 1:
                self._given = lines[: self._part_due(exchange, choice, 0)]
            elif not refusable and not any(edge.then.over for edge in ahead):
                dialect.move_prompts.add(exchange.prompt)
        self.exchanges.append(replace(exchange, asks_part=bool(self._given)))
        return self.exchanges[-1]

    def _exchange(
        self, move: Move, typed: tuple[str, ...], text: str, turn: int, ahead: Sequence[Edge] = ()
    ) -> Exchange:
        session, status = self._session, self._session.status
        prompt = prompt_of(session.last.text)
        leaves = False
        if ahead and status.waiting and prompt not in self._dialect.move_prompts:
            last = session.last.text
            asks = prompts.offers_another_game(last) or prompts.offers_yes_and_no(last)
            asks |= prompts.lists_another_game(last) and any(edge.then.over for edge in ahead)
            leaves = (asks or prompt in self._first_prompts) and not self._is_menu(last, ahead)
        broke = not status.waiting and Run((), (text,), status, Evidence()).broke
        last_turn = len(session.turns) - 1
        return Exchange(move, typed, text, turn, last_turn, status, prompt, leaves, broke)

    def _is_menu(self, text: str, ahead: Sequence[Edge]) -> bool:
        """Whether a question is one that the rules have a choice for, such as "Another card?"."""
        book, keys = self._book, self._dialect.keys
        states = dict.fromkeys(e.then.state for e in ahead if book.rules.menu and not e.then.over)
        again, yes_or_no = prompts.offers_another_game(text), prompts.offers_yes_and_no(text)
        for choices in {tuple(book.choices(state)) for state in states} - {()}:
            named = any(
                prompts.mentions(prompts.last_line(text), book.words_for(c)) for c in choices
            )
            by_yes = all(keys.get(c, "y").lower() in "y yes j ja n no nej".split() for c in choices)  # noqa: SIM905
            if (named or not again) and (by_yes if yes_or_no else named):
                return True
        return False

    def _answer_asides(self, move: Move, ahead: Sequence[Edge]) -> str:
        """Answer pauses and questions that the rules do not have; return what it then printed."""
        text = ""
        for _ in range(_MOST_ASIDES):
            answer = self._aside(move, ahead) if self._session.status.waiting else None
            if answer is None:
                break
            asked = prompt_of(self._session.last.text)
            reply = self._session.send(answer).text
            text += "\n" + reply
            guessed = self._dialect.asides.get(asked) == answer and self._dialect.guesses_asides
            self._dialect.misfits |= guessed and prompt_of(reply) == asked
        return text

    def _aside(self, move: Move, ahead: Sequence[Edge]) -> str | None:
        dialect, text = self._dialect, self._session.last.text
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
            reply = self._session.send(refusal.typed[0])
            dialect.resumes[said] = (
                0 if wordings(reply.text) in dialect.part_replies else last_typed
            )
        return dialect.resumes.get(said, 0)
