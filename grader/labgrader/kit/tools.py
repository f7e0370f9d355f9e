"""Which programs a lab needs, and the command that installs them here."""

from __future__ import annotations

import re
import shutil
from collections.abc import Iterable
from pathlib import Path

from labgrader.grading.lab import Lab
from labgrader.languages.calls import valgrind
from labgrader.sandbox import is_root
from labgrader.spec.models import Task
from labgrader.suites.tools import tools_for

SETUP_SCRIPT = Path(__file__).with_name("templates") / "setup.sh"


def helpers_of(task: Task) -> dict[str, bool]:
    """What the task's checks need besides its languages, and whether each is installed."""
    helpers = {tool.package: tool.is_installed for tool in tools_for(task)}
    if valgrind.needed_by(task):
        helpers["valgrind"] = bool(shutil.which("valgrind"))
    return helpers


def tools_of(lab: Lab) -> list[str]:
    """All that the lab needs, by the names that the set-up script knows."""
    tasks = lab.tasks.values()
    programs = (p for task in tasks for each in lab.languages(task).values() for p in each.programs)
    return list(dict.fromkeys([*programs, *(tool for task in tasks for tool in helpers_of(task))]))


def install_command(tools: Iterable[str]) -> tuple[str, list[str]]:
    """One line for this system's package manager, and the tools that it has no package of."""
    installers, table = _table("INSTALLERS"), _table("PACKAGES")
    manager = next(filter(shutil.which, installers), None)
    if manager is None:
        return "", list(tools)
    column = table.pop("tool").index(manager)
    cells = {tool: table[tool][column] if tool in table else "-" for tool in tools}
    packages = " ".join(dict.fromkeys(cell for cell in cells.values() if cell != "-"))
    sudo = "" if manager == "brew" or is_root() else "sudo "
    refresh = f"{sudo}apt-get update && " if manager == "apt-get" else ""
    line = f"{refresh}{sudo}{' '.join(installers[manager])} {packages.replace(',', ' ')}"
    return line if packages else "", [tool for tool, cell in cells.items() if cell == "-"]


def _table(name: str) -> dict[str, list[str]]:
    """The script runs before Python is set up, so the tables live there."""
    (rows,) = re.findall(rf"^{name}='\n(.*?)^'", SETUP_SCRIPT.read_text("utf-8"), re.M | re.S)
    return {key: rest for key, *rest in map(str.split, rows.splitlines())}
