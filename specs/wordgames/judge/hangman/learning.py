"""Finding, by experiment, the answers that take a program from its start to a game."""

from __future__ import annotations

import heapq
import itertools
from collections.abc import Callable, Iterator
from dataclasses import replace

from labgrader.api import Review, Trial, Unusable

from ..wordlists import DICTIONARY, full_list
from . import prompts
from .prompts import GUESSES, LENGTH, NO, YES
from .screen import last_words, numbers_on, styles_showing, words_in
from .table import TWINS, Dialect, Game, Move, Referee

_ROOMY = (17, 9)  # neither is the length of a word at the table
_MOST_RUNS = (160, 40)
_LONGEST_SETUP = 8
_BRIEF = 0.12

Setup = tuple[str, ...]


def table_for(trial: Trial) -> Referee:
    return Referee(trial, trial.shared("dialect", lambda: _Learner(trial).learn()))


class _Learner:
    def __init__(self, trial: Trial) -> None:
        self._trial = trial
        self._complete: list[Dialect] = []  # tried set-ups that gave both numbers, likeliest first
        self._cpu = _BRIEF

    def learn(self) -> Dialect:
        opening = self._seat(Dialect((), _ROOMY[0])).session.opening
        self._cpu += 3 * opening.cpu
        if opening.status.waiting:
            for roomy, runs in zip(_ROOMY, _MOST_RUNS, strict=True):
                if found := self._search(roomy, runs) or self._try_orders(roomy):
                    return self._quietest(self._shortest(found, self._shows_hits))
            # Weaker signs of a game, for a program that plays it badly or draws it oddly.
            for works in (self._shows_first_hit, self._shows_one_place, self._loses_on_time):
                if found := next(filter(None, map(works, self._complete[:12])), None):
                    return self._quietest(self._shortest(found, works))
        raise self._give_up()

    def _seat(self, dialect: Dialect) -> Game:
        return Referee(self._trial, dialect).seat(TWINS)

    def _begin(self, dialect: Dialect) -> Game:
        game = self._seat(dialect)
        game.answer(dialect.setup, self._cpu)
        return game

    def _search(self, roomy: int, runs: int) -> Dialect | None:
        """Best first: the prompts say what is likely, and only a played game says what is so."""
        queue: list[tuple[float, Setup, tuple[str, ...]]] = [(0, (), ())]
        seen: set[tuple[tuple[str, ...], tuple[str, ...]]] = set()
        for _ in range(runs):
            if not queue:
                break
            cost, setup, asked_before = heapq.heappop(queue)
            dialect = Dialect(setup, roomy)
            game = self._begin(dialect)
            if not game.running:
                continue
            text = game.last.text
            if LENGTH in setup:
                if GUESSES in setup:
                    self._complete.append(dialect)
                worth_playing = GUESSES in setup or prompts.subject(text) != GUESSES or cost > 2
                if worth_playing and (found := self._shows_hits(dialect, game)):
                    return found
            asked = last_words(text)
            place = (tuple(step if step in (LENGTH, GUESSES) else "" for step in setup), asked)
            if asked and asked == asked_before:
                cost += 6  # refused, most likely
            elif place in seen:
                cost += 3 if asked else 1  # another answer has led here already
            seen.add(place)
            for extra, answer in _next_answers(text, setup) if len(setup) < _LONGEST_SETUP else ():
                heapq.heappush(queue, (cost + extra, (*setup, answer), asked))
        return None

    def _try_orders(self, roomy: int) -> Dialect | None:
        """With no prompts to go by, a silent refusal misleads the search; so try the usual ways."""
        orders = (order for no in NO[:5] for order in itertools.permutations((LENGTH, GUESSES, no)))
        return next(filter(None, (self._shows_hits(Dialect(o, roomy)) for o in orders)), None)

    def _shows_hits(self, dialect: Dialect, begun: Game | None = None) -> Dialect | None:
        """Whether a hit, two misses and another hit are each played as the next guess."""
        game = begun or self._begin(dialect)
        if any(styles_showing(game.last.text, "-oo---", "o")):
            return None  # the end of a "no" has spilled into the game
        first = game.type("o", self._cpu).text
        styles = list(styles_showing(first, "-oo---", "o"))
        asks = game.running and (prompts.subject(first) == "choice" or prompts.is_pause(first))
        last = [game.type(letter, self._cpu).text for letter in "wfk" if styles][-1:]
        # A question that came only once belongs to the set-up.
        recurs = len(game.session.turns) > len(dialect.setup) + 7 or not dialect.interlude
        for style in styles if game.running and recurs else ():
            shown = style.read(last[0], len(TWINS[0]), "owfk", ("-ook--", "---k--"))
            if shown in ("-ook--", "---k--"):
                return replace(dialect, style=replace(style, forgets=shown == "---k--"))
        if asks and not dialect.interlude and GUESSES in dialect.setup and last_words(first):
            for answer in [""] if prompts.is_pause(first) else prompts.answers(first, NO)[:3]:
                interlude = (last_words(first), answer)
                if found := self._shows_hits(replace(dialect, interlude=interlude)):
                    return found
        return None

    def _shows_first_hit(self, dialect: Dialect) -> Dialect | None:
        game = self._begin(dialect)
        spilled = any(styles_showing(game.last.text, "-oo---", "o"))
        style = next(styles_showing(game.type("o", self._cpu).text, "-oo---", "o"), None)
        goes_on = game.type("w", self._cpu).status.waiting and not game.revealed
        sound = style and goes_on and not spilled and GUESSES in dialect.setup
        return replace(dialect, style=style) if sound else None

    def _shows_one_place(self, dialect: Dialect) -> Dialect | None:
        """For a program that reveals a repeated letter in one place only."""
        game = self._begin(dialect)
        first, *_, last = (game.type(letter, self._cpu).text for letter in "owfk")
        for side, after_o, after_k in ((1, "-o----", "-o-k--"), (-1, "--o---", "--ok--")):
            for style in styles_showing(first, after_o, "o"):
                if style.read(last, len(after_k), "owfk", [after_k]) == after_k:
                    return replace(dialect, style=replace(style, one_place=side))
        return None

    def _loses_on_time(self, dialect: Dialect) -> Dialect | None:
        """For a program whose pattern we cannot read: whether just the last miss reveals a word."""
        game = self._begin(dialect)
        while game.can_miss and not game.revealed:
            game.miss()
        return dialect if game.revealed and len(game.guessed) == dialect.roomy else None

    def _shortest(self, found: Dialect, works: Callable[[Dialect], Dialect | None]) -> Dialect:
        """Drop answers that were refused, or that spilled into the game."""
        for at in reversed(range(len(found.setup))):
            if found.setup[at] != LENGTH:
                fewer = found.setup[:at] + found.setup[at + 1 :]
                found = works(replace(found, setup=fewer)) or found
        return found

    def _quietest(self, dialect: Dialect) -> Dialect:
        """Prefer answers that do not make it list the words, among which an ending would drown."""
        described = self._describe(dialect)
        for at, given in enumerate(dialect.setup if described.lists_words else ()):
            for answer in prompts.answers(described.questions[at], NO)[:8]:
                other = replace(
                    dialect, setup=(*dialect.setup[:at], answer, *dialect.setup[at + 1 :])
                )
                works = given not in (LENGTH, GUESSES, answer) and self._shows_hits(other)
                if works and not (quiet := self._describe(other)).lists_words:
                    return quiet
        return described

    def _last_turns(self, dialect: Dialect) -> list[Move]:
        """The turns down to one guess left, where many warn; if the game is then still on."""
        game = Referee(self._trial, dialect).seat(TWINS, 4)
        game.answer(dialect.setup, self._cpu)
        moves = game.play("wfg")
        still_on = game.running and not game.revealed and "o" in (game.guess("o").pattern or "")
        return moves if still_on else []

    def _describe(self, dialect: Dialect) -> Dialect:
        """Note what an undisturbed game looks like, to know later when one is not."""
        game = self._seat(dialect)
        questions, slowest = [], 0.0
        for answer in dialect.setup:
            questions.append(game.last.text)
            game.answer([answer])
            slowest = max(slowest, game.last.cpu)
        moves = game.play("wofkg")
        numbers = [set(numbers_on(move.text)) for move in moves]
        fixed = set.intersection(*numbers) if numbers else set()
        near = [[n for n in turn - fixed if 9 <= n <= dialect.roomy] for turn in numbers[::2]]
        counter = [min(turn) for turn in near if turn]
        vocabulary = {
            word for move in moves + self._last_turns(dialect) for word in words_in(move.text)
        }
        return replace(
            dialect,
            questions=tuple(questions),
            vocabulary=frozenset(vocabulary.difference(TWINS)),
            lists_words=not vocabulary.isdisjoint(TWINS),
            has_counter=len(counter) == 3 and counter[0] > counter[1] > counter[2],
            fixed_numbers=frozenset(fixed),
            slowest_answer=slowest,
        )

    def _give_up(self) -> Unusable | Review:
        """It is a fail only if the plainest game breaks on the full dictionary too."""
        stops = []
        for full in (True, False):
            words = full_list(self._trial, len(TWINS[0])) if full else TWINS
            game = Referee(self._trial, Dialect((), _ROOMY[1])).seat(
                words or TWINS, file={} if full else None
            )
            understood = _answer_by_wording(game)
            stops.append(understood and not game.running)
        status = game.session.status
        if all(stops):
            moment = "before a game could be played" if status.broke else "without playing a game"
            return Unusable(
                f"The program {status} {moment}.", cause=f"no game: {status}", status=status
            )
        return Review(
            "No answers to its questions led to a game that could be followed, with the words "
            f"{', '.join(TWINS)}. Play it once, and judge by hand.",
            cause="no game could be reached",
        )


