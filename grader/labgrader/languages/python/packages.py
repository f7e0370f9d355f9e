"""The Python packages that a lab requires. Each list is installed once, outside the sandbox."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from labgrader.atomic import write_atomically
from labgrader.errors import GraderError
from labgrader.languages.tools import tool_fingerprint
from labgrader.sandbox import PYTHON, readable_cache
from labgrader.store import digest

_CONTENTS = ".contents"  # each installed file's size and path; written last
_PATIENCE = 1800  # seconds

_known: dict[Path, str | None] = {}  # why a list could not be installed, or None once it is there


def shelf() -> Path:
    return readable_cache("packages")


def installed(requires: Sequence[str], python: Path) -> Path | None:
    """The folder to import them from; None for an empty list. Raises GraderError."""
    if not requires:
        return None
    folder = shelf() / digest(sorted(requires), tool_fingerprint(python))[:16]
    if folder not in _known:
        _known[folder] = None if _is_whole(folder) else _install(requires, python, folder)
    if why := _known[folder]:
        raise GraderError(
            f"The lab requires {', '.join(requires)}, which pip could not install: {why} "
            "Check the names under `requires`, and that pip can reach its index."
        )
    return folder


def versions(folder: Path | None) -> list[str]:
    """Such as `numpy-2.1.0`."""
    return sorted(path.stem for path in folder.glob("*.dist-info")) if folder else []


def _is_whole(folder: Path) -> bool:
    try:
        rows = (row.partition(" ") for row in (folder / _CONTENTS).read_text("utf-8").splitlines())
        return all(str(os.path.getsize(f"{folder}/{name}")) == size for size, _, name in rows)
    except (OSError, ValueError):
        return False


def _install(requires: Sequence[str], python: Path, folder: Path) -> str | None:
    """Why it failed, or None. Other processes that want the same list wait."""
    from filelock import FileLock  # slow to import, and seldom needed

    with FileLock(f"{folder}.lock"):
        if _is_whole(folder):
            return None
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        # In an empty folder, so that no file of a student's is taken for pip or for a package.
        command = [
            sys.executable,
            "-m",
            "pip",
            *(["--python", str(python)] if python != PYTHON else []),
        ]
        command += [
            "install",
            "--quiet",
            "--no-input",
            "--disable-pip-version-check",
            "--retries=2",
        ]
        command += ["--no-user", "--target", str(folder), "--", *requires]
        try:
            done = subprocess.run(
                command, cwd=folder, capture_output=True, timeout=_PATIENCE, umask=0o022
            )
        except (OSError, ValueError, subprocess.TimeoutExpired) as error:
            return f"{error}."
        if done.returncode:
            said = done.stderr.decode(errors="replace").strip().splitlines() or [
                "it gave no reason"
            ]
            errors = [line for line in said if line.lower().startswith("error")] or said
            return errors[-1].removeprefix("ERROR: ").rstrip(".")[:300] + "."
        folder.chmod(0o755)
        files = (path for path in folder.rglob("*") if path.is_file())
        rows = [f"{path.stat().st_size} {path.relative_to(folder)}\n" for path in files]
        write_atomically(folder / _CONTENTS, "".join(rows))
    return None
