"""What every Python runner tells the grader."""

from __future__ import annotations

import os
import sys
from json import dumps, loads
from os import ftruncate, read, write

TYPE_CHECKING = False  # importing typing would slow every start
if TYPE_CHECKING:
    from typing import Any

SETTINGS: dict[str, Any] = loads(sys.argv[1])
FOLDER = os.getcwd()
_SUITE = {os.path.join(FOLDER, name): name for name in SETTINGS["files"]}
_COURSE = {os.path.join(FOLDER, name) for name in SETTINGS["provided"]}
_PRINTED = os.dup(1)
_STREAMS = sys.stdout, sys.stderr
_FRAMES_KEPT = 60


def say(event: str, **facts: object) -> str:
    """Send an event, and return the grader's reply."""
    for stream in _STREAMS:
        if not stream.closed:
            stream.flush()
    if event == "begin":
        ftruncate(_PRINTED, 0)
    line = dumps({"event": event, **facts}, ensure_ascii=False).encode(errors="replace") + b"\n"
    while line:
        line = line[write(4, line) :]
    return read(3, 100).decode().strip()


def show(printed: str) -> None:
    """Add to what the running test has printed."""
    write(_PRINTED, printed[-20_000:].encode(errors="replace"))


def is_students(thing: object) -> bool:
    """Whether a function or class is the student's, such as a test of their own."""
    file = getattr(sys.modules.get(getattr(thing, "__module__", "")), "__file__", None) or ""
    return file.startswith(SETTINGS["root"]) and file not in _SUITE and file not in _COURSE


def described(error: BaseException | None, prefix: str = "") -> dict[str, Any]:
    """An exception as a failure."""
    if error is None:
        return {"message": prefix}
    frames, step = [], error.__traceback__
    while step:
        frames.append((step.tb_frame.f_code.co_filename, step.tb_lineno))
        step = step.tb_next
    try:
        message = str(error)
    except Exception:
        message = ""
    if isinstance(error, SyntaxError) and error.filename:
        frames.append((os.path.abspath(error.filename), error.lineno or 1))
        message = error.msg
    frames = [(os.path.abspath(file), line or 1) for file, line in frames if file[0] != "<"]
    frames = [frame for frame in frames if frame[0].startswith(SETTINGS["root"])]
    frames = [frame for frame in frames if not frame[0].startswith(f"{FOLDER}/labgrader_")]
    frames[_FRAMES_KEPT // 2 : -_FRAMES_KEPT // 2] = []
    innermost = frames[-1][0] if frames else ""
    return {
        "kind": "" if isinstance(error, AssertionError) else type(error).__name__,
        "message": prefix + message.replace(f"{FOLDER}/", "")[:4000],
        "frames": [(_SUITE.get(file, file), line) for file, line in frames],
        "missing": (error.name or "") if isinstance(error, ModuleNotFoundError) else "",
        "in_suite": isinstance(error, SyntaxError) and innermost in _SUITE,
    }
