"""Isolation and limits. All that a student wrote, and every tool that reads it, runs in here."""

from labgrader.sandbox.box import Sandbox
from labgrader.sandbox.choosing import best_isolation, why_not
from labgrader.sandbox.isolation import Isolation, can_reach
from labgrader.sandbox.limits import Limits, Status, Stop
from labgrader.sandbox.process import CommandOutput, Launch, Pipe, Process, run
from labgrader.sandbox.users import is_root, open_to_all, readable_cache, scratch_folder
from labgrader.sandbox.visible import PYTHON, installation_of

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
    "can_reach",
    "installation_of",
    "is_root",
    "open_to_all",
    "readable_cache",
    "run",
    "scratch_folder",
    "why_not",
]
