"""Prolog terms as Python data: from the harness's JSON, and from the text of a spec.

An atom is a `str`, a number an `int` or a `float`, a list a `tuple`, and an unbound variable None.
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias


@dataclass(frozen=True)
class String:
    text: str


@dataclass(frozen=True)
class Compound:
    name: str
    args: tuple[Term, ...]


@dataclass(frozen=True)
class Opaque:
    """Cyclic, huge or no data at all, such as a stream. Equal to nothing that a spec can say."""

    text: str


@dataclass(frozen=True)
class _Named:
    """A variable of the query, in a spec."""

    name: str


Term: TypeAlias = (
    "str | int | float | String | Compound | Opaque | _Named | tuple[Term, ...] | None"
)

_TOKEN = re.compile(
    r"""\s*(?:(?P<code>0'(?:\\.|''|[^\\]))|(?P<number>\d+(?:\.\d+)?(?:[eE][-+]?\d+)?)|(?P<word>\w+)
    |(?P<quoted>'(?:\\.|''|[^'\\])*'|"(?:\\.|""|[^"\\])*"|`(?:\\.|[^`\\])*`)
    |(?P<sign>[-+*/\\^<>=~:.?@\#&$]+|[!;])|(?P<mark>[()\[\]{},|]))""",
    re.VERBOSE,
)
_INFIX = {
    name: (priority, kind)
    for priority, kind, names in (
        (1200, "xfx", ":- -->"),
        (1100, "xfy", ";"),
        (1050, "xfy", "->"),
        (1000, "xfy", ","),
        (700, "xfx", r"= \= == \== < > =< >= =:= =\= @< @> @=< @>= =.. is"),
        (500, "yfx", r"+ - /\ \/ xor"),
        (400, "yfx", "* / // mod rem div << >>"),
        (200, "xfx", "**"),
        (200, "xfy", "^ :"),
    )
    for name in names.split()
}
_PREFIX = {"\\+": 900, "-": 200, "+": 200, "\\": 200}
_CODES = re.compile(r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|\[(\d{2,3}(?:,\d{2,3})+)\]""")
_WORDS = re.compile(r"(?=(?:.*?[^\W\d_]){2})[\w .,!?#*-]+")
_ESCAPES = {"n": "\n", "t": "\t"}


def from_json(data: Any) -> Term:
    if isinstance(data, list):
        return tuple(map(from_json, data))
    if not isinstance(data, dict):
        return data  # type: ignore[no-any-return]
    ((kind, content),) = data.items()
    if kind == "compound":
        return Compound(content[0], tuple(map(from_json, content[1:])))
    if kind == "number":
        try:
            return _number(content)
        except ValueError:
            return Opaque(content)
    return String(content) if kind == "string" else Opaque(content)


def _number(text: str) -> int | float:
    return int(text) if text.lstrip("-").isdigit() else float(text)


def parts(term: Term) -> Iterator[Term]:
    """The term and all within it, from left to right."""
    yield term
    inner = term.args if isinstance(term, Compound) else term if isinstance(term, tuple) else ()
    for part in inner:
        yield from parts(part)


def text_of(term: Term) -> str | None:
    """What an atom, a string, or a list of codes or characters spells."""
    if isinstance(term, String):
        return term.text
    if not isinstance(term, tuple):
        return term if isinstance(term, str) else None
    letters = [chr(x) if isinstance(x, int) and 0 <= x < 0x110000 else x for x in term]
    spelt = [letter for letter in letters if isinstance(letter, str) and len(letter) == 1]
    return "".join(spelt) if len(spelt) == len(term) else None


def matches(expected: Term, found: Term) -> bool:
    """Equality, but for rounding, and for text in double quotes, which may be read as a list."""
    if isinstance(expected, String):
        return not isinstance(found, str) and text_of(found) == expected.text
    if isinstance(expected, Compound) and isinstance(found, Compound):
        return expected.name == found.name and matches(expected.args, found.args)
    if isinstance(expected, tuple) and isinstance(found, tuple):
        return len(expected) == len(found) and all(map(matches, expected, found))
    if isinstance(expected, float) and isinstance(found, float):
        return math.isclose(expected, found, abs_tol=1e-12)
    return type(expected) is type(found) and expected == found


def quoted(text: str, mark: str = "'") -> str:
    """Any text as an atom, or with `"` as a string."""
    plain = (c if c.isprintable() and c not in (mark, "\\") else f"\\x{ord(c):x}\\" for c in text)
    return mark + "".join(plain) + mark


def codes_as_text(written: str) -> str:
    """A written term with `[72,105]` as `"Hi"`, which is that list where text is read as codes.

    A list counts if it spells two letters or more, with nothing else but digits and plain signs.
    """

    def as_text(found: re.Match[str]) -> str:
        text = "".join(chr(int(code)) for code in found[1].split(",")) if found[1] else ""
        return f'"{text}"' if _WORDS.fullmatch(text) else found[0]

    return _CODES.sub(as_text, written)


def parse_bindings(text: str) -> dict[str, Term]:
    """Read an answer as the top level shows it: `X = 1, Y = [a, b]`. Raises ValueError."""
    try:
        rest = _Parser(text.strip().removesuffix(".")).whole()
    except RecursionError:
        raise ValueError("the term is nested too deeply") from None
    bindings = {}
    while rest != "true":
        one, rest = rest.args if isinstance(rest, Compound) and rest.name == "," else (rest, "true")
        if not (isinstance(one, Compound) and one.name == "=" and isinstance(one.args[0], _Named)):
            raise ValueError("write an answer as Prolog shows it, such as `X = 1, Y = [a, b]`")
        for part in parts(one.args[1]):
            if isinstance(part, _Named):
                raise ValueError(f"`{part.name}` is a variable; write '{part.name}', or _")
        bindings[one.args[0].name] = one.args[1]
    return bindings


def _unquoted(text: str) -> str:
    inner = rf"\\(.)|{text[0]}({text[0]})"
    return re.sub(inner, lambda found: found[2] or _ESCAPES.get(found[1], found[1]), text[1:-1])


class _Parser:
    """Standard syntax with the standard operators."""

    def __init__(self, text: str) -> None:
        self._text, self._at = text.rstrip(), 0

    def whole(self) -> Term:
        term = self._term(1200)
        if self._at < len(self._text):
            raise self._stuck()
        return term

    def _stuck(self) -> ValueError:
        rest = self._text[self._at :].strip()
        return ValueError(f"not a Prolog term at `{rest[:20]}`" if rest else "the term ends early")

    def _peek(self) -> tuple[str, str]:
        found = _TOKEN.match(self._text, self._at)
        return (found.lastgroup or "", found[0].strip()) if found else ("", "")

    def _take(self, wanted: str | None = None) -> tuple[str, str]:
        found, token = _TOKEN.match(self._text, self._at), self._peek()
        if found is None or wanted not in (None, token[1]):
            raise self._stuck()
        self._at = found.end()
        return token

    def _skip(self, mark: str) -> bool:
        return self._peek()[1] == mark and bool(self._take())

    def _term(self, most: int) -> Term:
        left, own = self._primary(), 0
        while (name := self._peek()[1]) in _INFIX:
            priority, kind = _INFIX[name]
            if priority > most or own > priority - (kind != "yfx"):
                break
            self._take()
            left, own = Compound(name, (left, self._term(priority - (kind != "xfy")))), priority
        return left

    def _arguments(self) -> tuple[Term, ...]:
        found = [self._term(999)]
        while self._skip(","):
            found.append(self._term(999))
        return tuple(found)

    def _primary(self) -> Term:
        kind, token = self._take()
        if kind == "mark":
            return self._bracketed(token)
        if kind in ("number", "code"):
            return _number(token) if kind == "number" else ord(_unquoted(f"'{token[2:] or ' '}'"))
        if token[0] in '"`':
            return String(_unquoted(token))
        if kind == "word" and (token[0] == "_" or token[0].isupper()):
            return None if token[0] == "_" else _Named(token)
        name = _unquoted(token) if kind == "quoted" else token
        if self._text.startswith("(", self._at):
            self._take()
            compound = Compound(name, self._arguments())
            self._take(")")
            return compound
        if token == "-" and self._text[self._at : self._at + 1].isdigit():
            return -_number(self._take()[1])
        if token in _PREFIX and self._peek()[1] not in ("", ",", "|", ")", "]", "}"):
            return Compound(name, (self._term(_PREFIX[token]),))
        return name

    def _bracketed(self, opening: str) -> Term:
        term: Term
        if opening == "(":
            term = self._term(1200)
        elif opening == "{":
            term = "{}" if self._peek()[1] == "}" else Compound("{}", (self._term(1200),))
        elif opening == "[":
            items = () if self._peek()[1] == "]" else self._arguments()
            term = self._term(999) if self._skip("|") else ()
            for item in reversed(items):
                term = (item, *term) if isinstance(term, tuple) else Compound("[|]", (item, term))
        else:
            self._at -= 1
            raise self._stuck()
        self._take({"(": ")", "{": "}", "[": "]"}[opening])
        return term
