"""An output against its answer. By default, by the rules of Kattis's default output validator."""

from __future__ import annotations

import itertools
import math
import re
from collections.abc import Collection
from dataclasses import dataclass

from labgrader.errors import GraderError
from labgrader.spec.files import Comparison, Tolerance
from labgrader.text import clip, decode

_WORD = re.compile(rb"\S+")
_WORD_OR_SPACE = re.compile(rb"\S+|\s")
_DECIMAL = re.compile(rb"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", re.IGNORECASE)
_HEXADECIMAL = re.compile(rb"[-+]?0x([\da-f]+\.?[\da-f]*|\.[\da-f]+)(p[-+]?\d{1,3})?", re.I)
_LINE_END = re.compile(rb"(?<![ \t\r])[ \t\r]+$", re.MULTILINE)
_SPACES = {b" ": "a space", b"\t": "a tab", b"\n": "a line break", b"\r": "a carriage return"}
_LINES_AROUND = 2
_WIDTH = 70


@dataclass(frozen=True)
class Difference:
    summary: str
    cause: str
    context: str


def first_difference(
    output: bytes, answer: bytes, rules: Collection[Comparison], tolerance: Tolerance | None
) -> Difference | None:
    """Where the output first departs from the answer; None if it is right."""
    if "regex" in rules:
        return _unmatched(output, answer)
    if "included" in rules or "exact" in rules:
        output, answer = (_LINE_END.sub(b"", text).strip(b"\n") for text in (output, answer))
    if "included" in rules:
        return None if answer.strip() in output else _lacking("does not hold", answer)
    spaced = "space_sensitive" in rules or "exact" in rules
    cased = "case_sensitive" in rules or "exact" in rules
    token = _WORD_OR_SPACE if spaced else _WORD
    got, wanted = (
        token.findall(text) if spaced else text.split()
        for text in ((output, answer) if cased else (output.lower(), answer.lower()))
    )
    if got == wanted:
        return None
    pairs = enumerate(itertools.zip_longest(got, wanted, fillvalue=b""))
    index = next((n for n, (a, b) in pairs if a != b and not _close(a, b, tolerance)), None)
    if index is None:
        return None
    printed, expected = (_token_at(token, text, index) for text in (output, answer))
    summary, cause = _told(printed, expected, output, tolerance)
    context = [
        *_excerpt("Expected:", answer, expected),
        *_excerpt("Printed:", output, printed),
    ]
    return Difference(summary, cause, "\n".join(context))


def _number(word: bytes) -> float | None:
    try:
        value = float.fromhex(word.decode()) if _HEXADECIMAL.fullmatch(word) else math.nan
    except OverflowError:
        return None
    value = float(word) if _DECIMAL.fullmatch(word) else value
    return value if math.isfinite(value) else None


def _close(printed: bytes, expected: bytes, tolerance: Tolerance | None) -> bool:
    if tolerance is None or (wanted := _number(expected)) is None:
        return False
    got = _number(printed)
    margin = max(tolerance.absolute or 0, (tolerance.relative or 0) * abs(wanted))
    return got is not None and abs(got - wanted) <= margin


def _token_at(token: re.Pattern[bytes], text: bytes, index: int) -> re.Match[bytes] | None:
    return next(itertools.islice(token.finditer(text), index, None), None)


def _quoted(word: bytes) -> str:
    text = decode(word)
    return _SPACES.get(word) or repr(text if len(text) <= 60 else f"{text[:28]} ... {text[-28:]}")


def _told(
    printed: re.Match[bytes] | None,
    expected: re.Match[bytes] | None,
    output: bytes,
    tolerance: Tolerance | None,
) -> tuple[str, str]:
    """The summary and the cause."""
    if printed is None:
        assert expected is not None
        if not output.strip():
            return f"It printed nothing, where {_quoted(expected[0])} is expected.", "no output"
        summary = f"The output ends where {_quoted(expected[0])} is expected."
        return summary, "the output ends too early"
    line = output.count(b"\n", 0, printed.start()) + 1
    has = f"Line {line:,} of the output has {_quoted(printed[0])}"
    if expected is None:
        return f"{has} after the end of the answer.", "the output goes on too long"
    summary = f"{has} where {_quoted(expected[0])} is expected."
    got, wanted = _number(printed[0]), _number(expected[0])
    if got is None or wanted is None:
        return summary, "wrong output"
    if tolerance:
        return f"{summary} That is {abs(got - wanted):.3g} off.", "wrong output"
    if got == wanted and (b"." in printed[0] + expected[0] or len(printed[0]) < 16):
        return f"{summary} The value is right, but not how it is written.", "a number's form"
    return summary, "wrong output"


def _excerpt(heading: str, text: bytes, token: re.Match[bytes] | None) -> list[str]:
    """The lines around a token, or around the end, with a mark under it."""
    start, end = token.span() if token else (len(text.rstrip()),) * 2
    number = text.count(b"\n", 0, start) + 1
    *before, head = map(decode, text[:start].rsplit(b"\n", _LINES_AROUND + 1)[-_LINES_AROUND - 1 :])
    tail, *after = map(decode, text[start:].rstrip().split(b"\n", 2)[:2])
    head = head.replace("\t", " ")
    head = head if len(head) <= _WIDTH // 2 else f"...{head[-_WIDTH // 2 :]}"
    rows = [*before, head + tail, *after]
    shown = [
        f"{n:>6}  {row if len(row) <= _WIDTH else row[:_WIDTH] + '...'}".rstrip()
        for n, row in enumerate(rows, number - len(before))
    ]
    mark = "^" * min(len(decode(text[start:end])), _WIDTH - len(head)) if token else " ^ the end"
    shown.insert(len(before) + 1, " " * (8 + len(head)) + mark)
    return [heading, *shown]


def _unmatched(output: bytes, pattern: bytes) -> Difference | None:
    # A group's name is written `(?<name>` in JavaScript, which GitHub Classroom uses.
    written = re.sub(r"\(\?<(?=\w)", "(?P<", decode(pattern).removesuffix("\n"))
    try:
        found = re.search(written, decode(output).replace("\r\n", "\n").strip())
    except re.error as error:
        raise GraderError(f"its answer is no regular expression: {error}") from error
    return None if found else _lacking("does not match", pattern)


def _lacking(verb: str, answer: bytes) -> Difference:
    text = decode(answer).strip()
    if "\n" in text or len(text) > _WIDTH:
        return Difference(f"The output {verb} this text.", "wrong output", clip(text, 1000))
    return Difference(f"The output {verb} {text!r}.", "wrong output", "")
