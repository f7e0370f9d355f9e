"""The judges that a lab can name: generic ones, borrowed sets, and those of its own code."""

from __future__ import annotations

import functools
import importlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import yaml

from labgrader.grading.lab_code import code_path, load_code, place_of
from labgrader.judges import GENERIC, RESERVED
from labgrader.spec.nodes import Place, Scalar, SpecError
from labgrader.spec.reading import BUNDLED
from labgrader.spec.validation import suggestion
from labgrader.trials.judge import Judge, judges_in


@functools.cache
def judge_sets() -> dict[str, str]:
    """For each name that `judges:` takes, a bundled lab or `LAB.MODULE`."""
    table = BUNDLED / "judges.yaml"  # a kit's labgrader has no bundled labs
    return yaml.safe_load(table.read_bytes()) if table.is_file() else {}


@dataclass
class Registry:
    judges: dict[str, Judge] = field(default_factory=lambda: dict(GENERIC))
    folders: list[Path] = field(default_factory=list)  # of the labs whose code was loaded
    helpers: list[Path] = field(default_factory=list)  # other modules that their code imported
    problems: list[tuple[Place, str]] = field(default_factory=list)

    def is_generic(self, name: str) -> bool:
        return self.judges[name] is GENERIC.get(name)

    def add_set(self, name: Scalar) -> None:
        if name in judge_sets():
            lab, _, module = judge_sets()[name].partition(".")
            self.add_lab(BUNDLED / lab, module)
        elif name != "generic":
            cause = f"there is no set of judges `{name}`; {suggestion(name, judge_sets())}"
            self.problems.append((name.place, cause))

    def add_lab(self, folder: Path, part: str = "") -> None:
        """Register the judges of a lab's code, or of the module `part` of it."""
        try:
            path = code_path(folder)
            if path is None:
                return
            code = load_code(path)
        except SpecError as error:
            self.problems += error.problems
            return
        self.folders.append(folder)
        self.helpers += code.helpers.values()
        module = importlib.import_module(f".{part}", code.module.__name__) if part else code.module
        for name, judge in judges_in(module).items():
            self._add(name, judge)

    def _add(self, name: str, judge: Judge) -> None:
        earlier = self.judges.get(name, judge)
        if earlier is judge or judge.replaces or (self.is_generic(name) and name not in RESERVED):
            self.judges[name] = judge
            return
        place = place_of(earlier.function)
        other = "a generic judge" if self.is_generic(name) else f"the judge in {place.file}"
        cause = (
            f"`{name}` is already the name of {other}; rename this one, "
            "or write `@judge(replaces=True)` if it is to take that one's place"
        )
        self.problems.append((place_of(judge.function), cause))


def registry_for(sets: Sequence[Scalar], folders: Sequence[Path]) -> Registry:
    """The judges of a lab with these `judges:`. `folders` are its own, then those it extends."""
    registry = Registry()
    for name in sets:
        registry.add_set(name)
    for folder in reversed(folders):
        registry.add_lab(folder)
    return registry
