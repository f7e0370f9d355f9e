from __future__ import annotations

import importlib.metadata
import importlib.util
import platform
import re
import shlex
import shutil
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import click

from labgrader.errors import GraderError
from labgrader.grading.grader import Grader
from labgrader.grading.lab import Lab, load_lab
from labgrader.grading.proof import After, Proof, bare_task, never_started
from labgrader.grading.runner import Conditions
from labgrader.kit.tools import helpers_of, install_command
from labgrader.languages import language_named, language_names
from labgrader.languages.base import BUILD_LIMITS, Language, Program
from labgrader.languages.cpp import toolchain
from labgrader.languages.tools import require_tool
from labgrader.sandbox import (
    Isolation,
    Launch,
    Sandbox,
    Stop,
    best_isolation,
    run,
    scratch_folder,
    why_not,
)
from labgrader.sandbox.users import has_other_users, is_root
from labgrader.spec.models import Task
from labgrader.spec.reading import bundled_labs
from labgrader.store import Store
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

    It builds and runs a right program in each language, as is done before any fail counts, and
    installs the packages that LAB requires. Exits with 3 if LAB, or without one a bundled lab,
    cannot be graded here.
    """
    labs = [load_lab(name) for name in ([lab_name] if lab_name else bundled_labs())]
    isolation = best_isolation()
    version = importlib.metadata.version("labgrader")
    click.echo(f"labgrader {version}, Python {platform.python_version()}, {platform.system()}")
    _section("Machine", dict(_machine(isolation)))

    survey = _Survey(isolation)
    for name in () if lab_name else language_names({}):
        survey.try_language(name, language_named(name, {}))
    lacking = {lab.name: survey.try_lab(lab) for lab in labs}
    _section("Languages", survey.languages)
    _section("Other tools", survey.helpers)
    _section("Labs", {lab: _readiness(names) for lab, names in lacking.items()})
    if not lab_name:
        _section("Optional extras", {name: _extra(name) for name in _EXTRAS})

    wants_bwrap = sys.platform == "linux" and (isolation is Isolation.NONE or not lab_name)
    _say_how([*survey.missing, *["bwrap"] * (wants_bwrap and not shutil.which("bwrap"))])
    raise SystemExit(3 if any(lacking.values()) else 0)


class _Survey:
    """What has been tried, as the lines to print."""

    def __init__(self, isolation: Isolation) -> None:
        self._isolation = isolation
        self._store: Store = {}
        self.languages: dict[str, str] = {}
        self.helpers: dict[str, str] = {}
        self.missing: list[str] = []  # tools to install
        self._faulty: set[str] = set()

    def try_lab(self, lab: Lab) -> list[str]:
        """The languages, tools and packages that the lab needs, and that do not work here."""
        lacking = []
        for task_name, task in lab.tasks.items():
            for name, language in lab.languages(task).items():
                if not self.try_language(name, language, lab, task_name):
                    lacking.append(name)
                elif task.requires and not self._try_packages(language, task):
                    lacking.append(", ".join(task.requires))
            for tool, is_installed in helpers_of(task).items():
                self.helpers[tool] = "installed" if is_installed else "missing"
                self.missing += [tool] * (not is_installed)
                lacking += [tool] * (not is_installed)
        return list(dict.fromkeys(lacking))

    def try_language(
        self, name: str, language: Language, lab: Lab | None = None, task: str = ""
    ) -> bool:
        """Whether it works; for a lab, within that task's limits."""
        if name in self._faulty:
            return False
        try:
            language.tools(self._isolation)
        except GraderError as error:
            absent = [tool for tool in language.programs if not shutil.which(tool)]
            self.missing += absent
            return self._fault(name, f"missing: {', '.join(absent)}" if absent else str(error))
        try:
            if lab and name in lab.spec.languages:
                self.languages[name] = self._try_own_language(lab, task, language)
            else:
                limited = lab.tasks[task] if lab else bare_task(name)
                proof = Proof(name, language, limited, self._isolation, (), self._store)
                proof.by_known_good(After.RUN if name in self.languages else After.FAILED_BUILD)
                if name not in self.languages:
                    self.languages[name] = self._version(language)
        except GraderError as error:
            return self._fault(name, str(error))
        return True

    def _fault(self, name: str, said: str) -> bool:
        self.languages[name] = said
        self._faulty.add(name)
        return False

    def _try_own_language(self, lab: Lab, task: str, language: Language) -> str:
        found = ", ".join(str(require_tool(tool)) for tool in language.programs) or "needs no tool"
        main = f"main{language.suffixes[0]}"
        proof = Proof.of(lab, lab.tasks[task], main, self._isolation, (), self._store)
        model = proof.model(lambda: Grader(lab, Conditions(self._isolation)).model_source(task))
        if model is None:
            return f"{found} (not tried, for lack of a model solution)"
        proof.by_model(model, After.FAILED_BUILD, "", _does_not_start)
        return found

    def _try_packages(self, language: Language, task: Task) -> bool:
        try:
            versions = language.install(task, self._isolation).split()
        except GraderError as error:
            self.helpers[", ".join(task.requires)] = f"cannot be installed. {error}"
            return False
        if versions := [*self.helpers.get("packages", "").split(), *versions]:
            self.helpers["packages"] = " ".join(sorted(set(versions)))
        return True

    def _version(self, language: Language) -> str:
        if not language.programs:
            return "comes with labgrader"
        tool = language.programs[0]
        is_gcc = tool in ("gcc", "g++")
        path = toolchain.compiler(tool) if is_gcc else require_tool(tool)
        with Sandbox(self._isolation, language.tools(self._isolation)) as sandbox:
            asking = Launch([str(path), "--version"], replace(BUILD_LIMITS, sparse=True))
            said = run(sandbox, asking).text.strip().partition("\n")[0]
        if is_gcc and toolchain.is_clang(tool):
            said += "; a course that grades with GCC may see other compile errors"
        if is_gcc and not toolchain.has_shim():
            said += "; sleeps are real, and random numbers do not repeat"
        return said


