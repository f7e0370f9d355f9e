"""YAML as text, lists and mappings that remember their place.

Values are built from the parser's nodes, because `no`, `on` and `010` are words here: only the
model that a value is read into decides its type.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from labgrader.errors import InputError
from labgrader.text import decode_file, name_character

_MOST_NODES = 100_000
_DEEPEST = 60
_ODD_SPACE = re.compile(r" *(?:-|[\w-]+:)?([\xa0\u2000-\u200b\u202f\u3000])")
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_UNQUOTED = "if it is meant as text, put the value in quotes"
# The parser's complaints, in the words of someone who has never read the YAML standard.
_WORDINGS = {
    "nesting depth": "is nested too deeply",
    "mapping values are not allowed": "has one `: ` too many, or is indented too far; " + _UNQUOTED,
    "quoted scalar: found unexpected": "a quotation mark is never closed",
    "unknown escape": "a backslash within double quotes; use single quotes",
    "while parsing a flow": "a `[` or `{` is not closed as expected; " + _UNQUOTED,
    "could not find expected ':'": "should be `key: value`, with a space after the colon",
    "while parsing a block": "does not line up with the lines above, or has text after a quote",
    "cannot start any token": "a value starts with a sign that YAML reserves; " + _UNQUOTED,
    "alias": "`*` refers to no `&` above; " + _UNQUOTED,
    "single document": "`---` starts a second document; a file holds one",
}
_STARTS_EARLIER = ("quoted scalar", "flow", "simple key")


@dataclass(frozen=True, order=True)
class Place:
    file: Path
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


Problems = list[tuple[Place, str]]


class SpecError(InputError):
    """Every problem that was found, each with its file and line."""

    def __init__(self, problems: Sequence[tuple[Place, str]]) -> None:
        self.problems = sorted(set(problems))
        super().__init__("\n".join(f"{place}: {cause}" for place, cause in self.problems))


class Scalar(str):
    place: Place
    quoted = False  # `"1"` as opposed to `1`


class ListNode(list[Any]):
    place: Place
    implied = False  # its one item was written without the list


class MapNode(dict[str, Any]):
    """Its keys are Scalars."""

    place: Place

    def key_place(self, key: str) -> Place:
        return next((getattr(k, "place", self.place) for k in self if k == key), self.place)


Node = Scalar | ListNode | MapNode


def table(place: Place, content: dict[str, Any]) -> MapNode:
    made = MapNode(content)
    made.place = place
    return made


def items(place: Place, content: list[Any]) -> ListNode:
    made = ListNode(content)
    made.place = place
    return made


def entries(owner: MapNode, key: str) -> list[tuple[str, Node | None]]:
    """The names and values under `key`; none if it holds no mapping."""
    found = owner.get(key)
    return list(found.items()) if isinstance(found, MapNode) else []


def tables(owner: MapNode, key: str) -> list[MapNode]:
    """The mappings among the items or values under `key`."""
    found = owner.get(key)
    values = found.values() if isinstance(found, MapNode) else listed_nodes(found)
    return [value for value in values if isinstance(value, MapNode)]


def listed_nodes(node: object) -> list[Any]:
    """The items of a list, or of one that is written without its brackets."""
    return list(node) if isinstance(node, list) else [] if node is None else [node]


def read_yaml(path: Path, problems: list[tuple[Place, str]]) -> Node | None:
    """None if the file cannot be read at all. What is wrong is added to `problems`."""
    try:
        data = path.read_bytes()
    except OSError as error:
        problems.append((Place(path, 1), f"cannot be read: {error.strerror}"))
        return None
    return parse_yaml(decode_file(data), path, problems)


def parse_yaml(text: str, path: Path, problems: list[tuple[Place, str]]) -> Node | None:
    lines = text.split("\n")
    # YAML would take these for a part of the key or the value.
    if odd := [(n, found[1]) for n, row in enumerate(lines, 1) if (found := _ODD_SPACE.match(row))]:
        cause = "holds a {} where YAML needs a plain space"
        problems += [(Place(path, n), cause.format(name_character(space))) for n, space in odd]
        return None
    try:
        if _too_nested(text):
            raise RecursionError
        root = yaml.compose(text, Loader=_LOADER)
        if root is None:
            return table(Place(path, 1), {})
        return _Builder(path, problems).build(root, 0)
    except yaml.MarkedYAMLError as error:
        began = any(words in (error.context or "") for words in _STARTS_EARLIER)
        mark = (error.context_mark if began else error.problem_mark) or error.context_mark
        line = min(mark.line + 1 if mark else 1, len(lines))
        said = ": ".join(filter(None, (error.context, error.problem)))
        cause = next((ours for its, ours in _WORDINGS.items() if its in said), f"not YAML: {said}")
        if "tab character" in said and error.problem_mark:
            line = min(error.problem_mark.line + 1, len(lines))
        if re.match(r" *\t", lines[line - 1]):
            cause = "is indented with a tab; YAML needs spaces"
        problems.append((Place(path, line), cause))
    except yaml.YAMLError:
        unfit = (n for n, row in enumerate(lines, 1) if not row.replace("\t", "").isprintable())
        problems.append((Place(path, next(unfit, 1)), "holds a control character; is it text?"))
    except RecursionError:
        problems.append((Place(path, 1), "is nested too deeply, or repeats an anchor too often"))
    return None


def _too_nested(text: str) -> bool:
    """Asked first, since the C parser's own stack would overflow."""
    depth = 0
    for event in yaml.parse(text, Loader=_LOADER) if len(text) > 10_000 else ():
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > _DEEPEST:
            return True
    return False


class _Builder:
    def __init__(self, path: Path, problems: list[tuple[Place, str]]) -> None:
        self._path, self._problems, self._count = path, problems, 0

    def build(self, node: yaml.Node, depth: int) -> Node:
        self._count += 1
        if depth > _DEEPEST or self._count > _MOST_NODES:
            raise RecursionError
        place = Place(self._path, node.start_mark.line + 1)
        if not node.tag.startswith("tag:yaml.org"):
            self._problems.append((place, f"a value starts with `!`; {_UNQUOTED}"))
        if isinstance(node, yaml.SequenceNode):
            return items(place, [self.build(item, depth + 1) for item in node.value])
        if isinstance(node, yaml.MappingNode):
            return self._table(node, place, depth)
        scalar = Scalar(node.value)
        scalar.place, scalar.quoted = place, bool(getattr(node, "style", None))
        return scalar

    def _table(self, node: yaml.MappingNode, place: Place, depth: int) -> MapNode:
        made, merged = table(place, {}), table(place, {})
        for key_node, value_node in node.value:
            key, value = self.build(key_node, depth + 1), self.build(value_node, depth + 1)
            sources: list[Any] = value if isinstance(value, ListNode) else [value]
            if not isinstance(key, Scalar):
                self._problems.append((key.place, "a key must be text; put it in quotes"))
            elif key == "<<" and all(isinstance(source, MapNode) for source in sources):
                for source in reversed(sources):
                    merged.update(source)
            elif key in made:
                first = made.key_place(key).line
                self._problems.append(
                    (key.place, f"`{key}` is given twice (first on line {first})")
                )
            else:
                made[key] = value
        made.update({key: value for key, value in merged.items() if key not in made})
        return made
