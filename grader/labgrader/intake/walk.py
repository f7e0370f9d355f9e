"""From a folder to a flat table of its regular files."""

from __future__ import annotations

import posixpath
from dataclasses import dataclass, field

from labgrader.intake.limits import MAX_DEPTH, Budget, Refused
from labgrader.intake.names import is_clutter
from labgrader.intake.nodes import Dangerous, File, Folder, Link, Node

_LINK_HOPS = 8
_LONGEST_PATH = 1000


@dataclass
class Contents:
    files: dict[str, File] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    gaps: list[str] = field(default_factory=list)  # submodules that are not there


def visible(folder: Folder) -> dict[str, Node]:
    """A folder's entries, without clutter."""
    entries = folder.entries()
    return {name: node for name, node in entries.items() if not is_clutter(name)}


def walk(root: Folder) -> Contents:
    """Raises Refused for a dangerous archive, or a folder that is past the limits."""
    contents, budget = Contents(), Budget()
    links: dict[str, Link] = {}
    pending = [("", root)]
    while pending:
        prefix, folder = pending.pop()
        if prefix.count("/") > MAX_DEPTH:
            raise Refused(f"its folders are nested more than {MAX_DEPTH} deep")
        entries = visible(folder)
        if prefix and "pyvenv.cfg" in entries and not any(n.endswith(".py") for n in entries):
            continue  # a Python environment, under whatever name
        size = 0
        for name, node in entries.items():
            if len(prefix) + len(name) > _LONGEST_PATH or not _is_possible(name):
                contents.notes.append(f"Left out {(prefix + name)[:80]}: no disk takes that name.")
            elif isinstance(node, File):
                contents.files[prefix + name] = node
                size += node.packed_size()
            elif isinstance(node, Folder):
                pending.append((f"{prefix}{name}/", node))
            elif isinstance(node, Link):
                links[prefix + name] = node
            elif isinstance(node, Dangerous):
                raise Refused(node.why)
            else:
                contents.notes.append(f"Left out {prefix}{name}: {node.what}.")
                contents.gaps += [prefix + name] if node.is_gap else []
        budget.spend(len(entries), size)
    if links:
        _follow(links, contents, budget)
    return contents


def _is_possible(name: str) -> bool:
    return "\0" not in name and len(name.encode()) <= 255


def _follow(links: dict[str, Link], contents: Contents, budget: Budget) -> None:
    """Give each link the files that it names, if they are the hand-in's own."""
    files = dict(contents.files)
    folders: dict[str, list[str]] = {}
    for path in files:
        parent = path
        while parent := posixpath.dirname(parent):
            folders.setdefault(parent, []).append(path)
    for path, link in sorted(links.items()):
        target = path
        for _ in range(_LINK_HOPS):
            if target in links:
                beside = posixpath.dirname(target)
                target = posixpath.normpath(posixpath.join(beside, links[target].target))
        if target.startswith(("/", "../")) or target == "..":
            if link.archived:
                raise Refused(f"the link {path} leads outside the archive")
            contents.notes.append(f"Left out {path}: a link that leads outside the hand-in.")
        elif target in files:
            contents.files[path] = files[target]
        elif target in folders and not path.startswith(target + "/"):
            budget.spend(len(folders[target]))
            contents.files |= {path + p[len(target) :]: files[p] for p in folders[target]}
        else:
            contents.notes.append(f"Left out {path}: a link that leads to no file.")
