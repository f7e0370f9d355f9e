"""What a file's name says about which task it is for, and which version of a file it is."""

from __future__ import annotations

import difflib
import fnmatch
import functools
import posixpath
import re
from collections.abc import Iterable, Sequence

from labgrader.languages.project import base_name
from labgrader.spec.models import Task

EXACT, ALIKE, BY_FOLDER = range(3)
NEAR = 0.75  # the least `resemblance` of a name that was meant to be the task's

# What browsers, course sites and students add to the name of a later version.
_LATER = (
    r"-\d{1,2}|[-_ .]*(?:\(\d{1,2}\)|v(?:er|ersion)?[-_ ]?\d+"
    r"|final|new|ny|fix(?:ed)?|updated?|done|klar|latest|resubmi(?:t|tted|ssion))"
)
_EARLIER = (
    r"[-_ .]*(?:\d{1,2}|old\d*|gammal|backup"
    r"|bak|orig(?:inal)?|copy(?: \d+)?|kopia(?: \d+)?|draft|\(also\))"
)
_VERSION = re.compile(
    rf"(?P<later>(?:{_LATER}){{1,3}}\d?)|(?:{_EARLIER}|{_LATER}){{1,3}}", re.IGNORECASE
)


def letters(text: str) -> str:
    return re.sub(r"[^a-z0-9]", "", text.lower())


@functools.lru_cache(maxsize=4096)
def stem(path: str) -> str:
    """The letters and digits of a file's name, without its ending."""
    return letters(posixpath.splitext(base_name(path))[0])


def likeness(path: str, task: Task, suffixes: Sequence[str]) -> int | None:
    """How well a file's name fits a task: EXACT, ALIKE, BY_FOLDER or not at all."""
    name = base_name(path).lower()
    if any(fnmatch.fnmatchcase(name, pattern.lower()) for pattern in task.source):
        return EXACT
    if not name.endswith(tuple(suffixes)):
        return None
    wanted = [each for each in map(stem, task.source) if len(each) > 3]
    own = stem(path)
    if any(each in own or (len(own) > 4 and own in each) for each in wanted):
        return ALIKE
    if any(is_later(name, source.lower()) for source in task.source):
        return ALIKE
    if own == "main" and any(each in letters(path) for each in wanted):
        return BY_FOLDER
    return None


def resemblance(path: str, task: Task) -> float:
    """From 0 to 1, how near a file's name comes to one that the task asks for."""
    own, scores = stem(path), [0.0]
    for wanted in (stem(name) for name in task.source if "*" not in name):
        score = difflib.SequenceMatcher(None, own, wanted).ratio()
        # 1b.py for ps1b.py: the number tells the task, and the rest is often dropped or changed.
        number = re.search(r"\d+[a-z]?$", wanted)
        has_number = number and re.search(rf"(?<!\d){number[0]}$", own)
        scores.append(NEAR + score * (1 - NEAR) if has_number else score)
    return max(scores)


def _version_mark(path: str, of: str) -> re.Match[str] | None:
    if not path.lower().startswith(of.lower().rpartition(".")[0]):
        return None
    (own, suffix), (other, other_suffix) = posixpath.splitext(path), posixpath.splitext(of)
    is_longer = suffix.lower() == other_suffix.lower() and own.lower().startswith(other.lower())
    return _VERSION.fullmatch(own[len(other) :]) if is_longer else None


def is_later(path: str, than: str) -> bool:
    """Whether `path` is named as a later version of the other file: `add-1.py`, `add (2).py`."""
    mark = _version_mark(path, than)
    return bool(mark and mark["later"])


def versions_of(path: str, paths: Iterable[str]) -> list[str]:
    """The files beside it that are named as its earlier or later versions, the latest last."""
    found = (other for other in paths if _version_mark(other, path))
    return sorted(found, key=lambda other: ([*map(int, re.findall(r"\d{1,9}", other))], other))


def is_marked(path: str, names: Sequence[str]) -> bool:
    """Whether `E1` stands in the path as a word: E1/, game_e1.cpp, gameE1.cpp, but not file1."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", path).lower()
    patterns = (re.sub(r"(?<=[a-z])(?=\d)", "[-_ ]?", re.escape(n.lower())) for n in names)
    return any(re.search(rf"(?<![a-z]){pattern}(?!\d)", words) for pattern in patterns)
