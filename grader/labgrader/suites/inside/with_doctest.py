"""Running doctests: each docstring of a Python file, or each example of a text file."""

from __future__ import annotations

import ast
import doctest
import functools
import operator
from collections.abc import Iterator
from importlib import import_module
from typing import Any

from .events import SETTINGS, described, say
from .with_unittest import load

Examples = list[doctest.Example]


class _Runner(doctest.DocTestRunner):
    """Keeps the first failure, and prints nothing."""

    failure: dict[str, Any] | None = None

    def report_failure(self, out: Any, test: Any, example: doctest.Example, got: str) -> None:
        expected, gave = _shown(example.want), _shown(got[-2000:])
        message = f"{example.source.strip()} gave {gave} where {expected} is expected"
        self.failure = self.failure or {"message": message, "frames": [_frame(example)]}

    def report_unexpected_exception(self, out: Any, test: Any, example: Any, exc_info: Any) -> None:
        failure = described(exc_info[1])
        self.failure = self.failure or {**failure, "frames": [_frame(example), *failure["frames"]]}

    def ending(self, examples: Examples, names: dict[str, Any]) -> dict[str, Any]:
        """Run the examples on `names`, which they may change. Returns what `end` should say."""
        self.failure = None
        test = doctest.DocTest(examples, {}, SETTINGS["file"], None, 0, None)
        test.globs = names
        if not self.run(test, clear_globs=False).attempted or all(map(_is_skipped, examples)):
            return {"outcome": "skipped"}
        return {"failure": self.failure} if self.failure else {"outcome": "passed"}


def _is_skipped(example: doctest.Example) -> bool:
    return bool(example.options.get(doctest.SKIP))


def _frame(example: doctest.Example) -> tuple[str, int]:
    return SETTINGS["file"], example.lineno + 1


def _shown(text: str) -> str:
    text = text.rstrip("\n")
    return f"\n{text}\n" if "\n" in text else text or "nothing"


def _examples(text: str, first_line: int = 0) -> Examples:
    try:
        examples = doctest.DocTestParser().get_examples(text, SETTINGS["file"])
    except ValueError as error:
        say("trouble", failure={"message": str(error), "in_suite": True})
        raise
    for example in examples:
        example.lineno += first_line
    return examples


def _docstrings(node: Any, path: list[str]) -> Iterator[tuple[list[str], Examples]]:
    if examples := _examples(ast.get_docstring(node, False) or "", node.body[0].lineno - 1):
        yield path or [SETTINGS["file"]], examples
    for inner in node.body:
        if isinstance(inner, (ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)):
            yield from _docstrings(inner, [*path, inner.name])


def _steps(examples: Examples) -> Iterator[tuple[list[str], Examples]]:
    """An example that expects no output prepares for the next one, and is no test by itself."""
    step: Examples = []
    for example in examples:
        step.append(example)
        if example.want or example.source.startswith("assert") or example is examples[-1]:
            yield [f"line {example.lineno + 1}: {example.source.splitlines()[0]}"], step
            step = []


def run() -> None:
    with open(SETTINGS["examples"], encoding="utf-8") as file:
        text = file.read()
    is_module = SETTINGS["file"].endswith(".py")
    tests = list(_docstrings(ast.parse(text), []) if is_module else _steps(_examples(text)))
    if is_module and SETTINGS["examples"] == SETTINGS["file"]:
        names = vars(load())
    elif is_module or "import" not in text:
        names = {**vars(import_module(SETTINGS["modules"][0]))}
    else:
        names = {"__name__": "__main__"}
    flags = (doctest.OPTIONFLAGS_BY_NAME[name.lstrip("+")] for name in SETTINGS["options"])
    runner = _Runner(
        verbose=False, optionflags=functools.reduce(operator.or_, flags, doctest.ELLIPSIS)
    )
    replies = [say("offer", id=str(n), path=path) for n, (path, _) in enumerate(tests)]
    for number, (reply, (_, examples)) in enumerate(zip(replies, tests)):  # noqa: B905
        if reply == "go":
            say("begin", id=str(number))
            say("end", id=str(number), **runner.ending(examples, {**names} if is_module else names))
        elif reply == "ran" and not is_module:  # later examples build on it
            runner.ending(examples, names)
