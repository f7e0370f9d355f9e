"""Prolog, run by SWI-Prolog. Judges reach this package as `labgrader.api.prolog`."""

from labgrader.errors import GraderError
from labgrader.languages.base import Program
from labgrader.languages.prolog.language import Prolog, PrologProgram
from labgrader.languages.prolog.terms import (
    Compound,
    String,
    Term,
    matches,
    parse_bindings,
    parts,
    text_of,
)
from labgrader.languages.prolog.toplevel import LIMIT, Ending, QueryAnswer, Response, Toplevel

__all__ = [
    "LANGUAGE",
    "LIMIT",
    "Answer",
    "Compound",
    "Ending",
    "Response",
    "String",
    "Term",
    "Toplevel",
    "consult",
    "matches",
    "parse_bindings",
    "parts",
    "text_of",
]

LANGUAGE = Prolog()
Answer = QueryAnswer  # `prolog.Answer` to a judge


def consult(
    program: Program, files: dict[str, bytes] | None = None, strings: str | None = None
) -> Toplevel:
    """A fresh run, which ends the one before. `strings` is `double_quotes` while it loads."""
    if not isinstance(program, PrologProgram):
        raise GraderError("This judge needs `language: prolog`.")
    return program.consult(files, strings)
