"""A judge that returns has seen the behaviour. Anything else, it raises."""

from __future__ import annotations

from labgrader.results import Evidence
from labgrader.sandbox import Status


class Finding(Exception):
    """`summary` is for this student; `cause` is the same words for everyone with the fault.

    Without `evidence`, the latest run is attached. `status` is how the program stopped, when that
    is the matter: a time-out is then run again alone, and a crash is explained.
    """

    def __init__(
        self,
        summary: str,
        *,
        cause: str = "",
        evidence: Evidence | None = None,
        status: Status | None = None,
    ) -> None:
        super().__init__(summary)
        self.summary, self.cause, self.evidence, self.status = summary, cause, evidence, status


class Fail(Finding):
    """A counter-example was seen."""


class TooSlow(Fail):
    """A fail by measured time. It is measured again, alone, before it counts."""


class Unusable(Fail):
    """Nothing can be tried. The first check to raise it fails; later ones are skipped."""


class Review(Finding):
    """A person must decide. Say what was seen and what to look at."""


class Unreached(Review):
    """The dialogue could not be brought to where checks begin, so they are one case together."""


class Skip(Finding):
    """There is nothing to judge. Say why, and name the check that shows it."""
