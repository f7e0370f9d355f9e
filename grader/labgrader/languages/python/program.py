"""A Python submission: run on a terminal, or loaded so that its functions can be called."""

from __future__ import annotations

import json
import posixpath
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from labgrader.errors import GraderError
from labgrader.languages.base import (
    BUILD_LIMITS,
    BuildContext,
    BuildFailed,
    BuildMode,
    Driver,
    Program,
)
from labgrader.languages.hosting import Host
from labgrader.languages.obstacles import Obstacle
from labgrader.languages.python import packages
from labgrader.languages.python.files import (
    HARNESS,
    as_utf8,
    is_python,
    python_refuses_encoding,
    takes_every_file,
)
from labgrader.languages.python.interpreter import Interpreter, import_line
from labgrader.languages.python.missing_packages import missing_package
from labgrader.languages.python.replies import Raised
from labgrader.results import Evidence, Turn
from labgrader.sandbox import Launch, Status, run
from labgrader.text import decode

_FRAME = re.compile(r'^  File "(.*)", line (\d+)', re.MULTILINE)
_DRAWS = re.compile(rb"random|secrets|uuid")
# With these, a run could leave a process behind, or change the terminal.
_UNHOSTABLE = re.compile(
    rb"subprocess|multiprocessing|concurrent|signal|termios|\bs?tty|curses|getpass"
    rb"|readline\b[^(]|readchar|fork|popen|spawn|keyboard|ctypes"
)
_HOST_MB = 12
_MOST_LEFT_OUT = 8
_MOST_NOTED = 3


