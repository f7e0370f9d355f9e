"""Writing a run into a class folder, so that a kill at any moment loses and misstates nothing."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from labgrader.errors import GraderError, InputError
from labgrader.gradebook import attempts, upgrade
from labgrader.gradebook.files import file_stems, on_disk, writing
from labgrader.gradebook.folder import ClassFolder, is_damaged
from labgrader.gradebook.manifest import ClassRun, Owner, student_keys
from labgrader.gradebook.sharing import holds
from labgrader.intake.names import some
from labgrader.reports.html import page_path
from labgrader.results import CheckResult, Result, read_result
from labgrader.text import plural

_JOURNAL = "A run is unfinished, and `labgrader regrade` finishes it. It has saved:\n"
_FRONT_PAGE = """<!doctype html>
<meta charset="utf-8"><title>Not finished</title>
<p>This class is being graded, or its last run was stopped. <code>labgrader regrade</code>
finishes the run and writes this report.
"""


def last_run(folder: ClassFolder) -> ClassRun | None:
    """What the folder knows of its last run, even if class.json is damaged. None if it is new."""
    try:
        return folder.run
    except InputError:
        if not is_damaged(folder.manifest):
            raise
    run = upgrade.rebuilt(folder.path)
    if run:
        folder.run = run
        folder.mended[f"{folder.manifest} was damaged or gone, and is made anew."] = None
    return run


def earlier_names(before: ClassRun, owners: Mapping[str, Owner]) -> dict[str, str]:
    """For each submission with a new name, the one of `before` that it follows.

    That is the only one, among those not in `owners`, with a student or a label in common.
    """
    left: dict[str, set[str]] = {}
    for name in (*before.submissions, *before.gone):
        for mark in marks_of(name, before.owners.get(name, Owner())) if name not in owners else ():
            left.setdefault(mark, set()).add(name)
    heirs: dict[str, list[str]] = {}
    for name, owner in owners.items() if left else ():
        fitting = {old for mark in marks_of(name, owner) for old in left.get(mark, ())}
        if len(fitting) == 1 and name not in before.submissions and name not in before.gone:
            heirs.setdefault(fitting.pop(), []).append(name)
    return {names[0]: old for old, names in heirs.items() if len(names) == 1}


def marks_of(name: str, owner: Owner) -> set[str]:
    """What tells a submission under another name: its students' ids, or else its label."""
    keys = (student_keys(student) for student in owner.students)
    ids = {key for own in keys for key in own[:-1]}
    return ids or {f"label:{owner.label or name}"}


def begin(folder: ClassFolder, run: ClassRun, names: Iterable[str]) -> None:
    """Start a run that grades `names`. Each is ungraded until its result is saved.

    `run.owners` tells who is in the class. Its submissions' files are named here.
    """
    before = last_run(folder)
    if before and before.lab != run.lab:
        raise InputError(
            f"{folder.path}: holds the grades of the lab {before.lab}. "
            f"Give {run.lab} a folder of its own."
        )
    waiting = {*names, *(folder.unfinished() if before else ())}
    before = before or ClassRun(lab=run.lab, title="", submissions={})
    known, owners = before.gone | before.submissions, dict(run.owners)
    follows = earlier_names(before, owners)
    for name, owner in run.owners.items():
        old = follows.get(name, name)
        was = dict.fromkeys([*before.owners.get(old, owner).was, old])
        if (kept := tuple(each for each in was if each not in run.owners)) != owner.was:
            owners[name] = owner.model_copy(update={"was": kept})
    known |= {name: known.pop(old) for name, old in follows.items()}
    stems = file_stems(owners, known)
    gone = {name: stem for name, stem in known.items() if name not in stems}
    notices = [*run.notices, *(f"{new} is taken to follow {old}." for new, old in follows.items())]
    if left := [name for name in gone if name in before.submissions]:
        notices.append(
            f"{plural(len(left), 'submission')} of the run before, not in this one, "
            f"went to results/earlier/ and will not be counted: {some(left, 50)}"
        )
    update = {
        "submissions": stems,
        "gone": gone,
        "owners": {name: before.owners[name] for name in gone if name in before.owners} | owners,
        "renames": _renames(before.renames, run.checks),
        "waiting": tuple(name for name in stems if name in waiting),
        "notices": tuple(notices),
    }
    folder.files.make_folder(folder.index)
    for published in "grades.csv", "report.html":  # each comes back if it stays true
        with writing(folder.path / published), suppress(FileNotFoundError):
            (folder.path / published).replace(folder.index / published)
    folder.files.write(folder.path / "report.html", _FRONT_PAGE)
    folder.files.write(folder.journal, _JOURNAL)
    _write(folder, ClassRun.model_validate({**dict(run), **update}))
    _set_aside(folder, gone.values())


