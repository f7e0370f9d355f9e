"""Playing games against one program, in the dialect that it was found to speak."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from labgrader.api import Fail, Reply, Session, Status, Trial, plural

from ..wordlists import listed, padded
from .families import Families, absent_letters, partition
from .prompts import GUESSES, LENGTH
from .screen import PatternStyle, last_words, named, numbers_on

# Two words that no guess of ours tells apart, so that every strategy plays them alike, and a
# program that ends the game when one word is left does not.
TWINS = ("bookie", "rookie")
TWIN_HITS = "okie"

Interlude = tuple[tuple[str, ...], str]  # the words of a question after each guess, and its answer

_SMALL_GAME_SECONDS = 2
_COUNTER_SPAN = 8  # the guess counter is the number this close below the guesses given


@dataclass(frozen=True)
class Dialect:
    setup: tuple[str, ...]  # the answers that reach a game, LENGTH and GUESSES among them
    roomy: int  # a number of guesses that it accepts, and that leaves plenty to spare
    style: PatternStyle | None = None
    interlude: Interlude | None = None
    questions: tuple[str, ...] = ()  # what was printed before each answer of the set-up
    vocabulary: frozenset[str] = frozenset()  # the words that it prints while a game goes on
    lists_words: bool = False  # it prints the remaining words, whatever it is told
    has_counter: bool = False
    fixed_numbers: frozenset[int] = frozenset()  # printed every turn, unchanged
    slowest_answer: float = 0.03  # seconds, in the set-up


@dataclass(frozen=True)
class Move:
    """One guess and the answer to it."""

    letter: str
    text: str
    status: Status
    cpu: float
    before: tuple[str, ...]  # the words that fitted before it
    families: Families
    pattern: str | None  # as shown; None if none was

    @property
    def fits(self) -> bool:
        return self.pattern in self.families


class Game:
    """Follows what the program shows, and never predicts it."""

    def __init__(self, dialect: Dialect, session: Session, words: Sequence[str], guesses: int):
        self.dialect, self.session, self.guesses = dialect, session, guesses
        self.words = self.possible = tuple(words)
        self.length = len(words[0])
        self.pattern = "-" * self.length
        self.guessed = ""
        self.last = session.last

    @property
    def running(self) -> bool:
        return self.session.status.waiting

    def answer(self, setup: Sequence[str], cpu: float | None = None) -> None:
        """Give set-up answers. A wrong one often starts an endless loop, which is cut short."""
        values = {LENGTH: str(self.length), GUESSES: str(self.guesses)}
        for answer in setup:
            if self.running:
                output = cpu and 30_000 + 40 * self.length * len(self.words)
                line = values.get(answer, answer)
                self.last = self.session.send(line, cpu=cpu, output=int(output or 0))

    def type(self, line: str, cpu: float | None = None) -> Reply:
        """Type at the guess prompt, and answer the program's question after it, if it has one."""
        reply = self.session.send(line, cpu=cpu)
        if self.dialect.interlude and reply.status.waiting:
            question, answer = self.dialect.interlude
            if last_words(reply.text) == question:
                more = self.session.send(answer, cpu=cpu)
                reply = Reply(f"{reply.text}\n{more.text}", more.status, reply.cpu + more.cpu)
        self.last = reply
        return reply

    def guess(self, letter: str, cpu: float | None = None) -> Move:
        reply = self.type(letter, cpu)
        self.guessed += letter
        before, families = self.possible, partition(self.possible, self.guessed)
        shown = self._read(reply.text, families)
        # With no pattern shown, it was a miss or the game is over.
        self.pattern = shown or (self.pattern if len(families) != 1 else next(iter(families)))
        self.possible = families.get(self.pattern, () if shown else before)
        return Move(letter, reply.text, reply.status, reply.cpu, before, families, shown)

    def _read(self, text: str, families: Families) -> str | None:
        style = self.dialect.style
        if style is None:
            return None
        if not (style.forgets or style.one_place):
            return style.read(text, self.length, self.guessed, families)
        by_size = sorted(families, key=lambda pattern: len(families[pattern]))
        meant = {style.drawn(pattern, self.guessed[-1]): pattern for pattern in by_size}
        shown = style.read(text, self.length, self.guessed, meant)
        return shown and meant.get(shown, "".join(map(max, self.pattern, shown)))

    def play(self, letters: str) -> list[Move]:
        return [self.guess(letter) for letter in letters if self.running]

    def miss(self) -> Move:
        return self.guess(absent_letters(self.words, self.guessed)[0])

    @property
    def can_miss(self) -> bool:
        return self.running and bool(absent_letters(self.words, self.guessed))

    @property
    def revealed(self) -> list[str]:
        """The words that the latest reply names."""
        found = named(self.last.text, self.words)
        return [word for word in found if word not in self.dialect.vocabulary]

    @property
    def looks_over(self) -> bool:
        """By the words on the screen. Where a fail rests on it, `is_over` makes sure."""
        if not self.running or (self.revealed and not self.dialect.lists_words):
            return True
        prompt = last_words(self.last.text, self.guessed)
        return not self.dialect.vocabulary.issuperset(set(prompt).difference(self.words))

    def is_over(self, probe: str) -> bool:
        """Guess one more letter, and see whether it is played. This spoils the game."""
        if not self.running or (self.revealed and not self.dialect.lists_words):
            return True
        looked_over = self.looks_over
        move = self.guess(probe)
        if move.fits and self.pattern.strip("-") and (probe in self.pattern or not self.looks_over):
            return False
        if self.revealed and not self.dialect.lists_words:
            return False  # it was on, and this guess ended it
        return looked_over

    def guesses_left(self) -> int | None:
        """A measure for comparing two runs of one program. This spoils the game."""
        if self.dialect.has_counter:
            near = set(numbers_on(self.miss().text)) - self.dialect.fixed_numbers
            shown = [n for n in near if self.guesses - _COUNTER_SPAN <= n <= self.guesses]
            return min(shown) + 1 if shown and self.running else None
        misses = 0
        while self.can_miss and not (misses and self.looks_over):
            self.miss()
            misses += 1
        return misses

    def story(self) -> str:
        """Opens a summary."""
        return f"With {listed(self.words)} and {plural(self.guesses, 'guess', 'guesses')}"

    def require_unbroken(self) -> None:
        status = self.session.status
        if status.broke:
            moment = f"after {self.guessed[-1]!r}" if self.guessed else "before the first guess"
            raise Fail(
                f"{self.story()}, the program {status} {moment}.", cause=str(status), status=status
            )


