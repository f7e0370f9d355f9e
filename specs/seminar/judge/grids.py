"""The answer about grids whose rows are one list: which function makes them, and what shows it."""

from __future__ import annotations

import ast
import builtins
import re
import textwrap
from dataclasses import dataclass

from labgrader.api import (
    Answer,
    Evidence,
    Fail,
    Review,
    Spec,
    Trial,
    answer_to,
    judge,
    python_of,
)

_FUNCTIONS = {number: f"create_grid{number if number > 1 else ''}" for number in range(1, 6)}
_SHARING = 3
_SHARED_ROWS = "[[False] * width] * height"
_OWN_ROWS = "[[False] * width for _ in range(height)]"
_IN_WORDS = (
    "first|första",
    "second|andra",
    "third|tredje|three|tre|trean",
    "fourth|fjärde",
    "fifth|femte",
)
_NAMED = re.compile(r"create[_ ]?grid[_ ]?([1-5])?|(?<![\d\[(,])([1-5])(?![\d\]])", re.IGNORECASE)
_FILLER = re.compile(r"\b(and|och|or|eller)\b|[\W_]", re.IGNORECASE)
_LONGEST_CODE = 3000


class Keys(Spec):
    function: str
    """The answer that names the function whose rows are shared."""
    operation: str
    """The answer that holds code to show it."""


@judge
def shared_rows(trial: Trial, keys: Keys) -> None:
    """The right function is named, and the operation goes otherwise than with separate rows."""
    named = answer_to(trial, keys.function)
    doubt = _check_name(named, keys.function)
    _check_operation(trial, answer_to(trial, keys.operation))
    if doubt:
        raise doubt


def _check_name(answer: Answer, key: str) -> Review | None:
    numbers = [int(own or bare or 1) for own, bare in _NAMED.findall(answer.text)]
    in_words = [
        number
        for number, words in enumerate(_IN_WORDS, 1)
        if re.search(rf"\b({words})\b(?<!de andra)", answer.text, re.IGNORECASE)
    ]
    # Beside digits, a word is mostly prose; but the right one must not be overlooked.
    numbers = [*numbers, *{_SHARING}.intersection(in_words)] if numbers else in_words
    if set(numbers) == {_SHARING}:
        return None
    is_plain_list = not _FILLER.sub("", _NAMED.sub("", answer.text))
    if numbers and (_SHARING not in numbers or is_plain_list):
        answer.refuse()
    summary = f"The answer to `{key}` does not name just one function. Read it."
    return Review(summary, cause=f"unclear answer to {key}", evidence=answer.evidence)


@dataclass(frozen=True)
class _Operation:
    statements: list[ast.stmt]
    is_whole: bool  # nothing in the answer was left out as prose

    @property
    def nodes(self) -> list[ast.AST]:
        return [node for statement in self.statements for node in ast.walk(statement)]

    @property
    def grids_taken_for_granted(self) -> list[str]:
        """As in a bare `grid[0][0] = True`."""
        names = [node for node in self.nodes if isinstance(node, ast.Name)]
        bound = {node.id for node in names if isinstance(node.ctx, ast.Store)}
        bound |= {node.arg for node in self.nodes if isinstance(node, ast.arg)}
        indexed = (n.value for n in self.nodes if isinstance(n, ast.Subscript))
        used = (node.id for node in indexed if isinstance(node, ast.Name))
        return [name for name in dict.fromkeys(used) if name not in bound]

    @property
    def lines(self) -> list[str]:
        numbers = [n.value for n in self.nodes if isinstance(n, ast.Constant)]
        size = max([3, *(n + 1 for n in numbers if isinstance(n, int) and n < 20)])
        made = f"{_FUNCTIONS[_SHARING]}({size}, {size})"
        opening = [f"{name} = {made}" for name in self.grids_taken_for_granted]
        return [*opening, *map(ast.unparse, self.statements)]

    @property
    def variables(self) -> list[str]:
        stored = (n for n in self.nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store))
        indexed = {
            node.value.id
            for node in self.nodes
            if isinstance(node, ast.Subscript) and isinstance(node.value, ast.Name)
        }
        names = [*self.grids_taken_for_granted, *(node.id for node in stored)]
        return [n for n in dict.fromkeys(names) if n in indexed or not hasattr(builtins, n)]


def _parse(code: str) -> list[ast.stmt] | None:
    try:
        body = ast.parse(textwrap.dedent(code)).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    # A pasted copy of the function would hide the difference that we look for.
    return [node for node in body if getattr(node, "name", "") not in _FUNCTIONS.values()]


def _read_operation(text: str) -> _Operation:
    """The code in an answer, which may stand in a sentence or be pasted from Python's prompt."""
    lines = [line for line in text[:_LONGEST_CODE].split("\n") if not line.startswith("```")]
    if any(line.startswith(">>>") for line in lines):
        lines = [line[4:] for line in lines if line.startswith((">>>", "..."))]
    lines = [re.sub(r"^- ", "", line) for line in lines]
    if (whole := _parse("\n".join(lines))) is not None:
        return _Operation(whole, is_whole=True)
    parts = (part for line in lines for part in re.split(r"[`;]|\\n", line))
    return _Operation([node for part in parts for node in _code_in(part.split())], is_whole=False)


def _code_in(words: list[str]) -> list[ast.stmt]:
    """The longest stretches of a sentence that are Python."""
    words = words[:60]
    for start in range(len(words)):
        for end in range(len(words), start, -1):
            code = " ".join(words[start:end]).rstrip(".,")
            if re.search(r"\w[\[(]", code) and (body := _parse(code)):
                return body + _code_in(words[end:])
    return []


def _observe(trial: Trial, operation: _Operation, rows: str) -> tuple[list[str], str, Evidence]:
    """All that the operation shows, what went wrong in it, and the run."""
    python = python_of(trial).interpreter()
    code = "\n".join(operation.lines)
    for number, name in _FUNCTIONS.items():
        if re.search(rf"\b{name}\b", code):
            python.call(
                f"{name} = lambda width, height: {rows if number == _SHARING else _OWN_ROWS}"
            )
    calls = [python.call(line) for line in operation.lines]
    trouble = next((call.trouble for call in calls if call.trouble), "")
    calls += [] if trouble else [python.call(name) for name in operation.variables]
    seen = [f"{call.value!r} {call.printed} {call.trouble}" for call in calls]
    return seen, trouble, python.evidence()


def _check_operation(trial: Trial, answer: Answer) -> None:
    operation = _read_operation(answer.text)
    shared, trouble, evidence = _observe(trial, operation, _SHARED_ROWS)
    evidence = evidence.model_copy(update={"location": answer.location})
    if shared != _observe(trial, operation, _OWN_ROWS)[0]:
        trial.show(evidence)
        return
    uses_grid = any("create_grid" in line for line in operation.lines)
    if operation.is_whole and uses_grid and not trouble:
        raise Fail(
            "The operation does just the same to a grid whose rows are separate lists, so it does "
            "not show that they are shared.",
            cause="the operation shows nothing",
            evidence=evidence,
        )
    raise Review(
        f"The operation {trouble or 'is not code on a grid that we can run'}. Read it.",
        cause="the operation cannot be run",
        evidence=evidence.model_copy(update={"detail": answer.text[:_LONGEST_CODE]}),
    )
