"""What the desk does. An answer is sent only once the decision is on disk."""

from __future__ import annotations

from flask import Blueprint, Response, jsonify, request

from labgrader.desk.forms import DECISIONS, MarkForm, PlayForm
from labgrader.desk.pages import address, address_of, render
from labgrader.desk.state import (
    COOKIE,
    Assistant,
    as_shown,
    current_assistant,
    current_desk,
    label_of,
    mask_of,
    name_of,
)
from labgrader.errors import InputError
from labgrader.gradebook import cases, decide
from labgrader.reports.rewriting import rewritten
from labgrader.results import Result

routes = Blueprint("actions", __name__)


@routes.post("/hand-in-<key>")
def decision(key: str) -> Response:
    desk, assistant, name = current_desk(), current_assistant(), name_of(key)
    form, share = DECISIONS.validate_json(request.get_data()), assistant.share
    result = desk.folder.result(name)
    mark = form if isinstance(form, MarkForm) else None
    at = desk.worklist.position(share, name, mark.check) if mark else None
    made = decide(
        desk.folder,
        name,
        *form.actions(result),
        why=form.reason(result),
        who=assistant.who,
        seen=form.seen,
        also=_alike(result, mark) if mark and mark.alike else [],
    )
    desk.refresher.soon()
    desk.worklist.update()
    return jsonify(
        decision=made.id,
        said=as_shown(name, cases.receipt(made, result, label_of(name))),
        here=address(name, mark.check if mark else ""),
        next=address_of(desk.worklist.following(share, at)) if mark else None,
    )


def _alike(result: Result, form: MarkForm) -> list[str]:
    """Those who are still undecided, unless there are some that the page did not count."""
    if not cases.has_likes(cases.find_check(result, form.check)):
        raise InputError("This check is marked for each hand-in by itself.")
    others = current_desk().worklist.alike(current_assistant().share, result.submission, form.check)
    if len(others) > form.alike:
        raise InputError(f"Not saved: there are now {len(others)} alike. Load the page again.")
    return others


@routes.post("/news-<key>")
def news(key: str) -> Response:
    """What has happened to a hand-in since its page was drawn."""
    desk, name = current_desk(), name_of(key)
    code, *known = request.get_data(as_text=True).split(".")
    said = [
        f"{each.who} has just decided {each.describe()}" + (f" ({each.why})" if each.why else "")
        for each in desk.folder.history(name)
        if each.id[-8:] not in known
    ]
    if code != desk.folder.stamp(name).partition(".")[0]:
        said.append("Other code has been handed in since this page was drawn.")
    left, decided = desk.worklist.progress(current_assistant().share)
    return jsonify(said=as_shown(name, "\n".join(said)), left=left, decided=decided)


@routes.post("/play-<key>")
def play(key: str) -> Response:
    desk, name = current_desk(), name_of(key)
    form = PlayForm.model_validate_json(request.get_data())
    if form.do == "stop":
        desk.runs.stop(form.run)
        return jsonify()
    if form.do in ("start", "retype"):
        result = desk.folder.result(name)
        screen = desk.runs.start(result, cases.find_check(result, form.check), form.do == "retype")
    else:
        screen = desk.runs.send(form.run, form.line if form.do == "send" else None)
    hidden = current_assistant().share.hide_names
    seen = rewritten(screen.seen, mask_of(name).text) if hidden else screen.seen
    shown = render("screen.html", seen=seen, is_waiting=screen.is_waiting)
    return jsonify(run=screen.run, html=shown, waiting=screen.is_waiting)


@routes.post("/assistant")
def take_share() -> Response:
    assistant = Assistant.model_validate_json(request.get_data())
    current_desk().worklist.vet(assistant.share)
    response = jsonify()
    response.set_cookie(
        COOKIE, assistant.cookie(), path=f"{request.script_root}/", httponly=True, samesite="Lax"
    )
    return response
