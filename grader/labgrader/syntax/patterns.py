"""Finding a teacher's own pattern, in ast-grep's notation."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any

from labgrader.errors import GraderError
from labgrader.syntax.nodes import Span, parts_of, span_of
from labgrader.syntax.outline import Outline

_IN_FUNCTION = "void function() {{ {}; }}"


def matches_of(outline: Outline, pattern: str | Mapping[str, Any]) -> Iterator[Span]:
    """Each place that fits a piece of code with `$X` for its free parts, or an ast-grep rule."""
    rule: Any = _rule(outline, pattern) if isinstance(pattern, str) else _plain(pattern)
    for path, root in outline.roots.items():
        try:
            found = root.find_all({"rule": rule})
        except Exception as error:  # its parser and its reader of rules raise different kinds
            cause = str(error).strip().rpartition("\n")[2].strip()
            raise GraderError(f"The lab's `pattern: {pattern}` cannot be used: {cause}") from error
        yield from (span_of(path, node) for node in found)


def _plain(node: object) -> object:
    if isinstance(node, Mapping):
        return {str(key): _plain(value) for key, value in node.items()}
    return [_plain(each) for each in node] if isinstance(node, list) else str(node)


def _rule(outline: Outline, pattern: str) -> dict[str, Any]:
    """Outside a function, C would read `free($X)` as a declaration."""
    code = re.sub(r"\$\$\$\w*(?=\s*})", "x;", pattern)
    code = re.sub(r"\$+(\w*)", r"x\1", code)
    if outline.grammar != "python":
        tree = outline.parse(_IN_FUNCTION.format(code))
        body = tree.find(kind="block" if outline.grammar == "java" else "compound_statement")
        if not tree.find(kind="ERROR") and (first := next(iter(parts_of(body)), None)):
            is_expression = first.kind() == "expression_statement" and parts_of(first)
            kind = (parts_of(first)[0] if is_expression else first).kind()
            if kind != "function_definition":
                return {"pattern": {"context": _IN_FUNCTION.format(pattern), "selector": kind}}
    if outline.parse(code).find(kind="ERROR"):
        raise GraderError(f"The lab's `pattern: {pattern}` is not a whole expression or statement.")
    return {"pattern": str(pattern)}
