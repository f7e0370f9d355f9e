"""The one reader of numbers in text, as people in any locale print them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

# A hyphen after a digit or a letter is a dash: 1-100, guess-2.
_SIGN = r"(?<![\w)-])[-−]"
_EXPONENT = r"(?:[eE][-+]?[0-9]{1,3}\b)?"
_UNSIGNED = rf"(?:[0-9]+(?:\.[0-9]+)?|(?<![\w.])\.[0-9]+){_EXPONENT}"
NUMBER = re.compile(rf"(?:{_SIGN})?{_UNSIGNED}")  # as a program's source or a spec writes one

_SYMBOL = "[$¢£¥\u20a0-\u20bf]"
_CURRENCY = rf"(?:[A-Z]{{0,2}}{_SYMBOL}|[Kk]r\.?|SEK|NOK|DKK|EUR|USD|GBP|CHF|Rs\.?)[ \xa0\u202f]?"
_MINUS = rf"{_SIGN}|(?<!\S)–"
_THIN = "'’\xa0\u2009\u202f٬"  # marks that stand between thousands and never in a list
_ORDINAL = re.compile(r"#(?:st|nd|rd|th|:[ae])\b")
_PLURAL = re.compile(r"(?<=[a-z]{2})(?:ies|y|e?s+(?:es)?|e)\b")


class Token(NamedTuple):
    """A number, and where it stands in a text."""

    start: int
    end: int
    value: Decimal

    def __str__(self) -> str:
        return str(self.value)


Notation = re.Pattern[str]


def _notation(point: str, comma: str = "(?!)", minus: str = _MINUS, after: str = "") -> Notation:
    """The pattern of a number. Its digits match `point` or `comma`, by their decimal mark."""
    sign = rf"(?:(?P<minus>{minus})(?P<currency>{_CURRENCY})?)?"
    return re.compile(rf"{sign}(?:(?P<comma>{comma})|(?P<point>{point})){after}")


def _thousands(marks: str) -> str:
    """The pattern of a whole number with one of `marks` between its groups of digits."""
    return rf"(?<!\d[.,])[1-9]\d{{0,2}}(?:[{marks}]\d{{3}})+(?!\d)"


_ALONE = r"(?![.,]?\d)"
_GROUPED = rf"(?:{_thousands(f',_ {_THIN}')}|[1-9]\d?(?:,\d\d)+,\d{{3}}\b|\d+)(?:[.٫]\d+)?"

# It joins digits only where no other reading is likely: 1,400.50 and $1,400, but not 1,400.
PLAIN = _notation(
    rf"(?:{_thousands(',')}\.\d+|(?<={_SYMBOL}){_thousands(',')}){_ALONE}"
    rf"|{_thousands(_THIN)}(?:\.\d+)?|{_UNSIGNED}",
    comma=rf"{_thousands(f'.{_THIN}')},\d+{_ALONE}",
)
DECIMAL_COMMA = _notation(_UNSIGNED, comma=rf"\d+,\d+{_EXPONENT}")
# A reader that knows what to look for takes the first of these in which it appears.
NOTATIONS = (
    PLAIN,
    _notation(
        r"[0-9]+(?:\.[0-9]+)?", minus=rf"(?<![0-9)-])[-−]|{_MINUS}"
    ),  # Difference-7 and 1,200.5
    DECIMAL_COMMA,
    _notation(_GROUPED),  # 1,400 and 1 400.5
    _notation(
        _UNSIGNED, comma=rf"{_thousands(f'. {_THIN}')}(?:,\d+)?|\d+,\d+"
    ),  # 1.400 and 1 400,5
    _notation(_GROUPED, minus=rf"{_MINUS}|\((?={_CURRENCY}[\d.,]+\))"),  # a debt, as in ($5.50)
    _notation(_GROUPED, minus=rf"(?:{_MINUS}) ?"),  # - $5.50
    _notation(_UNSIGNED, comma=r"\d+,\d+", after=r"(?P<percent>[ \xa0\u202f]?%)?"),  # 44% is 0.44
)


def tokens_in(text: str, notation: Notation = PLAIN) -> list[Token]:
    """The numbers in a text, in their order."""
    return [Token(*found.span(), _value(found)) for found in notation.finditer(text)]


def _value(found: re.Match[str]) -> Decimal:
    digits = found["point"] or found["comma"].replace(".", "").replace(",", ".")
    if not digits.isdigit():
        digits = re.sub(f"[,_ {_THIN}]", "", digits).replace("٫", ".")
    value = Decimal(f"-{digits}" if found["minus"] else digits)
    return value.scaleb(-2) if found.lastgroup == "percent" else value


def readings(text: str) -> Iterator[list[Token]]:
    """Each different way to read a text's numbers, the plainest first."""
    seen = []
    for notation in NOTATIONS:
        if (tokens := tokens_in(text, notation)) not in seen:
            seen.append(tokens)
            yield tokens


def numbers_in(text: str) -> list[float]:
    """The numbers in a text, in their order. `-$1,400.50` is one number, and `1,400` is two."""
    return [float(token.value) for token in tokens_in(text)]


def wording_of(text: str) -> str:
    """A text that is equal for two replies that say the same thing about different numbers.

    `1st try: 1 point` and `2nd try: 30 points` have the same wording. It is for comparing, not
    for showing.
    """
    masked = _ORDINAL.sub("#", PLAIN.sub(r"\g<currency>#", text).casefold())
    return " ".join(_PLURAL.sub("", masked).split())
