"""Writes lab.schema.json, and the tables of spec.md and commands.md, from the code."""

from __future__ import annotations

import inspect
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click
from pydantic import TypeAdapter

from labgrader.authoring.schema import lab_schema
from labgrader.cli import main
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


def _commands() -> str:
    top = click.Context(main, info_name="labgrader")
    parts = []
    for name in main.list_commands(top):
        command = main.get_command(top, name)
        assert command is not None
        context = click.Context(command, top, name)
        usage = " ".join(["labgrader", name, *command.collect_usage_pieces(context)])
        parts += [f"## `{name}`\n", f"```text\n{usage}\n```\n"]
        parts += [
            f"{_one_line(text)}\n" for text in inspect.cleandoc(command.help or "").split("\n\n")
        ]
        options = (each for each in command.params if isinstance(each, click.Option))
        records = filter(None, (option.get_help_record(context) for option in options))
        rows = [f"| `{flag}` | {_one_line(meaning)} |" for flag, meaning in records]
        rows = [re.sub(r"(?<=\w)\|(?=\w)", r"\\|", row) for row in rows]
        parts += ["\n".join(["| Option | Meaning |", "|---|---|", *rows, ""])] if rows else []
    return "\n".join(parts)


def generated() -> dict[Path, str]:
    lab = TypeAdapter(LabSpec).json_schema()
    models = {**lab["$defs"], "LabSpec": lab}

    def section(found: re.Match[str]) -> str:
        writer = {"judges": _judges, "commands": _commands}.get(found[2])
        return found[1] + (writer() if writer else _table(models[found[2]])) + found[3]

    pages = (DOCS / "spec.md", DOCS / "commands.md")
    return {
        **{page: _GENERATED.sub(section, page.read_text(encoding="utf-8")) for page in pages},
        DOCS / "lab.schema.json": lab_schema(),
    }


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text, encoding="utf-8")
