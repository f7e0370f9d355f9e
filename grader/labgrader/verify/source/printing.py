"""Which string literals a program prints and uses for nothing else, and which are prompts.

In doubt a literal counts as data: a rewording that changed behaviour would accuse a fair check.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from labgrader.verify.source.tokens import Grammar, ParsedSource

_C_PRINTS = {"printf", "puts", "fprintf", "fputs"}
_PRINTS = {
    Grammar.C: _C_PRINTS,
    Grammar.CPP: {*_C_PRINTS, "print", "println"},
    Grammar.JAVA: {"print", "println", "printf", "format"},
    Grammar.PYTHON: {"print", "input", "write"},
    Grammar.PROLOG: {"write", "writeln", "print", "format"},
}
_READ = re.compile(
    r"cin|stdin|scanf|getchar|gets|input|next(Int|Line|Double|Long|Float)?|readLine"
    r"|read|read_term|read_line_to_\w+|read_string|get_char|get_code"
)
_SCREEN = {"stdout", "stderr", "out", "err", "user_output", "user_error"}
_STREAMS = {"cout", "cerr", "clog"}
_JUMPS = {"{", "}", "return", "break", "continue", "else", "for", "case"}
_LINE_END = re.compile(
    r"""(std::)?(endl|flush)|["'](\\n|\s)*["']|(end|flush|file)=.*|\[\]|stdout"""
)
_ASKING = re.compile(r"""([?:>](\\n|~n|%n|\s)*| )["']+$""")


@dataclass(frozen=True)
class Use:
    """How a token is printed."""

    opens: bool  # it is the first thing that its statement prints
    prompt: bool  # the last thing before a read
    within: tuple[str, ...]  # the first words of the statements around it


@dataclass(frozen=True)
class _Statement:
    parts: list[range]  # what it prints, in order
    end: int
    reads: bool = False  # by itself, as Python's input() does


class Printing:
    """The files of one program."""

    def __init__(self, sources: Sequence[ParsedSource]) -> None:
        self._sources = sources
        self._functions = [(source, f) for source in sources for f in source.functions()]
        self._defined = {function.name for _, function in self._functions}
        self._readers: set[str] = set()  # functions that begin with a read
        self._printers: dict[str, tuple[int, bool]] = {}  # the argument, and whether it prompts
        self._uses: dict[tuple[str, int], Use] = {}
        for _ in range(3):  # helpers that call helpers
            self._readers |= {f.name for s, f in self._functions if self._reads(s, f.body.start)}
            self._uses = {(s.path, at): use for s in sources for at, use in self._printed(s)}
            self._printers.update(self._find_printers())
        self._uses.update(list(self._constants()))

    def use(self, source: ParsedSource, at: int) -> Use | None:
        return self._uses.get((source.path, at))

    def _printed(self, source: ParsedSource) -> Iterator[tuple[int, Use]]:
        for at in range(len(source.tokens)):
            if not (statement := self._statement(source, at)):
                continue
            texts = ["".join(map(source.at, part)) for part in statement.parts]
            said = [n for n, text in enumerate(texts) if not _LINE_END.fullmatch(text)]
            reads = statement.reads or self._reads(source, statement.end)
            for number in said:
                part = statement.parts[number]
                for operand in _operands(source, part):
                    for index in operand:
                        last = reads and number == said[-1] and index == operand[-1]
                        asks = source.kind(index) == "name" or _ASKING.search(source.at(index))
                        # One of two texts, chosen by a condition, is an answer and no prompt.
                        whole = operand.start == part.start and "if" not in map(source.at, part)
                        opens = whole and number == said[0] and index == operand.start
                        prompt = last and whole and (statement.reads or bool(asks))
                        yield index, Use(opens, prompt, source.within[at])

    def _statement(self, source: ParsedSource, at: int) -> _Statement | None:
        word = source.at(at)
        if word in _STREAMS and source.at(at + 1) == "<<":
            ends = (i for i in source.level(at) if source.at(i) in (";", ")", ",", "&&", "||", "}"))
            end = next(ends, at + 2)
            return _Statement(source.split(range(at + 2, end), "<<", "+"), end)
        if source.at(at + 1) != "(":
            return None
        inside = source.inside(at + 1)
        arguments = source.split(inside, ",")
        reads = word == "input"
        if word in self._printers:
            position, reads = self._printers[word]
            arguments = arguments[position : position + 1]
        elif word in self._defined or not _prints_on_screen(source, at, arguments):
            return None
        parts = [part for argument in arguments for part in source.split(argument, "+")]
        return _Statement([part for part in parts if part], inside.stop + 1, reads)

    def _reads(self, source: ParsedSource, start: int) -> bool:
        """Whether a read comes next, with nothing printed and no jump before it."""
        for at in range(start, len(source.tokens)):
            word, called = source.at(at), source.at(at + 1) == "("
            if (statement := self._statement(source, at)) and statement.parts:
                return False
            if called and word in self._defined:
                return word in self._readers
            is_stream = word in ("cin", "stdin")
            if _READ.fullmatch(word) and (called or is_stream):
                return True
            if word == "}" and source.at(source.partner.get(at, 0) - 1) == "do":
                continue
            alternative = source.dialect is Grammar.PROLOG and word == ";"
            if word == "return" and at == start:
                continue
            if word in _JUMPS or source.kind(at) == "end" or alternative:
                return False
        return False

    def _only_printed(self, places: list[tuple[ParsedSource, int]]) -> Use | None:
        uses = [use for source, at in places if (use := self.use(source, at))]
        if not uses or len(uses) < len(places):
            return None
        return replace(
            uses[0], opens=all(u.opens for u in uses), prompt=all(u.prompt for u in uses)
        )

    def _find_printers(self) -> Iterator[tuple[str, tuple[int, bool]]]:
        """Helpers such as `ask(prompt)`."""
        names = [function.name for _, function in self._functions]
        for source, function in self._functions:
            for position, name in enumerate(function.parameters):
                places = [(source, at) for at in function.body if source.at(at) == name]
                use = self._only_printed(places)
                if use and names.count(function.name) == 1:
                    yield function.name, (position, use.prompt)
                    break

    def _constants(self) -> Iterator[tuple[tuple[str, int], Use]]:
        """`GREETING = "..."`."""
        for source in self._sources:
            for at, token in enumerate(source.tokens):
                assigned = source.at(at - 1) == "=" and source.at(at + 1) == ";"
                if token.kind == "string" and assigned and source.dialect is not Grammar.PROLOG:
                    places = [
                        (other, index)
                        for other in self._sources
                        for index, each in enumerate(other.tokens)
                        if each.text == source.at(at - 2) and other.at(index + 1) != "="
                    ]
                    if use := self._only_printed(places):
                        # Which of several texts it holds may be the very answer.
                        within = (*use.within, *source.within[at])
                        yield (source.path, at), replace(use, within=within)