class PythonProgram(Program):
    """Its code lies in the run's folder, so that `__file__` leads to its data."""

    def __init__(
        self,
        context: BuildContext,
        python: Path,
        driver: Driver,
        broken: dict[str, BuildFailed] | None = None,
    ) -> None:
        bundle = context.bundle
        self._python, self._measured = python, context.mode is BuildMode.COVERAGE
        self._driver = driver
        self.sources = [path for path in bundle.files if is_python(path)]  # likeliest first
        super().__init__(context, (), language="python")
        self.argv, self.env = self._command("running"), self._settings()
        self._interpreter: Interpreter | None = None
        self._left_out: list[str] = []
        self.broken = self._survey() if broken is None else broken  # files that do not compile
        is_plain = not (driver.main or self._measured or context.task.requires)
        if is_plain and not any(map(_UNHOSTABLE.search, self._code)):
            self.host = Host(self._hosted, quits=True)
        self.flaw = next(iter(self.broken.values()), None)
        self.notes += [
            f"{path} is not saved as UTF-8, so Python itself may refuse it."
            for path in self.sources
            if python_refuses_encoding(bundle.files[path])
        ]

    @property
    def _code(self) -> list[bytes]:
        return [data for path, data in self.folder.own.items() if is_python(path)]

    def _hosted(self, launch: Launch) -> Launch:
        argv = [*self._command("hosting"), *launch.argv[len(self.argv) :]]
        limits = replace(
            launch.limits,
            processes=launch.limits.processes + 1,
            memory=launch.limits.memory + _HOST_MB,
        )
        return replace(launch, argv=argv, limits=limits)

    def _settings(self) -> dict[str, str]:
        root, requires = self.context.sandbox.root, self.context.task.requires
        env = {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "PYTHONWARNINGS": "ignore"}
        env["LABGRADER_OWN"] = "\n".join(self.sources)
        folders = [
            packages.installed(each, self._python) for each in (requires, self._driver.requires)
        ]
        if any(folders):
            env["LABGRADER_PACKAGES"] = ":".join(map(str, filter(None, folders)))
            env |= {"MPLBACKEND": "agg", "MPLCONFIGDIR": f"{root}/app/matplotlib"}
            env |= dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"), "1")
        if any(folders) or any(map(_DRAWS.search, self._code)):
            env["LABGRADER_RANDOM"] = "seeded"
        return {**env, "LABGRADER_COVERAGE": "on"} if self._measured else env

    def _own_files(self) -> dict[str, bytes]:
        driver = {self.bundle.beside(name): data for name, data in self._driver.files.items()}
        files = {**self.bundle.files, **super()._own_files(), **driver}
        return {path: as_utf8(data) if is_python(path) else data for path, data in files.items()}

    def _environment(self, names: Collection[str]) -> dict[str, str]:
        return {"LABGRADER_FILES": self.folder.redirections(names)}

    def _command(self, module: str, *args: str) -> list[str]:
        app = f"{self.context.sandbox.root}/app"
        start = f"import sys; sys.path[0] = {app!r}; from {HARNESS}.{module} import main; main()"
        return [str(self._python), "-S", "-c", start, *args]

    def _start_beside(self, path: str) -> None:
        if (start := posixpath.dirname(path)) != self.folder.start:
            self.folder = replace(self.folder, start=start)

    def launch(self, files: Mapping[str, bytes] | None = None, args: Sequence[str] = ()) -> Launch:
        """Where a task takes every file, a first argument may name the one to run."""
        named = takes_every_file(self.context.task) and args and args[0] in self.sources
        command = args if named else (self.bundle.main, *args)
        if self._driver.main:
            command = (self.bundle.beside(self._driver.main), *args)
        elif command[0] not in self.sources:
            raise BuildFailed("No Python file was found.", "the source file is missing")
        if command[0] in self.broken:
            raise self.broken[command[0]]
        self._start_beside(command[0])
        return super().launch(files, command)

    def harness_launch(
        self, module: str, *args: str, files: Mapping[str, bytes] | None = None, beside: str = ""
    ) -> Launch:
        """How to run the `main` of a module of `inside/`, in the folder of the file `beside`."""
        self._start_beside(beside or self.bundle.main)
        return replace(super().launch(files), argv=self._command(module, *args))

    def with_driver(self, driver: Driver) -> PythonProgram:
        self.stop()
        return PythonProgram(self.context, self._python, driver, self.broken)

    def obstacle(self, printed: str) -> Obstacle | None:
        code = map(self.bundle.text, self.sources)
        return missing_package(printed, code, self.folder.own) or super().obstacle(printed)

    def _survey(self) -> dict[str, BuildFailed]:
        if not self.sources:
            return {}
        python = self._start_interpreter({}, BUILD_LIMITS.cpu)
        problems = python.ask("survey", self.sources).problems
        if python.stopped:
            raise GraderError(f"Python {python.stopped} while it read the sources.")
        self.stop()
        return {p.place[0]: self._failure(p.place[0], p.place[1], p) for p in problems if p.place}

    def _failure(self, path: str, line: int, error: Raised) -> BuildFailed:
        evidence = Evidence(mode="call", location=self.bundle.location(path, line))
        return BuildFailed(f"{path}:{line}: {error}", "syntax error", evidence)

    def _start_interpreter(
        self, files: Mapping[str, bytes], cpu: float, beside: str = ""
    ) -> Interpreter:
        self.stop()
        limits = str(cpu), str(self.limits.output)
        launch = self.harness_launch("serving", *limits, files=files, beside=beside)
        launch = replace(launch, limits=replace(self.limits, cpu=cpu))
        self._interpreter = Interpreter(self.context.sandbox, launch, self.bundle, files)
        return self._interpreter

    def interpreter(
        self, *paths: str, files: Mapping[str, bytes] | None = None, as_main: bool = False
    ) -> Interpreter:
        """A fresh Python with the names of these files. It ends the run before.

        A top-level statement that fails, or never ends, is passed over and noted.
        """
        for path in paths:
            if path in self.broken:
                raise self.broken[path]
        while True:
            python = self._start_interpreter(files or {}, self.limits.cpu, *paths[-1:])
            for path in paths:
                python.load(path, self._left_out, as_main)
            if not python.stopped or not self._leave_out_last(python.stopped):
                break
        for problem in python.problems[:_MOST_NOTED]:
            if place := python.locate(problem.place):
                self._note_passed_over(f"{place.path}:{place.line}", problem.deed)
        return python

    def _leave_out_last(self, status: Status) -> bool:
        """Never again run the statement that ended the process. False if that would not help."""
        key = decode(self.context.sandbox.get("tmp/.loading") or b"")
        found = re.fullmatch(r"(\d+):\d+:(.*)", key, re.DOTALL)
        if not found or key in self._left_out or len(self._left_out) >= _MOST_LEFT_OUT:
            return False
        self._left_out.append(key)
        self._note_passed_over(f"{found[2]}:{found[1]}", str(status))
        return True

    def _note_passed_over(self, place: str, deed: str) -> None:
        note = f"{place}: while the file was loaded, this line {deed}. Loading went on after it."
        if note not in self.notes:
            self.notes.append(note)

    def stop(self) -> None:
        if self._interpreter:
            self._interpreter.close(gently=self._measured)
        if self._measured and self.session and self.session.is_open:
            self.session.hang_up()
        super().stop()

    def replay(self, evidence: Evidence, quiet: float = 0) -> Iterator[Turn]:
        if evidence.mode != "call":
            yield from super().replay(evidence, quiet)
            return
        self.session = None
        sent = [turn.sent for turn in evidence.turns if turn.sent is not None]
        imports = {import_line(path): path for path in self.sources}
        files = {name: text.encode() for name, text in evidence.files.items()}
        python = self.interpreter(*(imports[line] for line in sent if line in imports), files=files)
        yield from list(python.turns)
        for line in sent:
            if line not in imports and not python.stopped:
                python.call(line)
                yield python.turns[-1]

    def explain(self, evidence: Evidence) -> Evidence:
        printed = evidence.turns[-1].printed if evidence.turns else ""
        own = [(path, int(line)) for path, line in _FRAME.findall(printed) if path in self.sources]
        if not own:
            return evidence
        return evidence.model_copy(update={"location": self.bundle.location(*own[-1])})

    def uncovered(self) -> dict[str, list[int]] | None:
        paths = [path for path in self.sources if path not in self.broken]
        if not self._measured or not paths:
            return None
        self.stop()
        launch = replace(self.harness_launch("measuring", *paths), limits=BUILD_LIMITS)
        output = run(self.context.sandbox, launch)
        try:
            missed = json.loads(output.text.strip().rpartition("\n")[2])
            return {path: [int(line) for line in missed[path]] for path in paths if path in missed}
        except (ValueError, TypeError):
            return None
