"""Learning the order in which a program asks a task's named questions."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from labgrader.dialogue import prompts
from labgrader.dialogue.figures import figures_in, holds
from labgrader.dialogue.numbers import Wanted, values_in
from labgrader.dialogue.reach import Question, Route, Search, subject_of
from labgrader.dialogue.runs import Run, quoted
from labgrader.languages.base import Program
from labgrader.numerals import numbers_in
from labgrader.spec.models import Scenario, Task
from labgrader.spec.questions import Example
from labgrader.terminal import Session
from labgrader.trials.findings import Review
from labgrader.trials.trial import Trial

_CPU = 0.5  # seconds for each line in a search: values in the wrong order may loop for ever
_ROUTES, _ROUTES_AFTER_A_FIND = 50, 6
_EXAMPLES_TRIED = 3
_MOST_PAUSES = 100


@dataclass(frozen=True)
class Order:
    """How to give a program its values. Each question on the route is named by its template."""

    route: Route
    doubt: str = ""  # why a wrong answer may be due to the route and not to the program

    def lines(self, given: Mapping[str, str]) -> list[str]:
        """The lines to type for these values."""
        values = {name: name.format_map(given) for name in self.route.questions}
        return [row for line in self.route.lines(values) for row in line.split("\n")]


def wanted_in(task: Task, example: Example) -> dict[str, Wanted]:
    """The answers that an example gives, by name."""
    return {
        name: Wanted.of([example[name]], answer.tolerance)
        for name, answer in task.answers.items()
        if name in example
    }


def order_of(trial: Trial, program: Program | None = None) -> Order:
    """How the student's program, or the model solution, asks. Raises Review if it is not found."""
    key = "order", program is None, repr(trial.scenario.files), trial.scenario.args
    return trial.shared(key, _OrderSearch(trial, program or trial.program).order)


def run_with(trial: Trial, program: Program, order: Order, given: Mapping[str, str]) -> Run:
    """A fresh run that is given these values. All that follows the first line is its answer."""
    return _finished(program.start(trial.files, trial.scenario.args), order.lines(given))


def _finished(session: Session, lines: Sequence[str], cpu: float | None = None) -> Run:
    """The run after these lines, and after Enter at each pause that follows them."""
    typed: list[str] = []
    texts = [session.opening.text]
    for line in itertools.chain(lines, itertools.repeat("", _MOST_PAUSES)):
        paused = prompts.is_pause(texts[-1]) and texts[-1] not in texts[:-1]
        if not session.status.waiting or not (len(typed) < len(lines) or paused):
            break
        typed.append(line)
        texts.append(session.send(line, cpu=cpu).text)
    return Run(tuple(typed), tuple(texts), session.status, session.evidence())


def fill_in_given(trial: Trial) -> None:
    """Give each of the check's scenarios that has `given` the lines that this program needs."""
    if not trial.scenario.given:
        return
    order = sure_order(trial)

    def typed(scenario: Scenario) -> Scenario:
        lines = (*order.lines(scenario.given), *scenario.send) if scenario.given else scenario.send
        return scenario.model_copy(update={"send": lines})

    own, trial.scenario = trial.scenario, typed(trial.scenario)
    trial.scenarios = [trial.scenario if s is own else typed(s) for s in trial.scenarios]


def sure_order(trial: Trial) -> Order:
    """How the student's program asks. Raises Review if its questions could not be told apart."""
    order = order_of(trial)
    if not order.doubt:
        return order
    run = run_with(trial, trial.program, order, trial.program.context.task.examples[0])
    raise Review(
        f"No way of answering its questions gave a right answer, but {order.doubt}. "
        "Run it once, and judge by hand.",
        cause="its questions could not be followed",
        evidence=run.evidence,
    )


@dataclass(frozen=True)
class _Attempt:
    route: Route
    run: Run  # on the first example
    right: int  # answers, over the first few examples
    suggested: bool  # each value was typed at a prompt whose words suggest it


