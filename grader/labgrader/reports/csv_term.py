"""A term's table: students by labs, with totals and what each still owes."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import combinations

from labgrader.reports.csv_grades import absences, as_text, to_csv
from labgrader.reports.overview import Overview, Row, number
from labgrader.results import Student

# Moodle numbers its participants anew for each assignment.
_LASTING = ("sis", "login", "roster", "canvas")
_SUFFIX = re.compile(r"\.(zip|tar(\.\w+)?|tgz|rar|7z|git|py|c|cpp|java|pl|hs|ipynb|pdf)$", re.I)


@dataclass(eq=False)
class Enrolment:
    """One student through the term."""

    student: Student
    labs: dict[str, list[Row | str]] = field(default_factory=dict)  # a row, or why there is none
    taken_by: Enrolment | None = None

    @property
    def current(self) -> Enrolment:
        """This one, or the one that has taken it in."""
        return self.taken_by.current if self.taken_by else self

    def take(self, other: Enrolment) -> None:
        """Take in what turns out to be the same student."""
        if other is self:
            return
        other.taken_by = self
        ours, theirs = self.student, other.student
        fuller = max(ours, theirs, key=lambda each: (len(each.name.split()) > 1, len(each.ids)))
        update = {"ids": theirs.ids | ours.ids, "email": ours.email or theirs.email}
        self.student = fuller.model_copy(update=update)
        for lab, work in other.labs.items():
            self.labs.setdefault(lab, []).extend(work)

    def work(self, lab: str) -> Row | str:
        found = self.labs.get(lab, ["no hand-in"])
        return found[0] if len(found) == 1 else "several hand-ins"

    def owes(self, lab: str) -> str:
        """What the student has yet to do in a lab; empty if nothing."""
        work = self.work(lab)
        if isinstance(work, str):
            return work if work == "no hand-in" else ""
        if work.completion and not (work.pass_fail and work.grade == "pass"):
            until = work.completion.until
            return f"a completion by {until:%Y-%m-%d}" if until else "a completion"
        return "a pass" if work.grade == "fail" else ""

    def waits(self, lab: str) -> str:
        """What keeps the staff from giving a lab's grade; empty if nothing."""
        work = self.work(lab)
        if isinstance(work, str):
            return "" if work == "no hand-in" else work
        return "" if work.is_graded else work.status


def enrolments(labs: Mapping[str, Overview]) -> tuple[list[Enrolment], list[str]]:
    """Each student once, by name; and the names that could be more than one student's.

    Ids and emails join first. Then a name does, where it fits just one other and no id objects.
    """
    people = [Enrolment(s, {lab: [work]}) for lab, of in labs.items() for s, work in _work(of)]
    for first, *others in _sharing(people, _ids):
        for other in others:
            first.current.take(other.current)
    unclear = []
    for sharing in _sharing(people, _names):
        first, *others = alike = list(dict.fromkeys(person.current for person in sharing))
        possible = [_may_be_one(*two) for two in combinations(alike, 2)]
        if all(possible):
            for other in others:
                first.take(other)
        elif any(possible):
            unclear.append(first.student.name)
    distinct = (person for person in people if person.current is person)
    by_name = sorted(distinct, key=lambda person: _folded(person.student.name))
    return by_name, list(dict.fromkeys(unclear))


def _sharing(
    people: list[Enrolment], keys: Callable[[Student], Iterable[str]]
) -> list[list[Enrolment]]:
    """For each key, those who have it."""
    having: dict[str, list[Enrolment]] = {}
    for person in people:
        for key in sorted(keys(person.student)):
            having.setdefault(key, []).append(person)
    return list(having.values())


def _work(overview: Overview) -> Iterator[tuple[Student, Row | str]]:
    for row in overview.rows:
        for student in row.students or [Student(name=_SUFFIX.sub("", row.name))]:
            ids = {key: value for key, value in student.ids.items() if key in _LASTING}
            yield student.model_copy(update={"ids": ids}), row
    for name in overview.unfinished:
        for student in overview.owners.get(name) or [Student(name=_SUFFIX.sub("", name))]:
            yield student, "not graded"
    for student, status, _ in absences(overview):
        yield student, status


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().strip()


def _ids(student: Student) -> list[str]:
    ids = [(system, student.ids[system]) for system in _LASTING if system in student.ids]
    return [f"{system} {_folded(id_)}" for system, id_ in [*ids, ("email", student.email)] if id_]


def _names(student: Student) -> set[str]:
    """A name with its given names first or last, run together as Canvas does; and the logins."""
    words = re.findall(r"[^\W_]+", _folded(student.name))
    names = {"".join(words[start:] + words[:start]) for start in range(len(words))}
    logins = (student.ids.get(system, "") for system in ("sis", "login", "roster"))
    others = (re.sub(r"[\W_]", "", _folded(each)) for each in (*logins, student.email))
    return (names | set(others)) - {""} if len(student.name) < 200 else set()


def _may_be_one(one: Enrolment, other: Enrolment) -> bool:
    ours, theirs = (dict(key.split(" ", 1) for key in _ids(e.student)) for e in (one, other))
    agree = all(theirs.get(system, id_) == id_ for system, id_ in ours.items())
    return agree and one.labs.keys().isdisjoint(other.labs)


def term_table(labs: Mapping[str, Overview], people: list[Enrolment]) -> str:
    """A total is blank as long as one of its grades is."""
    systems = [key for key in _LASTING if any(key in each.student.ids for each in people)]
    in_points = {
        lab: max(row.max_score for row in overview.rows)
        for lab, overview in labs.items()
        if overview.rows and not overview.rows[0].pass_fail
    }
    header = ["student", "email", *(f"{system}_id" for system in systems), *map(as_text, labs)]
    table = [[*header, "total", "so_far", "max_total", "passed", "owes", "waiting"]]
    for person in people:
        student, work = person.student, {lab: person.work(lab) for lab in labs}
        rows = {lab: row for lab, row in work.items() if isinstance(row, Row) and row.is_graded}
        total = number(sum(float(rows[lab].grade) for lab in in_points if lab in rows))
        passed = sum(row.grade == "pass" for row in rows.values())
        who = student.name, student.email, *(student.ids.get(system, "") for system in systems)
        table.append(
            [
                *map(as_text, who),
                *(w if isinstance(w, str) else w.grade or w.status for w in work.values()),
                "" if any(map(person.waits, in_points)) or not in_points else total,
                total if in_points else "",
                number(sum(in_points.values())) if in_points else "",
                str(passed) if len(in_points) < len(labs) else "",
                as_text(listed({lab: person.owes(lab) for lab in labs})),
                as_text(listed({lab: person.waits(lab) for lab in labs})),
            ]
        )
    return to_csv(table)


def listed(by_lab: Mapping[str, str]) -> str:
    """`lab1 (a pass), lab3 (no hand-in)`."""
    return ", ".join(f"{lab} ({what})" for lab, what in by_lab.items() if what)
