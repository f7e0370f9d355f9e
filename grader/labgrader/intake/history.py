"""Which commit is the hand-in."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timezone
from difflib import SequenceMatcher
from hashlib import sha1, sha256

from labgrader.intake.dates import show
from labgrader.intake.gitfiles import LARGEST_POINTER, GitFile, GitFolder, lfs_id
from labgrader.intake.gitstore import MissingObject, Repository, refusing_bad_git
from labgrader.intake.limits import MAX_COMMITS, Refused
from labgrader.intake.names import is_source, is_work, some
from labgrader.intake.nodes import File, Folder, readable
from labgrader.intake.walk import walk

_LAST_SECOND = 250_000_000_000  # a date that Python can still hold


@dataclass(frozen=True)
class Commit:
    sha: str
    tree: str
    parents: tuple[str, ...]
    time: datetime
    subject: str

    def __str__(self) -> str:
        return f'{self.sha[:10]} ("{self.subject}", {show(self.time)})'


@dataclass(frozen=True)
class Rule:
    message: str | None = None
    deadline: datetime | None = None
    accepts_late: bool = False  # there is a penalty, so a late hand-in commit is meant to count
    expected: tuple[str, ...] = ()


@dataclass(frozen=True)
class CommitChoice:
    commit: Commit | None  # None: the working tree
    notes: tuple[str, ...]
    newest: datetime | None = None  # of all its commits, where there is a deadline


def read_commit(repository: Repository, sha: str) -> Commit:
    with refusing_bad_git():
        parsed = repository.parsed(sha)
        seconds = min(max(parsed.commit_time, 0), _LAST_SECOND)
        message = (parsed.message or b"")[:1000].decode("utf-8", "surrogateescape")
        return Commit(
            sha=sha,
            tree=parsed.tree.decode(),
            parents=tuple(parent.decode() for parent in parsed.parents),
            time=datetime.fromtimestamp(seconds, timezone.utc),
            subject=" ".join(readable(message[:200]).split("\n\n")[0].split()),
        )


def history(repository: Repository, tips: Iterable[str]) -> list[Commit]:
    """Newest first, and a child before a parent of the same second. A shallow clone just ends."""
    found: dict[str, Commit] = {}
    pending = dict.fromkeys(tips)
    while pending:
        sha = next(iter(pending))
        del pending[sha]
        try:
            found[sha] = read_commit(repository, sha)
        except MissingObject:
            continue
        pending |= {parent: None for parent in found[sha].parents if parent not in found}
        if len(found) + len(pending) > MAX_COMMITS:
            raise Refused(f"its git history has more than {MAX_COMMITS:,} commits")
    return sorted(found.values(), key=lambda commit: commit.time, reverse=True)


def branch_commit(repository: Repository, name: str, deadline: datetime | None) -> Commit | None:
    """The newest commit, by the deadline if there is one, of the local and remote branches."""
    tips = [sha for branch, sha in repository.branches() if branch.lower() == name.lower()]
    return _last(history(repository, tips), tips, deadline)


def _last(commits: list[Commit], tips: Sequence[str], deadline: datetime | None) -> Commit | None:
    """Clocks can be wrong, so a tip beats its own ancestors whatever their dates."""
    parents = {parent for commit in commits for parent in commit.parents}
    in_time = [commit for commit in commits if deadline is None or commit.time <= deadline]
    newest_tips = (c for c in in_time if c.sha in tips and c.sha not in parents)
    return next(newest_tips, in_time[0] if in_time else None)


def choose(repository: Repository, work: Folder | None, rule: Rule) -> CommitChoice:
    """Decide what to grade, and say why."""
    tip = _tip(repository, rule)
    if tip is None:
        if work is None:
            raise Refused("its git repository has no commits")
        return _working_tree("the repository has no commits")
    head = read_commit(repository, tip)
    choice = _choose_from(head, repository, work, rule)
    fetched = repository.refs.get(f"refs/remotes/origin/{repository.branch}", tip)
    if fetched != tip and (newer := read_commit(repository, fetched)).time > head.time:
        note = f"origin/{repository.branch} has a newer commit, {newer}; `git pull` brings it in."
        return CommitChoice(choice.commit, (*choice.notes, note))
    return choice


def _choose_from(
    head: Commit, repository: Repository, work: Folder | None, rule: Rule
) -> CommitChoice:
    if work is not None and rule.deadline is None:
        if repository.detached:
            return _working_tree(f"HEAD is detached at {head}")
        if changed := _uncommitted(_files(repository, head), work, rule.expected):
            return _working_tree(f"{some(changed)} changed after the last commit, {head}")
    commits = history(repository, [head.sha]) if rule.message or rule.deadline else [head]
    marked = _hand_ins(repository, commits, rule.message)
    taken, why = _pick(head, commits, marked, rule)
    if work is not None and rule.deadline is None and not marked:
        return _working_tree(f"HEAD is {head}{_none_named(rule)}")
    notes = [f"Graded commit {taken}: {why}."]
    if marked and marked[0] != taken:
        notes.append(f"The hand-in commit {marked[0]} came after the deadline.")
    files, latest = _files(repository, taken), _files(repository, head)
    differing = (p for p in sorted(files | latest) if _id(files.get(p)) != _id(latest.get(p)))
    if changed := [path for path in differing if is_work(path, rule.expected)]:
        notes.append(f"Later commits changed {some(changed)}; the latest is {head}.")
    if work is not None and (changed := _uncommitted(latest, work, rule.expected)):
        notes.append(f"Uncommitted changes to {some(changed)} were not graded.")
    return CommitChoice(taken, tuple(notes))


def newest_time(repository: Repository) -> datetime | None:
    """When the newest of HEAD and the branches' tips was committed."""
    times = []
    for tip in {repository.head, *(sha for _, sha in repository.branches())}:
        with suppress(MissingObject):
            times += [read_commit(repository, tip).time] if tip else []
    return max(times, default=None)


