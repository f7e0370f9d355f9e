"""Writing files so that a kill or a full disk never leaves half of one."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path

from labgrader.errors import GraderError, InputError

_WRONG_PLACE = (PermissionError, IsADirectoryError, NotADirectoryError, FileExistsError)


def write_atomically(
    path: Path, content: str | bytes, prepare: Callable[[Path], None] | None = None
) -> None:
    """Replace `path` in one step, making its folder if need be.

    `prepare` is given the new file before it takes its place.
    """
    data = content.encode() if isinstance(content, str) else content
    draft = path.with_name(f".{os.urandom(6).hex()}.part")
    try:
        # /dev/stdout is a link, and leads to a regular file when the output is redirected.
        is_stream = path.is_symlink() and os.path.abspath(path).startswith(("/dev/", "/proc/"))
        if is_stream or (path.exists() and not path.is_file()):
            with path.open("ab") as stream:
                stream.write(data)
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(data)
            if prepare:
                prepare(draft)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        fault = InputError if isinstance(error, _WRONG_PLACE) else GraderError
        raise fault(f"{path}: cannot be written: {error.strerror}") from error
