"""check50, offline and in an environment of its own, on the inputs that the grader gave.

It has no sandbox, so it only ever gets our own sample class.
"""

from __future__ import annotations

import json
import shlex
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click

from benchmarks.classes import write_files
from benchmarks.floor import Job, cores, environment_of, folder_of
from benchmarks.timing import Cost, cost_of, execute
from labgrader.languages.cpp.sources import SOURCE_FOLDER
from labgrader.store import user_cache

VERSION = "3.5.0"

_CHECKS = Path(__file__).with_name("peer_checks")


def _installed() -> Path:
    environment = user_cache() / f"check50-{VERSION}"
    if not (environment / "bin/check50").exists():
        execute([sys.executable, "-m", "venv", environment])
        execute([environment / "bin/python", "-m", "pip", "install", f"check50=={VERSION}"])
    return environment / "bin/check50"


def _lay_out(job: Job, folder: Path) -> Path:
    """Only sources go in the hand-in, which check50 copies for each check."""
    files = job.files()
    data = {name: files.pop(name) for name in list(files) if name.startswith("data/")}
    plan = {
        "source": f"{SOURCE_FOLDER}/{job.bundle.main}",
        "compile": f"cd {SOURCE_FOLDER} && {shlex.join(job.compile_command())}",
        "runs": {
            check.partition("/")[2]: [
                {
                    "dictionary": str(folder / folder_of(run) / "dictionary.txt"),
                    "lines": run.lines,
                    "waits": run.status.waiting,
                    "env": environment_of(run),
                }
                for run in runs
            ]
            for check, runs in job.runs.items()
        },
    }
    write_files(folder, {**data, "plan.json": json.dumps(plan).encode()})
    return write_files(folder / "hand-in", files)


def check50(jobs: Sequence[Job], scratch: Path) -> tuple[Cost, list[bool]]:
    """The cost, with one check50 a core, and whether each of its checks passed."""
    command = [_installed(), "--dev", _CHECKS, "--output", "json"]
    hand_ins = [_lay_out(job, scratch / str(number)) for number, job in enumerate(jobs)]

    def check(hand_in: Path) -> str:
        env = {"PLAN": str(hand_in.with_name("plan.json")), "CHECK50_PATH": str(scratch / "home")}
        return execute(command, env, cwd=hand_in, codes=(0, 1))

    printed: list[str] = []
    with ThreadPoolExecutor(cores()) as pool:
        cost = cost_of(lambda: printed.extend(pool.map(check, hand_ins)))
    passed = []
    for job, text in zip(jobs, printed, strict=True):
        results = json.loads(text).get("results", [])
        broken = any("error" in (result["cause"] or {}) for result in results)
        if broken or not results or bool(results[0]["passed"]) != job.build.works:
            raise click.ClickException(f"check50 could not do its work:\n{text}")
        passed += [bool(result["passed"]) for result in results]
    return cost, passed
