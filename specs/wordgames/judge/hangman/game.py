"""Playing games against one program, in the way that it was found to talk."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from labgrader.api import Evidence, Fail, Reply, Route, Session, Skip, Status, Trial, plural

from ..wordlists import listed, padded
from .families import Families, absent_letters, partition
from .pattern import LettersShown, PatternStyle
from .screen import counts_in, named, prompt_in

LENGTH, GUESSES = "length", "guesses"  # the names of the two questions
# Two words that no guess of ours tells apart, so that every strategy plays them alike, and a
# program that ends the game when one word is left does not.
TWINS = ("bookie", "rookie")
TWIN_HITS = "okie"

Interlude = tuple[tuple[str, ...], str]  # the words of a question after each guess, and its answer

_SMALL_GAME_SECONDS = 2
_SMALL_GAME_WORDS = 400
_COUNTER_SPAN = 8  # the guess counter is the number this close below the guesses given


@dataclass(frozen=True)
class Interface:
    """How one program talks."""

    route: Route  # into a game
    plenty: int  # a number of guesses that it accepts, and that leaves many to spare
    words: tuple[str, ...] = TWINS  # others like them, if it cannot play with these
    style: PatternStyle | None = None
    interlude: Interlude | None = None
    vocabulary: frozenset[str] = frozenset()  # the words that it prints while a game goes on
    lists_words: bool = False  # it prints the remaining words, whatever it is told
    has_counter: bool = False
    fixed_numbers: frozenset[int] = frozenset()  # printed every turn, unchanged
    slowest_answer: float = 0.03  # seconds, in the set-up

    @property
    def drawing(self) -> LettersShown:
        return self.style.drawing if self.style else LettersShown.ALL


@dataclass(frozen=True)
class Move:
    """One guess and the answer to it."""

    letter: str
    text: str
    status: Status
    cpu: float
    turn: int  # its index in the transcript
    before: tuple[str, ...]  # the words that fitted before it
    families: Families
    pattern: str | None  # as shown; None if none was

    @property
    def fits(self) -> bool:
        return self.pattern in self.families


class HangmanGame:
    """Follows what the program shows, and never predicts it."""

    def __init__(self, interface: Interface, session: Session, words: Sequence[str], guesses: int):
        self.interface, self.session, self.guesses = interface, session, guesses
        self.words = self.possible = tuple(words)
        self.length = len(words[0])
        self.pattern = "-" * self.length
        self.moves: list[Move] = []
        self.last = session.last

    @property
    def running(self) -> bool:
        return self.session.status.waiting

    @property
    def guessed(self) -> str:
        return "".join(move.letter for move in self.moves)

    def answer(self, route: Route, cpu: float | None = None) -> HangmanGame:
        """This game, after these answers. With `cpu`, an endless loop is cut short."""
        output = 30_000 + 40 * self.length * len(self.words) if cpu else None
        for line in route.lines({LENGTH: self.length, GUESSES: self.guesses}):
            if self.running:
                self.last = self.session.send(line, cpu=cpu, output=output)
        return self

    def type(self, line: str, cpu: float | None = None) -> Reply:
        """The reply to a line at the guess prompt, and to the program's question after it."""
        reply = self.session.send(line, cpu=cpu)
        if self.interface.interlude and reply.status.waiting:
            question, answer = self.interface.interlude
            if prompt_in(reply.text) == question:
                more = self.session.send(answer, cpu=cpu)
                reply = Reply(f"{reply.text}\n{more.text}", more.status, reply.cpu + more.cpu)
        self.last = reply
        return reply

    def guess(self, letter: str, cpu: float | None = None) -> Move:
        turn = len(self.session.turns) - (not self.running)
        reply, guessed = self.type(letter, cpu), self.guessed + letter
        before, families = self.possible, partition(self.possible, guessed)
        shown = self._read(reply.text, guessed, families)
        # With no pattern shown, it was a miss or the game is over.
        self.pattern = shown or (self.pattern if len(families) != 1 else next(iter(families)))
        self.possible = families.get(self.pattern, () if shown else before)
        self.moves.append(
            Move(letter, reply.text, reply.status, reply.cpu, turn, before, families, shown)
        )
        return self.moves[-1]

    def _read(self, text: str, guessed: str, families: Families) -> str | None:
        style = self.interface.style
        if style is None:
            return None
        if style.drawing is LettersShown.ALL:
            return style.read(text, self.length, guessed, families)
        by_size = sorted(families, key=lambda pattern: len(families[pattern]))
        meant = {style.drawing.of(pattern, guessed[-1]): pattern for pattern in by_size}
        shown = style.read(text, self.length, guessed, meant)
        return shown and meant.get(shown, "".join(map(max, self.pattern, shown)))

    def play(self, letters: str) -> list[Move]:
        return [self.guess(letter) for letter in letters if self.running]

    def miss(self, cpu: float | None = None) -> Move:
        return self.guess(absent_letters(self.words, self.guessed)[0], cpu)

    @property
    def can_miss(self) -> bool:
        return self.running and bool(absent_letters(self.words, self.guessed))

    @property
    def revealed(self) -> list[str]:
        """The words that the latest reply names."""
        found = named(self.last.text, self.words)
        return [word for word in found if word not in self.interface.vocabulary]

    @property
    def has_ended(self) -> bool:
        """Whether the program has stopped, or has revealed a word."""
        return not self.running or bool(self.revealed and not self.interface.lists_words)

    @property
    def looks_over(self) -> bool:
        """Whether it has ended, or its prompt is new. Where a fail rests on it, ask `is_over`."""
        prompt = set(prompt_in(self.last.text, self.guessed)).difference(self.words)
        return self.has_ended or not self.interface.vocabulary.issuperset(prompt)

    def is_over(self, probe: str) -> bool:
        """Whether the game is over, by whether one more letter is played. This spoils the game."""
        if self.has_ended:
            return True
        looked_over = self.looks_over
        move = self.guess(probe)
        if move.fits and self.pattern.strip("-") and (probe in self.pattern or not self.looks_over):
            return False
        if self.revealed and not self.interface.lists_words:
            return False  # it was on, and this guess ended it
        return looked_over

    def guesses_left(self) -> int | None:
        """The guesses left, by its counter or by using them up. This spoils the game."""
        if self.interface.has_counter:
            near = set(counts_in(self.miss().text)) - self.interface.fixed_numbers
            shown = [n for n in near if self.guesses - _COUNTER_SPAN <= n <= self.guesses]
            return min(shown) + 1 if shown and self.running else None
        misses = 0
        while self.can_miss and not (misses and self.looks_over):
            self.miss()
            misses += 1
        return misses

    def opening(self) -> str:
        """The first words of a summary: which game this is."""
        return f"With {listed(self.words)} and {plural(self.guesses, 'guess', 'guesses')}"

    def evidence(self, move: Move | None = None) -> Evidence:
        """The run so far, with a move marked: by default the latest."""
        marked = move or (self.moves[-1] if self.moves else None)
        return self.session.evidence().model_copy(update={"marked": marked and marked.turn})

    def require_unbroken(self) -> None:
        """Raises Fail after a crash or a limit, or Skip if it is that of playing with two words."""
        status = self.session.status
        if not status.broke:
            return
        last = self.moves[-1] if self.moves else None
        remaining = {len(self.possible), len(last.before) if last else 0}
        if self.interface.words != TWINS and len(TWINS) in remaining:
            raise Skip("Not judged until it can play on when two words remain.")
        moment = f"after {last.letter!r}" if last else "before the first guess"
        summary = f"{self.opening()}, the program {status} {moment}."
        raise Fail(summary, cause=str(status), status=status, evidence=self.evidence())


