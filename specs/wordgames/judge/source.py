"""Leading from a finding to the place in a C++ source where a reader would begin to look."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable, Iterator
from typing import Any, TypeVar, cast

from ast_grep_py import SgNode, SgRoot

from labgrader.api import Evidence, Fail, Location, Review, Stop, Trial

Finder = Callable[[Trial], Location | None]
J = TypeVar("J", bound=Callable[..., None])

SUFFIXES = (".cpp", ".cc", ".cxx", ".c++", ".c", ".h", ".hpp", ".hh", ".hxx", ".tpp", ".inl")


def leads_to(*finders: Finder) -> Callable[[J], J]:
    """Makes a judge's findings mark a turn, by default the last, and lead to the source.

    The first finder that finds a place wins. Without one, the reports lead to the line that
    printed the marked turn.
    """

    def decorate(function: J) -> J:
        @functools.wraps(function)
        def located(trial: Trial, *settings: Any) -> None:
            try:
                function(trial, *settings)
            except (Fail, Review) as finding:
                session = trial.program.session
                evidence = finding.evidence or (session.evidence() if session else Evidence())
                if evidence.marked is None and evidence.turns:
                    evidence = evidence.model_copy(update={"marked": len(evidence.turns) - 1})
                # The grader finds the very line of a crash.
                crashed = finding.status and finding.status.stop is Stop.CRASHED
                if not (evidence.location or crashed):
                    places = (find(trial) for find in finders)
                    evidence = evidence.model_copy(
                        update={"location": next(filter(None, places), None)}
                    )
                # A finding may be shared among checks, so it is left as it is.
                raise type(finding)(
                    finding.summary, cause=finding.cause, evidence=evidence, status=finding.status
                ) from None

        return cast(J, located)

    return decorate


def _nodes(trial: Trial, kind: str) -> Iterator[tuple[str, SgNode]]:
    bundle = trial.program.bundle
    for path in sorted(bundle.files, key=lambda path: path != bundle.main):
        if path.lower().endswith(SUFFIXES):
            root = SgRoot(bundle.text(path), "cpp").root()
            yield from ((path, node) for node in root.find_all(kind=kind))


def _place(trial: Trial, path: str, node: SgNode) -> Location:
    return trial.program.bundle.location(path, node.range().start.line + 1)


def function_with(name: str, body: str = "") -> Finder:
    """A finder of the function that matches best: by its body, and then by its name."""

    def find(trial: Trial) -> Location | None:
        ranked = []
        for path, node in _nodes(trial, "function_definition"):
            head = node.field("declarator")
            is_named = bool(head and re.search(name, head.text().partition("(")[0], re.IGNORECASE))
            fits = bool(body and re.search(body, node.text(), re.DOTALL))
            if head and (is_named or fits):
                ranked.append(((fits, is_named), _place(trial, path, head)))
        return max(ranked, key=lambda pair: pair[0])[1] if ranked else None

    return find


def statement_with(pattern: str) -> Finder:
    """A finder of the first expression statement that matches."""

    def find(trial: Trial) -> Location | None:
        statements = _nodes(trial, "expression_statement")
        matching = (found for found in statements if re.search(pattern, found[1].text(), re.I))
        return next((_place(trial, *found) for found in matching), None)

    return find


SEARCH = function_with(r"chain|search|find|bfs|ladder|kedja", r"\.front\s*\(")
