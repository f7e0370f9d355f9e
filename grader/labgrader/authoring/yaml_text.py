"""Writing YAML, and adding to a teacher's file so that its comments stay."""

from __future__ import annotations

import io
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.resolver import VersionedResolver

from labgrader.errors import InputError
from labgrader.spec.models import Scenario
from labgrader.text import decode_file


class _AllText(VersionedResolver):
    """As in a spec, `no` and `010` are words, and so are written back as they stand."""

    @property
    def versioned_resolver(self) -> dict[str, Any]:
        return {}


def _yaml(indent: int = 2) -> YAML:
    yaml = YAML()
    yaml.Resolver, yaml.preserve_quotes, yaml.width = _AllText, True, 1 << 20
    yaml.indent(mapping=indent, sequence=indent + 2, offset=indent)
    return yaml


def inline(value: object) -> Any:
    """Lists and mappings that will be written in brackets, with text for every other value."""
    made: CommentedMap | CommentedSeq
    if isinstance(value, dict):
        made = CommentedMap({key: inline(item) for key, item in value.items()})
    elif isinstance(value, list):
        made = CommentedSeq(map(inline, value))
    else:
        return f"{value:g}" if isinstance(value, float) else str(value)
    made.fa.set_flow_style()
    return made


def as_yaml(value: object, indent: int = 2) -> str:
    text = io.StringIO()
    _yaml(indent).dump(value, text)
    return text.getvalue()


@dataclass(frozen=True)
class SavedFile:
    """A YAML file, as its editor saved it."""

    path: Path
    original: bytes

    @classmethod
    def read(cls, path: Path) -> SavedFile:
        return cls(path, path.read_bytes())

    def load(self) -> Any:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of an anchor's name that is used again
            return _yaml().load(decode_file(self.original))

    def saved(self, root: CommentedMap) -> bytes:
        """`root` with the file's indentation, line ends and, where it can hold it, encoding."""
        before = decode_file(self.original)
        indents = (len(row) - len(row.lstrip()) for row in before.split("\n") if row.endswith(":"))
        after = as_yaml(root, min(filter(None, indents), default=2))
        for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252"):
            for newline in ("\n", "\r\n"):
                old, new = (t.replace("\n", newline) for t in (before, after))
                data = new.encode(encoding, "replace")
                if old.encode(encoding, "replace") == self.original and decode_file(data) == after:
                    return data
        return after.encode()


def with_scenario(file: SavedFile, keys: Sequence[str], scenario: dict[str, Any]) -> bytes:
    """The file's content with a scenario added to the check at `keys`, which may be new."""
    root = check = file.load()
    growing = None  # the outermost node that gets a new last entry
    for key in keys:
        if key not in check:
            if growing is None:
                growing, comment = check, _take_last_comment(check)
            check[key] = CommentedMap()
        check = check[key]
        if not isinstance(check, CommentedMap):
            raise InputError(f"{file.path}: `{key}` should be `key: value` lines")
    if growing is None:
        growing = check.get("scenarios", check)
        comment = _take_last_comment(growing)
    if "scenarios" not in check:
        own = CommentedMap()
        for key in [key for key in check if key in Scenario.model_fields]:
            if key in check.ca.items:
                own.ca.items[key] = check.ca.items.pop(key)
            own[key] = check.pop(key)
        check["scenarios"] = CommentedSeq([own] if own else [])
    check["scenarios"].append(_yaml().load(f"{as_yaml(scenario)}{comment}"))
    return file.saved(root)


def _take_last_comment(node: Any) -> str:
    """Remove and return the lines after the node. They are about what comes next."""
    while isinstance(node, CommentedMap | CommentedSeq) and node and not node.fa.flow_style():
        last = list(node)[-1] if isinstance(node, dict) else len(node) - 1
        for token in node.ca.items.get(last, ()):
            if hasattr(token, "value"):
                own, newline, following = token.value.partition("\n")
                token.value = own + newline
                return str(following)
        node = node[last]
    return ""
