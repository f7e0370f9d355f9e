"""A source file as lines of tokens, for colouring it and for finding things in it."""

from __future__ import annotations

from functools import cache, lru_cache
from pathlib import PurePosixPath

from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name, get_lexer_for_filename
from pygments.token import Comment, Keyword, Name, Number, Operator, String
from pygments.util import ClassNotFound

DEFINED, STRING = "f", "s"  # these and the other styles are also the names of CSS classes
_STYLES = (
    (Comment.Preproc, "k"),
    (Comment.PreprocFile, "n"),
    (Comment, "c"),
    (String.Doc, "c"),
    (Keyword, "k"),
    (Operator.Word, "k"),
    (String, STRING),
    (Number, "n"),
    (Name.Function, DEFINED),
    (Name.Class, DEFINED),
    (Name.Tag, DEFINED),
)
# Suffixes that several languages claim.
_LEXERS = {".pl": "prolog", ".pro": "prolog", ".h": "cpp"}
_LONGEST_READ = 100_000  # characters; beyond that, Pygments takes seconds

Line = list[tuple[str, str]]  # a style, which may be empty, and its text


@lru_cache(maxsize=64)
def styled_lines(text: str, path: str) -> list[Line]:
    """Each line's pieces, with neighbours of one style joined."""
    lexer = _lexer(PurePosixPath(path).suffix.lower() if len(text) <= _LONGEST_READ else "")
    lines: list[Line] = [[]]
    for token, value in lexer.get_tokens(text):
        style = _style(token)
        for index, part in enumerate(value.split("\n")):
            if index:
                lines.append([])
            line = lines[-1]
            if line and line[-1][0] == style:
                line[-1] = style, line[-1][1] + part
            elif part:
                line.append((style, part))
    return lines[:-1]


def language(path: str) -> str:
    """Pygments' name for a file's language."""
    return _lexer(PurePosixPath(path).suffix.lower()).aliases[0]


@cache
def _lexer(suffix: str) -> Lexer:
    try:
        if suffix in _LEXERS:
            return get_lexer_by_name(_LEXERS[suffix], stripnl=False)
        return get_lexer_for_filename(f"a{suffix}", stripnl=False)
    except ClassNotFound:
        return get_lexer_by_name("text", stripnl=False)


@cache
def _style(token: tuple[str, ...]) -> str:
    return next((style for kind, style in _STYLES if token[: len(kind)] == kind), "")
