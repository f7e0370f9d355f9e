"""What a lab may say under `languages`."""

from __future__ import annotations

from typing import Annotated

from pydantic import Field

from labgrader.spec.base import Lines, Spec


class CallSpec(Spec):
    """A driver that makes the calls. It is built and run in the place of the student's source."""

    files: Annotated[dict[str, str], Field(min_length=1)]
    """A Jinja template for each file, by its name. The first is the `{source}` of the commands."""
    flags: Lines = ()
    """Added to the build command."""


class LanguageSpec(Spec):
    """A language as data. In commands, `{source}` is the main file and `{stem}` its bare name."""

    suffixes: Annotated[Lines, Field(min_length=1)]
    """Such as `[.c, .h]`, a main file's first. Its neighbours with these endings come along."""
    build: Lines = ()
    """The compiler's command line, run in the sources' folder. `{sources}` is all of them."""
    run: Annotated[Lines, Field(min_length=1)]
    """The command line. `{app}` holds the sources and the build; `{class}` is Java's main class."""
    sparse: bool = False
    """The runtime reserves far more address space than it uses, as Java does."""
    call: CallSpec | None = None
    """How a scenario's `call` is made in it."""
