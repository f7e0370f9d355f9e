"""The judge of a task's named answers, whatever the order of its questions and answers."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Annotated, Any

from pydantic import Field

from labgrader.api import Fail, GraderError, Program, Review, Spec, Trial, judge
from labgrader.dialogue import prompts
from labgrader.dialogue.figures import Figures, NumberPlace, figures_in, holds
from labgrader.dialogue.generators import Case, draw_cases, filled, simplest_fail
from labgrader.dialogue.numbers import Wanted
from labgrader.dialogue.questions import Order, order_of, run_with, sure_order, wanted_in
from labgrader.dialogue.reach import Question
from labgrader.dialogue.runs import Run, quoted
from labgrader.spec.questions import Example
from labgrader.spec.settings import short_for

_A_CROWD = 60  # numbers in one reply, outside its tables
_NEAR = Decimal("0.2")


class Computes(Spec):
    answer: str
    """One of the task's `answers`. A bare name is short for this."""
    cases: Annotated[int, Field(ge=0, le=1000)] = 12
    """How many inputs to generate, besides the `examples`, if every question says how."""


@judge(uses_model=True)
def computes(
    trial: Trial, settings: Annotated[Computes, short_for("answer", Computes | str)]
) -> None:
    """The program gives this answer rightly for the task's `examples`, and as the model solution
    does for generated values. It may ask its `questions` and give its `answers` in any order."""
    task, name = trial.program.context.task, settings.answer
    order = sure_order(trial)
    model = _Model(trial)
    generated: list[dict[str, Any]] = []
    if settings.cases and all(question.kinds_given for question in task.questions.values()):
        generated = trial.ask_model("computes", lambda _: model.survey(settings.cases))
    cases = [(None, each) for each in task.examples] + [(g["case"], g["values"]) for g in generated]
    cases = [(case, example) for case, example in cases if name in example]

    replies = _Replies(trial, order, name)
    for case, example in cases:
        try:
            replies.add(example)
        except Fail as fail:
            raise replies.shrunk(model, case, fail) from None
    for number, (case, _) in enumerate(cases):
        try:
            replies.require_shown(number)
        except Fail as fail:
            raise replies.shrunk(model, case, fail) from None
    replies.require_clear()


class _Model:
    """The model solution's answers, read from the places where it gives those of the examples."""

    def __init__(self, trial: Trial) -> None:
        self._trial, self._task = trial, trial.program.context.task

    def survey(self, count: int) -> list[dict[str, Any]]:
        # The same for every answer of the task, so that one run serves all its checks.
        cases = draw_cases(self._task.questions, self._trial.task_random, count)
        return [{"case": case, "values": self.example(case)} for case in cases]

    def example(self, case: Case) -> dict[str, str]:
        """The case's values, and those answers that the model solution gives for them."""
        trial, questions = self._trial, self._task.questions
        given = {name: filled(f"{{{name}}}", questions, case) for name in questions}
        figures, places = trial.shared("places of the model's answers", self._locate)
        shown = figures.read(self._run(trial.model, given).answer)
        values = {
            name: {str(shown[place].value) for place in own & shown.keys()}
            for name, own in places.items()
        }
        return given | {
            name: max(own, key=len) for name, own in values.items() if self._agree(name, own)
        }

    def _agree(self, name: str, values: set[str]) -> bool:
        tolerance = self._task.answers[name].tolerance
        wanted = [Wanted.of([value], tolerance) for value in values]
        if not all(wanted[0].close(wanted[0].values[0], each.values[0]) for each in wanted):
            raise GraderError(
                f"The model solution prints the examples' `{name}` in several places that differ "
                "for other values. Add an example that tells them apart."
            )
        return bool(values)

    def _run(self, model: Program, given: Mapping[str, str]) -> Run:
        try:
            run = _run_once(self._trial, model, order_of(self._trial, model), given)
            run.require_sound()
        except (Fail, Review) as finding:
            raise GraderError(f"The model solution cannot be asked. {finding.summary}") from finding
        return run

    def _locate(self) -> tuple[Figures, dict[str, set[NumberPlace]]]:
        examples = self._task.examples
        readings = figures_in([self._run(self._trial.model, each).answer for each in examples])
        wanted = [wanted_in(self._task, each) for each in examples]
        for figures in readings:
            places = {n: figures.places_of([w.get(n) for w in wanted]) for n in self._task.answers}
            if all(places.values()):
                return figures, places
        raise GraderError("The model solution does not give the answers of the task's `examples`.")


def _run_once(trial: Trial, program: Program, order: Order, given: Mapping[str, str]) -> Run:
    """The run with these values, which all checks of the task share."""
    scenario = trial.scenario
    key = program is trial.program, *order.lines(given), repr(scenario.files), scenario.args
    return trial.shared(key, lambda: run_with(trial, program, order, given))


