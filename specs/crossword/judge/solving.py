"""The judges of solve_crossword/2 and write_crossword/1."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Annotated, NoReturn

from pydantic import Field, model_validator

from labgrader.api import GraderError, Review, Spec, Trial, judge, plural, prolog

from .asking import (
    PROBE_LIMIT,
    SUITS,
    GridWords,
    QueryRun,
    listed,
    word_form_for,
    word_list,
)
from .puzzle import Grid, first_crossword
from .reading import (
    crooked_grids,
    crossword_in,
    likeliest_grid,
    printed_grids,
)

HANDOUT = ("DITCH", "DITTO", "EARLY", "DODGE", "TUTOR", "HOOEY")
SOLVE, WRITE = "solve_crossword/2", "write_crossword/1"
ANSWERS_TRIED = 12
_NOTED_LIMIT = 3_000_000  # inferences


def _solving(words: Sequence[str]) -> str:
    return f"solve_crossword({listed(words)}, C)"


def _printed(run: QueryRun, answer: prolog.Answer) -> str:
    """What write_crossword/1 prints of an answer."""
    return run.ask_aside(f"write_crossword({answer.texts['C']})", PROBE_LIMIT).printed


def _drawn(printed: str) -> list[Grid]:
    return [*printed_grids(printed), *crooked_grids(printed)]


def _probe(run: QueryRun) -> int:
    response = run.ask(_solving(HANDOUT), limit=PROBE_LIMIT)
    if not response.answers:
        return 0
    drawn = _printed(run, response.answers[0])
    if any(grid.is_made_of(HANDOUT) for grid in printed_grids(drawn)):
        return SUITS
    return 2 if _drawn(drawn) else 1


def read_crossword(run: QueryRun, answer: prolog.Answer, words: Collection[str]) -> Grid | None:
    """The crossword in C: one of these words if the term or its print can be read as one."""
    if grid := crossword_in(answer.values["C"], words):
        return grid
    drawn = _drawn(_printed(run, answer))
    valid = (grid for grid in drawn if grid.is_made_of(words))
    return next(valid, None) or next(iter(drawn), None) or likeliest_grid(answer.values["C"])


def require_crossword(
    run: QueryRun, predicate: str, answer: prolog.Answer, words: Collection[str], number: int = 1
) -> Grid:
    grid = read_crossword(run, answer, words)
    if not (grid and grid.is_made_of(words)):
        _reject(run, predicate, grid, words, number)
    return grid


def _reject(
    run: QueryRun, predicate: str, grid: Grid | None, words: Collection[str], number: int
) -> NoReturn:
    which = f"Answer {number} of {predicate}" if number > 1 else f"The answer of {predicate}"
    if grid:
        fault, figure = grid.fault(words)
        run.fail(predicate, f"{which} is no crossword: {fault}.", "no valid crossword", figure)
    if not first_crossword(words, repeats=True):
        run.fail(
            predicate,
            f"{predicate} gives an answer, but these words hold no crossword.",
            "no valid crossword",
        )
    raise Review(
        f"{which} can be read as a crossword neither from the term nor from what {WRITE} prints.",
        cause="the crossword cannot be read",
        evidence=run.evidence(predicate),
    )


def require_answer(run: QueryRun, predicate: str, response: prolog.Response) -> prolog.Answer:
    """For words that hold a crossword."""
    run.require_sound(predicate, response)
    if not response.answers:
        summary = f"{predicate} has no answer, but these words hold a crossword."
        run.fail(predicate, summary, "misses a crossword")
    return response.answers[0]


def require_solvable(words: Collection[str]) -> None:
    if not first_crossword(words):
        raise GraderError(f"The lab's list ({min(words)} ...) holds no crossword of six words.")


@judge
def solves(trial: Trial, words: GridWords) -> None:
    """Every answer is a crossword of these words, and there is one if six different words fit."""
    run = QueryRun(trial, word_form_for(trial, _probe))
    response = run.ask(_solving(words), ANSWERS_TRIED)
    run.require_sound(SOLVE, response)
    if first_crossword(words):
        require_answer(run, SOLVE, response)
    for number, answer in enumerate(response.answers, 1):
        require_crossword(run, SOLVE, answer, words, number)


class Speed(Spec):
    words: GridWords | None = None
    list: str | None = None
    """One of the task's files, in place of `words`."""
    inferences: Annotated[int, Field(gt=0)]
    noted: str | None = None
    """A longer list, on which being slow is only noted."""

    @model_validator(mode="after")
    def _has_words(self) -> Speed:
        if (self.words is None) == (self.list is None):
            raise ValueError("give either `words` or `list`")
        return self


@judge
def solves_within(trial: Trial, speed: Speed) -> None:
    """The first crossword comes within a number of inferences."""
    words = speed.words or word_list(trial, speed.list or "")
    require_solvable(words)
    form = word_form_for(trial, _probe)
    run = QueryRun(trial, form)
    response = run.ask(_solving(words), limit=speed.inferences)
    if response.ending in (prolog.Ending.LIMIT, prolog.Ending.STACK):
        run.fail(SOLVE, f"On {len(words)} words, {SOLVE} {response.problem}.", "too slow")
    require_crossword(run, SOLVE, require_answer(run, SOLVE, response), words)
    if speed.noted:
        many = word_list(trial, speed.noted)
        if QueryRun(trial, form).ask(_solving(many), limit=_NOTED_LIMIT).problem:
            size = plural(len(many), "word")
            trial.note(f"On {size} it finds no crossword within {_NOTED_LIMIT:,} inferences.")


@judge
def draws(trial: Trial, words: GridWords) -> None:
    """write_crossword/1 prints the program's own crossword of these words, in five rows."""
    require_solvable(words)
    run = QueryRun(trial, word_form_for(trial, _probe))
    crossword = require_answer(run, SOLVE, run.ask(_solving(words))).texts["C"]
    response = run.ask(f"write_crossword({crossword})", limit=PROBE_LIMIT)
    run.require_sound(WRITE, response)
    for grid in printed_grids(response.printed):
        if grid.is_made_of(words):
            if not response.answers:
                trial.note(f"{WRITE} prints the grid and then fails.")
            trial.show(run.evidence(WRITE, grid.figure()))
            return
    if any(grid.is_made_of(words) for grid in crooked_grids(response.printed)):
        summary = f"{WRITE} prints the right letters, but the words down do not line up."
        run.review(WRITE, summary, "columns do not line up")
    if drawn := _drawn(response.printed):
        closest = max(drawn, key=lambda grid: sum(word in words for word in grid.words))
        fault, figure = closest.fault(words)
        run.fail(WRITE, f"In what {WRITE} prints, {fault}.", "wrong letters", figure)
    what = (
        "does not print the grid as five rows of letters" if response.printed else "prints nothing"
    )
    run.fail(WRITE, f"{WRITE} {what}.", "no grid")
