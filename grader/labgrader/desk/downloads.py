"""The exports, as downloads."""

from __future__ import annotations

import tempfile
from base64 import b64encode
from pathlib import Path

from flask import Blueprint, Response, abort, jsonify, request

from labgrader.desk.state import current_desk
from labgrader.errors import InputError
from labgrader.gradebook.exporting import TARGETS, export
from labgrader.reports.csv_scales import parse_steps

routes = Blueprint("downloads", __name__)
_FILE_NAMES = {"csv": "grades.csv", "feedback-zip": "feedback.zip"}


@routes.post("/export")
def download() -> Response:
    """The file, and what `labgrader export` would say about it."""
    form, upload = request.form, request.files.get("sheet")
    to, given = form.get("to", ""), (upload.filename or "") if upload else ""
    if to not in TARGETS or to == "feedback":
        abort(400, "There is no such export.")
    with tempfile.TemporaryDirectory(prefix="labgrader-") as scratch:
        suffix = next((kind for kind in (".xlsx", ".ods") if given.lower().endswith(kind)), ".csv")
        sheet = Path(scratch, f"sheet{suffix}")
        if upload and given:
            upload.save(sheet)
        try:
            made = export(
                current_desk().folder,
                to,
                sheet=sheet if given else None,
                column=form.get("column") or None,
                scale="scale" in form,
                steps=parse_steps([form.get("steps", "")]),
                comments=to == "moodle" and "comments" in form,
            )
        except InputError as error:
            raise InputError(str(error).replace(str(sheet), given)) from error
    name = _FILE_NAMES.get(to, f"{to}.zip" if "feedback" in to else f"{to}.csv")
    lines = [f"{name} holds {made.what}.", *made.notes]
    lines += ["Left out:", *(f"  {line}" for line in made.left_out)] if made.left_out else []
    return jsonify(name=name, data=b64encode(made.data).decode(), said="\n".join(lines))
