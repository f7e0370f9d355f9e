"""The two ways in: one submission, or a class."""

from __future__ import annotations

import functools
import os
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from labgrader.errors import InputError
from labgrader.intake.clones import find_clone
from labgrader.intake.dates import in_zone, write_extension
from labgrader.intake.extensions import assign_extensions
from labgrader.intake.gitstore import Repository
from labgrader.intake.handin import DownloadEntry
from labgrader.intake.history import CommitChoice, Rule, choose, newest_time
from labgrader.intake.lateness import Terms
from labgrader.intake.layout import plain, read_layout
from labgrader.intake.limits import Refused
from labgrader.intake.names import some
from labgrader.intake.nodes import on_disk, readable
from labgrader.intake.options import ClassIntake, ClassOptions
from labgrader.intake.people import Owners, People
from labgrader.intake.roster import Roster, read_roster
from labgrader.intake.scratch import Scratch
from labgrader.intake.submission import Submission
from labgrader.intake.tree import Opener, Refusal
from labgrader.results import Lateness, Receipt
from labgrader.text import printable
from labgrader.worksheet import SubmissionStatus

_NO_EFFECT = "The late penalty has no effect without a deadline."


def one_submission(
    path: Path, *, hand_in_message: str | None = None, expected: Sequence[str] = ()
) -> Submission:
    """A folder, a file or an archive. Only a bare repository is taken at its hand-in commit.

    `expected` holds the lab's file names or globs, which tell what archives are worth unpacking.
    """
    _require(path)
    hand_in = plain(readable(Path(os.path.abspath(path)).name) or "submission", on_disk(path))
    opener = Opener(hand_in.root, Rule(hand_in_message, expected=tuple(expected)))
    return Submission(hand_in.name, path, opener, single_file=hand_in.single_file)


def find_class(source: Path, options: ClassOptions) -> ClassIntake:
    """Every hand-in in a folder or an archive, by name. Raises InputError if there is none."""
    _require(source)
    if not 0 <= options.late_penalty <= 1:
        raise InputError("the late penalty must be from 0% to 100% of the score a day")
    due = in_zone(options.deadline) if options.deadline else None
    roster, people = _people(options.roster, due)
    layout = read_layout(source, options, people)
    if not layout.hand_ins:
        raise InputError(" ".join([f"{source}: there are no hand-ins in it.", *layout.notices[:5]]))
    hand_ins = [_as_known(each, options) for each in _with_unique_names(layout.hand_ins)]
    owners = people.owners(hand_ins)
    if options.whole_group:
        owners = _with_partners(owners, people)
    extensions, unused = assign_extensions(options.extensions, hand_ins, owners, people)
    submissions, clones, undated = [], 0, []
    for hand_in, its_owners in zip(hand_ins, owners, strict=True):
        if options.only is not None and hand_in.name not in options.only:
            continue
        origin = source
        if layout.folder and not hand_in.uploaded:
            origin = layout.folder / hand_in.entries[0]
        terms = Terms(due, tuple(extensions[hand_in.name]), options.late_penalty)
        submission, is_clone = _submission(hand_in, its_owners, origin, terms, options)
        submissions.append(submission)
        clones += is_clone
        is_unclear = any(m.status and not m.status.is_clear for m in its_owners.members)
        is_known = submission.handed_in or submission.late or layout.kind == "canvas"
        if (due and not is_known) or (is_unclear and not (due and is_known)):
            undated.append(hand_in.name)
    notices = [*roster.notices, *(f"The extension for {key} fits no hand-in." for key in unused)]
    if undated:
        notices.append(f"No time of hand-in is known, so none is late, for {some(undated)}.")
    if due and layout.kind == "canvas":
        notices.append("Canvas gives no times, so what is late follows Canvas's own deadline.")
    if options.late_penalty and not due and layout.kind != "canvas":
        notices += [_NO_EFFECT] if not any(member.status for member in roster.members) else []
    notices += [*layout.notices, *_lookalikes(hand_ins)]
    if options.roster:
        notices += _roster_notices(hand_ins, owners)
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


def _people(path: Path | None, due: datetime | None) -> tuple[Roster, People]:
    if path is None:
        return Roster(), People(())
    _require(path)
    status = path.stat()
    return _read_people(path, due, str(due and due.tzinfo), status.st_mtime_ns, status.st_size)


