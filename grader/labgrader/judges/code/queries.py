"""The judges of a step's `query`: its answers, what it prints, and what it costs."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import zip_longest
from typing import Annotated, Any, NoReturn

from pydantic import BeforeValidator, Field, GetCoreSchemaHandler
from pydantic_core import CoreSchema, core_schema

from labgrader.api import Fail, GraderError, Trial, judge, plural, prolog

_SPARE_ANSWERS = 20  # asked for beyond those expected


@dataclass(frozen=True)
class Solution:
    """An answer as Prolog shows it, `X = 1, Y = [a, b]`, or as a mapping. `_` is a variable."""

    text: str
    bindings: dict[str, prolog.Term]

    @classmethod
    def read(cls, node: object) -> Solution:
        text = str(node)
        if isinstance(node, dict):
            text = ", ".join(f"{name} = {_as_prolog(value)}" for name, value in node.items())
        elif not isinstance(node, str):
            raise ValueError("should be one answer, such as `X = 1`")
        return cls(text, prolog.parse_bindings(text))

    @classmethod
    def __get_pydantic_core_schema__(cls, _: object, handler: GetCoreSchemaHandler) -> CoreSchema:
        written = handler.generate_schema(str | dict[str, Any])
        return core_schema.no_info_plain_validator_function(
            cls.read, json_schema_input_schema=written
        )

    def fits(self, answer: prolog.Answer) -> bool:
        for name in self.bindings:
            if name not in answer.values:
                raise GraderError(f"The lab expects a value of {name}, which is not in its query.")
        return all(prolog.matches(term, answer.values[n]) for n, term in self.bindings.items())


def _as_prolog(node: object) -> str:
    return f"[{', '.join(map(_as_prolog, node))}]" if isinstance(node, list) else str(node)


@dataclass(frozen=True)
class _Asked:
    toplevel: prolog.Toplevel
    response: prolog.Response

    def fail(self, what: str, cause: str) -> NoReturn:
        raise Fail(
            f"`{self.response.goal}` {what}",
            cause=cause,
            evidence=self.toplevel.evidence(),
            status=self.response.status,
        )

    @property
    def first(self) -> prolog.Answer:
        if not self.response.answers:
            self.fail("has no answer.", "no answer")
        return self.response.answers[0]


def _asked(trial: Trial) -> _Asked:
    """This step's query, run once for all its judges, after those of the steps before."""
    if trial.step.query is None:
        raise GraderError("This judge needs a `query` in its step.")
    toplevel = trial.shared(("toplevel", trial), lambda: prolog.consult(trial.program, trial.files))
    done: dict[int, _Asked] = trial.shared(("queries", trial), dict)
    for number, step in enumerate(trial.scenario.all_steps[: trial.step_number + 1]):
        if step.query is None or number in done:
            continue
        most = len(step.expect["solutions"]) + _SPARE_ANSWERS if "solutions" in step.expect else 1
        limit = prolog.LIMIT + step.expect.get("inferences", 0)
        asked = done[number] = _Asked(toplevel, toplevel.ask(step.query, most, limit))
        if asked.response.problem:
            asked.fail(f"{asked.response.problem}.", asked.response.cause)
    return done[trial.step_number]


@judge
def solution(trial: Trial, expected: Solution) -> None:
    """The query's first answer. Variables that are left out may have any value."""
    asked = _asked(trial)
    if not expected.fits(asked.first):
        asked.fail(f"gives {asked.first}, and should give {expected.text}.", "wrong answer")


@judge
def solutions(trial: Trial, expected: tuple[Solution, ...]) -> None:
    """All the query's answers, in any order, each as often as it is listed."""
    asked = _asked(trial)
    missing = sorted(expected, key=lambda one: -len(one.bindings))
    for answer in asked.response.answers:
        if match := next((one for one in missing if one.fits(answer)), None):
            missing = [one for one in missing if one is not match]
        elif any(one.fits(answer) for one in expected):
            asked.fail(f"gives {answer} once too often.", "repeats an answer")
        else:
            asked.fail(f"gives {answer}, which is wrong.", "wrong answer")
    if missing:
        asked.fail(f"never gives {missing[0].text}.", "misses an answer")


def _yes_if_bare(value: object) -> object:
    return True if value == {} else value


@judge
def succeeds(trial: Trial, expected: Annotated[bool, BeforeValidator(_yes_if_bare)]) -> None:
    """The query has an answer; with `no`, it has none. An error is neither."""
    asked = _asked(trial)
    if expected and not asked.response.answers:
        asked.fail("has no answer.", "no answer")
    if not expected and asked.response.answers:
        asked.fail(f"should have no answer, and gives {asked.first}.", "should have no answer")


@judge
def writes(trial: Trial, expected: str) -> None:
    """What the query prints, but for spaces at the ends of lines, and blank lines around it."""
    asked = _asked(trial)
    pairs = zip_longest(_lines(expected), _lines(asked.response.printed))
    for number, (wanted, found) in enumerate(pairs, 1):
        if wanted != found:
            said, meant = ("nothing" if line is None else repr(line) for line in (found, wanted))
            asked.fail(f"prints {said} on line {number}, and should print {meant}.", "wrong text")


def _lines(text: str) -> list[str]:
    return "\n".join(line.rstrip() for line in text.split("\n")).strip("\n").splitlines()


@judge
def inferences(trial: Trial, most: Annotated[int, Field(gt=0)]) -> None:
    """The query takes at most this many inferences, to its first answer or to all `solutions`."""
    asked = _asked(trial)
    used = asked.response.inferences
    if used > most:
        asked.fail(f"takes {plural(used, 'inference')}; at most {most:,} are allowed.", "too slow")