def _next_answers(text: str, setup: Setup) -> Iterator[tuple[float, str]]:
    """Possible answers to a prompt, each with a cost that grows as it gets less likely."""
    subject = prompts.subject(text)
    numbers = [number for number in (LENGTH, GUESSES) if number not in setup]
    for order, number in enumerate(numbers):
        unlikely = subject == "choice" or (subject != number and subject in numbers)
        yield (0.1 if subject == number else 2 if unlikely else 0.3 + order / 2), number
    base = 2.5 if subject in numbers else 0.1 if subject == "choice" or not numbers else 1
    base += sum(answer not in (LENGTH, GUESSES) for answer in setup) / 2
    tokens = [*prompts.answers(text, NO[:4])[:12], *YES[:5], "N", "NO", "No", "2", "false"]
    for order, token in enumerate(dict.fromkeys(tokens)):
        yield base + order / 4, token
    yield (0 if prompts.is_pause(text) else base + 2), ""
    yield (0 if ".txt" in text or "file" in last_words(text) else base + 5), DICTIONARY


def _answer_by_wording(game: Game) -> bool:
    """Take the prompts at their word, then guess. False if one of them was not understood."""
    given: list[str] = []
    while game.running and len(given) < _LONGEST_SETUP and not {LENGTH, GUESSES} <= set(given):
        subject = prompts.subject(game.last.text)
        if subject not in (LENGTH, GUESSES) or subject in given:
            return False
        given.append(subject)
        game.answer([subject])
    if game.running and prompts.subject(game.last.text) == "choice":
        if not prompts.offers_yes_and_no(game.last.text):
            return False
        game.answer([next(token for token in prompts.offered(game.last.text)[::-1] if token in NO)])
    game.play("owf")
    return True