@dataclass(frozen=True)
class HangmanPlayer:
    """Starts games of one program."""

    trial: Trial
    interface: Interface
    draw: int = 0  # which random numbers the program gets

    def redrawn(self, times: int) -> list[HangmanPlayer]:
        """This player, and others to whom the program gets other random numbers."""
        return [replace(self, draw=draw) for draw in range(times)]

    def start(
        self,
        words: Sequence[str] = (),
        guesses: int | None = None,
        file: Mapping[str, bytes] | None = None,
    ) -> HangmanGame:
        """A fresh run on `file`, by default these words alone. Nothing is answered yet."""
        words, limits = words or self.interface.words, self.trial.program.limits
        if len(words) < _SMALL_GAME_WORDS:
            limits = replace(limits, cpu=min(limits.cpu, _SMALL_GAME_SECONDS), output=300_000)
        session = self.trial.start(padded(words) if file is None else file, limits, self.draw)
        return HangmanGame(self.interface, session, words, guesses or self.interface.plenty)

    def new_game(
        self,
        words: Sequence[str] = (),
        guesses: int | None = None,
        file: Mapping[str, bytes] | None = None,
    ) -> HangmanGame:
        """A fresh run that waits for the first guess."""
        return self.start(words, guesses, file).answer(self.interface.route)

    def answering(self, route: Route, interlude: Interlude | None = None) -> HangmanPlayer:
        """A player who gives other answers."""
        interlude = interlude or self.interface.interlude
        return replace(self, interface=replace(self.interface, route=route, interlude=interlude))

    @property
    def brief(self) -> float:
        """Seconds to allow an answer that may be wrong."""
        return round(0.1 + 3 * self.interface.slowest_answer, 1)

    @property
    def measurable(self) -> int:
        """Guesses to give a game whose `guesses_left` will be asked."""
        return (
            self.interface.plenty if self.interface.has_counter else min(self.interface.plenty, 7)
        )
