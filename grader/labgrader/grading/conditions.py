"""What a run of the grader is given besides the lab and the submission."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from labgrader.languages.base import BuildMode
from labgrader.sandbox import Isolation
from labgrader.store import Store
from labgrader.terminal import Session


@dataclass(frozen=True)
class Conditions:
    """How a run grades, whatever the submission."""

    isolation: Isolation
    seed: int = 0
    store: Store = field(default_factory=dict[str, bytes])
    hide: Sequence[Path] = ()  # never visible in the sandbox: the class, the results
    mode: BuildMode = BuildMode.NORMAL
    session_type: type[Session] = Session  # `verify` varies the layout through a subclass
    make_sure: bool = True  # off for mutants: a fail is neither explained nor built again
    announce: Callable[[str], None] | None = None  # gets the id of each check that is started