class _OrderSearch:
    def __init__(self, trial: Trial, program: Program) -> None:
        self._trial, self._program, self._task = trial, program, program.context.task
        # The one with most answers tells most.
        self._examples = sorted(self._task.examples, key=len, reverse=True)[:_EXAMPLES_TRIED]
        self._all_right = sum(len(wanted_in(self._task, each)) for each in self._examples)
        self._questions = [
            Question(f"{{{name}}}", self._examples[0][name], "|".join([*spec.words, name]))
            for name, spec in self._task.questions.items()
        ]
        self._attempts: dict[tuple[str, ...], _Attempt] = {}

    def _start(self) -> Session:
        return self._program.start(self._trial.files, self._trial.scenario.args)

    def order(self) -> Order:
        search = self._search(self._questions, _ROUTES)
        for route in itertools.chain(self._searched(search), self._reordered(), self._joined()):
            attempt = self._attempt(route)
            if attempt.right == self._all_right or (attempt.right and self._is_over(attempt)):
                break
        if not self._attempts:
            return self._unreached(search)
        best = self._best()
        return Order(best.route, "" if best.right else self._doubt(best))

    def _search(self, questions: Sequence[Question], runs: int) -> Search:
        return Search(self._start, questions, runs=runs, longest=len(questions) + 6, cpu=_CPU)

    def _searched(self, search: Search) -> Iterator[Route]:
        """The search's routes, until a few after the first that answered where it should."""
        left = _ROUTES_AFTER_A_FIND
        for route, _ in search:
            yield route
            left -= any(each.right or self._is_over(each) for each in self._attempts.values())
            if not left:
                return

    def _reordered(self) -> Iterator[Route]:
        """The best route so far, with its values in every other order."""
        if self._attempts:
            route = self._best().route
            for questions in map(iter, itertools.permutations(self._questions)):
                steps = (next(questions) if isinstance(s, Question) else s for s in route.steps)
                yield replace(route, steps=tuple(steps))

    def _joined(self) -> Iterator[Route]:
        """Routes for a program that takes all values on one line."""
        if len(self._questions) < 2 or any(map(self._is_over, self._attempts.values())):
            return
        prompt = prompts.ending(self._start().opening.text, 2)

        def mentioned(question: Question) -> int:
            return min((m.start() for m in prompts.mentions(prompt, question.words)), default=0)

        orders = itertools.permutations(sorted(self._questions, key=mentioned))
        for order, gap in itertools.islice(itertools.product(orders, (" ", ",")), 48):
            name, answer = gap.join(q.name for q in order), gap.join(q.answer for q in order)
            for route, _ in self._search([Question(name, answer, order[0].words)], runs=3):
                yield route
                break

    def _attempt(self, route: Route) -> _Attempt:
        lines = tuple(route.lines())
        if lines not in self._attempts:
            runs = [self._run(route, self._examples[0])]
            right = self._count_right(runs)
            if right and self._examples[1:]:
                runs += [self._run(route, example) for example in self._examples[1:]]
                right = self._count_right(runs)
            suggested = all(
                subject_of(asked, self._questions) == step
                for step, asked in zip(route.steps, runs[0].texts, strict=False)
                if isinstance(step, Question)
            )
            self._attempts[lines] = _Attempt(route, runs[0], right, suggested)
        return self._attempts[lines]

    def _run(self, route: Route, example: Example) -> Run:
        return _finished(self._start(), Order(route).lines(example), _CPU)

    def _count_right(self, runs: Sequence[Run]) -> int:
        readings = figures_in(["" if run.status.timed_out else run.answer for run in runs])
        return sum(
            any(holds(wanted, figures.shown[number]) for figures in readings)
            for number in range(len(runs))
            for wanted in wanted_in(self._task, self._examples[number]).values()
        )

    def _is_over(self, attempt: _Attempt) -> bool:
        """Whether the run took all its values where they belong, and answered."""
        return (attempt.suggested or len(self._questions) == 1) and _has_answered(attempt.run)

    def _best(self) -> _Attempt:
        def merit(attempt: _Attempt) -> tuple[int, ...]:
            run = attempt.run
            took_all = len(run.lines) >= len(attempt.route.steps)
            return (
                attempt.right == self._all_right,
                attempt.suggested and bool(attempt.right),
                attempt.right,
                not _guessed(attempt.route),
                took_all and attempt.suggested and (run.broke or _has_answered(run)),
                took_all and _has_answered(run),
                took_all,
            )

        return max(self._attempts.values(), key=merit)

    def _doubt(self, attempt: _Attempt) -> str:
        if guessed := _guessed(attempt.route):
            return f"it also asks {quoted(guessed)}, and the answer to that was a guess"
        if attempt.run.status.waiting and not _has_answered(attempt.run):
            return "it asks for more than the task's values"
        return ""

    def _unreached(self, search: Search) -> Order:
        """The order for a program that took no route to its end: wrong if it stops by itself."""
        route = Route(tuple(self._questions))
        run = self._run(route, self._examples[0])
        if run.status.waiting or len(search.furthest.steps) > len(search.furthest.questions):
            raise search.review("an answer")
        return Order(route)


def _has_answered(run: Run) -> bool:
    """Whether it ended well, or printed a number that it was not given."""
    known = {*map(float, values_in(run.lines)), *numbers_in("\n".join(run.texts[: len(run.lines)]))}
    new = set(numbers_in(run.texts[-1][-2000:])) - known
    return not run.broke and (run.status.exited or bool(new))


def _guessed(route: Route) -> str:
    """The first question of the program's own that is no pause, name, menu, or yes or no."""
    usual = (prompts.is_pause, prompts.asks_name, prompts.offers_yes_and_no)
    for step, asked in zip(route.steps, route.asked, strict=True):
        is_usual = any(kind(asked) for kind in usual) or prompts.speaks_of_quitting(asked, 6)
        if isinstance(step, str) and not is_usual:
            return prompts.last_line(asked).strip() or "something"
    return ""
