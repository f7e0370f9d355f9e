"""The judge of drawn grids and of an animation's first frames."""

from __future__ import annotations

from typing import Annotated

from pydantic import AfterValidator, Field

from labgrader.api import Trial, judge
from labgrader.dialogue.pictures import picture_from, require_pictures
from labgrader.dialogue.runs import own_run, play
from labgrader.spec.settings import Listed


def _drawn(text: str) -> str:
    if not text.strip():
        raise ValueError("a picture is empty")
    return text


Pictures = Annotated[
    tuple[Annotated[str, AfterValidator(_drawn)], ...], Field(min_length=1), Listed
]


@judge
def pictures(trial: Trial, wanted: Pictures) -> None:
    """The reply draws these grids, in this order. Write each as lines of text, with one character
    for each cell. The program may use other marks, spaces between the cells, and a border."""
    run = own_run(trial)
    require_pictures(
        run,
        [picture_from(text) for text in wanted],
        lambda frames: play(trial, run.lines, run.first, frames=frames),
    )
