"""The folder that a program starts in: a copy of its project, with the lab's data over it."""

from __future__ import annotations

import fnmatch
import glob
import posixpath
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from labgrader.languages.building import BuildContext
from labgrader.languages.bundle import source_text
from labgrader.languages.project import base_name, nearest, written_paths

_FILE = re.compile(r"\S*\w\.[A-Za-z]{1,4}")
_FOLDER = re.compile(r"(?:\.{0,2}/)*(?:\w[\w .-]*/)+")
_ABSOLUTE = re.compile(r"(?:[A-Za-z]:[/\\]|/)\w+[/\\]\w")
_IN_A_FOLDER = re.compile(r"(?:\.{1,2}/)*(?:[A-Za-z][\w-]*/)+[^\s/]*\w\.[A-Za-z]{1,4}")
_CODE = re.compile(r"\.(h|hpp|cpp|c)$")
_MAKES_FOLDERS = re.compile(rb"mkdir|makedirs|create_?director", re.IGNORECASE)
_MOST_REDIRECTED = 12
_MOST_PLACES = 6  # for one of the lab's files, since each is written at every start


class FileMap(dict[str, bytes]):
    """Files by path, of which none lies where another needs a folder."""

    def __init__(self) -> None:
        super().__init__()
        self._folders: set[str] = set()

    def add(self, path: str, content: bytes) -> None:
        """Add a file, unless its place is taken or no file system would hold its name."""
        parts = path.split("/")
        above = ["/".join(parts[:depth]) for depth in range(1, len(parts))]
        is_valid = all(0 < len(p.encode(errors="replace")) < 250 and p != ".." for p in parts)
        is_taken = path in self or path in self._folders or any(p in self for p in above)
        if is_valid and path != "." and "\0" not in path and not is_taken:
            self[path] = content
            self._folders.update(above)


