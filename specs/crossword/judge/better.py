"""The judges of the predicates that fetch the word list themselves, and of the highest weight."""

from __future__ import annotations

import functools
import re
from collections.abc import Collection, Sequence
from string import ascii_uppercase

from labgrader.api import (
    Fail,
    Figure,
    GraderError,
    Skip,
    Spec,
    Trial,
    answer_to,
    judge,
    plural,
    prolog,
)

from .asking import (
    PROBE_LIMIT,
    SUITS,
    GridWords,
    QueryRun,
    WordForm,
    word_form_for,
    word_list,
)
from .puzzle import Grid, first_crossword, highest_weight
from .solving import (
    ANSWERS_TRIED,
    HANDOUT,
    read_crossword,
    require_answer,
    require_crossword,
    require_solvable,
)
from .weights import Table, has_one_weight, own_weights, weight_by

BETTER, WRAPPER = "better_crossword/2", "crossword/1"
_TOO_HIGH = 100
_SLOW = (prolog.Ending.LIMIT, prolog.Ending.STACK)
_WRITTEN_WORD = re.compile(r"""["'`]([A-Z]{5})["'`]|\[\s*(\d\d(?:\s*,\s*\d\d){4})\s*\]""")


def _score(run: QueryRun, goal: str) -> int:
    response = run.give(HANDOUT).ask(goal, limit=PROBE_LIMIT)
    if not response.answers:
        return int(bool(response.problem))
    return SUITS if read_crossword(run, response.answers[0], HANDOUT) else 2


def _better_probe(run: QueryRun) -> int:
    return _score(run, "better_crossword(1, C)")


def _wrapper_probe(run: QueryRun) -> int:
    return _score(run, "crossword(C)")


def _takes_words(trial: Trial, form: WordForm, goal: str) -> bool:
    """Whether it takes its words from words/1: then one word soon proves too few."""

    def experiment() -> bool:
        response = QueryRun(trial, form).give(HANDOUT[:1]).ask(goal, limit=PROBE_LIMIT)
        return not response.answers and response.ending not in _SLOW

    return trial.shared(("takes words", goal), experiment)


def _own_lists(trial: Trial) -> list[Collection[str]]:
    """The lists that a program can have: the words in its source, and the task's. Short first."""
    bundle, task = trial.program.bundle, trial.program.context.task
    written = {
        word or "".join(chr(int(code)) for code in codes.split(","))
        for path in bundle.files
        for word, codes in _WRITTEN_WORD.findall(bundle.text(path))
    }
    given = [set(word_list(trial, name)) for name, file in task.files.items() if file.words]
    return [written, *sorted(given, key=len)]


def _own_crossword(trial: Trial, run: QueryRun, predicate: str, goal: str) -> Collection[str]:
    """Judge a goal's first answer against the program's own list, and tell which list that is."""
    response = run.ask(goal)
    if response.ending is prolog.Ending.LIMIT:
        run.review(
            predicate,
            f"{predicate} does not take its words from words/1, and on its own list it "
            f"{response.problem}. It may only be slow.",
            "slow on its own list",
        )
    lists = _own_lists(trial)
    grid = require_crossword(
        run, predicate, require_answer(run, predicate, response), set().union(*lists)
    )
    trial.note(f"{predicate} does not take its words from words/1, so its own list was used.")
    return next((words for words in lists if grid.is_made_of(words)), grid.words)


@judge
def wraps(trial: Trial, words: GridWords) -> None:
    """crossword/1 gives a crossword when words/1 is these words."""
    require_solvable(words)
    form, goal = word_form_for(trial, _wrapper_probe), "crossword(C)"
    takes_words = _takes_words(trial, form, goal)
    run = QueryRun(trial, form)
    if takes_words:
        answer = require_answer(run, WRAPPER, run.give(words).ask(goal))
        require_crossword(run, WRAPPER, answer, words)
    else:
        _own_crossword(trial, run, WRAPPER, goal)