def _prints_on_screen(source: ParsedSource, at: int, arguments: list[range]) -> bool:
    word = source.at(at)
    if word not in _PRINTS[source.dialect]:
        return False
    if source.at(at - 1) in (".", "->") and source.dialect is not Grammar.PROLOG:
        return source.at(at - 2) in _SCREEN and (
            source.dialect is not Grammar.JAVA or source.at(at - 4) == "System"
        )
    if source.dialect is Grammar.JAVA or (word == "write" and source.dialect is Grammar.PYTHON):
        return False
    streams = [span for span in arguments if source.at(span.start) == "file"]
    if word in ("fprintf", "fputs"):
        streams = [arguments[0 if word == "fprintf" else -1]]
    elif source.dialect is Grammar.PROLOG and len(arguments) > (2 if word == "format" else 1):
        streams = arguments[:1]
    return all(source.at(span.stop - 1) in _SCREEN for span in streams)


def _operands(source: ParsedSource, span: range) -> Iterator[range]:
    """The runs of literals, and the bare names, whose text is printed as it is."""
    if not span:
        return
    level = {source.at(at): at for at in reversed(list(source.level(span.start, span.stop)))}
    strings = next((at for at in span if source.kind(at) != "string"), span.stop)
    formatted = source.at(strings) == "%" or source.at(strings + 1) in ("format", "formatted")
    if source.at(span.start) == "(" and source.partner.get(span.start) == span[-1]:
        for part in source.split(span[1:-1], "+"):
            yield from _operands(source, part)
    elif "?" in level and ":" in level:
        yield from _operands(source, range(level["?"] + 1, level[":"]))
        yield from _operands(source, range(level[":"] + 1, span.stop))
    elif "if" in level and "else" in level:
        yield from _operands(source, range(span.start, level["if"]))
        yield from _operands(source, range(level["else"] + 1, span.stop))
    elif strings == span.stop or (strings > span.start and formatted):
        yield range(span.start, strings)
    elif len(span) == 1 and source.kind(span.start) == "name":
        yield span
