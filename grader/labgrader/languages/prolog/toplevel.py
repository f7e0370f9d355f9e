"""Asking a loaded program questions, as a student does at the `?-` prompt."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import Enum

from labgrader.languages.base import Bundle
from labgrader.languages.prolog.engine import Ended, Engine
from labgrader.languages.prolog.gathering import entry_points, find_word
from labgrader.languages.prolog.terms import Term, codes_as_text, from_json, quoted
from labgrader.results import Evidence, Figure, Location, Turn
from labgrader.sandbox import Status
from labgrader.text import clip, decode

LIMIT = 30_000_000  # inferences for one goal, all its answers together
STRINGS_GOAL = re.compile(r"set_prolog_flag\(double_quotes, (\w+)\)\.")
_ANSWERS_SHOWN = 6


class Ending(str, Enum):
    ENOUGH = "done"  # no more answers were asked for
    NO_MORE = "failed"
    LIMIT = "limit"
    STACK = "stack"
    MISSING = "missing"
    ERROR = "error"
    HALT = "halt"
    DIED = "died"


@dataclass(frozen=True)
class QueryAnswer:
    """Variables whose names begin with `_` are left out."""

    values: dict[str, Term]
    texts: dict[str, str]  # the values as Prolog reads them
    inferences: int  # since the goal began
    printed: str  # since the answer before

    def __str__(self) -> str:
        return ", ".join(f"{name} = {clip(t, 300)}" for name, t in self.texts.items()) or "true"


@dataclass(frozen=True)
class Response:
    goal: str
    answers: tuple[QueryAnswer, ...]
    ending: Ending
    printed: str  # in all
    inferences: int = 0
    problem: str = ""  # completes "The goal ...", unless it simply succeeded or failed
    cause: str = ""
    location: Location | None = None
    status: Status | None = None  # if the process ended


class Toplevel:
    """One run: goals see what earlier goals asserted. The next run of the program ends it."""

    def __init__(
        self,
        engine: Engine,
        bundle: Bundle,
        files: Mapping[str, bytes],
        show_strings: bool,
        entered: set[tuple[str, int]],
    ) -> None:
        self._engine, self._bundle, self._files, self._entered = engine, bundle, files, entered
        self.strings: str = engine.strings_after  # how a goal's "text" is read
        opening = [f"consult({quoted(path)})." for path in entry_points(bundle)]
        if show_strings or engine.strings_before != "string":
            opening.insert(0, f"set_prolog_flag(double_quotes, {engine.strings_before}).")
        self.turns = [Turn(sent=goal) for goal in opening]
        self._latest: Response | None = None

    def ask(self, goal: str, most: int = 1, limit: int = LIMIT) -> Response:
        """Run a goal until it has given `most` answers, has no more, or goes wrong."""
        goal = goal.strip().removesuffix(".")
        if self._latest and self._latest.ending is Ending.DIED:
            return self._latest
        try:
            response, rest = self._response(goal, most, limit)
        except Ended as ended:
            rest, how = decode(self._engine.printed()), str(ended.status)
            problem = "made Prolog end" if ended.status.exited else how
            response = Response(
                goal, (), Ending.DIED, rest, 0, problem, problem, None, ended.status
            )
        self._latest = response
        shown = self._engine.without_ours(_transcript(response, rest))
        self.turns.append(Turn(sent=f"{goal}.", printed=shown))
        return response

    def _response(self, goal: str, most: int, limit: int) -> tuple[Response, str]:
        engine = self._engine
        reply = engine.ask(goal, most, limit)
        self._entered |= engine.lines(reply["entered"])
        printed, start, answers = engine.printed(), 0, []
        for answer in reply["answers"]:
            values = {name: from_json(data) for name, _, data in answer["bindings"]}
            texts = {name: text for name, text, _ in answer["bindings"]}
            if reply["strings"] == "codes":
                texts = {name: codes_as_text(text) for name, text in texts.items()}
            own, start = printed[start : answer["printed"]], answer["printed"]
            answers.append(QueryAnswer(values, texts, answer["inferences"], decode(own)))
        ending = Ending(reply["ending"])
        response = Response(goal, tuple(answers), ending, decode(printed), reply["inferences"])
        if ending not in (Ending.ENOUGH, Ending.NO_MORE):
            text = engine.tidy(reply["text"])
            problem, cause = explain(ending, text, limit)
            location = self._refined(engine.location(reply["place"]), ending, text)
            response = replace(response, problem=problem, cause=cause, location=location)
        return response, decode(printed[start:])

    def _refined(self, clause: Location | None, ending: Ending, text: str) -> Location | None:
        """Prolog knows only the clause, and not even that after a last call."""
        if ending is Ending.HALT:
            return find_word(self._bundle, "halt", clause) or clause
        if ending is Ending.MISSING:
            return find_word(self._bundle, text.rpartition("/")[0], clause) or clause
        return clause

    def evidence(self, figure: Figure | None = None) -> Evidence:
        """The run so far, as a counter-example."""
        return Evidence(
            mode="query",
            files={name: decode(content) for name, content in self._files.items()},
            turns=tuple(self.turns),
            location=self._latest and self._latest.location,
            figure=figure,
        )


def explain(ending: Ending, text: str, limit: int) -> tuple[str, str]:
    """What went wrong with a goal, and the same without the particulars."""
    return {
        Ending.LIMIT: (f"was still running after {limit:,} inferences", "does not finish"),
        Ending.STACK: ("ran out of stack, as endless recursion does", "runs out of stack"),
        Ending.MISSING: (f"needs {text}, which is not defined", f"{text} is not defined"),
        Ending.HALT: ("calls halt, which ends Prolog", "calls halt"),
    }.get(ending, (f"raised an error: {text}", "raises an error"))


def _transcript(response: Response, rest: str) -> str:
    """As the top level shows it: `;` follows an answer after which another was asked for."""
    lines = []
    for number, answer in enumerate(response.answers[:_ANSWERS_SHOWN], 1):
        last = number == len(response.answers) and response.ending is Ending.ENOUGH
        lines += [clip(answer.printed.rstrip("\n"), 1500), f"{answer}{'.' if last else ' ;'}"]
    if (more := len(response.answers) - _ANSWERS_SHOWN) > 0:
        lines.append(f"[{more} more] {response.answers[-1]}")
    if response.ending is not Ending.ENOUGH:
        said = f"[It {response.problem}.]" if response.problem else "false."
        lines += [clip(rest.rstrip("\n"), 1500), said]
    return "\n".join(filter(None, lines))


def answers_asked(turn: Turn) -> tuple[int, int]:
    """How many answers to ask for, and within what limit, to see what a turn showed."""
    shown = len(re.findall(r" ;$", turn.printed, re.MULTILINE))
    more = re.search(r"^\[(\d+) more\] ", turn.printed, re.MULTILINE)
    limit = re.search(r"still running after ([\d,]+) inferences\.\]$", turn.printed)
    most = shown + 1 + (int(more[1]) if more else 0)
    return most, int(limit[1].replace(",", "")) if limit else 10 * LIMIT