def _working_tree(why: str) -> CommitChoice:
    return CommitChoice(None, (f"Graded the working tree: {why}.",))


def _none_named(rule: Rule) -> str:
    return f', and no commit is named "{rule.message}"' if rule.message else ""


def _tip(repository: Repository, rule: Rule) -> str | None:
    """HEAD, or the main branch where HEAD is empty or a deadline overrules a detached one."""
    if repository.head and not (repository.detached and rule.deadline):
        return repository.head
    branches = repository.branches()
    main = (sha for name in ("main", "master") for branch, sha in branches if branch == name)
    return next(main, repository.head or (branches[0][1] if branches else None))


def _hand_ins(repository: Repository, commits: list[Commit], message: str | None) -> list[Commit]:
    """Those on HEAD's history, or failing that on any branch."""
    if not message:
        return []
    if marked := [commit for commit in commits if is_hand_in(commit.subject, message)]:
        return marked
    others = {sha for _, sha in repository.branches()} - {commit.sha for commit in commits}
    return [c for c in history(repository, sorted(others)) if is_hand_in(c.subject, message)]


def _pick(
    head: Commit, commits: list[Commit], marked: list[Commit], rule: Rule
) -> tuple[Commit, str]:
    in_time = [c for c in marked if rule.deadline is None or c.time <= rule.deadline]
    if len(in_time) > 1:
        return in_time[0], f"the newest of {len(in_time)} hand-in commits"
    if in_time:
        return in_time[0], "the hand-in commit"
    if rule.deadline is None:
        return head, f"the latest one{_none_named(rule)}"
    deadline = f"the deadline, {show(rule.deadline)}"
    last = _last(commits, [head.sha], rule.deadline)
    if marked and (rule.accepts_late or last is None):
        return marked[0], f"the hand-in commit, made after {deadline}"
    if last is None:
        return head, f"the latest one, since this clone has none from before {deadline}"
    return last, f"the last one before {deadline}"


def is_hand_in(subject: str, message: str) -> bool:
    """Case, spacing, order, a typo and the course code do not matter. The lab's number does."""
    if subject.startswith(("Revert ", "Merge ")):
        return False
    said = _terms(subject)
    wanted = _terms(re.sub(r"\b[A-Z]{3,}\d{2,}\b", "", message)) or _terms(message)
    # "Lab 2 E1" hands in the task E1, not the lab. "v2" is merely a second try.
    tasks = re.findall(r"\b[a-uw-z]\d+\b", subject.casefold())
    if any(_terms(task)[0] not in wanted for task in tasks):
        return False
    return bool(wanted) and all(
        any(
            number in (None, its_number) and SequenceMatcher(None, word, its_word).ratio() >= 0.8
            for its_word, its_number in said
        )
        for word, number in wanted
    )


def _terms(text: str) -> list[tuple[str, int | None]]:
    """Words, each with the number that follows it: `Labb-02 klar` is (lab, 2), (klar, None)."""
    text = re.sub(r"lab(?:oration|b)", "lab", text.casefold())
    found = re.findall(r"([^\W\d_]+)(?:[\W_]{0,3}(\d+))?", text)
    return [(word, int(number) if number else None) for word, number in found]


def _files(repository: Repository, commit: Commit) -> dict[str, File]:
    return walk(GitFolder.of(repository, commit.tree)).files


def _id(file: File | None) -> str | None:
    return file.sha if isinstance(file, GitFile) else None


def _uncommitted(committed: Mapping[str, File], work: Folder, expected: Sequence[str]) -> list[str]:
    """Sources that were edited, and new work. What a build copies or generates is neither."""
    changed = []
    for path, file in sorted(walk(work).files.items()):
        if isinstance(stored := committed.get(path), GitFile):
            if is_source(path, expected) and not _same(file, stored):
                changed.append(path)
        elif is_work(path, expected) and not re.search(r"(^|/)(cmake-)?build[^/]*/", path):
            changed.append(path)
    return changed


def _same(file: File, stored: GitFile) -> bool:
    """At checkout, git on Windows changes line ends, and Git LFS puts content for a pointer."""
    try:
        data = file.read()
    except Refused:
        return True  # too large to be anybody's source
    unix = data.replace(b"\r\n", b"\n")
    forms = (data, unix, unix.replace(b"\n", b"\r\n"))
    hashed = sha1 if len(stored.sha) == 40 else sha256
    if any(hashed(b"blob %d\0%b" % (len(form), form)).hexdigest() == stored.sha for form in forms):
        return True
    try:
        return lfs_id(stored.read(LARGEST_POINTER)) == sha256(data).hexdigest()
    except Refused:
        return False
