"""The code of a lab, of those that it extends and of the sets that it borrows, for a copy."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator
from pathlib import Path

from labgrader.grading.lab import Lab
from labgrader.grading.lab_code import code_path, load_code
from labgrader.kit.files import Files, paths_in, read
from labgrader.kit.judge_code import ENTRY, Module, texts_in, without_judges
from labgrader.spec.models import FORMAT
from labgrader.text import decode_file
from labgrader.trials.judge import judges_in

BASE = "base"
_NEVER_BESIDE = ("reference", "submissions", BASE, "..")


def code_files(lab: Lab, used: Collection[str], withheld: Collection[Path]) -> Files:
    """The code that the `used` judges need, and the files that it names, but for `withheld`.

    A folder has room for one lab's code, so that of others lies in base/, base/base/...
    """
    left = {name for name in used if not lab.registry.is_generic(name)}
    layers = []
    for folder in dict.fromkeys(reversed(lab.registry.folders)):
        entry = code_path(folder)
        assert entry is not None
        judges = judges_in(load_code(entry).module).keys()
        if wanted := left & judges:
            layers.append(_layer(folder, entry, judges - wanted, wanted, withheld))
            left -= wanted
    files: Files = {}
    for depth, layer in enumerate(layers):
        more = f"extends: {BASE}\n" if layer is not layers[-1] else ""
        for name, content in {**layer, "lab.yaml": f"format: {FORMAT}\n{more}".encode()}.items():
            files[f"{BASE}/" * depth + name] = content
    return files


def _layer(
    folder: Path, entry: Path, unwanted: set[str], wanted: set[str], withheld: Collection[Path]
) -> Files:
    """One lab's share, by paths from its folder."""
    paths = _module_paths(folder, entry)
    modules = {
        name: Module(decode_file(read(path)), path.name == "__init__.py")
        for name, path in paths.items()
    }
    code = {paths[name]: text for name, text in without_judges(modules, unwanted, wanted).items()}
    texts = {text for source in code.values() for text in texts_in(source)}
    named = (p for p in _named_files(folder, texts) if p.resolve() not in withheld)
    contents = {path: read(path) for path in named if path not in paths.values()}
    contents |= {path: text.encode() for path, text in code.items()}
    return {path.relative_to(folder).as_posix(): content for path, content in contents.items()}


def _module_paths(folder: Path, entry: Path) -> dict[str, Path]:
    """The lab's modules by their dotted names, with those that it finds through `sys.path`."""
    helpers = load_code(entry).helpers
    paths = {name: path for name, path in helpers.items() if path.is_relative_to(folder)}
    paths = {name: path for name, path in paths.items() if _may_go(path.relative_to(folder))}
    for path in entry.parent.rglob("*.py") if entry.name == "__init__.py" else ():
        parts = path.relative_to(folder).with_suffix("").parts
        paths[".".join(parts).removesuffix(".__init__")] = path
    return {**paths, ENTRY: entry}


def _named_files(folder: Path, texts: set[str]) -> Iterator[Path]:
    """Files whose path from the folder is one of the texts; in judge/, its name is enough."""
    for text in sorted(texts):
        if os.path.isfile(folder / text) and _may_go(Path(text)):
            yield folder / text
    names = {text.rpartition("/")[2] for text in texts}
    yield from (path for path in paths_in(folder / ENTRY) if path.name in names)


def _may_go(path: Path) -> bool:
    return not path.is_absolute() and not set(path.parts).intersection(_NEVER_BESIDE)
