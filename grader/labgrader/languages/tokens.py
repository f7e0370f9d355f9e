"""Source text as Pygments reads it."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from typing import Literal

from pygments.lexer import RegexLexer
from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, String, is_token_subtype

Span = tuple[Literal["code", "comment", "directive", "string", "char"], int, str]

_LONGEST_LEXED = 300_000  # characters; a longer file holds a table, and would take seconds


def spans(text: str, lexer: str) -> Iterator[Span]:
    """The text piece by piece: what kind each is, where it starts, and what it holds."""
    reader = get_lexer_by_name(lexer)
    if isinstance(reader, RegexLexer) and lexer in ("c", "cpp"):
        # Outside functions it looks for their headings, which takes most of its time.
        tokens = reader.get_tokens_unprocessed(text + "\n", ("function",))
    else:
        tokens = reader.get_tokens_unprocessed(text + "\n")
    for start, kind, value in tokens:
        if is_token_subtype(kind, Comment):
            is_directive = kind in (Comment.Preproc, Comment.PreprocFile)
            yield "directive" if is_directive else "comment", start, value
        elif is_token_subtype(kind, String):
            yield "char" if kind is String.Char else "string", start, value
        else:
            yield "code", start, value


@functools.lru_cache(maxsize=256)
def without_comments(text: str, lexer: str) -> str:
    """The text with each comment blanked out. Lines keep their numbers."""
    if len(text) > _LONGEST_LEXED:
        return text
    return "".join(
        " " + "\n" * value.count("\n") if kind == "comment" else value
        for kind, _, value in spans(text, lexer)
    )
