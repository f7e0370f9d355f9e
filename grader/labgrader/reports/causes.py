"""How a class did on each check, and for what causes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from labgrader.results import Kind, Verdict

# A required check may be unfair when this share fails it, of at least this many that it ran on.
_UNFAIR_SHARE = 0.6
_UNFAIR_SAMPLE = 5


@dataclass(frozen=True)
class Cause:
    """The submissions that one check gave the same verdict for the same reason."""

    check: str
    kind: Kind
    verdict: Verdict
    cause: str
    submissions: tuple[str, ...]


def by_check(causes: Iterable[Cause]) -> list[tuple[int, list[Cause]]]:
    """Each check's causes and how many they concern in all: most first, and advice last."""
    checks: dict[str, list[Cause]] = {}
    for cause in causes:
        checks.setdefault(cause.check, []).append(cause)
    counted = [(sum(len(c.submissions) for c in each), each) for each in checks.values()]
    return sorted(counted, key=lambda each: (each[1][0].kind is Kind.ADVICE, -each[0]))


@dataclass(frozen=True)
class Column:
    """How the class did on one check."""

    id: str
    title: str
    kind: Kind
    verdicts: Counter[Verdict]

    @property
    def warning(self) -> str:
        failed = self.verdicts[Verdict.FAIL]
        ran = failed + self.verdicts[Verdict.PASS] + self.verdicts[Verdict.REVIEW]
        if self.kind is not Kind.REQUIRED or ran < _UNFAIR_SAMPLE or failed < _UNFAIR_SHARE * ran:
            return ""
        return (
            f"{failed:,} of {ran:,} ({failed / ran:.0%}) fail {self.id}. The check may be unfair, "
            "or the handout unclear: read a few of the failures before you export."
        )
