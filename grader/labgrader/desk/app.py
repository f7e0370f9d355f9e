"""The desk as a web application."""

from __future__ import annotations

import threading
import traceback
from contextlib import ExitStack

from flask import Flask, Response, g, jsonify, make_response, request
from pydantic import ValidationError
from werkzeug.exceptions import HTTPException

from labgrader.desk import actions, downloads, pages
from labgrader.desk.guards import HEADERS, Guard
from labgrader.desk.refresher import Refresher
from labgrader.desk.runs import Runs
from labgrader.desk.state import Assistant, Desk, as_shown
from labgrader.errors import GraderError, InputError
from labgrader.gradebook import ClassFolder, Conflict
from labgrader.gradebook.worklist import Worklist
from labgrader.text import printable

LARGEST_REQUEST = 20 << 20  # bytes; a gradebook's sheet is the largest thing sent


def open_desk(
    folder: ClassFolder, assistant: Assistant, lab: str | None = None, unconfined: bool = False
) -> tuple[Desk, Guard]:
    """The desk, which must be closed, and its WSGI application. Raises InputError."""
    worklist = Worklist(folder)
    worklist.vet(assistant.share)
    runs = Runs(folder.path, lab, unconfined)
    desk = Desk(folder, worklist, Refresher(folder.path), runs, assistant)
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = LARGEST_REQUEST
    app.extensions["labgrader"] = desk
    for module in pages, actions, downloads:
        app.register_blueprint(module.routes)
    deciding = threading.Lock()  # so that of two who decide one case at once, the second is told

    @app.before_request
    def catch_up() -> None:
        g.cleanup = ExitStack()
        if request.endpoint == "actions.decision":
            g.cleanup.enter_context(deciding)
        g.cleanup.enter_context(folder.decisions.held())
        worklist.update()

    app.teardown_request(lambda _: g.cleanup.close())
    app.after_request(_with_headers)

    @app.errorhandler(Exception)
    def explain(error: Exception) -> Response:
        status, message = _explained(error)
        if name := worklist.names.get((request.view_args or {}).get("key", "")):
            message = as_shown(name, message)
        if request.method == "POST":
            return make_response(jsonify(error=message), status)
        page = pages.render("problem.html", message=message, home=f"{request.script_root}/")
        return make_response(page, status)

    return desk, Guard(app)


def _with_headers(response: Response) -> Response:
    response.headers.update(HEADERS)
    response.headers["Content-Security-Policy"] = pages.policy()
    return response


def _explained(error: Exception) -> tuple[int, str]:
    """The status to answer with, and a sentence for the assistant."""
    if isinstance(error, HTTPException):
        return error.code or 400, error.description or error.name
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        field = next((part for part in reversed(first["loc"]) if isinstance(part, str)), "request")
        return 400, printable(f"{field.capitalize()}: {first['msg']}.")
    if isinstance(error, Conflict):  # a colleague may be overruled, but new code must be read
        return 409 if error.decision else 412, printable(str(error))
    for kind, status in (InputError, 400), (GraderError, 507), (OSError, 507):
        if isinstance(error, kind):
            return status, printable(str(error))
    traceback.print_exception(error)
    return 500, "This is a fault in labgrader. The terminal that runs the desk has the details."