class _Replies:
    """The program's runs on the examples that have one answer."""

    def __init__(self, trial: Trial, order: Order, name: str) -> None:
        self._trial, self._order, self._name = trial, order, name
        self._task = trial.program.context.task
        self._examples: list[Example] = []
        self._runs: list[Run] = []
        self._readings: list[Figures] = []
        self._doubts: list[Review] = []

    def add(self, example: Example) -> None:
        self._runs.append(self._sound_run(example))
        self._examples.append(example)

    def _sound_run(self, example: Example) -> Run:
        run = _run_once(self._trial, self._trial.program, self._order, example)
        run.require_sound(len(self._order.route.questions))
        return run

    def _wanted(self, name: str) -> list[Wanted | None]:
        return [wanted_in(self._task, example).get(name) for example in self._examples]

    def require_shown(self, number: int) -> None:
        """Raises Fail if a reply has the answer nowhere, or only in the midst of a table."""
        self._readings = self._readings or figures_in([run.answer for run in self._runs])
        try:
            self._require(self._examples[number], self._runs[number])
        except Review as doubt:
            self._doubts.append(doubt)

    def _require(self, example: Example, run: Run) -> None:
        wanted = wanted_in(self._task, example)[self._name]
        readings = self._readings or figures_in([run.answer])
        if any(holds(wanted, figures.read(run.answer)) for figures in readings):
            return
        said = f"`{self._name}` should be {wanted}, but it printed {_ending(run)}."
        if run.status.waiting and self._went_another_way(run):
            raise Review(
                f"With {self._given(example)} it asked other questions than before. {said}",
                cause="asks other questions for some values",
                evidence=run.evidence,
            )
        raise Fail(
            f"With {self._given(example)}, {said}",
            cause=f"wrong {self._name}",
            evidence=run.evidence,
        )

    def _went_another_way(self, run: Run) -> bool:
        usual = _run_once(self._trial, self._trial.program, self._order, self._task.examples[0])
        asked = [[prompts.last_words(text) for text in each.texts] for each in (run, usual)]
        steps = len(self._order.route.steps)
        return asked[0][:steps] != asked[1][:steps] or asked[0][-1] in asked[0][1:-1]

    def shrunk(self, model: _Model, case: Case | None, fail: Fail) -> Fail:
        """The same fail on simpler values. The teacher's examples stay as they are."""

        def test(simpler: Case) -> None:
            if self._name in (example := model.example(simpler)):
                self._require(example, self._sound_run(example))

        return simplest_fail(self._task.questions, case, fail, test) if case else fail

    def require_clear(self) -> None:
        """Raises Review unless the right numbers are plainly given as this answer."""
        if self._doubts:
            raise self._doubts[0]
        doubts = [self._doubt(figures) for figures in self._readings]
        if (doubt := doubts[0] if all(doubts) else self._swapped_questions()) is not None:
            number, why = doubt
            run, example = self._runs[number], self._examples[number]
            raise Review(
                f"With {self._given(example)} it printed {_ending(run)}. That holds the right "
                f"`{self._name}`, {example[self._name]}, but {why}. Is it right?",
                cause=f"{self._name} is not plainly given",
                evidence=run.evidence,
            )

    def _doubt(self, figures: Figures) -> tuple[int, str] | None:
        """The number of a reply that leaves a doubt in this reading, and the doubt."""
        places = {name: figures.places_of(self._wanted(name)) for name in self._task.answers}
        own = places[self._name]
        for number, shown in enumerate(figures.shown):
            if not own & shown.keys():
                return number, "in a place where it prints wrong values for other input"
            if len(shown) > _A_CROWD and not own & set(list(shown)[-_A_CROWD // 6 :]):
                return number, f"among {len(shown):,} other numbers"
        shown = figures.shown[0]
        if all(place.is_in_table for place in own) and self._has_rival(figures, places):
            return 0, "only in a table, beside a number that is nearly the same"
        for other, theirs in places.items():
            labels = [[shown[p].label for p in each & shown.keys()] for each in (own, theirs)]
            pair = [self._answer_words(name) for name in (self._name, other)]
            if other != self._name and _are_swapped(labels, pair):
                return 0, f"its words call it `{other}`, and the other way round"
        return None

    def _has_rival(self, figures: Figures, places: Mapping[str, set[NumberPlace]]) -> bool:
        """Whether a place outside the tables, and of no answer, always comes near this one."""
        explained = set().union(*places.values())
        rivals = {place for place in figures.shown[0] if not place.is_in_table} - explained
        for shown, wanted in zip(figures.shown, self._wanted(self._name), strict=True):
            assert wanted is not None
            value = wanted.values[0]
            near = max(abs(value) * _NEAR, Decimal(1))
            rivals = {p for p in rivals if p in shown and abs(shown[p].value - value) <= near}
        return bool(rivals)

    def _answer_words(self, name: str) -> str:
        return "|".join([*self._task.answers[name].words, name])

    def _swapped_questions(self) -> tuple[int, str] | None:
        steps = zip(self._order.route.steps, self._runs[0].texts, strict=False)
        asked = [(s, prompts.last_line(text)) for s, text in steps if isinstance(s, Question)]
        for at, (first, prompt) in enumerate(asked):
            for second, later in asked[at + 1 :]:
                if _are_swapped([[prompt], [later]], [first.words, second.words]):
                    return 0, f"only when {quoted(prompt)} is given the {first.name.strip('{}')}"
        return None

    def _given(self, example: Example) -> str:
        return ", ".join(f"{name} {example[name]}" for name in self._task.questions)


def _are_swapped(labels: Sequence[Sequence[str]], words: Sequence[str]) -> bool:
    """Whether each of two things is labelled with the other's words, and never with its own."""
    return all(
        own and all(prompts.mentions(t, theirs) and not prompts.mentions(t, ours) for t in own)
        for own, ours, theirs in zip(labels, words, reversed(words), strict=True)
    )


def _ending(run: Run) -> str:
    """The quoted end of the last reply that has a number, or else of the last reply."""
    text = next((t for t in run.texts[:0:-1] if any(map(str.isdigit, t))), run.texts[-1])
    return quoted(prompts.ending(text, 4).strip(), 200) if text.strip() else "nothing"