def _does_not_start(program: Program) -> bool:
    return not program.cannot_start and never_started(program.start().opening.status)


def _section(heading: str, rows: Mapping[str, str]) -> None:
    if rows:
        click.echo(f"\n{heading}")
    for name, said in rows.items():
        click.echo(printable(f"  {name:<11} {said}"))


def _machine(isolation: Isolation) -> Iterator[tuple[str, str]]:
    kinds = list(Isolation)
    reasons = "; ".join(
        f"{kind.value}: {why_not(kind) or 'turned off by LABGRADER_SANDBOX'}"
        for kind in kinds[: kinds.index(isolation)]
    )
    warning = ", so check only code that you trust; `grade` needs --no-sandbox"
    said = isolation.value + warning * (isolation is Isolation.NONE)
    yield "sandbox", f"{said} ({reasons})" if reasons else said
    if is_root():
        others = has_other_users()
        yield "user", "programs run as " + ("an unused user" if others else "root, the only user")
    yield "turns", _turns(isolation)
    if isolation is not Isolation.BUBBLEWRAP:
        free = shutil.disk_usage(scratch_folder()).free
        yield "disk", f"{free >> 20:,} MB are free in {scratch_folder()}, where programs run"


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
    line, by_hand = install_command(dict.fromkeys(missing))
    if line:
        click.echo(f"\nTo install what is missing, run:\n    {line}")
    if sys.platform == "darwin" and {"g++", "gcc"} & set(by_hand):
        click.echo("\nTo install the compiler, run:\n    xcode-select --install")
        by_hand = [tool for tool in by_hand if tool not in ("g++", "gcc")]
    if by_hand:
        click.echo(f"\nNo package is known for this system: install {' '.join(by_hand)} by hand.")