@dataclass(frozen=True)
class RunFolder:
    """`own` is what lies there in every run, by its path in the submission."""

    context: BuildContext
    own: Mapping[str, bytes]
    start: str  # the folder of the submission in which the program starts
    _layouts: dict[tuple[str, ...], dict[str, bytes | str]] = field(
        default_factory=dict, init=False
    )

    @property
    def cwd(self) -> str:
        return f"run/{self.start}".rstrip("/")

    def files(self, given: Mapping[str, bytes]) -> dict[str, bytes]:
        """Every file of a run that gets the lab's files `given`, by its path from `cwd`."""
        names = tuple(given)
        if names not in self._layouts:
            self._layouts[names] = self._layout(names)
        layout = self._layouts[names].items()
        return {path: given[each] if isinstance(each, str) else each for path, each in layout}

    @cached_property
    def written(self) -> list[str]:
        """The paths that the code may open."""
        code = (*self.context.bundle.files.values(), *self.context.provided.values())
        return written_paths(map(source_text, code))

    @cached_property
    def named(self) -> list[str]:
        """The student's data files that the code names."""
        names = {base_name(path).lower() for path in self.written}
        own = (path for path in self.context.bundle.project if path in self.own)
        return [
            path for path in own if base_name(path).lower() in names and not path.endswith(".py")
        ]

    def meant_by(self, path: str, names: Iterable[str]) -> str | None:
        """Which of the lab's files a path stands for: by its last part, or by a pattern."""
        name = base_name(path).lower()
        if same := [each for each in names if base_name(each).lower() == name]:
            return max(same, key=lambda each: f"/{path}".endswith(f"/{each}"))
        if name in self._own_names:
            return None
        for original, file in self.context.task.files.items():
            if any(fnmatch.fnmatchcase(name, pattern.lower()) for pattern in file.also_named):
                return original
        return None

    def foreign(self) -> list[str]:
        """The absolute paths that the code names."""
        return list(filter(_ABSOLUTE.match, self.written))

    def unserved(self) -> list[str]:
        """The paths to the lab's data, or to its folder, at which no copy can lie."""
        files = [path for path in self.written if self.meant_by(path, self.context.task.files)]
        folders = filter(_FOLDER.fullmatch, self.written if files else ())
        return [path for path in (*files, *folders) if not self._from_start(path)]

    def redirections(self, names: Iterable[str]) -> str:
        """For paths that no copy can lie at: lines of a file name's pattern, a tab and a path.

        The first that fits counts. An empty path means that the program's own is right.
        """
        here = f"{self.context.sandbox.root}/{self.cwd}"
        rules = (f"{glob.escape(base_name(name))}\t{here}/{name}" for name in names)
        return "\n".join((*rules, *self._lasting_redirections))

    @cached_property
    def _lasting_redirections(self) -> list[str]:
        root, files = f"{self.context.sandbox.root}/run", self.context.task.files
        patterns = [
            f"{pattern}\t{posixpath.join(root, self.start, name)}"
            for name, file in files.items()
            for pattern in file.also_named
        ]
        own = []
        for written in sorted(self.written, key=self._from_start):
            name = base_name(written).lower()
            found = (path for path in self.own if base_name(path).lower() == name)
            if name in self._own_names and not self._from_start(written):
                own.append(f"{glob.escape(name)}\t{root}/{nearest(self.start, found)}")
            elif name in self._own_names and patterns:
                own.append(f"{glob.escape(name)}\t")
        return [*own[:_MOST_REDIRECTED], *patterns]

    @cached_property
    def _own_names(self) -> set[str]:
        return {base_name(path).lower() for path in self.own}

    def _layout(self, names: tuple[str, ...]) -> dict[str, bytes | str]:
        """For each path, its content or the name of the lab's file."""
        places, lab_files = FileMap(), {}
        by_name = {base_name(name).lower() for name in names}
        for name in names:
            places.add(self._from_start(name), b"")
            lab_files[self._from_start(name)] = name
        named = [p for p in self.written if base_name(p).lower() in by_name or _FILE.fullmatch(p)]
        folders = filter(_FOLDER.fullmatch, self.written)  # the program may join these itself
        named += [folder + name for folder in folders for name in named if "/" not in name]
        own = (*self.context.bundle.replaced, *self.own)
        copies = [path for path in own if base_name(path).lower() in by_name]
        for path in dict.fromkeys((*map(self._from_start, named), *copies)):
            name = self.meant_by(path, names) or ""
            if name and path not in places and list(lab_files.values()).count(name) < _MOST_PLACES:
                places.add(path, b"")
                lab_files[path] = name
        for path, content in (*self.own.items(), *self._as_written()):
            if base_name(path).lower() not in by_name:
                places.add(path, content)
        for folder in self._output_folders:
            if not any(path.startswith(f"{folder}/") for path in places):
                places.add(f"{folder}/.keep", b"")
        return {
            posixpath.relpath(f"/{path}", f"/{self.start}"): lab_files.get(path, content)
            for path, content in places.items()
        }

    @cached_property
    def _output_folders(self) -> list[str]:
        """Folders that it may write in without making them. A hand-in keeps no empty folder."""
        code = self.context.bundle.files.values()
        if any(map(_MAKES_FOLDERS.search, code)):
            return []
        data = (p for p in self.written if _IN_A_FOLDER.fullmatch(p) and not _CODE.search(p))
        folders = (self._from_start(posixpath.dirname(path)) for path in data)
        return list(dict.fromkeys(filter(None, folders)))[:_MOST_PLACES]

    def _from_start(self, written: str) -> str:
        """The submission's path for one that the code names. Empty if it leads outside."""
        path = posixpath.normpath(posixpath.join(self.start, written))
        return "" if f"{path}/".startswith(("/", "../")) else path

    def _as_written(self) -> Iterable[tuple[str, bytes]]:
        """Own files at the paths that the code names, as when an editor starts it elsewhere."""
        folders = {posixpath.dirname(path) for path in self.own} - {"", self.start}
        for written in self.written:
            place, tail = self._from_start(written), written.replace("\\", "/").lstrip("./")
            if not place or not tail or place in self.own or place in folders:
                continue
            ending = "/" + tail.lower().rstrip("/")
            if found := nearest(place, (p for p in self.own if f"/{p}".lower().endswith(ending))):
                yield place, self.own[found]
                continue
            # "levels/" and "levels/%d.txt" both name a folder.
            for named in filter(None, (written.rstrip("/"), posixpath.dirname(written))):
                ending = "/" + named.lstrip("./")
                if folder := nearest(place, (f for f in folders if f"/{f}".endswith(ending))):
                    below = (path for path in self.own if path.startswith(f"{folder}/"))
                    there = self._from_start(named)
                    yield from ((there + path[len(folder) :], self.own[path]) for path in below)
