"""Bad moves that get the reply of a good one, or none, and good moves that get a refusal."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from labgrader.dialogue.faults import Fault, Moment
from labgrader.dialogue.following import Course
from labgrader.dialogue.games import Game
from labgrader.dialogue.gaps import missing_in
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
        self._anyway = frozenset().union(*(wordings(game.exchanges[0].text) for game in games))
        views = (wordings(m.text) for m in moments if m.kind in book.views)
        self._standing = self._anyway.union(*views)
        self._good: dict[str | None, list[Moment]] = {}
        for moment in moments:
            if moment.kind not in book.refusals | book.views and not missing_in(moment):
                self._good.setdefault(self._choice(moment), []).append(moment)
        self._usual = {choice: self._usual_in(good) for choice, good in self._good.items()}
        bad = [moment for pair in pairs for moment in self._bad_moments(*pair)]
        self._worded = {(self._choice(m), m.kind) for m in bad if not self._sounds_good(m)}
        self._refusing = self._refusing_replies(bad)
        self._faults: dict[Course, list[Fault]] = {}

    def _choice(self, moment: Moment) -> str | None:
        return self._book.choice_of(moment.step.exchange.move)

    def _said(self, moment: Moment) -> frozenset[str]:
        return moment.step.exchange.said - self._standing

    def _usual_in(self, moments: Sequence[Moment]) -> frozenset[str]:
        counts = Counter(wording for moment in moments for wording in self._said(moment))
        return frozenset(w for w, count in counts.items() if count >= _USUAL * len(moments))

    def _refusing_replies(self, bad: Sequence[Moment]) -> dict[object, Moment]:
        """By choice and wording, a bad move whose reply is the rule for its kind, and is the
        exception for good moves."""
        replies = Counter((self._choice(m), m.kind, self._said(m)) for m in bad)
        kinds = Counter((self._choice(m), m.kind) for m in bad)
        good = [m for each in self._good.values() for m in each]
        sizes = Counter((self._choice(m), m.kind) for m in good)
        counts = Counter((self._choice(m), m.kind, self._said(m)) for m in good)
        usual = {(c, said) for (c, kind, said), n in counts.items() if 2 * n >= sizes[c, kind]}
        found: dict[object, Moment] = {}
        for moment in sorted(bad, key=lambda each: -each.at):  # the shortest dialogue is kept
            choice, said = self._choice(moment), self._said(moment)
            common = replies[choice, moment.kind, said] > max(kinds[choice, moment.kind] / 2, 1)
            if said and common and choice in self._good and (choice, said) not in usual:
                found[choice, said] = moment
        return found

    def _bad_moments(self, game: Game, course: Course) -> Iterator[Moment]:
        for at, step in enumerate(course.steps):
            if step.kind in self._book.refusals and not step.wrong and not step.spoilt:
                yield Moment(game, course, at)

    def _sounds_good(self, moment: Moment) -> bool:
        usual = self._usual.get(self._choice(moment))
        if usual is None or moment.step.exchange.asks_part:
            return False
        return self._said(moment) <= usual

    def faults(self, game: Game, course: Course) -> Iterator[Fault]:
        """Those of a game, up to the first that leaves the program's state unknown."""
        if course not in self._faults:
            self._faults[course] = list(self._find(game, course))
        return iter(self._faults[course])

    def sound_steps(self, game: Game, course: Course) -> int:
        """How many steps of a game come before its wording shows a move mistaken."""
        faults = () if self._book.is_one_value else self.faults(game, course)
        return next((f.moment.at for f in faults if f.firm and f.compared), len(course.steps))

    def _find(self, game: Game, course: Course) -> Iterator[Fault]:
        for at, step in enumerate(course.steps):
            moment = Moment(game, course, at)
            if not at or step.spoilt or not step.kind:
                continue
            if step.kind not in self._book.refusals:
                fault = self._refused(moment)
            else:
                fault = None if step.wrong else self._taken(moment) or self._silent(moment)
            yield from [fault] if fault else ()
            if fault and fault.compared and not self._book.is_one_value:
                return

    def _silent(self, moment: Moment) -> Fault | None:
        """A refusal that needs a message, and gets only what is printed anyway."""
        exchange, earlier = moment.step.exchange, moment._replace(at=moment.at - 1)
        usual = self._anyway.union(exchange.asked)
        usual |= (
            {earlier.step.exchange.prompt} if earlier.kind not in self._book.refusals else set()
        )
        if moment.kind not in self._book.rules.must_say or not wordings(moment.text) <= usual:
            return None
        summary = f"{moment.occasion}, where the rules say `{moment.kind}`, it did not say so."
        return Fault(moment.kind, moment, summary, f"does not say `{moment.kind}`", moment.at)

    def _refused(self, moment: Moment) -> Fault | None:
        """A good move that gets the reply of a bad one, and shows no sign of having been made."""
        step, book, choice = moment.step, self._book, self._choice(moment)
        like = self._refusing.get((choice, self._said(moment)))
        if not like or any(edge.then.kind in book.refusals for edge in step.allowed):
            return None
        shown = {name for name in step.readings if step.due(name)} & (book.carried | book.drawn)
        if (shown and not step.wrong) or step.exchange.broke:
            return None
        # The first step from here on that shows whether the move was made.
        steps = (moment._replace(at=at) for at in range(moment.at, len(moment.course.steps)))
        telling = (m for m in steps if m.step.wrong or missing_in(m) or m.step.confirms)
        proof = next(telling, None)
        if not proof or not (proof.step.wrong or missing_in(proof)):
            return None
        fault = self._alike(moment, like, f"refuses a move that should be `{moment.kind}`", True)
        return replace(fault, proved_at=proof.at)

    def _taken(self, moment: Moment) -> Fault | None:
        """A bad move that gets the reply of a good one."""
        said, choice = self._said(moment), self._choice(moment)
        if not self._sounds_good(moment) or (choice, said) in self._refusing:
            return None
        good = self._good[choice]
        alike = sorted((each for each in good if self._said(each) == said), key=lambda m: m.at)
        if not alike or len(alike) < _USUAL * len(good):
            return None
        own = wordings(moment.text) - self._standing
        numbers = list(literal_numbers(moment.text, own))
        echoes = bool(set(numbers_in(moment.move)[-1:]).intersection(numbers))
        plays = any(moment.course.layout.read(name, moment.text, []) for name in self._book.drawn)
        firm = bool(said) and (plays or echoes or alike[0].kind in self._book.hints)
        refuses = (choice, moment.kind) in self._worded
        refuses |= bool(said) and any(each == choice for each, _ in self._worded)
        firm |= refuses and choice is not None
        if not (firm or (said and not numbers and choice)):
            return None
        return self._alike(moment, alike[0], f"takes a move that should be `{moment.kind}`", firm)

    def _alike(self, moment: Moment, other: Moment, cause: str, firm: bool) -> Fault:
        summary = (
            f"{moment.occasion}, where the rules say `{moment.kind}`, it printed "
            f"{moment.said(wordings(moment.text) - self._standing)}, just as it does for "
            f"`{other.kind}`."
        )
        return Fault(moment.kind, moment, summary, cause, moment.at, firm, other)
