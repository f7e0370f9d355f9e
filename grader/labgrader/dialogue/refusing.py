"""Bad moves that change nothing that can be seen, but get the reply of a good one."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from labgrader.dialogue.faults import Fault, Moment
from labgrader.dialogue.following import Course
from labgrader.dialogue.games import Game
from labgrader.dialogue.meaning import certain_moments
from labgrader.dialogue.rulebook import Rulebook
from labgrader.dialogue.screen import literal_numbers, wordings
from labgrader.numerals import numbers_in

_USUAL = 0.15  # of the replies to good moves


class Refusals:
    """A good move is compared with the bad ones that begin with the same choice."""

    def __init__(self, book: Rulebook, games: Sequence[Game], courses: Sequence[Course]) -> None:
        self._book = book
        pairs = list(zip(games, courses, strict=True))
        moments = [m for game, course in pairs for m in certain_moments(game, course)]
        views = [m.text for m in moments if m.kind in book.views]
        texts = (*views, *(game.exchanges[0].text for game in games))
        self._standing = frozenset().union(*map(wordings, texts))
        self._anyway = frozenset().union(*(wordings(game.exchanges[0].text) for game in games))
        self._good: dict[str | None, list[Moment]] = {}
        for moment in (m for m in moments if m.kind not in book.refusals | book.views):
            self._good.setdefault(self._choice(moment), []).append(moment)
        self._usual = {choice: _usual_in(good) for choice, good in self._good.items()}
        self._worded = {
            (self._choice(moment), moment.kind)
            for game, course in pairs
            for moment in self._bad_moments(game, course)
            if not self._sounds_good(moment)
        }

    def _choice(self, moment: Moment) -> str | None:
        return self._book.choice_of(moment.step.exchange.move)

    def _bad_moments(self, game: Game, course: Course) -> Iterator[Moment]:
        for at, step in enumerate(course.steps):
            if step.kind in self._book.refusals and not step.wrong and not step.spoilt:
                yield Moment(game, course, at)

    def _sounds_good(self, moment: Moment) -> bool:
        usual = self._usual.get(self._choice(moment))
        if usual is None or moment.step.exchange.asks_part:
            return False
        return wordings(moment.text) - self._standing <= usual

    def faults(self, game: Game, course: Course) -> Iterator[Fault]:
        yield from self._silent(game, course)
        yield from self.taken(game, course)

    def _silent(self, game: Game, course: Course) -> Iterator[Fault]:
        """Refusals that need a message, and get only what it prints anyway."""
        for moment in self._bad_moments(game, course):
            exchange, earlier = moment.step.exchange, game.exchanges[moment.at - 1]
            usual = self._anyway.union([earlier.prompt], exchange.asked)
            if moment.kind in self._book.rules.must_say and wordings(moment.text) <= usual:
                summary = (
                    f"{moment.occasion}, where the rules say `{moment.kind}`, it did not say so."
                )
                yield Fault(
                    moment.kind, moment, summary, f"does not say `{moment.kind}`", moment.at
                )

    def taken(self, game: Game, course: Course) -> Iterator[Fault]:
        """Bad moves that get the reply of a good one."""
        for moment in filter(self._sounds_good, self._bad_moments(game, course)):
            said = wordings(moment.text) - self._standing
            good = self._good[self._choice(moment)]
            like = next((m for m in good if wordings(m.text) - self._standing == said), None)
            usually = [wordings(m.text) - self._standing for m in good]
            if like is None or usually.count(said) < _USUAL * len(good):
                continue
            refuses_others = (self._choice(moment), moment.kind) in self._worded
            numbers = list(literal_numbers(moment.text, said))
            echoes = bool(set(numbers_in(moment.move)[-1:]).intersection(numbers))
            plays = any(course.layout.read(name, moment.text, []) for name in self._book.drawn)
            hints = bool(said) and like.kind in self._book.hints
            firm = hints or (bool(said) and (plays or echoes))
            firm |= refuses_others and self._choice(moment) is not None
            if firm or (said and not numbers and self._choice(moment)):
                summary = (
                    f"{moment.occasion}, where the rules say `{moment.kind}`, it printed "
                    f"{moment.said(said)}, just as it does for `{like.kind}`."
                )
                cause = f"takes a move that should be `{moment.kind}`"
                yield Fault(moment.kind, moment, summary, cause, moment.at, firm, like)
                if not self._book.is_one_value:
                    return  # it may have made the move, so its state is not known


def _usual_in(moments: Sequence[Moment]) -> frozenset[str]:
    counts = Counter(wording for moment in moments for wording in wordings(moment.text))
    return frozenset(w for w, count in counts.items() if count >= _USUAL * len(moments))
