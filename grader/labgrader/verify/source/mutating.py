"""Small mistakes made on purpose: another operator, another constant, a statement dropped."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from labgrader.verify.source.printing import Printing
from labgrader.verify.source.tokens import CONTROL, Grammar, ParsedSource

_ARITHMETIC = {"+": ["-"], "-": ["+"], "*": ["+"], "/": ["*"], "//": ["*"]}
_COMMON = {
    **_ARITHMETIC,
    "<": ["<=", ">="],
    "<=": ["<", ">"],
    ">": [">=", "<="],
    ">=": [">", "<"],
    "==": ["!="],
    "!=": ["=="],
    "+=": ["-="],
    "-=": ["+="],
    "*=": ["+="],
    "/=": ["*="],
    "%": ["*"],
    "&": ["|"],
    "|": ["&"],
    "|=": ["&="],
    "&=": ["|="],
    "break": ["continue"],
    "continue": ["break"],
    "min": ["max"],
    "max": ["min"],
}
_SHIFTS = {"<<": [">>"], ">>": ["<<"]}
_C_LIKE = {
    **_COMMON,
    "&&": ["||"],
    "||": ["&&"],
    "!": [""],
    "++": ["--"],
    "--": ["++"],
    "true": ["false"],
    "false": ["true"],
}
_SWAPS = {
    Grammar.C: {**_C_LIKE, **_SHIFTS},
    Grammar.JAVA: {**_C_LIKE, **_SHIFTS},
    Grammar.CPP: _C_LIKE,  # its shifts are nearly always streams
    Grammar.PYTHON: {
        **_COMMON,
        **_SHIFTS,
        "and": ["or"],
        "or": ["and"],
        "not": [""],
        "True": ["False"],
        "False": ["True"],
    },
    Grammar.PROLOG: {
        **_ARITHMETIC,
        "<": ["=<", ">="],
        "=<": ["<", ">"],
        ">": [">=", "=<"],
        ">=": [">", "<"],
        "=:=": ["=\\="],
        "=\\=": ["=:="],
        "==": ["\\=="],
        "\\==": ["=="],
        "=": ["\\="],
        "\\=": ["="],
        "\\+": [""],
        "mod": ["//"],
        "is": ["="],
    },
}
_IN_TYPES = {"::", ",", "*", "&", ".", "?", "[", "]"}
_UNDROPPABLE = {
    *CONTROL,
    *("else", "elif", "do", "case", "default", "using", "typedef", "except", "finally", "with"),
    *("import", "from", "def", "class", "pass", "global", "nonlocal"),
}


@dataclass(frozen=True)
class Mutant:
    path: str
    line: int
    before: str  # the line's text
    after: str
    text: str  # of the whole file


_Edit = tuple[int, int, str]  # the first token, the last token, and what replaces them


def mutants_of(source: ParsedSource, program: Sequence[ParsedSource]) -> list[Mutant]:
    """In the order of their lines. `program` holds `source` and the files that go with it."""
    printing, text = Printing(program), source.text
    drops = _dropped_goals(source) if source.dialect is Grammar.PROLOG else _dropped(source)
    # That a prompt may be left out is what the rewordings demand.
    drops = (edit for edit in drops if not _is_prompt(source, printing, edit))
    mutants = {}
    for first, last, new in sorted([*_operators(source), *_constants(source, printing), *drops]):
        start, end = source.tokens[first].start, source.tokens[last].end
        if source.dialect is Grammar.PROLOG and _in_directive(source, first):
            continue
        if not new and text[end : end + 1] == " ":
            end += 1
        left, right = text[:start].rpartition("\n")[2], text[end:].partition("\n")[0]
        before = left + text[start:].partition("\n")[0]
        changed, line = text[:start] + new + text[end:], text.count("\n", 0, start) + 1
        after = left + new + right
        mutants[changed] = Mutant(source.path, line, before.strip(), after.strip(), changed)
    return list(mutants.values())


def _is_prompt(source: ParsedSource, printing: Printing, edit: _Edit) -> bool:
    span = range(edit[0], edit[1] + 1)
    uses = [use for at in span if (use := printing.use(source, at))]
    return any(u.prompt and u.opens for u in uses) and "=" not in map(source.at, span)


def _in_directive(source: ParsedSource, at: int) -> bool:
    start = next((i for i in range(at, -1, -1) if source.kind(i - 1) in ("end", "")), 0)
    return source.at(start) in (":-", "?-")


def _type_arguments(source: ParsedSource, at: int) -> range:
    """The tokens of `<...>`, if those that start here are a type's and no comparisons."""
    depth = 0
    if source.dialect in (Grammar.CPP, Grammar.JAVA) and source.at(at) == "<":
        for end in range(at, len(source.tokens)):
            word = source.at(end)
            if word in ("<", ">", ">>"):
                depth += 1 if word == "<" else -len(word)
            elif source.kind(end) not in ("name", "number") and word not in _IN_TYPES:
                break
            if depth <= 0:
                return range(at, end + 1)
    return range(at, at)


