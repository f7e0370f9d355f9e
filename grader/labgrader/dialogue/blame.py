"""Putting each departure from the rules down to one part of them, so that it fails one check."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from labgrader.dialogue.faults import Fault, Moment, either, shown, stretches
from labgrader.dialogue.following import ASKS_AGAIN, BREAKS, ENDS, GOES_ON, STOPPING, Course
from labgrader.dialogue.games import Game
from labgrader.dialogue.rulebook import Rulebook
from labgrader.dialogue.screen import sentences, wordings
from labgrader.dialogue.vetting import involved_in


class Blame:
    """`held` has the name of the check that holds each kind and value."""

    def __init__(
        self,
        book: Rulebook,
        held: Mapping[str, str],
        games: Sequence[Game],
        courses: Sequence[Course],
    ) -> None:
        self._book, self._held = book, held
        self._without_refusal: set[str] = set()  # what goes wrong after good moves alone
        self._read_in: dict[str, set[str]] = {}  # by value: the kinds after which it was read
        self._wrong_in: dict[str, set[str]] = {}
        self._played, self._went_wrong = Counter[str](), Counter[str]()
        self._ends = Counter[tuple[str, bool]]()  # by kind, and whether it ended too early there
        self._balance = Counter[tuple[str, str]]()  # by value and kind: times right, less wrong
        self._alone: dict[str, bool] = {}  # by kind: whether all values were right just after
        self._kept: set[tuple[str, bool]] = set()  # what went right in a game without faults
        self._kind_at_fault: dict[object, str] = {}  # by move
        for game, course in zip(games, courses, strict=True):
            for stretch in stretches(game, course):
                self._count(stretch)
                if not self._is_spoilt(stretch[-1]) and not stretch[-1].step.wrong:
                    self._kept.update(self._situation(moment) for moment in stretch)

    def _situation(self, moment: Moment) -> tuple[str, bool]:
        return moment.kind, moment.step.edges[0].then.over

    def _is_spoilt(self, moment: Moment) -> bool:
        """Whether an earlier move went wrong, and may have changed what is not shown."""
        earlier = moment.course.steps[1 : moment.at]
        return not self._book.is_one_value and any(step.wrong for step in earlier)

    def _count(self, stretch: list[Moment]) -> None:
        doing = [moment for moment in self._doing(stretch) if moment.at]
        if len(doing) == 1 or (doing and doing[0].step.readings):
            right = STOPPING.issuperset((stretch[-1] if len(doing) == 1 else doing[0]).step.wrong)
            self._alone[doing[0].kind] = right and self._alone.get(doing[0].kind, True)
        for size, moment in enumerate(stretch, 1):
            step, cause = moment.step, self._cause_in(stretch[:size])
            self._ends[moment.kind, ENDS in step.wrong] += 1
            refusals = {m.kind for m in self._refusals_in(stretch[:size])}
            for name in (name for name in step.readings if step.due(name)):
                self._read_in.setdefault(name, set()).add(cause.kind)
                self._balance[name, cause.kind] += -1 if name in step.wrong else 1
            if step.wrong or size == len(stretch):
                self._played.update(refusals)
                self._went_wrong.update(refusals if step.wrong else ())
            for aspect in () if refusals or self._is_spoilt(moment) else step.wrong:
                self._without_refusal.add(aspect)
                self._wrong_in.setdefault(aspect, set()).add(cause.kind)
                if aspect in self._book.carried and len(self._doing(stretch[:size])) == 1:
                    self._kind_at_fault.setdefault(cause.step.exchange.move, cause.kind)

    def _refusals_in(self, moments: Sequence[Moment]) -> list[Moment]:
        """The refusals in a stretch; all of the game so far, if part of the state is not shown."""
        game, course, last = moments[-1]
        if self._book.carried and not self._book.is_one_value:
            moments = [Moment(game, course, at) for at in range(last + 1)]
        return [moment for moment in moments if moment.step.kind in self._book.refusals]

    def _cause_in(self, moments: Sequence[Moment]) -> Moment:
        """The latest step that did more than show the state."""
        return (self._doing(moments) or moments)[-1]

    def _doing(self, moments: Sequence[Moment]) -> list[Moment]:
        return [moment for moment in moments if moment.kind not in self._book.views]

    def faults(self, game: Game, course: Course) -> Iterator[Fault]:
        for stretch in stretches(game, course):
            for size, moment in enumerate(stretch, 1):
                wrong = moment.step.wrong
                if wrong and self._is_spoilt(moment) and self._situation(moment) in self._kept:
                    continue
                carried = self._book.carried.intersection(wrong)
                for aspect in (a for a in wrong if not (carried and a in (ENDS, GOES_ON))):
                    yield self._fault(stretch[:size], aspect)

    def _fault(self, moments: list[Moment], aspect: str) -> Fault:
        seen = moments[-1]
        if aspect == GOES_ON and len(moments) > 2 and self._book.hints:
            return _never_ends(moments)
        cause = self._cause_in(moments)
        earlier = [m for m in self._doing(moments[:-1]) if m.at and m is not cause]
        unshown = [m for m in earlier if m.kind not in self._book.refusals]
        last = cause
        if unshown and aspect not in (*STOPPING, *self._book.drawn) and self._alone.get(cause.kind):
            cause = unshown[-1]  # the last move has always been right when it was alone
        refusals = self._refusals_in(moments)
        taken = [m for m in refusals if m.kind in seen.course.taken and m in moments]
        if taken and cause not in refusals and aspect not in self._book.drawn:
            cause = taken[-1]
        elif (taken or aspect not in self._book.drawn) and self._needs(aspect, refusals, cause):
            cause = max(refusals, key=lambda m: self._suspicion(m, moments, cause))
        what, short = _describe(seen, aspect)
        summary = f"{seen.occasion}, {what}"
        if cause in refusals:
            part, short = cause.kind, f"takes a move that should be `{cause.kind}`"
            if aspect in (BREAKS, ENDS) and cause == seen:
                short = f"{_describe(seen, aspect)[1]}, where a move should be `{cause.kind}`"
            summary = f"By the rules, {cause.move} is `{part}` here, and changes nothing. {summary}"
        else:
            earlier_move = cause != last and cause.kind in self._held
            part = cause.kind if earlier_move else self.part_of(cause, aspect)
            short += f" after `{cause.kind}`" * (
                part == cause.kind and aspect in self._book.samples
            )
        later = cause in refusals and cause != seen
        marked = cause if later else seen
        return Fault(part, marked, summary, short, seen.at, aspect=aspect, after_refusal=later)

    def _needs(self, aspect: str, refusals: list[Moment], cause: Moment) -> bool:
        """Whether this goes wrong only after a refusal, and an earlier one is to blame."""
        return bool(refusals) and cause not in refusals and aspect not in self._without_refusal

    def _suspicion(
        self, refusal: Moment, stretch: list[Moment], cause: Moment
    ) -> tuple[float, ...]:
        """Higher for a refusal that is likelier to be why the stretch went wrong."""
        heads = (self._book.head_of(m.step.exchange.move) for m in (refusal, cause))
        alike = len(set(heads)) == 1 and not self._book.is_one_value
        often = self._went_wrong[refusal.kind] / (self._played[refusal.kind] or 1)
        return refusal in stretch, alike and refusal not in stretch, often, refusal.at

    def part_of(self, cause: Moment, aspect: str) -> str:
        """The kind or the value that something wrong after a good move counts against."""
        kind, held = cause.kind, self._held
        if aspect == GOES_ON:  # a move that costs too little also ends the game too late
            same_move = self._kind_at_fault.get(cause.step.exchange.move)
            return same_move if same_move in held and same_move else kind
        at_times = (
            2 * self._ends[kind, True] < self._ends[kind, False]
        )  # so not by that kind of move
        if aspect == ENDS and at_times and (earned := sorted(self._book.earned.intersection(held))):
            near = (edge.then.kind for edge in cause.step.allowed if edge.then.over)
            return next((k for k in near if k in held), earned[0])
        if aspect == ENDS and kind not in held:
            near = (edge.then.kind for edge in cause.step.allowed if edge.then.over)
            return next((k for k in (*near, *self._book.endings) if k in held), kind)
        if aspect not in held:
            return kind
        wrong_in = self._wrong_in.get(aspect, set())
        # A kind after which other things go wrong too is itself at fault.
        alone = wrong_in.difference(*(k for a, k in self._wrong_in.items() if a != aspect))
        widely = len({held.get(each) for each in alone}) > 1 or not alone <= held.keys()
        widely |= wrong_in >= self._read_in.get(aspect, set())
        # A drawing that is mostly right after this kind has a fault of its own.
        mostly = self._balance[aspect, kind] > 0 and aspect not in self._book.carried
        widely |= mostly and kind in alone and kind not in self._book.views
        ends = any(edge.then.over for edge in cause.step.edges)
        return aspect if kind not in held or widely or ends or aspect in self._book.drawn else kind


def _never_ends(moments: list[Moment]) -> Fault:
    """Every hidden state has been tried. The reply that is worded like no other was the end."""
    good = [m for m in moments[1:] if m.kind not in m.course.book.refusals]
    counts = Counter(wordings(moment.text) for moment in good)
    odd, kind = min(reversed(good), key=lambda m: counts[wordings(m.text)]), moments[-1].kind
    summary = (
        f"One of {len(good)} moves had to be `{kind}`, which is the end, but the program went on "
        f"after each. After {odd.move} it printed {odd.said(wordings(odd.text))}."
    )
    return Fault(kind, odd, summary, f"goes on after `{kind}`", odd.at, aspect=GOES_ON)


def _describe(moment: Moment, aspect: str) -> tuple[str, str]:
    """What is wrong in a step, as the end of a sentence and as a cause."""
    step = moment.step
    status = step.exchange.status
    if aspect == BREAKS:
        what = str(status) if status.broke else "crashed (an uncaught exception)"
        return f"the program {what}.", what
    if aspect == ENDS:
        last = "".join(each.text for each in sentences(moment.text)[-1:])
        did = f"asked {last!r}" if status.waiting else str(status)
        return f"the program {did}, though by the rules it goes on.", "ends too early"
    if aspect == ASKS_AGAIN:
        what = f"it asked again, though by the rules that move is `{moment.kind}`."
        return what, f"refuses a move that should be `{moment.kind}`"
    if aspect == GOES_ON:
        what = f"the rules say `{moment.kind}`, which is the end, but the program went on."
        return what, f"goes on after `{moment.kind}`"
    drawn = aspect in moment.course.book.drawn
    if drawn and len(together := list(involved_in(step))) > 1:
        each = " and ".join(f"{shown(step.readings[n].value)} as `{n}`" for n in together)
        return f"it showed {each}, which the rules do not allow together.", f"wrong `{aspect}`"
    edges = [e for e in (step.allowed if drawn else step.edges) if aspect in e.then.values]
    allowed = either(edge.then.values[aspect] for edge in edges)
    value = shown(step.readings[aspect].value)
    return f"it showed {value} as `{aspect}`, where the rules allow {allowed}.", f"wrong `{aspect}`"
