"""The two ways in: one submission, or a class."""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from labgrader.errors import InputError
from labgrader.intake.gitstore import Repository, find_clone
from labgrader.intake.handin import DownloadEntry
from labgrader.intake.history import CommitChoice, Rule, choose
from labgrader.intake.lateness import Deadlines, Terms
from labgrader.intake.layout import plain, read_layout
from labgrader.intake.names import some
from labgrader.intake.nodes import on_disk, readable
from labgrader.intake.options import ClassIntake, ClassOptions
from labgrader.intake.people import Owners, People
from labgrader.intake.roster import Roster, read_roster
from labgrader.intake.scratch import Scratch
from labgrader.intake.submission import Refused, Submission
from labgrader.intake.tree import Opener, Refusal
from labgrader.text import printable


def one_submission(
    path: Path, *, hand_in_message: str | None = None, expected: Sequence[str] = ()
) -> Submission:
    """A folder as it lies, a file or an archive. A bare repository is taken at its hand-in commit.

    `expected` holds the lab's file names or globs, which tell what archives are worth unpacking.
    """
    _require(path)
    hand_in = plain(readable(Path(os.path.abspath(path)).name) or "submission", on_disk(path))
    opener = Opener(hand_in.root, Rule(hand_in_message, expected=tuple(expected)))
    return Submission(hand_in.name, path, opener, single_file=hand_in.single_file)


def find_class(source: Path, options: ClassOptions) -> ClassIntake:
    """Every hand-in in a folder or an archive, by name. Raises InputError if there is none."""
    _require(source)
    deadlines = Deadlines(options)
    roster = read_roster(options.roster) if options.roster else Roster()
    people = People(roster.members)
    layout = read_layout(source, options, people)
    if not layout.hand_ins:
        raise InputError(" ".join([f"{source}: there are no hand-ins in it.", *layout.notices[:5]]))
    hand_ins = _with_unique_names(layout.hand_ins)
    owners = people.owners(hand_ins)
    submissions, clones, undated = [], 0, []
    for hand_in, its_owners in zip(hand_ins, owners, strict=True):
        origin = source
        if layout.folder and not hand_in.uploaded:
            origin = layout.folder / hand_in.entries[0]
        terms = deadlines.terms(hand_in, its_owners)
        submission, is_clone = _submission(hand_in, origin, terms, options)
        submissions.append(replace(submission, students=its_owners.students))
        clones += is_clone
        if submission.handed_in is None and layout.kind != "canvas":
            undated.append(hand_in.name)
    notices = [*roster.notices, *layout.notices, *_lookalikes(hand_ins), *deadlines.notices()]
    if options.roster:
        notices += _roster_notices(hand_ins, owners)
    if options.deadline and undated:
        notices.append(f"No time of hand-in is known, so none is late, for {some(undated)}.")
    if options.deadline and layout.kind == "canvas":
        notices.append("Canvas gives no times, so what is late follows Canvas's own deadline.")
    if options.late_penalty and not options.deadline and layout.kind != "canvas":
        notices.append("The late penalty has no effect without a deadline.")
    present = {id(member) for each in owners for member in each.members}
    return ClassIntake(
        kind="git" if layout.kind == "folder" and clones * 2 > len(hand_ins) else layout.kind,
        submissions=tuple(submissions),
        missing=tuple(member.student for member in roster.members if id(member) not in present),
        notices=tuple(map(printable, notices)),
    )


def _require(path: Path) -> None:
    try:
        os.stat(path)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    if not (path.is_dir() or path.is_file()):
        raise InputError(f"{path}: not a folder or a regular file")


def _submission(
    hand_in: DownloadEntry, origin: Path, terms: Terms, options: ClassOptions
) -> tuple[Submission, bool]:
    """The submission, and whether it is a git clone."""
    message = options.hand_in_message if options.commit == "auto" else None
    rule = Rule(message, terms.deadline, options.late_penalty > 0, tuple(options.expected))
    try:
        choice = None if hand_in.uploaded else _choose(hand_in, rule)
    except Refused as refusal:
        return Submission(hand_in.name, origin, Refusal(str(refusal))), True
    commit = choice.commit if choice else None
    handed_in = commit.time if commit else hand_in.handed_in
    late, note = terms.lateness(handed_in, hand_in.marked_late)
    notes = (*hand_in.notes, *(choice.notes if choice else ()), note)
    submission = Submission(
        name=hand_in.name,
        origin=origin,
        open=Opener(hand_in.root, rule, commit),
        handed_in=handed_in,
        late=late,
        notes=tuple(printable(note) for note in notes if note),
        single_file=hand_in.single_file,
    )
    return submission, choice is not None


def _choose(hand_in: DownloadEntry, rule: Rule) -> CommitChoice | None:
    clone = find_clone(hand_in.root)
    if clone is None:
        return None
    try:
        with closing(Scratch()) as scratch, closing(Repository(clone.git, scratch)) as repository:
            return choose(repository, clone.work, rule)
    except Refused as refusal:
        if clone.work is None or rule.deadline:
            raise
        return CommitChoice(None, (f"Graded the files as they lie: {refusal}.",))


def _with_unique_names(hand_ins: list[DownloadEntry]) -> list[DownloadEntry]:
    """Names are compared as they are shown, with control characters made visible."""
    unique: dict[str, DownloadEntry] = {}
    for hand_in in sorted(hand_ins, key=lambda each: (each.name, not each.uploaded)):
        name = shown = printable(hand_in.name)
        number = 1
        while name in unique:
            number += 1
            name = f"{shown} ({number})"
        unique[name] = replace(hand_in, name=name)
    return list(unique.values())


def _lookalikes(hand_ins: list[DownloadEntry]) -> list[str]:
    alike: dict[str, list[str]] = {}
    for hand_in in hand_ins:
        if not hand_in.uploaded:
            alike.setdefault(hand_in.label.casefold(), []).append(hand_in.name)
    names = (" and ".join(each) for each in alike.values() if len(each) > 1)
    return [f"{each} have like names, and are graded apart." for each in names]


def _roster_notices(hand_ins: list[DownloadEntry], owners: list[Owners]) -> list[str]:
    notices = []
    names: dict[int, list[str]] = {}
    for hand_in, its_owners in zip(hand_ins, owners, strict=True):
        if not its_owners.members:
            notices.append(f"{hand_in.name} fits nobody on the roster, or several.")
        elif not hand_in.label:
            strangers = its_owners.students[len(its_owners.members) :]
            notices += [f"{s.name} ({hand_in.name}) is not on the roster." for s in strangers]
        for member in its_owners.members:
            names.setdefault(id(member), []).append(hand_in.name)
            if len(own := names[id(member)]) > 1:
                notices.append(f"{member.student.name} is in both {own[0]} and {own[-1]}.")
    return notices
