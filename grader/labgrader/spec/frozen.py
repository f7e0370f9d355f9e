"""`frozen.json`: what judges learnt from the model solution, for a kit that holds none."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from labgrader.errors import InputError
from labgrader.formats import read_stored

FORMAT = 1
FROZEN = "frozen.json"

Answers = dict[str, dict[str, Any]]  # by "task/check scenario", then by the judge's own key


def frozen_bytes(answers: Mapping[str, Mapping[str, Any]]) -> bytes:
    return json.dumps({"format": FORMAT, "answers": answers}).encode() + b"\n"


def read_frozen(path: Path) -> Answers:
    """The answers in the file; none if there is no such file."""
    if not os.path.lexists(path):
        return {}
    answers = read_stored(path, FORMAT).get("answers")
    if not isinstance(answers, dict):
        raise InputError(f"{path}: it has no `answers`; get the lab's kit again")
    return answers
