from __future__ import annotations

import importlib.metadata
import importlib.util
import platform
import re
import shlex
import shutil
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace

import click

from labgrader.errors import GraderError
from labgrader.grading.lab import load_lab
from labgrader.kit.tools import install_command, tools_of_language
from labgrader.languages import language_named, language_names
from labgrader.languages.base import BUILD_LIMITS
from labgrader.languages.tools import require_tool
from labgrader.sandbox import Isolation, Launch, Sandbox, Stop, best_isolation, run, why_not
from labgrader.spec.languages import LanguageSpec
from labgrader.spec.reading import bundled_labs
from labgrader.terminal import Session
from labgrader.text import printable

_EXTRAS = {
    "cluster": ("distributed", "grade --scheduler"),
    "similarity": ("copydetect", "grade --similarity"),
}


@click.command("doctor")
@click.argument("lab_name", metavar="[LAB]", required=False)
def command(lab_name: str | None) -> None:
    """Say what this machine can grade, and what it lacks.

    Exits with 3 if LAB, or without one a bundled lab, cannot be graded here.
    """
    labs = [load_lab(name) for name in ([lab_name] if lab_name else bundled_labs())]
    own = labs[0].spec.languages if lab_name else {}
    needed = {lab.name: dict.fromkeys(t.language for t in lab.tasks.values()) for lab in labs}
    languages = needed[labs[0].name] if lab_name else language_names(own)
    isolation = best_isolation()

    version = importlib.metadata.version("labgrader")
    click.echo(f"labgrader {version}, Python {platform.python_version()}, {platform.system()}")
    _section("Machine", {"sandbox": _sandbox(isolation), "turns": _turns(isolation)})
    tried = {name: _try_language(name, own, isolation) for name in languages}
    _section("Languages", {name: said for name, (_, said) in tried.items()})
    lacking = {lab: [name for name in names if not tried[name][0]] for lab, names in needed.items()}
    _section("Labs", {lab: _readiness(names) for lab, names in lacking.items()})
    if not lab_name:
        _section("Optional extras", {name: _extra(name) for name in _EXTRAS})

    tools = [tool for name in languages for tool in tools_of_language(name, own)]
    if sys.platform == "linux" and (isolation is Isolation.NONE or not lab_name):
        tools.append("bwrap")
    _say_how([tool for tool in dict.fromkeys(tools) if not shutil.which(tool)])
    raise SystemExit(3 if any(lacking.values()) else 0)


def _section(heading: str, rows: Mapping[str, str]) -> None:
    if rows:
        click.echo(f"\n{heading}")
    for name, said in rows.items():
        click.echo(printable(f"  {name:<11} {said}"))


def _sandbox(isolation: Isolation) -> str:
    kinds = list(Isolation)
    reasons = "; ".join(
        f"{kind.value}: {why_not(kind) or 'turned off by LABGRADER_SANDBOX'}"
        for kind in kinds[: kinds.index(isolation)]
    )
    if isolation is Isolation.NONE:
        return f"none, so check only code that you trust; `grade` needs --no-sandbox ({reasons})"
    return f"{isolation.value} ({reasons})" if reasons else isolation.value


def _turns(isolation: Isolation) -> str:
    try:
        with Sandbox(isolation) as sandbox:
            session = Session(sandbox, Launch(["cat"], BUILD_LIMITS))
            status = session.opening.status
            session.close()
    except GraderError as error:
        return f"could not be tried: {error}"
    return {
        Stop.WAITING: "/proc tells when a program waits for input",
        Stop.QUIET: "silence ends a turn: slower, and a doubtful fail becomes `review`",
    }.get(status.stop, f"could not be tried: cat {status}")


def _try_language(
    name: str, own: Mapping[str, LanguageSpec], isolation: Isolation
) -> tuple[bool, str]:
    """Whether its tools start in the sandbox, and their version or what is wrong."""
    tools = tools_of_language(name, own)
    if missing := [tool for tool in tools if not shutil.which(tool)]:
        return False, f"missing: {', '.join(missing)}"
    try:
        visible = language_named(name, own).tools(isolation)
        if name in own:  # there is no telling which options its tools take
            return True, ", ".join(str(shutil.which(tool)) for tool in tools) or "needs no tool"
        if not tools:
            return True, "comes with labgrader"
        asking = [str(require_tool(tools[0])), "--version"]
        with Sandbox(isolation, visible) as sandbox:
            output = run(sandbox, Launch(asking, replace(BUILD_LIMITS, sparse=True)))
    except GraderError as error:
        return False, str(error)
    said = output.text.strip().partition("\n")[0]
    if output.status.code or not output.status.exited:
        return False, f"{tools[0]} {output.status} in the sandbox. {said}".strip()
    return True, said


def _readiness(lacking: Sequence[str]) -> str:
    return f"cannot be graded without {' and '.join(lacking)}" if lacking else "can be graded"


def _extra(name: str) -> str:
    module, use = _EXTRAS[name]
    if importlib.util.find_spec(module):
        return f"installed, for `{use}`"
    packages = [
        requirement.partition(";")[0]
        for requirement in importlib.metadata.requires("labgrader") or ()
        if re.search(rf"extra == .{name}.", requirement)
    ]
    return f"for `{use}`, run: {shlex.join([sys.executable, '-m', 'pip', 'install', *packages])}"


def _say_how(missing: Sequence[str]) -> None:
    line, by_hand = install_command(missing)
    if line:
        click.echo(f"\nTo install what is missing, run:\n    {line}")
    if by_hand:
        click.echo(f"\nNo package is known for this system: install {' '.join(by_hand)} by hand.")
