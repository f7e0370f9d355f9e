"""The content of a lab's data files."""

from __future__ import annotations

import functools
import gzip
import operator
import re
import zlib
from pathlib import Path

from labgrader.errors import GraderError, InputError
from labgrader.spec.files import DataFile
from labgrader.spec.models import Task
from labgrader.text import decode_file

_CLEAN = {"lower": re.compile(rb"[a-z][a-z\n]*"), "upper": re.compile(rb"[A-Z][A-Z\n]*")}
_PROLOG_FACT = re.compile(r"^\s*[a-z]\w*\(\s*\[", re.MULTILINE)  # name(["WORD", ...]).
_PROLOG_WORD = re.compile(
    r"""%.*|/\*[\s\S]*?\*/|^:-.*|["'`](?P<text>[^"'`\n]*)["'`]|\[(?P<codes>[\d\s,]+)\]""", re.M
)


def content_of(file: DataFile) -> bytes:
    """The bytes that a program gets for this file."""
    try:
        status = file.path.stat() if file.path else None
    except OSError:
        status = None
    return _content(file, status and (status.st_mtime_ns, status.st_size))


def text_of(file: DataFile) -> bytes:
    """A text file as UTF-8 with LF line ends, however it was saved."""
    data = content_of(file)
    plain = data.isascii() and b"\r" not in data and b"\0" not in data
    return data if plain else decode_file(data).encode()


@functools.lru_cache(maxsize=32)
def _content(file: DataFile, version: object) -> bytes:
    data = _stored(file)
    if file.words is None:
        return data
    words = data.split() if _CLEAN[file.words].fullmatch(data) else _words(data, file)
    if not all(map(operator.lt, words, words[1:])):  # most lists are in order already
        words = sorted(set(words))
    return b"\n".join(words) + b"\n"


def provided_files(task: Task) -> dict[str, bytes]:
    """The course's code, by each file's path from the folder of the student's source."""
    paths: dict[str, Path] = {}
    for given in task.provided:
        root = given if given.is_dir() else given.parent
        for path in sorted(given.rglob("*")) if given.is_dir() else [given]:
            name = path.relative_to(root)
            if not path.is_dir() and not {".git", "__pycache__"}.intersection(name.parts):
                paths[name.as_posix()] = path
    try:
        return {name: path.read_bytes() for name, path in paths.items()}
    except OSError as error:
        raise GraderError(f"{error.filename}: cannot be read: {error.strerror}") from error


def _stored(file: DataFile) -> bytes:
    if file.path is None:
        return (file.text or "").encode()
    try:
        data = file.path.read_bytes()
        return gzip.decompress(data) if file.path.suffix.lower() == ".gz" else data
    except (OSError, EOFError, zlib.error) as error:
        raise GraderError(f"{file.path}: the lab's data file cannot be read: {error}") from error


def _words(data: bytes, file: DataFile) -> list[bytes]:
    """The entries that are made of the letters a to z, in the file's letter case."""
    text = decode_file(data)
    if _PROLOG_FACT.search(text):
        text = " ".join(map(_prolog_word, _PROLOG_WORD.finditer(text)))
    entries = re.split(
        r'[\s,;"\ufeff\u200b\x1a]+', text.lower() if file.words == "lower" else text.upper()
    )
    words = [entry.encode() for entry in entries if entry.isascii() and entry.isalpha()]
    if not words:
        raise InputError(f"{file.path or 'text'}: the word list holds no word of the letters a-z")
    return words


def _prolog_word(found: re.Match[str]) -> str:
    codes = re.findall(r"\d{1,5}", found["codes"] or "")
    return found["text"] or "".join(chr(int(code)) for code in codes)
