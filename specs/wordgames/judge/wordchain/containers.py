"""Whether the source really uses the standard containers that the handout demands."""

from __future__ import annotations

import re

from labgrader.api import Evidence, Fail, Review, Trial, judge

from ..source import SEARCH, SUFFIXES, leads_to
from ..wordlists import Tokens
from .cpp_types import CppSyntax

_OPERATIONS = {"pushes to": ("push", "emplace"), "pops from": ("pop",)}
_POINTERS = ("unique_ptr", "shared_ptr")


@judge
@leads_to(SEARCH)
def uses_containers(trial: Trial, containers: Tokens) -> None:
    """The program pushes to and pops from each of these standard containers."""
    bundle = trial.program.bundle
    sources = {path: bundle.text(path) for path in bundle.files if path.endswith(SUFFIXES)}
    syntax = CppSyntax(sources)
    doubts = []
    for container in containers:
        for operation, methods in _OPERATIONS.items():
            calls = list(syntax.calls(methods))
            types = [call.receiver for call in calls if call.receiver]
            pointees = [t.arguments[0] for t in types if t.name in _POINTERS and t.arguments]
            if container in {found.name for found in (*types, *pointees) if found}:
                continue
            unknown = next((call for call in calls if call.receiver is None), None)
            is_named = any(
                re.search(rf"\b{container}\s*[<({{\w]", text) for text in sources.values()
            )
            if not is_named or (unknown is None and syntax.is_complete):
                raise Fail(
                    f"{bundle.main} never {operation} a std::{container}. Comments, and code that "
                    "is never called, do not count.",
                    cause=f"no std::{container} is used",
                )
            doubts.append(
                Review(
                    f"A type could not be worked out from the source. Is it a std::{container} "
                    f"that the program {operation}?",
                    cause="a container's type is unclear",
                    evidence=Evidence(
                        location=unknown and bundle.location(unknown.path, unknown.line)
                    ),
                )
            )
    if doubts:
        raise doubts[0]