@dataclass(frozen=True)
class Referee:
    trial: Trial
    dialect: Dialect

    def seat(
        self,
        words: Sequence[str],
        guesses: int | None = None,
        file: Mapping[str, bytes] | None = None,
    ) -> Game:
        """Start the program on `file`, by default these words alone. Nothing is answered yet."""
        limits = self.trial.program.limits
        if len(words) < 400:
            limits = replace(limits, cpu=min(limits.cpu, _SMALL_GAME_SECONDS), output=300_000)
        session = self.trial.start(padded(words) if file is None else file, limits)
        return Game(self.dialect, session, words, guesses or self.dialect.roomy)

    def new_game(
        self,
        words: Sequence[str] = TWINS,
        guesses: int | None = None,
        file: Mapping[str, bytes] | None = None,
    ) -> Game:
        game = self.seat(words, guesses, file)
        game.answer(self.dialect.setup)
        return game

    def answering(self, setup: Sequence[str], interlude: Interlude | None = None) -> Referee:
        interlude = interlude or self.dialect.interlude
        return replace(self, dialect=replace(self.dialect, setup=tuple(setup), interlude=interlude))

    @property
    def brief(self) -> float:
        """Seconds to allow an answer that may be wrong."""
        return round(0.1 + 3 * self.dialect.slowest_answer, 1)

    @property
    def measurable(self) -> int:
        """Guesses to give a game whose `guesses_left` will be asked."""
        return self.dialect.roomy if self.dialect.has_counter else min(self.dialect.roomy, 7)
