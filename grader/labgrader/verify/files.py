"""What a lab says about itself: expected.yaml, faults.yaml and survivors.yaml."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BeforeValidator, Field, TypeAdapter, model_validator

from labgrader.formats import too_new
from labgrader.grading.lab import Lab, Problems
from labgrader.results import Verdict
from labgrader.spec.base import Lines, Spec
from labgrader.spec.nodes import MapNode, Place, Scalar, SpecError, read_yaml
from labgrader.spec.validation import suggestion, validate
from labgrader.text import decode_file

FORMAT = 1
EXPECTED, FAULTS, SURVIVORS = "expected.yaml", "faults.yaml", "survivors.yaml"

_Verdicts = Annotated[
    tuple[Verdict, ...],
    BeforeValidator(lambda value: [value] if isinstance(value, str) else value),
    Field(min_length=1),
]
_Listed = Annotated[dict[str, _Verdicts], BeforeValidator(lambda value: value or {})]


class _File(Spec):
    format: Annotated[int, Field(ge=1)] = FORMAT


class _Expected(_File):
    submissions: dict[str, _Listed] = Field(default_factory=dict)


class _Edit(Spec):
    replace: Annotated[str, Field(min_length=1)]
    by: str = Field(alias="with")


class _Fault(Spec):
    fails: str
    file: str
    edits: Annotated[tuple[_Edit, ...], Field(min_length=1)]


class _Faults(_File):
    faults: dict[str, _Fault] = Field(default_factory=dict)


class _Survivor(Spec):
    file: str
    line: Lines = ()
    becomes: Lines = ()
    reason: Literal["equivalent", "outside the handout"]
    why: Annotated[str, Field(min_length=1)]

    @model_validator(mode="after")
    def _is_definite(self) -> _Survivor:
        if self.becomes and not self.line:
            raise ValueError("`becomes` needs the `line` that it changes")
        return self


class _Survivors(_File):
    survivors: tuple[_Survivor, ...] = ()


@dataclass(frozen=True)
class Sample:
    name: str
    place: Place
    path: Path | None  # None: it is listed, but not there
    listed: Mapping[str, tuple[Verdict, ...]] | None  # None: it is there, but not listed


@dataclass(frozen=True)
class SeededFault:
    name: str
    place: Place
    fails: str
    file: str
    text: str  # of the edited file


@dataclass(frozen=True)
class Explanation:
    """Why a mutant may survive. Without `after` it covers the line, without `before` the file."""

    place: Place
    file: str
    before: str | None
    after: str | None
    reason: str


F = TypeVar("F", bound=_File)


def _read(path: Path, model: type[F]) -> tuple[F, Any]:
    """The file's content, and its nodes for their places. A file that is not there is empty."""
    if not path.exists():
        return model(), None
    problems: Problems = []
    root = read_yaml(path, problems)
    version = root.get("format") if isinstance(root, MapNode) else None
    if isinstance(version, Scalar) and (cause := too_new(version, FORMAT)):
        raise SpecError([(version.place, cause)])
    content = None if root is None else validate(TypeAdapter(model), root, problems)
    if content is None or problems:
        raise SpecError(problems)
    return content, root


def _check_ids(lab: Lab) -> list[str]:
    return [f"{name}/{check}" for name, task in lab.tasks.items() for check in task.checks]


def _is_inherited(lab: Lab, folder: Path) -> bool:
    """Then its files may name checks that this lab has removed."""
    return not lab.is_bundled and folder.parent != lab.folder


def _no_file(name: str, model: Mapping[str, bytes]) -> str:
    return f"the model solution has no `{name}`; {suggestion(name, model)}"


def read_samples(lab: Lab) -> list[Sample]:
    folder = lab.companion("submissions")
    if folder is None:
        return []
    content, root = _read(folder / EXPECTED, _Expected)
    known = [*_check_ids(lab), *(f"{name}/*" for name in lab.tasks)]
    problems = [
        (root["submissions"][name].key_place(key), f"no check `{key}`; {suggestion(key, known)}")
        for name, listed in content.submissions.items()
        for key in listed
        if key not in known
    ]
    if problems and not _is_inherited(lab, folder):
        raise SpecError(problems)
    present = {
        path.name: path
        for path in folder.iterdir()
        if not path.name.startswith(".") and (path.is_dir() or path.suffix not in (".yaml", ".md"))
    }
    names = root["submissions"] if content.submissions else None
    return [
        Sample(
            name,
            names.key_place(name) if names else Place(folder / EXPECTED, 1),
            present.get(name),
            content.submissions.get(name),
        )
        for name in sorted({*present, *content.submissions})
    ]


def read_faults(lab: Lab, model: Mapping[str, bytes]) -> list[SeededFault]:
    """`model` holds the files of the model solution, to which every edit must apply."""
    folder = lab.companion("reference")
    assert folder is not None
    content, root = _read(folder / FAULTS, _Faults)
    known = _check_ids(lab)
    problems: Problems = []
    faults = []
    for name, fault in content.faults.items():
        node = root["faults"][name]
        if fault.fails not in known:
            if not _is_inherited(lab, folder):
                cause = f"no check `{fault.fails}`; {suggestion(fault.fails, known)}"
                problems.append((node.key_place("fails"), cause))
        elif fault.file not in model:
            problems.append((node.key_place("file"), _no_file(fault.file, model)))
        else:
            text = decode_file(model[fault.file])
            for edit, edit_node in zip(fault.edits, node["edits"], strict=True):
                if (count := text.count(edit.replace)) != 1:
                    cause = f"this text must occur once in {fault.file}, but occurs {count} times"
                    problems.append((edit_node.key_place("replace"), cause))
                    break
                if edit.by == edit.replace:
                    problems.append((edit_node.key_place("with"), "this edit changes nothing"))
                text = text.replace(edit.replace, edit.by)
            place = root["faults"].key_place(name)
            faults.append(SeededFault(name, place, fault.fails, fault.file, text))
    if problems:
        raise SpecError(problems)
    return faults


def read_explanations(lab: Lab, model: Mapping[str, bytes]) -> Iterator[Explanation]:
    folder = lab.companion("reference")
    assert folder is not None
    content, root = _read(folder / SURVIVORS, _Survivors)
    for number, entry in enumerate(content.survivors):
        node = root["survivors"][number]
        if entry.file not in model:
            raise SpecError([(node.key_place("file"), _no_file(entry.file, model))])
        for before in entry.line or [None]:
            for after in entry.becomes or [None]:
                yield Explanation(node.place, entry.file, before, after, entry.reason)