def _operators(source: ParsedSource) -> Iterator[_Edit]:
    in_types = {i for at in range(len(source.tokens)) for i in _type_arguments(source, at)}
    for at, token in enumerate(source.tokens):
        if at in in_types or source.at(at - 1) == "operator":
            continue
        if token.text in ("*", "&", "&&") and not _is_between_values(source, at):
            continue
        for new in _SWAPS[source.dialect].get(token.text, ()):
            yield at, at, new


def _is_between_values(source: ParsedSource, at: int) -> bool:
    """As opposed to `char *text`, `Game& game`, `*pointer` and `*arguments`."""
    token = source.tokens[at]
    follows_value = source.kind(at - 1) != "sign" or source.at(at - 1) in (")", "]")
    before, after = source.text[token.start - 1 : token.start], source.text[token.end :][:1]
    return follows_value and before.isspace() == after.isspace() and after not in ",)"


def _constants(source: ParsedSource, printing: Printing) -> Iterator[_Edit]:
    for at, token in enumerate(source.tokens):
        if token.kind == "number" and (
            found := re.match(r"(0|[1-9]\d*)(?![\dxXbBoO_'])", token.text)
        ):
            value, rest = int(found[0]), token.text[found.end() :]
            yield from ((at, at, f"{new}{rest}") for new in (value + 1, value - 1) if new >= 0)
        elif token.kind == "char" and (found := re.fullmatch(r"(0?')([!-~])('?)", token.text)):
            other = chr(ord(found[2]) + (-1 if found[2] in "zZ9~[&" else 1))
            yield at, at, found[1] + other + found[3]
        elif token.kind == "string" and not printing.use(source, at):
            is_word = re.fullmatch(r"""(["'])[^\W_]+\1""", token.text)
            if is_word and not (source.at(at - 1) in ("", ";", "{") and source.at(at + 1) == ";"):
                yield at, at, token.text[:-2] + token.text[-1]


def _dropped(source: ParsedSource) -> Iterator[_Edit]:
    is_python = source.dialect is Grammar.PYTHON
    bodies = [function.body for function in source.functions()]
    for at, token in enumerate(source.tokens):
        previous = source.at(at - 1)
        after_heading = previous == ")" and source.at(source.partner.get(at - 1, 0) - 1) in CONTROL
        starts = previous in ("", ";", "{", "}") or (
            not is_python and (after_heading or previous in ("else", "do"))
        )
        if not starts or source.bracketed[at] or token.text in _UNDROPPABLE:
            continue
        if token.kind != "name" and token.text not in ("++", "--", "*"):
            continue
        end = next((i for i in source.level(at) if source.at(i) in (";", "}")), at)
        if source.at(end) != ";":
            continue
        if is_python:
            if ":" not in map(source.at, source.level(at, end)):
                yield at, end - 1, "pass"
        elif any(at in body for body in bodies) and not _is_needed(source, at):
            yield at, end, ";"


def _is_needed(source: ParsedSource, at: int) -> bool:
    """A declaration, or the return of a value: without it, the program would not build."""
    if source.at(at) == "return":
        return source.at(at + 1) != ";"
    if source.kind(at) != "name":
        return False
    while source.at(at + 1) in ("::", "."):
        at += 2
    after = _type_arguments(source, at + 1).stop
    is_array = source.at(after) == "[" and source.at(after + 1) == "]"
    return is_array or source.kind(after) == "name" or source.at(after) in ("&", "*")


def _dropped_goals(source: ParsedSource) -> Iterator[_Edit]:
    start = 0
    for end in [at for at, token in enumerate(source.tokens) if token.kind == "end"]:
        yield start, end, ""
        for body in source.split(range(start, end), ":-")[1:]:
            yield from ((goal[0], goal[-1], "true") for goal in _goals(source, body))
        start = end + 1


def _goals(source: ParsedSource, body: range) -> Iterator[range]:
    for goal in source.split(body, ",", ";", "->", "*->"):
        if goal and source.at(goal[0]) == "(" and source.partner.get(goal[0]) == goal[-1]:
            yield from _goals(source, goal[1:-1])
        elif goal and source.at(goal[0]) != "true":
            yield goal