@functools.lru_cache(1)  # one run asks again for each hand-in that was added
def _read_people(path: Path, due: datetime | None, *_: object) -> tuple[Roster, People]:
    roster = read_roster(path, due)
    return roster, People(roster.members)


def _as_known(hand_in: DownloadEntry, options: ClassOptions) -> DownloadEntry:
    if hand_in.name not in options.known:
        return hand_in
    name, students = options.known[hand_in.name]
    return replace(hand_in, name=name, students=students, label="" if students else name)


def _with_partners(owners: list[Owners], people: People) -> list[Owners]:
    """Where a group has one hand-in, it is also that of the members who have none."""
    present = {id(member) for each in owners for member in each.members}
    groups = [{id(people.partners(m)[0]): m for m in each.members if m.group} for each in owners]
    hand_ins = Counter(group for own in groups for group in own)
    widened = []
    for each, own in zip(owners, groups, strict=True):
        sole = (member for group, member in own.items() if hand_ins[group] == 1)
        more = [p for member in sole for p in people.partners(member) if id(p) not in present]
        listed, others = each.students[: len(each.members)], each.students[len(each.members) :]
        students = (*listed, *(member.student for member in more), *others)
        widened.append(Owners(students, (*each.members, *more)))
    return widened


def _submission(
    hand_in: DownloadEntry, owners: Owners, origin: Path, terms: Terms, options: ClassOptions
) -> tuple[Submission, bool]:
    """The submission, and whether it is a git clone."""
    message = options.hand_in_message if options.commit == "auto" else None
    cutoff = terms.extended(options.granted(hand_in.name, owners.students)).deadline
    rule = Rule(message, cutoff, options.late_penalty > 0, tuple(options.expected))
    opener: Opener | Refusal
    try:
        choice = None if hand_in.uploaded else _choose(hand_in, rule)
        opener = Opener(hand_in.root, rule, choice.commit if choice else None)
    except Refused as refusal:
        choice, opener = CommitChoice(None, ()), Refusal(str(refusal))
    # Moodle's worksheet tells of what was uploaded to Moodle.
    told = next((m for m in owners.members if m.status or m.handed_in), None)
    told = told if hand_in.uploaded else None
    status = told.status if told and told.status else SubmissionStatus()
    handed_in = choice.commit.time if choice and choice.commit else hand_in.handed_in
    handed_in = handed_in or options.handed_in or (told.handed_in if told else None)
    receipt = Receipt(
        extensions=tuple(map(write_extension, terms.extensions)),
        marked_late=hand_in.marked_late or status.seconds_late is not None,
        seconds_late=status.seconds_late,
        has_later_commits=bool(
            choice and choice.newest and terms.due and choice.newest > terms.due
        ),
        cutoff=cutoff if choice else None,
        draft=status.draft,
        upload=hand_in.upload,
    )
    late = terms.lateness(handed_in, receipt.marked_late, receipt.seconds_late)
    notes = (*hand_in.notes, *(choice.notes if choice else ()), terms.note, _unmeasured(late))
    submission = Submission(
        name=hand_in.name,
        origin=origin,
        open=opener,
        students=owners.students,
        handed_in=handed_in,
        late=late,
        notes=tuple(printable(note) for note in notes if note),
        single_file=hand_in.single_file,
        label="" if hand_in.uploaded else hand_in.label,
        receipt=receipt,
    )
    return submission, choice is not None


def _unmeasured(late: Lateness | None) -> str:
    if late is None or late.seconds is not None:
        return ""
    return (
        "The course site marks it late, but not by how much: that counts as one day, "
        "or as none with an extension. `labgrader late` sets the days."
    )


def _choose(hand_in: DownloadEntry, rule: Rule) -> CommitChoice | None:
    clone = find_clone(hand_in.root)
    if clone is None:
        return None
    try:
        with closing(Scratch()) as scratch, closing(Repository(clone, scratch)) as repository:
            choice = choose(repository, clone.work, rule)
            return replace(choice, newest=newest_time(repository) if rule.deadline else None)
    except Refused as refusal:
        if clone.work is None or rule.deadline:
            raise
        return CommitChoice(None, (f"Graded the working tree: {refusal}.",))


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
