"""Pages that need no server and no network. Jinja and Pygments load only when one is drawn."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import median
from typing import TYPE_CHECKING
from urllib.parse import quote

from labgrader.reports.causes import by_check
from labgrader.reports.csv_grades import absences
from labgrader.reports.html.matrix import histogram, matrix, top_score
from labgrader.reports.overview import Overview, Row
from labgrader.reports.wordings import wordings_by_kind
from labgrader.results import Result

if TYPE_CHECKING:
    from labgrader.reports.html.listings import SourceListing


@dataclass(frozen=True)
class Pair:
    """Two submissions with much of one task's code in common."""

    task: str
    names: tuple[str, str]
    shares: tuple[float, float]  # how much of each one's own code the other has too
    page: str  # from the class folder


def page_path(stem: str) -> str:
    """Where a submission's page lies, from the class folder."""
    return f"report/{stem}.html"


def render(template: str, **values: object) -> str:
    from labgrader.reports.html.engine import environment

    return environment().get_template(template).render(values)


def class_page(overview: Overview, stems: Mapping[str, str], pairs: Sequence[Pair] | None) -> str:
    links = {name: quote(page_path(stem)) for name, stem in stems.items()}
    return render("class.html", **class_values(overview, links, pairs), to_check="#")


def class_values(
    overview: Overview, links: Mapping[str, str], pairs: Sequence[Pair] | None
) -> dict[str, object]:
    """What class.html shows. `links` lead to each submission's page."""
    graded = [row for row in overview.rows if row.is_graded]
    return {
        "overview": overview,
        "links": links,
        "pairs": pairs,
        "absences": absences(overview),
        "queue": by_check(overview.queue),
        "faults": by_check(overview.failures),
        "wordings": wordings_by_kind(overview.rows),
        "bars": histogram(overview.rows),
        "top": top_score(overview.rows),
        "median": median(row.points for row in graded) if graded else None,
        "passed": sum(row.passed for row in graded),
        "matrix": matrix(overview, links),
    }


def submission_page(result: Result, title: str, stem: str) -> str:
    """An assistant's view of one result. `stem` names its files in the class folder."""
    from labgrader.reports.html.listings import Listings

    is_latest = result.attempt >= result.attempts
    stored = f"results/{stem}" if is_latest else f"attempts/{stem}/{result.attempt}"
    return render(
        "submission.html",
        result=result,
        row=Row.of(result),
        title=title,
        stored=f"{stored}.json",
        link=quote(page_path(stem)),
        code=Listings(result),
    )


def pair_page(pair: Pair, sides: Sequence[Sequence[SourceListing]], title: str) -> str:
    return render("pair.html", pair=pair, sides=sides, title=title)
