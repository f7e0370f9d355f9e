"""Source text as Pygments reads it."""

from __future__ import annotations

import functools

from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, is_token_subtype


@functools.lru_cache(maxsize=256)
def without_comments(text: str, lexer: str) -> str:
    """The text with each comment blanked out. Lines keep their numbers."""
    tokens = get_lexer_by_name(lexer).get_tokens_unprocessed(text + "\n")
    return "".join(
        " " + "\n" * value.count("\n")
        if is_token_subtype(kind, Comment) and kind not in (Comment.Preproc, Comment.PreprocFile)
        else value
        for _, kind, value in tokens
    )
