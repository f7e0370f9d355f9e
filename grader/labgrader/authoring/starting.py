"""A small working lab to start from."""

from __future__ import annotations

import os
from pathlib import Path
from string import Template
from typing import Any

import yaml

from labgrader.atomic import write_atomically
from labgrader.authoring.schema import lab_schema
from labgrader.errors import InputError

_SAMPLE_FILE = Path(__file__).with_name("sample.yaml")
if not _SAMPLE_FILE.exists():
    raise InputError("This labgrader came with a kit, which holds no sample lab to start from.")
_SAMPLE: dict[str, Any] = yaml.load(_SAMPLE_FILE.read_bytes(), yaml.BaseLoader)
LANGUAGES = list(_SAMPLE["languages"])


def sample_lab(language: str) -> dict[str, str]:
    code = _SAMPLE["languages"][language]
    source = code["source"]
    files = {
        name: Template(text).safe_substitute(source=source, language=language)
        for name, text in _SAMPLE["files"].items()
    }
    files[f"reference/{source}"] = code["solution"]
    files[f"starter/{source}"] = code["starter"]
    for name, replacements in _SAMPLE["submissions"].items():
        text = code["solution"]
        for old, new in replacements.items():
            text = text.replace(old, new)
        files[f"submissions/{name}/{source}"] = text
    return {**files, "lab.schema.json": lab_schema()}


def write_lab(folder: Path, language: str) -> list[str]:
    """Never overwrites a file. Gives the names of those written."""
    files = sample_lab(language)
    for name in files:
        if os.path.lexists(folder / name):
            raise InputError(f"{folder / name}: it is already there; choose another folder")
    for name, text in files.items():
        write_atomically(folder / name, text)
    return sorted(files)