def _renames(
    known: Mapping[str, tuple[str, ...]], checks: Sequence[CheckResult]
) -> dict[str, tuple[str, ...]]:
    """Earlier renames stay known, so that a `was` may be taken out of the lab again."""
    ids = {check.id for check in checks}
    said: dict[str, tuple[str, ...]] = {}
    for check in checks:
        for old in check.was:
            said[old] = (*said.get(old, ()), check.id)
    # A check may have an old id back, as when an edit is taken back.
    steps = {each: (old,) for old, then in known.items() if old in ids for each in then} | said

    def followed(then: tuple[str, ...]) -> tuple[str, ...]:
        now = ((each,) if each in ids else steps.get(each, (each,)) for each in then)
        return tuple(dict.fromkeys(each for some_ids in now for each in some_ids))

    renames = {old: then for old, then in steps.items() if old not in ids}
    renames |= {old: followed(then) for old, then in known.items()} | said
    return {old: now for old, now in renames.items() if now != (old,)}


def _write(folder: ClassFolder, run: ClassRun) -> None:
    text = run.model_dump_json(indent=1) + "\n"
    folder.files.write_if_changed(folder.index / "class.json", text)
    folder.files.write_if_changed(folder.manifest, text)
    folder.reread()
    folder.run = run


def _set_aside(folder: ClassFolder, stems: Iterable[str]) -> None:
    aside = folder.path / "results" / "earlier"
    for stem in stems:
        if (path := aside.parent / on_disk(f"{stem}.json")).exists():
            folder.files.make_folder(aside)
            with writing(aside):
                path.replace(aside / path.name)
                (folder.path / on_disk(page_path(stem))).unlink(missing_ok=True)


def stored_attempts(folder: ClassFolder, name: str) -> list[Result]:
    """The attempts of a submission that can be read, oldest first."""
    latest, found = folder.result_path(name), {}
    aside = latest.parent / "earlier" / latest.name
    paths = *_attempt_files(folder, name).values(), latest if latest.exists() else aside
    for path in filter(Path.is_file, paths):
        with suppress(InputError):  # a latest one is graded anew; an earlier one is named later
            result = read_result(path)
            found[result.attempt] = result
    return [found[number] for number in sorted(found)]


def save(
    folder: ClassFolder, name: str, results: Sequence[Result], ways: Collection[str] = ("",)
) -> list[Result]:
    """Store a submission's new results, count it as graded, and return all its attempts.

    `ways` are those that hand-ins still come by. An attempt goes with its folder in added/.
    """
    if name not in folder.run.submissions:
        raise GraderError(f"{folder.path}: {name} is not part of this run")
    kept = list(results)
    if kept[1:] or not holds(folder.result_path(name), kept[0].to_json()):
        kept = _merged(folder, name, results, ways)
    with writing(folder.journal), folder.journal.open("a", encoding="utf-8") as journal:
        journal.write(folder.stems[name] + "\n")
    return kept


def _merged(
    folder: ClassFolder, name: str, results: Sequence[Result], ways: Collection[str]
) -> list[Result]:
    before = stored_attempts(folder, name)
    kept = [each for each in before if any(way in ways for way in upgrade.receipt_of(each).ways)]
    unread = _attempt_files(folder, name).keys() - {each.attempt for each in before}
    for result in results:
        number = max([0, *unread, *(each.attempt for each in kept)]) + 1
        kept = attempts.with_result(kept, result, number)
    store(folder, name, kept)
    for number, path in _attempt_files(folder, name).items():
        if number not in {*unread, *(each.attempt for each in kept[:-1])}:
            with writing(path):
                path.unlink()
    return kept


def store(folder: ClassFolder, name: str, results: Sequence[Result]) -> None:
    """Write a submission's attempts. The latest goes last, so that none is ever without a file."""
    for result in results:
        path = folder.attempts_path(name) / f"{result.attempt}.json"
        text = result.model_copy(update={"submission": name}).to_json()
        folder.files.write_if_changed(
            folder.result_path(name) if result is results[-1] else path, text
        )


def _attempt_files(folder: ClassFolder, name: str) -> dict[int, Path]:
    paths = folder.attempts_path(name).glob("*.json")
    return {int(path.stem): path for path in paths if path.stem.isdecimal()}


def finish(folder: ClassFolder) -> None:
    """End a run. What it did not set out to grade, and was unfinished before, still is."""
    waiting = folder.unfinished()
    left = tuple(name for name in folder.run.waiting if name in waiting)
    _write(folder, folder.run.model_copy(update={"waiting": left}))
    with writing(folder.journal):
        (folder.index / "finished").unlink(missing_ok=True)  # the journal of format 1
        if not left:
            folder.journal.unlink(missing_ok=True)
