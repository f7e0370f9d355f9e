"""What kind of class this is, and which of its entries are hand-ins."""

from __future__ import annotations

import atexit
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from labgrader.errors import InputError
from labgrader.intake import canvas, gradescope, moodle
from labgrader.intake.archives import read_archive
from labgrader.intake.clones import is_bare
from labgrader.intake.handin import DownloadEntry
from labgrader.intake.limits import Budget, Refused, class_budget
from labgrader.intake.names import base, is_archive, is_clutter, is_expected, some
from labgrader.intake.names import without_archive_suffix as stem
from labgrader.intake.nodes import Dangerous, File, Folder, Link, Listing, Node, Skipped, on_disk
from labgrader.intake.options import ClassKind, ClassOptions
from labgrader.intake.people import People
from labgrader.intake.scratch import Scratch

_PAPERWORK = re.compile(
    r"(readme|license)(\..*)?|makefile|.*\.(csv|tsv|xlsx?|ods|ya?ml|json|md|sh|log)", re.IGNORECASE
)
_MOST_WRAPPERS = 3
_OUR_OWN = "expected.yaml"  # a sample class's verdicts, for `verify`


@dataclass
class ClassLayout:
    kind: ClassKind = "folder"
    hand_ins: list[DownloadEntry] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    folder: Path | None = None  # where the entries lie, unless they are in an archive


def read_layout(source: Path, options: ClassOptions, people: People) -> ClassLayout:
    scratch = Scratch(options.scratch)
    atexit.register(_close_in, os.getpid(), scratch)
    reader = _Reader(source, options, people, scratch)
    ignore = (*options.ignore, *filter(None, [options.roster, options.scratch]))
    top = on_disk(source, ignore)
    try:
        if isinstance(top, File):
            return reader.unwrapped(read_archive(top, class_budget(), scratch), None)
        return reader.unwrapped(top, source)
    except Refused as refusal:
        raise InputError(f"{source}: {refusal}") from refusal


def _close_in(process: int, scratch: Scratch) -> None:
    if os.getpid() == process:  # a forked worker must leave it to the others
        scratch.close()


@dataclass(frozen=True)
class _Reader:
    source: Path
    options: ClassOptions
    people: People
    scratch: Scratch

    def unwrapped(self, folder: Folder, path: Path | None, wrappers: int = 0) -> ClassLayout:
        """The class in this folder, or in the one folder or archive that it holds."""
        layout = self._layout(folder, path)
        if layout.kind != "folder" or len(layout.hand_ins) != 1 or wrappers == _MOST_WRAPPERS:
            return layout
        name = layout.hand_ins[0].name
        node = folder.entries()[name]
        try:
            if isinstance(node, Folder):
                inner = self.unwrapped(node, path and path / name, wrappers + 1)
            elif isinstance(node, File) and is_archive(name):
                # Until it proves to be a class, it gets little more room than one student does.
                budget = Budget(max_entries=200_000)
                budget.spend(size=node.packed_size())
                inner = self.unwrapped(read_archive(node, budget, self.scratch), None, wrappers + 1)
            else:
                return layout
        except (Refused, InputError):
            return layout
        if inner.kind == "folder" and (path or not self._is_class(node, inner)):
            if len(inner.hand_ins) > 1 and self._is_class(node, inner):
                layout.notices.append(f"{name} is the only hand-in. If it is the class, name it.")
            return layout
        inner.notices[:0] = [*layout.notices, f"Took the class from {name}."]
        return inner

    def _is_class(self, node: Node, layout: ClassLayout) -> bool:
        """Zipping a class folder wraps it. One student's work has the lab's names at its top."""
        if not isinstance(node, Folder) or not layout.hand_ins or ".git" in node.entries():
            return False
        own = {"src", *(base(each).lower().partition(".")[0] for each in self.options.expected)}
        return not any(each.name.lower().partition(".")[0] in own for each in layout.hand_ins)

    def _layout(self, folder: Folder, path: Path | None) -> ClassLayout:
        everything = folder.entries()
        if is_bare(everything):
            raise InputError(f"{self.source}: this is one git repository, not a class of them")
        layout = ClassLayout(folder=path)
        hidden = [name for name in everything if is_clutter(name) or name.startswith(".")]
        entries = {name: node for name, node in everything.items() if name not in hidden}
        entries.pop(_OUR_OWN, None)
        if hidden:
            layout.notices.append(f"Ignored hidden and system files: {some(hidden)}.")
        layout.kind, layout.hand_ins = self._download(entries, layout.notices)
        claimed = {entry for hand_in in layout.hand_ins for entry in hand_in.entries}
        for name, node in entries.items():
            if name in claimed:
                continue
            if why := self._not_a_hand_in(name, node):
                layout.notices.append(why)
                continue
            layout.hand_ins.append(plain(name, node))
            if layout.kind != "folder":
                site = layout.kind.capitalize()
                layout.notices.append(f"{name} is not named as {site} does; graded by itself.")
        return layout

    def _download(
        self, entries: Mapping[str, Node], notices: list[str]
    ) -> tuple[ClassKind, list[DownloadEntry]]:
        if found := gradescope.find(entries, str(self.source), notices):
            return "gradescope", found
        if found := moodle.find(entries, self.people):
            return "moodle", found
        ids = {id_ for member in self.people.members for id_ in member.student.ids.values()}
        if found := canvas.find(entries, self.options.expected, ids):
            return "canvas", found
        return "folder", []

    def _not_a_hand_in(self, name: str, node: Node) -> str | None:
        if isinstance(node, Dangerous):
            return f"Ignored an entry: {node.why}."
        if isinstance(node, Link):
            return f"Ignored {name}: it is a link, and links are not followed."
        if isinstance(node, Folder):
            inside = node.entries()
            if {"results", "report.html"} <= inside.keys() and inside.keys() & {
                "class.json",
                "grades.csv",
            }:
                return f"Ignored {name}: it holds the results of an earlier run."
        elif _PAPERWORK.fullmatch(name) and not is_expected(name, self.options.expected):
            return f"Ignored {name}: it is not a hand-in."
        return None


def plain(name: str, node: Node) -> DownloadEntry:
    """An entry that is one hand-in by itself."""
    if isinstance(node, Folder):
        return DownloadEntry(name, node, (name,), label=name.removesuffix(".git"), uploaded=False)
    if isinstance(node, Skipped):
        node = Dangerous(f"{name} is {node.what}")
    return DownloadEntry(
        name,
        Listing({name: node}),
        (name,),
        label=stem(name) if is_archive(name) else name.rpartition(".")[0] or name,
        uploaded=False,
        single_file=None if is_archive(name) else name,
    )
