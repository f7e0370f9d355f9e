"""What all parts of a spec, and all judges' settings, are built from."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict

from labgrader.spec.descriptions import add_descriptions


def listed(value: object) -> object:
    """A list of one, for a value that is written without its list."""
    return [value] if isinstance(value, str | Path) else value


Lines = Annotated[tuple[str, ...], BeforeValidator(listed, json_schema_input_type=str | list[str])]


class Spec(BaseModel):
    """Base of everything read from a spec, a judge's settings included."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", json_schema_extra=add_descriptions, defer_build=True
    )
