"""Writing a draft, and finding out by grading what its programs are."""

from __future__ import annotations

import tempfile
from collections.abc import Mapping
from pathlib import Path

from labgrader.atomic import write_atomically
from labgrader.authoring.importing.draft import Draft
from labgrader.authoring.starting import write_new
from labgrader.authoring.yaml_text import as_yaml, inline
from labgrader.errors import InputError
from labgrader.grading.handin import HandIn, MemoryTree, choose_sources
from labgrader.grading.lab import Lab, load_lab
from labgrader.grading.single import grader_for
from labgrader.results import CheckResult, Result, Verdict


def write_draft(draft: Draft, folder: Path) -> list[str]:
    """Write the lab, and return its files' names. What grading shows is added to the notes."""
    with tempfile.TemporaryDirectory() as scratch:
        for name, content in draft.all_files().items():
            write_atomically(Path(scratch, name), content)
        try:
            lab = load_lab(Path(scratch))
        except InputError as error:
            raise InputError(str(error).replace(scratch, str(folder))) from error
        if draft.code:
            _place_code(draft, lab)
        if draft.samples:
            _label_samples(draft, lab)
    if not any(name.startswith("reference/") for name in draft.files):
        draft.notes.append(
            "Put a model solution in reference/. With one, a faulty test is told from a faulty "
            "program, and `verify` can run."
        )
    return write_new(folder, draft.all_files())


def _missed(lab: Lab, files: Mapping[str, bytes]) -> list[CheckResult]:
    """The checks that a program does not pass, but for those that a person marks."""
    header = Result(lab=lab.name, submission="", checks=())
    hand_in = HandIn(header, choose_sources(lab, MemoryTree(files)))
    checks = grader_for(lab, lab.folder).grade(hand_in).result.checks
    return [check for check in checks if check.verdict is not Verdict.PASS and not check.by_hand]


def _place_code(draft: Draft, lab: Lab) -> None:
    names = ", ".join(draft.code)
    missed = _missed(lab, draft.code)
    if errors := [check for check in missed if check.verdict is Verdict.ERROR]:
        # It may be a solution, so it must not become what students get.
        draft.notes.append(f"{names} could not be tried, and is left out. {errors[0].summary}")
        return
    passes_some = any(part.verdict is Verdict.PASS for check in missed for part in check.parts)
    passes_some |= len(missed) < sum(
        not c.by_hand for t in lab.tasks.values() for c in t.checks.values()
    )
    if not missed:
        kind, note = "reference", "passes the tests, so it is the model solution"
    elif passes_some:
        kind, note = (
            "",
            "passes only some tests, so it is left out; copy it to reference/ or starter/",
        )
    else:
        kind, note = "starter", "passes no test, so it is the starter code, which students get"
    draft.files |= {f"{kind}/{name}": content for name, content in draft.code.items() if kind}
    draft.notes.append(f"{names} {note}.")


def _label_samples(draft: Draft, lab: Lab) -> None:
    """List each sample with what it fails. The first right one becomes the model solution."""
    expected = {}
    for sample, is_right in draft.samples.items():
        prefix = f"submissions/{sample}/"
        files = {n.removeprefix(prefix): c for n, c in draft.files.items() if n.startswith(prefix)}
        missed = _missed(lab, files)
        if errors := [check.summary for check in missed if check.verdict is Verdict.ERROR]:
            draft.notes.append(f"{sample} cannot be run here, and is left out. {errors[0]}")
            draft.files = {n: c for n, c in draft.files.items() if not n.startswith(prefix)}
            continue
        expected[sample] = inline({check.id: check.verdict.value for check in missed})
        if is_right == bool(missed):
            got = f"fails {missed[0].id}. {missed[0].summary}" if missed else "passes every check."
            draft.notes.append(f"{sample} {got}")
        elif is_right and not any(name.startswith("reference/") for name in draft.files):
            draft.files |= {f"reference/{name}": content for name, content in files.items()}
    draft.files["submissions/expected.yaml"] = as_yaml(
        {"format": "1", "submissions": expected}
    ).encode()
