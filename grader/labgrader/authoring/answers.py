"""From a run of the model solution to a scenario that keeps its answers and frees its wording."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from labgrader.authoring.yaml_text import inline
from labgrader.dialogue.numbers import columns, rows, values_in
from labgrader.dialogue.phrases import data_words, kind_of
from labgrader.dialogue.roles import Role, controls, find_roles, try_control
from labgrader.dialogue.runs import Run, Tone, play
from labgrader.errors import InputError
from labgrader.numerals import PLAIN, Token, tokens_in
from labgrader.terminal import END_OF_INPUT
from labgrader.trials.trial import Trial

Step = dict[str, Any]


def scenario_of(trial: Trial, run: Run) -> dict[str, Any]:
    """The scenario that asks for this run's answers, ready to be written as YAML."""
    if any(play(trial, run.lines, draw=draw).texts != run.texts for draw in range(1, 9)):
        raise InputError(
            "The model solution answers the same input differently each time, so there is nothing "
            "to record. The judges `replies` and `varies` are for such programs."
        )
    steps = _answered_steps(trial, run) or _classes(trial, run)
    if not steps:
        raise InputError(
            "No answer was found that does not depend on the wording. Play more of the program, "
            "or write the check with `words`, `classifies` or `as_model`."
        )
    written = [{key: inline(value) for key, value in step.items()} for step in steps]
    return {"steps": written} if written[1:] else written[0]


def _step(lines: tuple[str, ...], expect: Step) -> Step:
    typed = ["^D" if line == END_OF_INPUT else line for line in lines]
    send = {"send": typed if len(typed) > 1 else typed[0]} if typed else {}
    return {**send, "expect": expect}


def _answered_steps(trial: Trial, run: Run) -> list[Step]:
    """A step ends at each reply that holds an answer. With no input, the opening is the answer."""
    bundle = trial.program.bundle
    source = "\n".join(map(bundle.text, bundle.files))
    steps: list[Step] = []
    used = 0
    for number in range(bool(run.lines), len(run.texts)):
        turn, expect = run.turn(number), dict[str, Any]()
        if numbers := [turn.answer[t.start : t.end] for t in _computed(trial, turn)]:
            expect |= {"numbers": numbers} if numbers[1:] else {"number": numbers[0]}
        typed = turn.lines[-1].split() if turn.lines else []
        words = data_words(turn, source)
        if words and words != typed:
            expect["words"] = {"all": words, "in_order": "yes"} if words[1:] else words[0]
        if number == len(run.lines) and run.status.exited and (steps or expect):
            expect["exit"] = run.status.code
        if expect:
            steps.append(_step(run.lines[used:number], expect))
            used = number
    return steps


def _computed(trial: Trial, turn: Run) -> list[Token]:
    tokens = tokens_in(turn.answer)
    if not tokens:
        return []
    roles, plain = find_roles(trial, turn, PLAIN), turn.said(Tone.PLAIN)
    found = {
        token
        for token in tokens
        if roles[token] is Role.COMPUTED
        if plain[token.start] != "\0" or token.start in roles.moved_by_numbers
    }
    if not roles.ignores_input:
        found.update(_listed(turn, [token for token in tokens if plain[token.start] != "\0"]))
    return sorted(found)


def _listed(turn: Run, tokens: list[Token]) -> Iterator[Token]:
    """The start of a list, such as of the primes, is an answer though no input changes it."""
    for each in (*rows(turn.answer, tokens), *columns(turn.answer, tokens)):
        values = [token.value for token in each]
        numbering = values == list(range(1, len(values) + 1)) and len(each) < len(tokens)
        if len(set(values)) > 2 and not numbering and values != values_in(turn.lines):
            yield from each


def _classes(trial: Trial, run: Run) -> list[Step]:
    """Where the answer is only a choice of words, keep which inputs get the same one."""
    replies = (run.turn(number) for number in range(1, len(run.texts)))
    first = next((reply for reply in replies if kind_of(reply)), None)
    if first is None:
        return []
    before, line = first.lines[:-1], first.lines[-1]
    played = [play(trial, [*before, each], first.first) for each in run.lines[len(before) :]]
    played = [each for each in played if each.status.waiting == first.status.waiting]
    if len({kind_of(each) for each in played}) < 2:
        near = (c for c in controls(first.lines, first.first) if c.change and c.lines[-1] != line)
        played += [try_control(trial, control, first.first) for control in near]
    classes: dict[str, dict[str, None]] = {}
    for each in played:
        if not each.broke and kind_of(each):
            classes.setdefault(kind_of(each), {})[each.lines[-1]] = None
    named = {f"answer-{number}": list(lines) for number, lines in enumerate(classes.values(), 1)}
    return [_step(before, {"classifies": named})] if len(named) > 1 else []
