"""What Moodle's grading worksheet says, in the languages that we know its words in."""

from __future__ import annotations

import re
from dataclasses import dataclass

from labgrader.tables import heading

STATUS_HEADINGS = ("status", "statut", "estado", "stato", "tila")
GROUP_HEADINGS = ("group", "grupp", "gruppe", "groupe", "grupo", "gruppo", "groep", "ryhmä")

_DRAFT = re.compile(r"\b(draft|utkast|entwurf|brouillon|borrador|bozza|concept|kladde|luonnos)\b")
_EXTENSION = re.compile(
    r"(?:extension granted until|förläng|anstånd|verlänger)[^:]*: (.+?)(?= -|$)"
)
_UNITS = {
    "year|år|jahr|ans?\\b|año": 365 * 86400,
    "week|veck|woche|semain|seman": 7 * 86400,
    "day|dag|tag|jour|día|giorn|päiv": 86400,
    "hour|tim|stund|heure|hora|or[ae]\\b|uur|uren|tunti": 3600,
    "min": 60,
    "se[ckg]|s\\b": 1,
}
_DURATION = re.compile("(\\d+) (?:" + "|".join(f"({unit})" for unit in _UNITS) + ")")


@dataclass(frozen=True)
class SubmissionStatus:
    draft: bool = False
    seconds_late: int | None = None
    extended_until: str = ""  # as it is written
    is_clear: bool = True  # it holds no number that was not understood


def read_status(cell: str) -> SubmissionStatus:
    """Such as `Submitted for grading - 5 days 2 hours late`."""
    text = heading(cell)
    extension = _EXTENSION.search(text)
    rest = _EXTENSION.sub("", text)
    draft, sizes = _DRAFT.search(rest) is not None, list(_UNITS.values())
    parts = [int(m[1]) * sizes[(m.lastindex or 2) - 2] for m in _DURATION.finditer(rest)]
    # A draft's time is how long it has been overdue, and not when it was made.
    late = parts and not draft and not re.search(r"\b(early|overdue)\b", rest)
    # Moodle shows two units and drops the rest, so "2 days" is into the third day.
    seconds = sum(parts) + 1 if late else None
    is_clear = bool(parts) or not re.search(r"\d", rest)
    return SubmissionStatus(draft, seconds, extension[1] if extension else "", is_clear)
