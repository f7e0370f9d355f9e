"""A lab that is being put together."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any

from labgrader.authoring.yaml_text import as_yaml
from labgrader.languages import language_named, language_names
from labgrader.spec.models import FORMAT

_HEAD = "# yaml-language-server: $schema=lab.schema.json\n"


@dataclass(frozen=True)
class Hints:
    """What the teacher has said, where the tests do not tell."""

    language: str | None = None
    source: str | None = None


@dataclass
class Draft:
    title: str = ""
    tasks: dict[str, dict[str, Any]] = field(default_factory=dict)
    files: dict[str, bytes] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)  # what the teacher should look at
    # Code that lay beside the tests. It is the model solution if it passes them, else the starter.
    code: dict[str, bytes] = field(default_factory=dict)
    samples: dict[str, bool] = field(default_factory=dict)  # in submissions/: should it pass?

    def all_files(self) -> dict[str, str | bytes]:
        spec = {"format": str(FORMAT), "title": self.title, "tasks": self.tasks}
        text = as_yaml({key: value for key, value in spec.items() if value})
        return {**self.files, "lab.yaml": _HEAD + text}


def name_for(text: str, taken: Collection[str] = ()) -> str:
    """A name for a task or a check, made of `text` and unlike those that are taken."""
    plain = unicodedata.normalize("NFKD", text.lower()).encode("ascii", "ignore").decode()
    name = "-".join(re.findall(r"[a-z0-9]+", plain))[:60].strip("-") or "test"
    numbered = (f"{name}-{number}" for number in range(2, len(taken) + 3))
    return next(each for each in (name, *numbered) if each not in taken)


def language_of(file: str) -> str | None:
    """The bundled language that a file is written in."""
    suffix = PurePosixPath(file).suffix.lower()
    if suffix in (".h", ".hpp", ".hh"):
        return "cpp"
    fitting = [name for name in language_names({}) if suffix in language_named(name, {}).suffixes]
    return "c" if suffix == ".c" else next(iter(fitting), None)
