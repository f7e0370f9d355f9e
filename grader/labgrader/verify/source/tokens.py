"""Source text as tokens, in one shape for every language.

Python's line ends and indentation become `;`, `{` and `}` of no width, so that its statements and
blocks are found as C's are.
"""

from __future__ import annotations

import io
import itertools
import re
import tokenize
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum

from labgrader.languages import language_named
from labgrader.languages.base import Language
from labgrader.languages.tokens import spans


class Grammar(Enum):
    """The languages whose sources can be edited, by their names."""

    C = "c"
    CPP = "cpp"
    JAVA = "java"
    PYTHON = "python"
    PROLOG = "prolog"

    @property
    def language(self) -> Language:
        return language_named(self.value, {})


LANGUAGES = "C, C++, Java, Python and Prolog"


def dialect_of(path: str) -> Grammar | None:
    """The language that a file is written in, if it can be edited. A header is taken for C++."""
    name = path.lower()
    found = (each for each in Grammar if name.endswith(tuple(each.language.suffixes)))
    is_header = name.endswith(Grammar.CPP.language.code_suffixes)
    return next(found, Grammar.CPP if is_header else None)


@dataclass(frozen=True)
class SourceToken:
    kind: str  # name, number, string, raw (a string without escapes), char, sign, end (of a clause)
    text: str
    start: int
    end: int


@dataclass(frozen=True)
class Definition:
    name: str
    parameters: tuple[str, ...]
    body: range


# Pygments finds comments and strings, but cuts an operator into its characters.
_C_LIKE = re.compile(
    r"(?P<number>\.?\d(?:[eE][-+]|'\w|[\w.])*)|(?P<name>[\w$]+)"
    r"|(?P<sign><<=|>>=|::|->|\+\+|--|&&|\|\||<<|>>|[-+*/%&|^<>=!]=|\S)"
)
# Its Prolog lexer ends a quoted atom at \', so that language is read here.
_PROLOG = re.compile(
    r"""(?P<skip>%[^\n]*|/\*.*?\*/)
    |(?P<char>0'(?:\\.|''|.))
    |(?P<string>"(?:\\x?[\da-fA-F]+\\|\\.|""|[^"\\])*"|'(?:\\x?[\da-fA-F]+\\|\\.|''|[^'\\])*')
    |(?P<raw>`[^`]*`)
    |(?P<number>\d\w*(?:\.\d\w*)?)
    |(?P<name>\w+)
    |(?P<end>\.(?=\s|%|\Z))
    |(?P<sign>[-+*/\\^<>=~:.?@\#&$]+|\S)""",
    re.VERBOSE | re.DOTALL,
)
_RAW = re.compile(r'\w*R"')
_LAYOUT = {tokenize.NEWLINE: ";", tokenize.INDENT: "{", tokenize.DEDENT: "}"}
_PYTHON_KINDS = {tokenize.NAME: "name", tokenize.NUMBER: "number", tokenize.OP: "sign"}
CONTROL = frozenset({"if", "for", "while", "switch", "catch", "try", "synchronized"})


def _matched(text: str, pattern: re.Pattern[str], start: int, end: int) -> Iterator[SourceToken]:
    for found in pattern.finditer(text, start, end):
        if found.lastgroup != "skip":
            yield SourceToken(found.lastgroup or "", found[0], *found.span())


def _lexed(text: str, dialect: Grammar) -> Iterator[SourceToken]:
    if dialect is Grammar.PROLOG:
        yield from _matched(text, _PROLOG, 0, len(text))
        return
    for kind, group in itertools.groupby(spans(text, dialect.language.lexer), lambda s: s[0]):
        pieces = list(group)
        start, end = pieces[0][1], pieces[-1][1] + len(pieces[-1][2])
        if kind == "code":
            yield from _matched(text, _C_LIKE, start, end)
        elif kind in ("string", "char"):
            is_raw = _RAW.match(text, start)
            yield SourceToken("raw" if is_raw else kind, text[start:end], start, end)


