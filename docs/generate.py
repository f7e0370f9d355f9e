"""Writes lab.schema.json, and the tables of spec.md, from the models and the generic judges."""

from __future__ import annotations

import inspect
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from labgrader.authoring.schema import lab_schema
from labgrader.judges import GENERIC
from labgrader.spec.models import LabSpec

DOCS = Path(__file__).parent
_GENERATED = re.compile(r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _default(model: dict[str, Any], key: str) -> str:
    if key in model.get("required", ()):
        return "required"
    value = model["properties"][key].get("default")
    if isinstance(value, bool):
        return "yes" if value else "no"
    if value in (None, "", []) or isinstance(value, dict):
        return ""
    return f"`{value if str(value).strip() else json.dumps(value)}`"


def _table(model: dict[str, Any]) -> str:
    rows = ["| Key | Default | Meaning |", "|---|---|---|"]
    for key, field in model["properties"].items():
        meaning = _one_line(field.get("description", "")).replace("|", "\\|")
        rows.append(f"| `{key}` | {_default(model, key)} | {meaning} |")
    return "\n".join(rows) + "\n"


def _models_in(node: Any, shared: dict[str, Any]) -> Iterator[dict[str, Any]]:
    if isinstance(node, dict):
        if "$ref" in node:
            yield from _models_in(shared.pop(node["$ref"].rpartition("/")[2], None), shared)
        if node.get("properties"):
            yield node
    for inner in (
        node.values() if isinstance(node, dict) else node if isinstance(node, list) else ()
    ):
        yield from _models_in(inner, shared)


def _judges() -> str:
    parts = []
    for name, judge in GENERIC.items():
        paragraphs = (inspect.getdoc(judge.function) or "").split("\n\n")
        parts += [f"### `{name}`\n", *(f"{_one_line(text)}\n" for text in paragraphs)]
        schema = judge.settings.json_schema()
        for number, model in enumerate(_models_in(schema, schema.pop("$defs", {}))):
            if number and "description" in model:
                parts.append(f"{_one_line(model['description'])}\n")
            parts.append(_table(model))
    return "\n".join(parts)


def generated() -> dict[Path, str]:
    lab = TypeAdapter(LabSpec).json_schema()
    models = {**lab["$defs"], "LabSpec": lab}

    def section(found: re.Match[str]) -> str:
        return (
            found[1] + (_judges() if found[2] == "judges" else _table(models[found[2]])) + found[3]
        )

    page = DOCS / "spec.md"
    return {
        page: _GENERATED.sub(section, page.read_text(encoding="utf-8")),
        DOCS / "lab.schema.json": lab_schema(),
    }


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text, encoding="utf-8")
