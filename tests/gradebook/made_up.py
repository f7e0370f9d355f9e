"""Results and class folders, made without running any program."""

import csv

from click.testing import CliRunner

from labgrader.cli import main
from labgrader.gradebook import ClassFolder, recording, upgrade
from labgrader.gradebook.manifest import ClassRun, Owner, RunSettings
from labgrader.gradebook.publishing import Publisher
from labgrader.results import CheckResult, Receipt, Result, Source

NASTY = """it's a+b&<c> "</script><img src=x onerror=alert(1)> $(id) #?%41"""


def check(check_id, verdict="pass", worth=4, **more):
    more = {"kind": "required", "points": worth if verdict == "pass" else 0, **more}
    return CheckResult(id=check_id, verdict=verdict, max_points=worth, **more)


def result(name, *checks, code="int main() {}\n", **more):
    """Ten points: `game/build` (6) passes unless it is given, and `game/rules` (4) likewise."""
    given = {
        check.id: check for check in (check("game/build", worth=6), check("game/rules"), *checks)
    }
    source = Source(task="game", path="game.cpp", sha256=str(hash(code)), files={"game.cpp": code})
    late = more.get("late")
    told = Receipt(marked_late=bool(late), seconds_late=late and late.seconds)
    more = {"sources": [source], "receipt": told, **more}
    return Result(lab="lab", submission=name, checks=given.values(), **more)


def failing(name, cause="counts letters", verdict="fail", **more):
    return result(
        name, check("game/rules", verdict, cause=cause, summary=f"{name} {cause}"), **more
    )


def graded(path, *results, unfinished=(), missing=(), lab="lab", attempts="latest", **options):
    """A run. `settings` are those of RunSettings; other options go to `publish`."""
    folder = ClassFolder(path)
    folder.files.create()
    owners = {each.submission: Owner(students=each.students) for each in results}
    owners |= dict.fromkeys(unfinished, Owner())
    run = ClassRun(
        lab=lab,
        title="Lab 1",
        submissions={},
        missing=missing,
        owners=owners,
        attempts=attempts,
        checks=upgrade.blank((*results, result(""))[0].checks),
        scheme=results[0].scheme if results else "points",
        settings=RunSettings(**options.pop("settings", {})),
    )
    recording.begin(folder, run, owners)
    for each in results:
        recording.save(folder, each.submission, [each])
    recording.finish(folder)
    publish(folder, **options)
    return folder


def publish(folder, similarity=False, starter=()):
    publisher = Publisher(folder)
    return publisher.summary(publisher.publish(starter if similarity else None))


def counted(folder):
    return [folder.result(name) for name in folder.finished()]


def run(*arguments, typed=None, code=0):
    outcome = CliRunner().invoke(main, list(map(str, arguments)), typed, catch_exceptions=False)
    assert outcome.exit_code == code, outcome.output
    return outcome.output


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def grades(path):
    return {row["submission"]: row["grade"] for row in table(path / "grades.csv")}