def _python(text: str) -> list[SourceToken]:
    starts = [0, *itertools.accumulate(len(line) + 1 for line in text.split("\n"))]
    tokens: list[SourceToken] = []
    opened: list[int] = []  # from Python 3.12 on, an f-string comes in pieces
    for found in tokenize.generate_tokens(io.StringIO(text).readline):
        start, end = (starts[row - 1] + column for row, column in (found.start, found.end))
        name = tokenize.tok_name[found.type]
        if name.endswith("STRING_START"):
            opened.append(start)
        elif name.endswith("STRING_END"):
            start = opened.pop()
        if opened:
            continue
        if name.endswith(("STRING", "STRING_END")):
            kind = "raw" if re.match("(?i)f?[rb]", text[start:end]) else "string"
            tokens.append(SourceToken(kind, text[start:end], start, end))
        elif found.type in _LAYOUT:
            if found.type == tokenize.INDENT:
                tokens.pop()  # the end of the block's heading
            tokens.append(SourceToken("sign", _LAYOUT[found.type], start, start))
        elif found.type in _PYTHON_KINDS:
            tokens.append(SourceToken(_PYTHON_KINDS[found.type], found.string, start, end))
    return tokens


class ParsedSource:
    """One file. Tokens are known by their index, and any index outside the file is empty."""

    def __init__(self, path: str, text: str, dialect: Grammar) -> None:
        self.path, self.text, self.dialect = path, text, dialect
        if dialect is not Grammar.PYTHON:
            self.tokens = list(_lexed(text, dialect))
        else:
            try:
                self.tokens = _python(text)
            except (SyntaxError, tokenize.TokenError):
                self.tokens = []
        self.partner: dict[int, int] = {}  # of each bracket
        self.within: list[tuple[str, ...]] = []  # the first words of the statements around a token
        self.bracketed: list[bool] = []  # whether it stands directly in ( ) or [ ]
        self._match_brackets()

    def _match_brackets(self) -> None:
        opened: list[tuple[int, str]] = []
        head = ""
        for at, token in enumerate(self.tokens):
            head = head or token.text
            self.within.append((*(word for i, word in opened if self.at(i) == "{"), head))
            self.bracketed.append(bool(opened) and self.at(opened[-1][0]) != "{")
            if token.text in ("(", "[", "{"):
                opened.append((at, head))
            elif token.text in (")", "]", "}") and opened:
                start, head = opened.pop()
                self.partner.update({start: at, at: start})
            if token.text in ("{", "}", ";") and all(self.at(i) == "{" for i, _ in opened[-2:]):
                head = ""

    def at(self, index: int) -> str:
        return self.tokens[index].text if 0 <= index < len(self.tokens) else ""

    def kind(self, index: int) -> str:
        return self.tokens[index].kind if 0 <= index < len(self.tokens) else ""

    def level(self, start: int, stop: int | None = None) -> Iterator[int]:
        """The indexes from `start` on, stepping over brackets, up to the end of the one around."""
        at = start
        while at < (len(self.tokens) if stop is None else stop):
            yield at
            if self.partner.get(at, at) < at:
                return
            at = self.partner.get(at, at) + 1

    def split(self, span: range, *separators: str) -> list[range]:
        cuts = [at for at in self.level(span.start, span.stop) if self.at(at) in separators]
        return [range(a + 1, b) for a, b in itertools.pairwise([span.start - 1, *cuts, span.stop])]

    def inside(self, bracket: int) -> range:
        return range(bracket + 1, self.partner.get(bracket, bracket + 1))

    def functions(self) -> Iterator[Definition]:
        for at, token in enumerate(self.tokens):
            if token.kind != "name" or token.text in CONTROL or self.at(at + 1) != "(":
                continue
            after = self.level(self.inside(at + 1).stop + 1)
            stops = ("{", ";", ")", "(", "=")
            brace = next((i for i in after if self.at(i) in stops), -1)
            is_python = self.dialect is Grammar.PYTHON
            if self.at(brace) == "{" and (self.at(at - 1) == "def" or not is_python):
                spans = [self.split(span, "=")[0] for span in self.split(self.inside(at + 1), ",")]
                names = (self.at(span[0 if is_python else -1]) for span in spans if span)
                yield Definition(
                    token.text, tuple(n for n in names if n != "self"), self.inside(brace)
                )
