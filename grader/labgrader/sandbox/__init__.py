"""Isolation and limits. All that a student wrote, and every tool that reads it, runs in here."""

from labgrader.sandbox.box import Sandbox, best_isolation, scratch_folder, why_not
from labgrader.sandbox.isolation import PYTHON, Isolation, installation_of, open_to_all
from labgrader.sandbox.limits import Limits, Status, Stop
from labgrader.sandbox.process import CommandOutput, Launch, Pipe, Process, run
from labgrader.sandbox.users import is_root

__all__ = [
    "PYTHON",
    "CommandOutput",
    "Isolation",
    "Launch",
    "Limits",
    "Pipe",
    "Process",
    "Sandbox",
    "Status",
    "Stop",
    "best_isolation",
    "installation_of",
    "is_root",
    "open_to_all",
    "run",
    "scratch_folder",
    "why_not",
]
