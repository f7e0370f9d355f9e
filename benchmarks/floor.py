"""The floor: one plain `g++ -O1` of each source, and the inputs that the grader gave its program.

Nothing is judged. Each source gets a sandbox, since the code may be anyone's.
"""

from __future__ import annotations

import shlex
import signal
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain
from pathlib import Path

import click

from benchmarks.timing import Cost, cost_of
from benchmarks.tracing import Build, Run, Trace
from labgrader.batch.machine import class_isolation, shares_process_limit, usable_cores
from labgrader.languages.base import BUILD_LIMITS, Bundle
from labgrader.languages.cpp import toolchain
from labgrader.languages.cpp.sources import SOURCE_FOLDER
from labgrader.sandbox import CommandOutput, Isolation, Launch, Sandbox, Stop, run
from labgrader.store import digest

_LIMITS = replace(BUILD_LIMITS, cpu=3600)
_OVERRAN = "overran"


@dataclass(frozen=True)
class Job:
    """One source, and by check the runs that the grader made of it."""

    bundle: Bundle
    build: Build
    runs: dict[str, list[Run]]
    data: Path

    def files(self) -> dict[str, bytes]:
        """The sources, and a folder for each set of data files."""
        sets = {folder_of(run): run.files for runs in self.runs.values() for run in runs}
        data = {
            f"{folder}/{name}": (self.data / kept).read_bytes()
            for folder, files in sets.items()
            for name, kept in files.items()
        }
        stand_ins = {f"include/{name}": b"" for name in self.build.recipe.stand_ins}
        return {**self.build.files, **stand_ins, **data}

    def compile_command(self) -> list[str]:
        """For SOURCE_FOLDER. What the grader found out, such as a lacking header, is given."""
        recipe = self.build.recipe
        command = [str(toolchain.compiler()), recipe.standard or toolchain.STANDARD, "-O1"]
        command += [f"-I{folder}" for folder in (*self.build.included, "../include")]
        command += [word for header in recipe.supplied for word in ("-include", header)]
        command += ["-x", "c++", *(f"./{unit}" for unit in self.build.units), "-x", "none"]
        return [*command, *_linked(), "-o", "../program"]


@dataclass(frozen=True)
class Parts:
    compiling: Cost
    running: Cost
    overran: int = 0  # runs that went on for longer than under the grader, and were cut off


def isolation() -> Isolation:
    return class_isolation(allow_none=False)


def cores() -> int:
    """As many as `grade` takes."""
    return 1 if shares_process_limit(isolation()) else usable_cores()


def jobs_in(trace: Trace) -> list[Job]:
    """Second builds, their runs, and a check's second try after a time-out are ours to pay for."""
    jobs: dict[str, Job] = {}
    for checked in trace.checks:
        source = checked.bundle.sha256
        for build in checked.builds:
            if build.options == toolchain.OPTIMISED:
                jobs.setdefault(source, Job(checked.bundle, build, {}, trace.folder))
    for checked in trace.checks:
        if job := jobs.get(checked.bundle.sha256):
            job.runs.setdefault(checked.id, checked.runs)
    _linked()
    return list(jobs.values())


def folder_of(run: Run) -> str:
    return f"data/{digest(run.files)[:12]}"


def environment_of(run: Run) -> dict[str, str]:
    status = run.status
    seconds = status.cpu if _was_stopped(run) else 3 * status.cpu + 0.05
    return {
        "LABGRADER_FILES": run.redirections,
        "BOUND_SECONDS": f"{max(seconds, 0.001):f}",
        "BOUND_BYTES": str(run.printed if status.stop is Stop.OUTPUT else 2 * status.limits.output),
    }


def _was_stopped(run: Run) -> bool:
    return run.status.broke and run.status.stop is not Stop.CRASHED


@cache
def _linked() -> list[str]:
    """The grader's shim, which finds the dictionary by any path and skips sleeps, and bounds.c."""
    source = Path(__file__).with_name("bounds.c").read_bytes()
    path = toolchain.cache_folder() / f"bounds-{digest(source)[:12]}.o"
    toolchain.keep(path, toolchain.make(source, ["-c", "-O1", "-fPIC", "-x", "c"], isolation()))
    return [str(path), *toolchain.shim(isolation(), coverage=False)]


def _prepared(job: Job) -> dict[str, bytes]:
    """All that its sandbox needs, with a shell script that makes the runs."""
    files, script = job.files(), ['app="$PWD"']
    for number, each in enumerate(chain(*job.runs.values())):
        files[f"input/{number}"] = "".join(f"{line}\n" for line in each.lines).encode()
        settings = " ".join(f"{k}={shlex.quote(v)}" for k, v in environment_of(each).items())
        streams = f'<"$app/input/{number}" >"$TMPDIR/output" 2>&1'
        script.append(f'cd "$app/{folder_of(each)}" && {settings} "$app/program" {streams}')
        if not _was_stopped(each):
            script.append(f"[ $? != {128 + signal.SIGPROF} ] || echo {_OVERRAN}")
    return {**files, "runs.sh": "\n".join([*script, "exit 0\n"]).encode()}


def _do(job: Job, files: dict[str, bytes]) -> Parts:
    with Sandbox(isolation(), toolchain.tools()) as sandbox:
        sandbox.put(files)
        sandbox.names("run")  # returns once the files are written
        built, compiling = _timed(sandbox, job.compile_command(), f"app/{SOURCE_FOLDER}")
        if job.build.works and built.status.code:
            raise click.ClickException(f"The floor cannot build {job.bundle.main}:\n{built.text}")
        ran, running = _timed(sandbox, ["sh", "runs.sh"], "app")
        if not ran.status.exited:
            raise click.ClickException(f"The floor of {job.bundle.main} {ran.status}.")
    return Parts(compiling, running, ran.text.count(_OVERRAN))


def _timed(sandbox: Sandbox, command: list[str], cwd: str) -> tuple[CommandOutput, Cost]:
    began = time.perf_counter()
    output = run(sandbox, Launch(command, _LIMITS, cwd=cwd))
    return output, Cost(time.perf_counter() - began, output.status.cpu)


def floor(jobs: Sequence[Job]) -> tuple[Cost, Parts]:
    """The cost of the whole, on all cores, and the sums of its parts."""
    files = [_prepared(job) for job in jobs]
    done: list[Parts] = []
    with ThreadPoolExecutor(cores()) as pool:
        whole = cost_of(lambda: done.extend(pool.map(_do, jobs, files)))
    compiling = sum((parts.compiling for parts in done), Cost())
    running = sum((parts.running for parts in done), Cost())
    return whole, Parts(compiling, running, sum(parts.overran for parts in done))
