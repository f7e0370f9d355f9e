"""A small working lab to start from."""

from __future__ import annotations

import os
from collections.abc import Mapping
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
    """The sample lab's files, by name."""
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
    return files


def write_new(folder: Path, files: Mapping[str, str | bytes]) -> list[str]:
    """Write the files and the editors' schema, and return their names. Nothing is overwritten."""
    files = {**files, "lab.schema.json": lab_schema()}
    for name, content in files.items():
        path = folder / name
        is_same = name != "lab.yaml" and path.is_file() and path.read_bytes() == content
        if os.path.lexists(path) and not is_same:
            raise InputError(f"{path}: it is already there; choose another folder")
    for name, content in files.items():
        if not (folder / name).exists():
            write_atomically(folder / name, content)
    return sorted(files)
