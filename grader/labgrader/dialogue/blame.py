"""Each departure from the rules as a fault: against which part, where, and in what words."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence

from labgrader.dialogue.diagnosis import Diagnosis
from labgrader.dialogue.faults import Fault, Moment, either, shown
from labgrader.dialogue.following import ASKS_AGAIN, BREAKS, ENDS, GOES_ON, Course
from labgrader.dialogue.games import Game
from labgrader.dialogue.gaps import Gaps
from labgrader.dialogue.screen import sentences, wordings
from labgrader.dialogue.symptoms import Symptom, symptoms_in
from labgrader.dialogue.vetting import involved_in

_CLOSE = 2  # moves from a bad one to the reply that shows it, if the bad one is to be marked


class Blame:
    """The arguments after `courses` are those of `Diagnosis`."""

    def __init__(
        self,
        games: Sequence[Game],
        courses: Sequence[Course],
        held: Mapping[str, str],
        known: Collection[str],
        cured: Collection[str],
    ) -> None:
        self._book = courses[0].book
        self._symptoms = {c: list(symptoms_in(g, c)) for g, c in zip(games, courses, strict=True)}
        every = [symptom for each in self._symptoms.values() for symptom in each]
        self._diagnosis = Diagnosis(self._book, held, every, known, cured)
        self._stopping = {wordings(s.moment.text) for s in every if s.wrong and s.aspect == GOES_ON}
        self._gaps = Gaps([(each.aspect, each.moment) for each in every if each.missing])

    def faults(self, game: Game, course: Course) -> Iterator[Fault]:
        for symptom in self._symptoms.get(course) or symptoms_in(game, course):
            if symptom.missing and wordings(symptom.moment.text) in self._stopping:
                continue  # that reply is at fault elsewhere, for more than a value
            if symptom.wrong and (culprit := self._diagnosis.culprit(symptom)):
                yield self._fault(symptom, *culprit)

    def _fault(self, symptom: Symptom, part: str, cause: Moment) -> Fault:
        book, seen, aspect = self._book, symptom.moment, symptom.aspect
        if aspect == GOES_ON and seen.at > 2 and book.hints:
            return _never_ends([Moment(seen.game, seen.course, at) for at in range(seen.at + 1)])
        what, short, firm = (
            self._gaps.describe(aspect, seen)
            if symptom.missing
            else (*_describe(seen, aspect), True)
        )
        summary, marked = f"{seen.occasion}, {what}", seen
        refused = part in book.refusals and part == cause.kind
        if refused:
            summary = (
                f"By the rules, `{cause.name}` is `{part}` here, and changes nothing. {summary}"
            )
            stops = aspect in (BREAKS, ENDS) and cause == seen
            short = f"{short}, where" if stops else "takes"
            short += f" a move {'that ' * (not stops)}should be `{part}`"
            marked = cause if seen.at - cause.at <= _CLOSE else seen
        elif part == cause.kind and aspect in book.samples:
            short += f" after `{part}`"
            summary += f" That goes wrong only after `{part}`." * (cause != symptom.cause)
        # What a hidden start was is known only once the game is over.
        proved = len(seen.course.steps) - 1 if aspect in seen.course.layout.unread else seen.at
        earlier = frozenset(book.refusals.intersection(symptom.far) - {seen.kind})
        return Fault(part, marked, summary, short, proved, firm, aspect=aspect, refusals=earlier)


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
