"""The files of short answers, which go with a task's source in any language."""

from __future__ import annotations

import re

from labgrader.intake.submission import Tree

ANSWERS = "answers.yaml"
# Editors and course sites turn the name into answers.yaml.txt, answers-1.yaml or answers (1).yaml.
_NAME = re.compile(r"(?:^|/)answers?(?:[-_ ]?\(?\d+\)?)?\.ya?ml(?:\.txt)?$", re.IGNORECASE)
_MOST_FILES = 8


def is_answer_file(path: str) -> bool:
    return bool(_NAME.search(path))


def answer_files(tree: Tree) -> dict[str, bytes]:
    paths = sorted(filter(is_answer_file, tree.paths()), key=lambda path: path.count("/"))
    return {path: tree.read(path) for path in paths[:_MOST_FILES]}
