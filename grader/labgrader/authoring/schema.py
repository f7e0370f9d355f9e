"""The JSON Schema of lab.yaml and task files, for editors.

The models describe a spec once it is spelled out. An editor sees the short forms, and gives
`5` and `yes` types of their own, so the models' schema is widened to what may be written.
"""

from __future__ import annotations

import inspect
import json
from typing import Any

from pydantic import TypeAdapter, ValidationError

from labgrader.judges import GENERIC
from labgrader.spec.models import LabSpec
from labgrader.trials.judge import Judge

Schema = dict[str, Any]

_TRUTH_WORDS = ["yes", "no", "on", "off", "Yes", "No", "YES", "NO"]
_JUDGED_BY = ("expect", "scenarios", "steps", "by_hand", "suite", "cases")
_REMOVE = {"const": "remove", "description": "Drops what the extended lab has under this name."}


def lab_schema() -> str:
    judges = GENERIC
    adapters = {"": TypeAdapter(LabSpec), **{name: each.settings for name, each in judges.items()}}
    parts, shared = TypeAdapter.json_schemas([(k, "validation", a) for k, a in adapters.items()])
    models: Schema = _widened(shared["$defs"])
    settings = {name: _widened(parts[name, "validation"]) for name in judges}
    models["Expect"] = _expect(judges, settings)
    complete = _short_forms(models)
    schema = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "A labgrader lab, or one of its task files",
        "if": {"anyOf": [{"required": ["checks"]}, {"required": ["source"]}]},
        "then": _ref("Task"),
        "else": {**_ref("LabSpec"), "if": {"required": ["extends"]}, "else": complete},
        "$defs": models,
    }
    return json.dumps(schema, indent=1, ensure_ascii=False) + "\n"


def _ref(name: str) -> Schema:
    return {"$ref": f"#/$defs/{name}"}


def _widened(node: Any) -> Any:
    if isinstance(node, list):
        return [_widened(item) for item in node]
    if not isinstance(node, dict):
        return node
    # A key named `title` under `properties` holds a schema; pydantic's own titles are text.
    wide = {k: _widened(v) for k, v in node.items() if k != "title" or not isinstance(v, str)}
    if wide.get("type") == "string" and not {"enum", "const"} & wide.keys():
        wide["type"] = ["string", "number", "boolean"]
        wide.pop("format", None)
    elif wide.get("type") == "boolean":
        wide["enum"] = [True, False, *_TRUTH_WORDS]
        del wide["type"]
    return wide


def _expect(judges: dict[str, Judge], settings: dict[str, Schema]) -> Schema:
    """Other names are allowed, since a lab may bring judges of its own."""
    bare = [name for name, judge in judges.items() if _needs_no_settings(judge)]
    described = {
        name: {
            "description": inspect.getdoc(judge.function),
            **({"anyOf": [settings[name], {"type": "null"}]} if name in bare else settings[name]),
        }
        for name, judge in judges.items()
    }
    others = {"type": "string", "not": {"enum": list(judges)}}
    return {"anyOf": [{"type": "object", "properties": described}, {"enum": bare}, others]}


def _needs_no_settings(judge: Judge) -> bool:
    try:
        judge.settings.validate_python({})
    except ValidationError:
        return False
    return True


def _short_forms(models: Schema) -> Schema:
    """Allow them in the models. Gives what only a lab that extends no other must have."""
    lab, task, check, scenario = (models[n] for n in ("LabSpec", "Task", "Check", "Scenario"))
    for step in (scenario, models["Step"]):
        said = step["properties"]["expect"]["description"]
        step["properties"]["expect"] = {**_ref("Expect"), "description": said}
    file, text = {"anyOf": [_ref("DataFile"), {"type": "string"}]}, {"type": "string"}
    for owner in (task, scenario, models["Suite"]):
        owner["properties"]["files"]["additionalProperties"] = file
    for key in ("input", "answer"):
        said = models["Case"]["properties"][key]["description"]
        models["Case"]["properties"][key] = {**file, "description": said}
    for key, model in (("suite", "Suite"), ("cases", "Case")):
        one = {"anyOf": [text, _ref(model)]}
        said = scenario["properties"][key]["description"]
        several = {"type": "array", "items": one}
        scenario["properties"][key] = {"anyOf": [*one["anyOf"], several], "description": said}
    said = scenario["properties"]["validator"]["description"]
    named = {"type": "object", "additionalProperties": file}
    scenario["properties"]["validator"] = {"anyOf": [text, named], "description": said}
    check["properties"] |= scenario["properties"]
    task["properties"]["checks"]["additionalProperties"] = {"anyOf": [_ref("Check"), _REMOVE]}
    lab["properties"]["tasks"]["additionalProperties"] = {
        "anyOf": [_ref("Task"), _REMOVE, {"type": "string"}]
    }
    del check["required"]
    judged = {"anyOf": [{"required": [key]} for key in _JUDGED_BY]}
    whole_task = {
        "required": task.pop("required"),
        "properties": {"checks": {"additionalProperties": judged}},
    }
    return {
        "required": lab.pop("required"),
        "properties": {"tasks": {"additionalProperties": whole_task}},
    }
