"""Typing moves in the way that one program wants them, and keeping what it replied."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from labgrader.dialogue import prompts
from labgrader.dialogue.dialect import Dialect
from labgrader.dialogue.guard import call
from labgrader.dialogue.rulebook import Edge, Move, Rulebook, State, parts_of
from labgrader.dialogue.runs import Run
from labgrader.dialogue.screen import prompt_of, wordings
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
    asks_part: bool = False  # it asks for a part of the move again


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
        self._book, self._dialect, self._session = book, dialect, session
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
        dialect.move_prompts.add(self.exchanges[0].prompt)

    def game(self) -> Game:
        return Game(tuple(self.exchanges), self._session.evidence())

    def lines(self, move: Move) -> tuple[str, ...]:
        dialect, rules = self._dialect, self._book.rules
        head = self._book.head_of(move)
        if entry := dialect.entries.get(head):
            rest = (dialect.keys.get(p, str(p)) for p in parts_of(move)[len(head) :])
            return tuple(entry.joiner.join([*entry.keys, *rest]).split("\n"))
        spelt = move
        if dialect.spelling or "spellings" in vars(type(rules)):
            spelt = call(rules, "spellings", move)[: dialect.spelling + 1][-1]
        parts = [dialect.keys.get(p, p) if p in rules.menu else str(p) for p in parts_of(spelt)]
        return tuple(dialect.joiner.join(parts).split("\n"))

    def look_at_menu(self, state: State) -> None:
        choices = self._book.choices(state) if self._book.rules.menu else []
        placed = {
            choice for head in (*self._dialect.entries, *self._dialect.unfound) for choice in head
        }
        choices = [choice for choice in choices if choice not in placed]
        if not self._dialect.keys.keys() >= set(choices):
            texts = [self._session.last.text, self.exchanges[0].text]
            self._dialect.learn_keys(self._book, choices, texts)

    def can_make(self, move: Move) -> bool:
        """False for a move that does not go on from a refused one, or that is a key by chance."""
        dialect, head = self._dialect, self._book.head_of(move)
        if not self._given and not self._book.rules.menu:
            return True
        lines, kept = self.lines(move), len(self._given)
        keys = [*dialect.keys.values(), *(k for e in dialect.entries.values() for k in e.keys[:1])]
        bare = not head or (head in dialect.entries and not dialect.entries[head].keys)
        if head in dialect.unfound or (bare and lines[0].casefold() in map(str.casefold, keys)):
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

    def _read_on(self, exchange: Exchange, ahead: Sequence[Edge]) -> Exchange:
        """The last exchange of a game, with what follows unknown prompts, which may be pauses."""
        known, text = self._dialect.move_prompts, exchange.text
        for _ in range(2 * _MOST_ASIDES if ahead[0].then.values else 0):
            before = self._session.last.text
            if not exchange.status.waiting or exchange.leaves or exchange.prompt in known:
                break
            reply = self._session.send("")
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
            if guessed:
                status = self._session.status
                broke = not status.waiting and Run((), (reply,), status, Evidence()).broke
                taken = not broke and prompt_of(reply) != asked
                self._dialect.guess_taken = taken and self._dialect.guess_taken is not False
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
