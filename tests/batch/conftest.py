"""A tiny lab whose judge writes down its work, and obeys cues in the submission's comments."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

LAB = """\
title: Doubling
tasks:
  double:
    language: cpp
    source: double.cpp
    checks:
      builds: {expect: builds}
      small: {send: "2", expect: {doubles: small}, hint: Add it to itself.}
      large: {send: "500", expect: {doubles: large}, points: 2}
"""

JUDGE = """\
import os, signal, sys, time
from pathlib import Path

from labgrader.api import Fail, TooSlow, judge

NOTES = Path(os.environ["NOTES"])


def note(*words):
    with open(NOTES / "log", "a") as log:
        log.write(" ".join(map(str, words)) + "\\n")


def first_time(what):
    seen = (NOTES / what).exists()
    (NOTES / what).touch()
    return not seen


if not hasattr(sys, "noting"):
    sys.noting = True
    sys.addaudithook(lambda event, _: event == "subprocess.Popen" and note("sandbox"))


@judge
def doubles(trial, check: str):
    who, *cues = trial.program.bundle.text("double.cpp").splitlines()[0].split()[1:]
    printed = trial.printed
    note("judged", who, check, os.getpid())
    if check == "large":
        while "held" in cues and not (NOTES / "go").exists():
            time.sleep(0.02)
        if "deadly" in cues or "unlucky" in cues and first_time(who):
            os.kill(os.getpid(), signal.SIGKILL)
        if "slow" in cues or "squeezed" in cues and first_time(who):
            time.sleep(0.2)
            note("timed", who)
            raise TooSlow("It is too slow.", cause="slow")
    if printed.split() != [str(2 * int(trial.step.send[0]))]:
        raise Fail(f"It printed {printed.strip()}.", cause="not the double")
"""

PROGRAM = """\
// {who} {cues}
extern "C" int scanf(const char*, ...), printf(const char*, ...);
int main() {{ for (int n; scanf("%d", &n) == 1;) printf("%d\\n", {answer}); }}
"""


class Course:
    def __init__(self, root):
        self.root, self.lab, self.source = root, root / "lab", root / "class"
        self.out, self.notes = root / "out", root / "notes"
        for folder in (self.lab, self.source, self.notes):
            folder.mkdir()
        (self.lab / "lab.yaml").write_text(LAB)
        (self.lab / "judge.py").write_text(JUDGE)
        self.env = {**os.environ, "NOTES": str(self.notes)}
        self.started = []

    def hand_in(self, who, cues="", answer="2 * n"):
        (self.source / who).mkdir(exist_ok=True)
        text = PROGRAM.format(who=who, cues=cues, answer=answer)
        (self.source / who / "double.cpp").write_text(text)

    def edit_lab(self, old, new):
        spec = self.lab / "lab.yaml"
        assert old in spec.read_text()
        spec.write_text(spec.read_text().replace(old, new))

    def python(self, *arguments, env=None, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, **options}
        process = subprocess.Popen(
            [sys.executable, *map(str, arguments)],
            env={**self.env, **(env or {})},
            text=True,
            start_new_session=True,
            **options,
        )
        self.started.append(process)
        return process

    def start(self, *flags, **options):
        (self.notes / "log").write_text("")
        command = "-m", "labgrader", "grade", self.lab, self.source, "--out", self.out
        return self.python(*command, *flags, **options)

    def finish(self, process, code=0):
        printed = process.communicate(timeout=120)[0]
        assert process.returncode == code, printed
        assert "Traceback" not in printed
        return printed

    def grade(self, *flags, code=0, **options):
        return self.finish(self.start(*flags, **options), code)

    def log(self):
        return [line.split() for line in (self.notes / "log").read_text().splitlines()]

    def judged(self):
        return sorted(f"{line[1]} {line[2]}" for line in self.log() if line[0] == "judged")

    def held_by(self, who):
        """The process that is judging a `held` submission, once it has got that far."""
        self.wait_for(lambda: f"{who} large" in self.judged())
        return next(int(line[3]) for line in self.log() if line[:3] == ["judged", who, "large"])

    def release(self):
        (self.notes / "go").touch()

    def saved(self):
        """Those that an unfinished run has saved, in order; or all, once it has finished."""
        journal = self.out / "unfinished.txt"
        return journal.read_text().splitlines()[1:] if journal.exists() else list(self.results())

    def results(self):
        paths = (self.out / "results").glob("*.json")
        return {path.stem: json.loads(path.read_text()) for path in paths}

    def verdicts(self):
        results = self.results().items()
        return {name: " ".join(c["verdict"] for c in each["checks"]) for name, each in results}

    def stamps(self, pattern):
        """These change when a file is written again, even with the same content."""
        found = ((path, path.stat()) for path in self.out.glob(pattern))
        return {path: (status.st_ino, status.st_mtime_ns) for path, status in found}

    def builds(self):
        return {p: s for p, s in self.stamps(".cache/*/*").items() if b"\x7fELF" in p.read_bytes()}

    @staticmethod
    def wait_for(condition):
        give_up = time.monotonic() + 90
        while not condition():
            assert time.monotonic() < give_up
            time.sleep(0.02)

    @staticmethod
    def family(pid):
        """A process and all its descendants."""
        found = [pid]
        for parent in found:
            for children in Path(f"/proc/{parent}/task").glob("*/children"):
                found += map(int, children.read_text().split())
        return found

    @staticmethod
    def is_alive(pid):
        try:
            return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
        except OSError:
            return False


@pytest.fixture
def course(tmp_path):
    course = Course(tmp_path)
    yield course
    for process in course.started:
        process.kill()
        process.wait()
        if process.stdout:
            process.stdout.close()
