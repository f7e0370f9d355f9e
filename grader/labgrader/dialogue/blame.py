"""Each departure from the rules as a fault: against which part, where, and in what words."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from labgrader.dialogue.diagnosis import Diagnosis
from labgrader.dialogue.faults import Fault, Moment, either, shown
from labgrader.dialogue.following import Course
from labgrader.dialogue.games import Game
from labgrader.dialogue.gaps import Gaps
from labgrader.dialogue.screen import last_sentence, wordings
from labgrader.dialogue.symptoms import Symptom, symptoms_in
from labgrader.dialogue.tracing import Traces
from labgrader.dialogue.transitions import ASKS_AGAIN, ASKS_OTHER, BREAKS, ENDS, GOES_ON
from labgrader.dialogue.vetting import involved_in


class Blame:
    """`held` has the check for each part, and `known` are the parts at fault by their wording.

    `sound` gives how many steps of a game are to be looked at.
    """

    def __init__(
        self,
        games: Sequence[Game],
        courses: Sequence[Course],
        held: Mapping[str, str],
        known: Collection[str],
        traces: Traces,
        sound: Callable[[Game, Course], int],
    ) -> None:
        self._sound = sound
        self._book, self._traces = courses[0].book, traces
        self._symptoms = {c: self._symptoms_in(g, c) for g, c in zip(games, courses, strict=True)}
        every = [symptom for each in self._symptoms.values() for symptom in each]
        open_ones = [each for each in every if not (each.wrong and self._source_of(each))]
        self._diagnosis = Diagnosis(self._book, held, open_ones, {*known, *traces.parts})
        self._stopping = {wordings(s.moment.text) for s in every if s.wrong and s.aspect == GOES_ON}
        read = {name for course in courses for step in course.steps for name in step.readings}
        self._gaps = Gaps([(each.aspect, each.moment) for each in every if each.missing], read)

    def _symptoms_in(self, game: Game, course: Course) -> list[Symptom]:
        end = self._sound(game, course)
        return [self._narrowed(each) for each in symptoms_in(game, course) if each.moment.at < end]

    def _narrowed(self, symptom: Symptom) -> Symptom:
        """Without earlier bad moves as suspects, if such a fault has been seen without them."""
        if (symptom.aspect, symptom.moment.kind) not in self._traces.own:
            return symptom
        far = {kind: at for kind, at in symptom.far.items() if kind not in self._book.refusals}
        return replace(symptom, far=far)

    def _source_of(self, symptom: Symptom) -> Moment | None:
        return self._traces.source_of((symptom.aspect, symptom.moment.kind), symptom.moment)

    def faults(self, game: Game, course: Course) -> Iterator[Fault]:
        for symptom in self._symptoms.get(course) or self._symptoms_in(game, course):
            seen = symptom.moment
            if not symptom.wrong or (symptom.missing and wordings(seen.text) in self._stopping):
                continue  # that reply is at fault elsewhere, for more than a value
            if source := self._source_of(symptom):
                fault = self._fault(symptom, symptom.aspect)
                yield fault if self._traces.is_values_own(fault.part) else fault.blamed_on(source)
            elif not (culprit := self._diagnosis.culprit(symptom)):
                continue
            elif symptom.aspect == GOES_ON and seen.at > 2 and self._book.hints:
                yield _never_ends([seen._replace(at=at) for at in range(seen.at + 1)])
            else:
                fault = self._fault(symptom, culprit[0])
                yield fault.blamed_on(culprit[1]) if fault.part == culprit[1].kind else fault

    def _fault(self, symptom: Symptom, part: str) -> Fault:
        seen, aspect = symptom.moment, symptom.aspect
        what, cause, firm = (
            self._gaps.describe(aspect, seen)
            if symptom.missing
            else (*_describe(seen, aspect), True)
        )
        # What a hidden start was is known only once the game is over.
        proved = len(seen.course.steps) - 1 if aspect in seen.course.layout.unread else seen.at
        return Fault(part, seen, f"{seen.occasion}, {what}", cause, proved, firm, aspect=aspect)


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
        last = last_sentence(moment.text)
        did = f"asked {last!r}" if status.waiting else str(status)
        return f"the program {did}, though by the rules it goes on.", "ends too early"
    if aspect == ASKS_AGAIN:
        what = f"it asked again, though by the rules that move is `{moment.kind}`."
        return what, f"refuses a move that should be `{moment.kind}`"
    if aspect == ASKS_OTHER:
        last = last_sentence(moment.text)
        what = f"it asked {last!r}, which by the rules does not follow `{moment.kind}`."
        return what, f"asks the wrong question after `{moment.kind}`"
    if aspect == GOES_ON:
        what = f"the rules say `{moment.kind}`, which is the end, but the program went on."
        return what, f"goes on after `{moment.kind}`"
    drawn = aspect in moment.course.book.drawn
    if drawn and len(together := list(involved_in(step))) > 1:
        each = " and ".join(f"{shown(step.readings[n].value)} as `{n}`" for n in together)
        return f"it showed {each}, but no game by the rules shows both.", f"wrong `{aspect}`"
    edges = [e for e in (step.allowed if drawn else step.edges) if aspect in e.then.values]
    allowed = either(edge.then.values[aspect] for edge in edges)
    value = shown(step.readings[aspect].value)
    return f"it showed {value} as `{aspect}`, where the rules allow {allowed}.", f"wrong `{aspect}`"
