"""A kit is put together in memory, so that nothing is written unless all of it can be."""

from __future__ import annotations

import io
import os
import shlex
import stat
import zipfile
from collections.abc import Collection, Iterator
from pathlib import Path

import jinja2

from labgrader.errors import InputError
from labgrader.intake.names import is_clutter

Files = dict[str, bytes]  # by relative path, with `/`

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("labgrader.kit"),
    undefined=jinja2.StrictUndefined,
    keep_trailing_newline=True,
    trim_blocks=True,
)
_TEMPLATES.filters["shell"] = shlex.join


def rendered(template: str, **values: object) -> bytes:
    return _TEMPLATES.get_template(template).render(values).encode()


def read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from error


def paths_in(folder: Path) -> Iterator[Path]:
    """Its files, without what tools and editors leave. Links are followed, except in a circle."""
    for here, folders, names in os.walk(folder, followlinks=True):
        real = Path(here).resolve()
        folders[:] = [
            name
            for name in folders
            if not is_clutter(name) and not real.is_relative_to(Path(here, name).resolve())
        ]
        for path in (Path(here, name) for name in names):
            if path.is_file() and not is_clutter(path.name) and not path.name.endswith("~"):
                yield path


def files_in(folder: Path, withheld: Collection[Path] = ()) -> Files:
    """The content of each of its files, but for those at the resolved paths `withheld`."""
    paths = (path for path in paths_in(folder) if path.resolve() not in withheld)
    return dict(sorted((path.relative_to(folder).as_posix(), read(path)) for path in paths))


def below(folder: str, files: Files) -> Files:
    return {f"{folder}/{name}": content for name, content in files.items()}


def is_script(content: bytes) -> bool:
    return content.startswith(b"#!")


def zipped(files: Files) -> bytes:
    """Undated, so that the same files give the same bytes."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (stat.S_IFREG | (0o755 if is_script(content) else 0o644)) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()
