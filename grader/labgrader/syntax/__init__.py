"""What source code defines, imports and refers to, read from its syntax tree with ast-grep."""

from __future__ import annotations

from collections.abc import Mapping

from labgrader.syntax.cfamily import COutline, CppOutline
from labgrader.syntax.java import JavaOutline
from labgrader.syntax.outline import Outline
from labgrader.syntax.python import PythonOutline

OUTLINES: Mapping[str, type[Outline]] = {
    "c": COutline,
    "cpp": CppOutline,
    "java": JavaOutline,
    "python": PythonOutline,
}
