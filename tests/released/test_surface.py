"""What programs may rely on. Add to it; never take anything away."""

from pathlib import Path

from labgrader import api
from tests.released.surface import surface

HERE = Path(__file__).parent


def test_nothing_that_was_released_is_lost():
    released = (HERE / "surface.txt").read_text().splitlines()
    assert len(released) > 500
    assert sorted(set(released) - surface()) == []


def test_every_public_name_is_in_the_manual():
    manual = "".join(page.read_text() for page in (HERE.parents[1] / "docs").glob("*.md"))
    assert [name for name in api.__all__ if f"`{name}" not in manual] == []
