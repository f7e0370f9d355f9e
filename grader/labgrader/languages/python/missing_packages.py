"""Telling from a failed run that it needs a package which is not here."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterable

from labgrader.languages.obstacles import WINDOW, Obstacle
from labgrader.languages.python.files import imported_names

_NOT_IMPORTED = re.compile(r"No module named '([\w.]+)'|ImportError: (lib[\w.-]+): cannot open")


def missing_package(printed: str, code: Iterable[str], paths: Iterable[str]) -> Obstacle | None:
    """The package that `printed` asks for. `paths` are the files that the program was given."""
    uncaught = printed.rpartition("During handling of the above exception")[2]
    missing = ["".join(found) for found in _NOT_IMPORTED.findall(uncaught)]
    if "install" in printed.lower():  # it has caught the error, and says so in its own words
        imported = {n for text in code for n in imported_names(text)}
        said = imported.intersection(re.findall(r"\w+", printed.lower()))
        missing += sorted(said - sys.stdlib_module_names - {"as"})
    if not missing:
        return None
    name = missing[-1]
    if name.startswith(("_tkinter", "tkinter", "libtk")):
        return WINDOW
    top = name.partition(".")[0]
    is_own = any(top in path.removesuffix(".py").split("/") for path in paths)
    if is_own or (top != name and top in sys.stdlib_module_names):
        return None
    summary = f"It imports {top}, which is neither handed in nor installed. Is that allowed?"
    return Obstacle(summary, "imports a package that is not there")
