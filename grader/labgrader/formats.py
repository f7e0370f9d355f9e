"""Every stored file carries a format number. This is the one place that checks it."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from labgrader.errors import InputError
from labgrader.text import decode_file


def too_new(version: object, newest: int) -> str | None:
    """Why a file with this `format` value cannot be opened; None if it is not a newer one."""
    if str(version).isdecimal() and float(str(version)) > newest:
        return f"format {version} needs a newer labgrader (this one reads {newest})"
    return None


def read_stored(path: Path, newest: int) -> dict[str, Any]:
    """A JSON file that labgrader wrote, in a format up to `newest`. Raises InputError."""
    try:
        stored = json.loads(decode_file(path.read_bytes()))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except json.JSONDecodeError as error:
        raise InputError(f"{path}:{error.lineno}: not valid JSON: {error.msg}") from error
    if not isinstance(stored, dict) or not isinstance(stored.get("format"), int):
        raise InputError(f"{path}: not written by labgrader (it has no `format` number)")
    if cause := too_new(stored["format"], newest):
        raise InputError(f"{path}: {cause}")
    return stored
