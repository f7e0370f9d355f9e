"""A term of random hand-ins, lab edits, decisions, copies and kills, beside a model of it."""

import os
import random
import re
import shutil
from dataclasses import dataclass, field
from pathlib import Path

import pytest

from labgrader.cli import running
from labgrader.gradebook import ClassFolder

from .course import answers, grade, grades, write, write_lab
from .made_up import run, table

NAMES = {f"student{letter}_{101 + n}": 101 + n for n, letter in enumerate("abcd")}


@dataclass
class Pupil:
    attempts: list = field(default_factory=list)  # (answers, late), as the folder knows them
    download: tuple | None = None
    seen_download: tuple | None = None
    marks: dict = field(default_factory=dict)  # by key: [(answers, points, the grader's points)]
    extended: bool = False
    reasons: list = field(default_factory=list)


class Term:
    def __init__(self, seed):
        self.pick, self.best = random.Random(seed), seed % 2 == 1
        self.right, self.names, self.was = {"a": 1, "b": 2}, {"a": "a0", "b": "b0"}, {}
        self.pupils = {name: Pupil() for name in NAMES}
        self.out, self.count, self.told = "out", 0, {}
        self.write_lab()
        for name in list(NAMES)[:3]:
            self.upload(name)
        grade("--late-penalty", "10%")
        self.take_download()
        self.told = grades()

    def fresh(self):
        self.count += 1
        return self.count

    def some_answers(self):
        """A comment makes each attempt differ from all before it."""
        return {"a": self.pick.randint(1, 2), "b": self.pick.randint(1, 2), "#": self.fresh()}

    def text(self, given):
        return f"{answers(given['a'], given['b'])}# {given['#']}\n"

    def write_lab(self):
        was = {key: [f"was: {old}"] for key, old in self.was.items()}
        checks = {self.names[k]: (k, right, *was.get(k, ())) for k, right in self.right.items()}
        write_lab("attempts: best" if self.best else "", **checks)

    def upload(self, name):
        pupil = self.pupils[name]
        pupil.download = given, late = self.some_answers(), self.pick.random() < 0.4
        for old in Path("class").glob(f"{name[:8]}_*"):
            old.unlink()
        file = f"{name[:8]}_{'LATE_' * late}{NAMES[name]}_{9000 + self.fresh()}_answers.yaml"
        write(f"class/{file}", self.text(given))

    def take_download(self):
        for pupil in self.pupils.values():
            if pupil.download is not pupil.seen_download:
                pupil.attempts.append(pupil.download)
                pupil.seen_download = pupil.download

    def value(self, pupil, attempt):
        """The most that an attempt can come to, and whether that is settled."""
        (given, late), total, settled = attempt, 0, True
        for key, right in self.right.items():
            points = 5 * (given[key] == right)
            marks = pupil.marks.get(key, [])
            own = [mark for mark in marks if mark[0] is given]
            if own:
                _, decided, then = own[-1]
                is_open, points = points > max(decided, then), decided
            else:
                is_open = bool(marks) and attempt is pupil.attempts[-1] and marks[-1][1] != points
            total, settled = total + (5 if is_open else points), settled and not is_open
        return round(total * (0.9 if late and not pupil.extended else 1), 2), settled

    def counted(self, pupil):
        attempts = pupil.attempts if self.best else pupil.attempts[-1:]
        return max(reversed(attempts), key=lambda attempt: self.value(pupil, attempt))

    def expected(self):
        values = {n: self.value(p, self.counted(p)) for n, p in self.pupils.items() if p.attempts}
        return {
            name: f"{most:g}" if settled else "pending" for name, (most, settled) in values.items()
        }

    def hear(self, said):
        for name, before, after in re.findall(r"^  (\S+): (.+?) -> (.+?): \S", said, re.M):
            assert before == self.told.get(name, "no hand-in"), said
            self.told[name] = after

    def someone(self):
        return self.pick.choice([name for name, pupil in self.pupils.items() if pupil.attempts])

    def regrade(self):
        if self.pick.random() < 0.4:
            self.be_killed()
        self.hear(run("regrade", self.out, "--jobs", 1))
        self.take_download()
        assert self.told == grades(self.out)

    def be_killed(self):
        """Stop a run dead at one of its writes. Whatever then looks final must be."""
        before, writes = self.told, self.pick.randint(0, 16)
        if (child := os.fork()) == 0:
            me, replace, counter = os.getpid(), Path.replace, iter(range(writes))

            def dying(path, target):
                if os.getpid() == me and next(counter, None) is None:
                    os._exit(0)
                return replace(path, target)

            Path.replace = dying
            try:
                running.closing = lambda *_: os._exit(0)
                run("regrade", self.out, "--jobs", 1)
            finally:
                os._exit(0)
        os.waitpid(child, 0)
        self.take_download()
        shown = grades(self.out) if Path(self.out, "grades.csv").exists() else {}
        copy = self.copy()
        run("export", copy, "--to", "csv", "--out", "export.csv")
        exported = {row["submission"]: row["grade"] for row in table(Path("export.csv"))}
        for name in NAMES:
            assert exported.get(name) in (None, before.get(name), self.expected().get(name))
            assert shown.get(name) in (None, "pending", "not graded", exported.get(name))

    def copy(self):
        """As `cp -r DIR/*` makes one."""
        copy = f"copy{self.fresh()}"
        shutil.copytree(self.out, copy, ignore=shutil.ignore_patterns(".*"))
        return copy

    def resubmit(self):
        self.upload(self.pick.choice(list(NAMES)))
        self.regrade()

    def change_an_answer(self):
        key = self.pick.choice("ab")
        self.right[key] = 3 - self.right[key]
        self.write_lab()
        self.regrade()

    def rename_a_check(self):
        key = self.pick.choice("ab")
        self.was = {key: self.names[key]}
        self.names[key] = f"{key}{self.fresh()}"
        self.write_lab()
        self.regrade()

    def add(self):
        name, given = self.someone(), self.some_answers()
        write("mail/answers.yaml", self.text(given))
        self.hear(run("add", self.out, "mail/answers.yaml", "--for", NAMES[name], "--jobs", 1))
        os.remove("mail/answers.yaml")
        self.pupils[name].attempts.append((given, False))

    def decide(self, out=None):
        name, key, points = self.someone(), self.pick.choice("ab"), self.pick.choice([0, 2, 5])
        pupil, why = self.pupils[name], f"Reason {self.fresh()}"
        given, verdict = self.counted(pupil)[0], "pass" if points == 5 else "fail"
        check = f"quiz/{self.names[key]}"
        said = run(
            "override", out or self.out, name, check, verdict, "--points", points, "--why", why
        )
        pupil.marks.setdefault(key, []).append((given, points, 5 * (given[key] == self.right[key])))
        pupil.reasons.append(why)
        if out is None:
            self.hear(said)

    def decide_in_a_copy(self):
        copy = self.copy()
        self.decide(copy)
        shutil.copytree(f"{copy}/overrides", f"{self.out}/overrides", dirs_exist_ok=True)
        self.regrade()

    def extend(self):
        name, why = self.someone(), f"Reason {self.fresh()}"
        self.hear(run("extend", self.out, name, 2, "--why", why))
        self.pupils[name].extended = True
        self.pupils[name].reasons.append(why)

    def move(self):
        self.out = self.copy()

    def play(self, steps):
        moves = [self.resubmit, self.change_an_answer, self.rename_a_check, self.add, self.move]
        moves += [self.decide, self.decide, self.decide_in_a_copy, self.extend]
        for _ in range(steps):
            self.pick.choice(moves)()
            assert grades(self.out) == self.expected() == self.told
            for name in self.expected():
                kept = [decision.why for decision in ClassFolder(self.out).history(name)]
                assert kept == self.pupils[name].reasons


@pytest.mark.parametrize(
    ("seed", "steps"),
    [(0, 8), (1, 8), *(pytest.param(seed, 40, marks=pytest.mark.long) for seed in range(2, 14))],
)
def test_no_decision_is_lost_and_every_change_is_announced(course, seed, steps):
    Term(seed).play(steps)
