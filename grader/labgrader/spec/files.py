"""What a lab may say about the files that it brings: data, test suites and cases."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from labgrader.spec.base import Lines, Spec, listed


def _inside(value: str) -> str:
    if "\0" in value or {"", ".."} & set(value.split("/")) or value.split("/")[-1] == ".":
        raise ValueError("must be a file name within the program's folder")
    return value


FileName = Annotated[str, AfterValidator(_inside)]
Framework = Literal["pytest", "unittest", "doctest", "junit", "cpp-doctest", "catch2"]
Comparison = Literal["case_sensitive", "space_sensitive", "exact", "included", "regex"]
Comparisons = Annotated[
    tuple[Comparison, ...],
    BeforeValidator(listed, json_schema_input_type=Comparison | list[Comparison]),
]
Margin = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class DataFile(Spec):
    """A file that the program finds in its folder. A bare name is short for `path`."""

    path: Path | None = None
    """Relative to the YAML file. A `.gz` file is unpacked."""
    text: str | None = None
    """The content itself."""
    words: Literal["lower", "upper"] | None = None
    """It is a word list: give it sorted, one word a line, in this letter case."""
    also_named: Lines = ()
    """Patterns of other file names, in any folder, that get this file."""

    @model_validator(mode="after")
    def _has_content(self) -> DataFile:
        if (self.path is None) == (self.text is None):
            raise ValueError("give either `path` or `text`")
        return self


class Suite(Spec):
    """A file of the teacher's own tests. `FILE` and `FILE::NAME` are short forms."""

    file: FileName
    """Relative to the YAML file."""
    tests: Lines = ()
    """The tests or classes to run, by name. The default is all of them."""
    options: Lines = ()
    """Further options: for pytest, for `java`, or for the C++ compiler."""
    framework: Framework | None = None
    """The default is told from the file."""
    files: dict[FileName, DataFile] = {}
    """Files that the tests need, besides those that they import, include or name."""


class Case(Spec):
    """One input, and the answer to it."""

    name: str
    """What reports call it."""
    input: DataFile
    """The program's standard input."""
    answer: DataFile
    """Its whole standard output."""


class Tolerance(Spec):
    """How far a number may lie from the answer's. It passes if it is within either margin."""

    absolute: Margin | None = None
    """The largest difference."""
    relative: Margin | None = None
    """The largest difference, as a share of the answer's number."""


def _margins(given: Any) -> Any:
    if not isinstance(given, str):
        return given
    try:
        margin = float(given.removesuffix("%"))
    except ValueError:
        raise ValueError("should be a number or a share, such as 1e-6 or 2%") from None
    if given.endswith("%"):
        return {"relative": margin / 100}
    return {"absolute": margin, "relative": margin}


Margins = Annotated[Tolerance, BeforeValidator(_margins, json_schema_input_type=Tolerance | str)]
