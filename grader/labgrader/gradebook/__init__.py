"""The class folder on disk: results, people's decisions, and what is published from them."""

from labgrader.gradebook.deciding import Conflict, decide
from labgrader.gradebook.folder import ClassFolder

__all__ = ["ClassFolder", "Conflict", "decide"]
