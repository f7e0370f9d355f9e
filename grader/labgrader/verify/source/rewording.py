"""The same program in other words. Only prose that is printed changes, and never its data."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from labgrader.verify.source.printing import Printing, Use
from labgrader.verify.source.tokens import Grammar, ParsedSource

_QUOTES = re.compile(r"""(\w*("{3}|'{3}(?!'')|"|'))(.*)\2""", re.DOTALL)
_PIECE = re.compile(
    r"""(?P<newline>\\n|~n|%n|\n)
    |\\(?:x[\da-fA-F]+\\?|[uU][\da-fA-F]{4,8}|N\{.*?\}|\d+\\?|.)(?:\[[\d;?]*[A-Za-z])?
    |(?P<value>%(?:\(\w+\))?[-+\#\d.*$,]*[hlzL]*[A-Za-z]|~(?:\d*|\*|`.)[A-Za-z]
        |\{(?:[^{}]|\{[^{}]*\})*\})
    |<\w+>|[\w/-]+\.[a-z]{1,4}\b|\w*[\d_]\w*  # a placeholder, a file's name, a code
    |(?P<word>\w+)""",
    re.VERBOSE | re.DOTALL,
)
_SENTENCE_END = re.compile(r"(?:[.!] +|\\n|~n|%n|\n)(?!(?:\\n|~n|%n|\s)*$)|[.!] +$")
_NOT_PROSE = {"st", "nd", "rd", "th", "true", "false", "none", "null", "nan", "inf"}
# One to one, so that equal messages stay equal and different ones different. It keeps lengths,
# and with them columns, and the letters of plural endings.
_LETTERS, _OTHERS = "aoubcdfghjklmnpqrtvwxz", "ouacdfghjklmnpqrtvwxzb"
_FOREIGN = str.maketrans(_LETTERS + _LETTERS.upper(), _OTHERS + _OTHERS.upper())
_BRANCHES = {"if", "elif", "else", "switch", "case", "match", "catch", "except"}


@dataclass(frozen=True)
class _Message:
    """The inside of a printed literal, with its escapes as they are written."""

    text: str
    words: list[re.Match[str]]  # those that are prose; there is at least one
    use: Use
    dialect: Grammar

    @property
    def last_sentence(self) -> int:
        """Where it starts. What stands before it in a prompt is news, such as "Too high! "."""
        ends = [found.end() for found in _SENTENCE_END.finditer(self.text)]
        return max(ends, default=0)

    def inserted(self, at: int, text: str) -> str:
        return self.text[:at] + text + self.text[at:]


def _other_words(message: _Message) -> str:
    text = message.text
    for word in message.words:
        text = text[: word.start()] + word[0].translate(_FOREIGN) + text[word.end() :]
    return text


def _no_prompts(message: _Message) -> str:
    start, use = message.last_sentence, message.use
    has_value = any(piece["value"] for piece in _PIECE.finditer(message.text, start))
    # A question that is asked only on some condition tells that the condition holds.
    telling = has_value or _BRANCHES & set(use.within) or not (start or use.opens)
    return message.text[:start] if use.prompt and not telling else message.text


def _numbers_in_prompts(message: _Message) -> str:
    words = [word for word in message.words if word.start() >= message.last_sentence]
    if not message.use.prompt or not words:
        return message.text
    return message.inserted(words[-1].end(), " (1 line, at most 100 characters)")


def _colour(message: _Message) -> str:
    escape = r"\e" if message.dialect is Grammar.PROLOG else r"\033"
    return message.inserted(message.words[0].start(), f"{escape}[1;32m") + f"{escape}[0m"


def _extra_lines(message: _Message) -> str:
    """Before each message that starts a line, but not between the rows of a table."""
    first = message.words[0]
    starts_line = not _PIECE.sub(
        lambda p: "" if p["newline"] else "x", message.text[: first.start()]
    )
    if (
        message.use.opens
        and starts_line
        and first[0][0].isupper()
        and "for" not in message.use.within
    ):
        return message.inserted(first.start(), r"=== Thanks for using this program ===\n\n")
    return message.text


STYLES: dict[str, Callable[[_Message], str]] = {
    "other words": _other_words,
    "no prompts": _no_prompts,
    "numbers in prompts": _numbers_in_prompts,
    "colour": _colour,
    "extra lines": _extra_lines,
}


@dataclass(frozen=True)
class TextChange:
    path: str
    line: int
    before: str
    after: str


@dataclass(frozen=True)
class Rewording:
    texts: dict[str, str]  # the files that changed
    changes: list[TextChange]


def reword(sources: Sequence[ParsedSource], style: str) -> Rewording:
    """`sources` are the files of one program."""
    texts: dict[str, str] = {}
    changes = []
    for source, start, message in reversed(list(_messages(sources))):
        if (after := STYLES[style](message)) != message.text:
            text = texts.get(source.path, source.text)
            texts[source.path] = text[:start] + after + text[start + len(message.text) :]
            changes.append(
                TextChange(source.path, text.count("\n", 0, start) + 1, message.text, after)
            )
    return Rewording(texts, changes[::-1])


def _messages(sources: Sequence[ParsedSource]) -> Iterator[tuple[ParsedSource, int, _Message]]:
    printing = Printing(sources)
    literals = [
        (source, token.start + len(quoted[1]), quoted[3], printing.use(source, at))
        for source in sources
        for at, token in enumerate(source.tokens)
        if token.kind == "string" and (quoted := _QUOTES.fullmatch(token.text))
    ]
    # A word that the program also compares or stores, such as `quit`, is data wherever it stands.
    data = _NOT_PROSE | {text.lower() for _, _, text, use in literals if use is None}
    for source, start, text, use in literals:
        pieces = (piece for piece in _PIECE.finditer(text) if piece["word"])
        words = [w for w in pieces if len(set(w[0].lower())) > 1 and w[0].lower() not in data]
        # The marks of a picture, such as "xoxo", make no word of three different letters.
        if use and any(len(set(word[0].lower())) > 2 for word in words):
            yield source, start, _Message(text, words, use, source.dialect)