@judge
def improves(trial: Trial, words: GridWords) -> None:
    """better_crossword/2 gives crosswords of heavy enough words, and only when there is one."""
    require_solvable(words)
    form = word_form_for(trial, _better_probe)
    run = QueryRun(trial, form).give(words)
    if run.answers(BETTER, f"better_crossword({_TOO_HIGH}, C)"):
        summary = f"{BETTER} gives an answer for weight {_TOO_HIGH}, which no word has."
        run.fail(BETTER, summary, "uses a light word")
    try:
        if _takes_words(trial, form, "better_crossword(1, C)"):
            _improves_given(trial, form, words)
        else:
            trial.shared("own list", lambda: _improves_own_list(trial, form))
    except Fail as fail:
        if has_one_weight(trial, (*words, *(f"A{c}A" for c in ascii_uppercase))):
            raise
        raise Skip("Not judged until word_weight/2 gives each word one weight.") from fail


def _improves_given(trial: Trial, form: WordForm, words: Sequence[str]) -> None:
    weights = own_weights(trial, words)
    best = highest_weight(weights, weights.__getitem__, repeats=False) or 1
    for least in (1, best, best + 1):
        run = QueryRun(trial, form).give(weights)
        answers = run.answers(BETTER, f"better_crossword({least}, C)", ANSWERS_TRIED)
        if not answers:
            _require_no_crossword(run, weights, least)
        for number, answer in enumerate(answers, 1):
            _require_heavy(
                run, require_crossword(run, BETTER, answer, weights, number), weights, least
            )


def _require_no_crossword(run: QueryRun, weights: dict[str, int], least: int) -> None:
    if grid := first_crossword([word for word in weights if weights[word] >= least]):
        summary = (
            f"{BETTER} has no answer for weight {least}, but the words of at least that weight "
            "hold a crossword."
        )
        run.fail(
            BETTER,
            summary,
            "misses a crossword",
            Figure(caption="One that it misses", rows=grid.rows),
        )


def _require_heavy(run: QueryRun, grid: Grid, weights: dict[str, int], least: int) -> None:
    if light := [word for word in grid.words if weights.get(word, least) < least]:
        summary = f"For weight {least}, {BETTER} uses {light[0]}, which weighs {weights[light[0]]}."
        run.fail(BETTER, summary, "uses a light word", grid.figure(light))


def _improves_own_list(trial: Trial, form: WordForm) -> None:
    """Each weight asked for is just what the crossword before had, and then one more."""
    words = _own_crossword(trial, QueryRun(trial, form), BETTER, "better_crossword(1, C)")
    every = set().union(*_own_lists(trial))
    least = 1
    for _ in range(3):
        run = QueryRun(trial, form)
        response = run.ask(f"better_crossword({least}, C)")
        if response.ending is prolog.Ending.LIMIT:
            return
        run.require_sound(BETTER, response)
        if not response.answers:
            _require_no_crossword(run, own_weights(trial, sorted(words)), least)
            return
        grid = require_crossword(run, BETTER, response.answers[0], every)
        weights = own_weights(trial, grid.words)
        _require_heavy(run, grid, weights, least)
        least = max(min(weights.values()), least + 1)


class BestWeight(Spec):
    key: str
    """The answer's name in answers.yaml."""
    list: str
    """One of the task's files."""
    letters: Table


@functools.lru_cache(maxsize=4)
def _highest(words: tuple[str, ...], table: tuple[tuple[int, str], ...]) -> list[int]:
    weigh = functools.partial(weight_by, dict(table))
    found = (highest_weight(words, weigh, repeats) for repeats in (False, True))
    return [weight for weight in found if weight is not None]


@judge
def best_weight(trial: Trial, question: BestWeight) -> None:
    """The answer is the highest weight that gives a crossword, with or without repeated words."""
    given = answer_to(trial, question.key)
    words = word_list(trial, question.list)
    right = _highest(words, tuple(question.letters.items()))
    if not right:
        raise GraderError(f"The lab's {question.list} holds no crossword.")
    used = f"{question.list}, {plural(len(words), 'word')} from {words[0]} to {words[-1]}"
    given.require_number(right, why=f"The list used is {used}.")
