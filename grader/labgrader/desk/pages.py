"""What the desk shows."""

from __future__ import annotations

from collections import Counter
from functools import cache
from pathlib import Path
from urllib.parse import quote

from flask import Blueprint, abort, redirect, request
from werkzeug.wrappers import Response

from labgrader.desk.state import (
    as_shown,
    current_assistant,
    current_desk,
    label_of,
    mask_of,
    name_of,
    shown_result,
)
from labgrader.gradebook import cases
from labgrader.gradebook.actions import Undo
from labgrader.gradebook.publishing import similar_pairs
from labgrader.gradebook.worklist import Position, Share, key_of
from labgrader.reports import html
from labgrader.reports.evidence import first_fault
from labgrader.reports.feedback import feedback_page
from labgrader.reports.html.engine import environment
from labgrader.reports.html.listings import Listings
from labgrader.reports.overview import Overview, Row
from labgrader.results import CheckResult, Result
from labgrader.text import decode

routes = Blueprint("pages", __name__)
_TEMPLATES = Path(__file__).with_name("templates")
_SCRIPTS = ("page.js", "matrix.js", "asking.js", "home.js", "desk.js", "comments.js", "playing.js")
_ALIKE_NAMED = 12


def render(template: str, **values: object) -> str:
    return environment(_TEMPLATES).get_template(template).render(values, served=True)


@cache
def policy() -> str:
    """The content security policy: only our own scripts run, whatever a page holds."""
    return render("policy.txt", scripts=_SCRIPTS)


def address(name: str, check: str = "") -> str:
    return f"hand-in-{key_of(name)}" + (f"?check={quote(check)}" if check else "")


def address_of(position: Position | None) -> str:
    """The page of a case; with none, the class page."""
    return address(*position[1:]) if position else "./"


@routes.get("/")
@routes.get("/report.html")
def home() -> str:
    desk, assistant = current_desk(), current_assistant()
    overview, share = desk.worklist.overview(), assistant.share
    links = {label_of(name): address(name) for name in desk.worklist.names.values()}
    absent = {s.model_dump_json(): address(name) for name, s in desk.folder.run.absent.items()}
    choices = desk.worklist.choices()
    if not share.hide_names:
        shown, pairs = overview, similar_pairs(desk.folder)
    else:
        rows = tuple(mask_of(row.name).row(row) for row in overview.rows)
        shown, pairs = Overview(overview.title, rows), None
        choices["group"] = [share.group] if share.group else []  # a group names its hand-in
    return render(
        "home.html",
        **html.class_values(shown, links, pairs),
        to_check="?check=",
        assistant=assistant,
        progress=desk.worklist.progress(share),
        choices=choices,
        shares=_shares(overview, choices, share.fails),
        page_of=lambda student: absent.get(student.model_dump_json(), ""),
        key_of=key_of,
        trouble=desk.refresher.trouble,
    )


def _shares(
    overview: Overview, choices: dict[str, list[str]], fails: bool
) -> dict[str, dict[str, tuple[int, int]]]:
    """For each check, section and group that has any work: the cases left, and those decided."""
    left: Counter[tuple[str, str]] = Counter()
    decided: Counter[tuple[str, str]] = Counter()
    everything = Share(fails=fails)
    for row in overview.rows:
        parts = [*(("section", s) for s in row.sections), *(("group", g) for g in row.groups)]
        for cells in everything.cases(row):
            left.update([("check", cells[0].id), *parts])
        for cell in row.cells:
            if cell.overridden and not cell.is_pending:
                decided.update([("check", cell.id), *parts])
    return {
        part: {
            name: (left[part, name], decided[part, name])
            for name in names
            if left[part, name] or decided[part, name]
        }
        for part, names in choices.items()
    }


@routes.get("/next")
def first_case() -> Response:
    first = current_desk().worklist.following(current_assistant().share, None)
    return redirect(f"{request.script_root}/{address_of(first)}")


@routes.get("/hand-in-<key>")
def hand_in(key: str) -> str:
    desk, assistant, name = current_desk(), current_assistant(), name_of(key)
    worklist, share = desk.worklist, assistant.share
    stamp = desk.folder.stamp(name)  # first, so that it covers nothing that is not shown
    result = shown_result(desk.folder.result(name))
    check = _chosen(result, request.args.get("check", ""), share)
    case = cases.case_of(result, check) if check else []
    at = worklist.position(share, name, check.id) if check else None
    alike = worklist.alike(share, name, check.id) if check and cases.has_likes(check) else []
    history = desk.folder.history(name)
    return render(
        "hand_in.html",
        title=worklist.title,
        key=key,
        stamp=stamp,
        result=result,
        row=Row.of(result),
        code=Listings(result),
        check=check,
        case=case,
        worth=cases.worth(case),
        alike=len(alike),
        some_alike={label_of(n): address(n, check.id) for n in alike[:_ALIKE_NAMED] if check},
        reasons=worklist.used(check.id, 20) if check else [],
        saved=worklist.used(),
        history=[(each, as_shown(name, f"{each.describe()}\n{each.why}")) for each in history],
        undone={a.decision for each in history for a in each.actions if isinstance(a, Undo)},
        assistant=assistant,
        progress=worklist.progress(share),
        following=[address_of(worklist.following(share, at, step)) for step in (-1, 1)],
        trouble=desk.refresher.trouble,
    )


def _chosen(result: Result, wanted: str, share: Share) -> CheckResult | None:
    """The check asked for, or else the one that most needs a look."""
    by_id = {check.id: check for check in result.checks}
    if result.attempt == 0 or wanted in by_id:
        return by_id[wanted] if result.attempt else None
    taken = [check for check in result.checks if share.check in ("", check.id, check.task)]
    pending = next((check for check in taken if check.is_pending), None)
    return pending or first_fault(taken) or next(iter(taken or result.checks), None)


@routes.get("/feedback-<key>")
def feedback(key: str) -> str:
    desk = current_desk()
    result = shown_result(desk.folder.result(name_of(key)))
    who = ", ".join(student.name for student in result.students) or result.submission
    return feedback_page(result, who, desk.worklist.title, [str(desk.folder.path.resolve())])


@routes.get("/report/<path:rest>")
def similar_pair(rest: str) -> str:
    """The only file that is served as it lies: a page that the class page lists."""
    desk = current_desk()
    if current_assistant().share.hide_names:
        abort(403, "Similar code is not shown while names are hidden.")
    page = f"report/{rest}"
    is_listed = any(pair.page == page for pair in similar_pairs(desk.folder) or ())
    root = desk.folder.path.resolve()
    if not (is_listed and (root / page).resolve().is_relative_to(root) and (root / page).is_file()):
        abort(404, "The class has no such page.")
    return decode((root / page).read_bytes())
