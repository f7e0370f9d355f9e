import subprocess
import sys

import pytest

from labgrader.results import Student

from ..gradebook.made_up import check, counted, failing, graded, grades, result, run


def override(path, name, verdict, *more, code=0):
    return run("override", path, name, "game/rules", verdict, "--why", "Fine", *more, code=code)


def test_an_override_is_kept_apart_and_survives_a_regrade(tmp_path):
    graded(tmp_path, failing("a"))
    computed = (tmp_path / "results/a.json").read_bytes()
    assert "Grade of a: 7.5" in override(tmp_path, "a", "pass", "--points", "1.5", "--who", "TA")
    assert (tmp_path / "results/a.json").read_bytes() == computed
    assert "TA set <b>pass</b>" in (tmp_path / "report/a.html").read_text()

    [kept] = counted(graded(tmp_path, failing("a")))
    made = kept.checks[1].override
    assert (made.who, made.why, made.computed, made.stale) == ("TA", "Fine", "fail", False)
    assert grades(tmp_path) == {"a": "7.5"}


def test_an_override_follows_the_checks_worth(tmp_path):
    graded(tmp_path, failing("a"))
    override(tmp_path, "a", "fail", "--points", "1")
    graded(tmp_path, result("a", check("game/rules", "fail", worth=8)))
    assert grades(tmp_path) == {"a": "8"}


def test_an_override_of_older_code_holds_the_grade(tmp_path):
    graded(tmp_path / "c", failing("a"), failing("mended"))
    override(tmp_path / "c", "a", "pass", "--alike")
    graded(tmp_path / "c", failing("a", code="new"), result("mended", code="new"))
    assert grades(tmp_path / "c") == {"a": "", "mended": "10"}
    said = run("export", tmp_path / "c", "--to", "csv", "--out", tmp_path / "out.csv")
    assert "a: pending: game/rules (override out of date)" in said


def test_alike_takes_the_same_cause_and_spares_what_was_decided(tmp_path):
    graded(tmp_path, *map(failing, "abc"), failing("other", "crashes"))
    assert "2 others" in override(tmp_path, "c", "fail", "--points", "1")
    override(tmp_path, "a", "pass", "--alike")
    assert grades(tmp_path) == {"a": "10", "b": "10", "c": "7", "other": "6"}
    run("override", tmp_path, "b", "game/rules", "undo", "--alike")
    assert grades(tmp_path) == {"a": "6", "b": "6", "c": "7", "other": "6"}
    assert len(list((tmp_path / "overrides").iterdir())) == 3


def test_replacing_and_holding(tmp_path):
    graded(tmp_path, failing("a"))
    override(tmp_path, "a", "pass", "--who", "First")
    assert "replaces First's decision" in override(tmp_path, "a", "review")
    assert grades(tmp_path) == {"a": ""}


def test_skipped_checks_stay_skipped_and_the_user_is_told(tmp_path):
    graded(tmp_path, result("a", check("game/build", "fail", 6), check("game/rules", "skipped")))
    said = run("override", tmp_path, "a", "game/build", "pass", "--why", "A typo")
    assert "unless you override them too: game/rules" in said
    assert grades(tmp_path) == {"a": "6"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("gruop-07 game/rules pass --why x", "Did you mean group-07"),
        ("waiting game/rules pass --why x", "not graded yet"),
        ("group-07 game/rule pass --why x", "game/build, game/rules"),
        ("group-07 game/rules pass", "--why"),
        ("group-07 game/rules pass --why x --points 5", "0 to 4 points"),
        ("group-07 game/rules pass --why x --points nan", "0 to 4 points"),
        ("group-07 game/rules review --why x --points 1", "only with pass or fail"),
        ("group-07 game/rules undo", "no override"),
    ],
)
def test_mistakes_are_explained_and_save_nothing(tmp_path, arguments, message):
    graded(tmp_path, failing("group-07"), unfinished=["waiting"])
    assert message in run("override", tmp_path, *arguments.split(), code=2)
    assert not (tmp_path / "overrides").exists()


def test_a_folder_that_is_no_class_is_left_alone(tmp_path):
    assert "no class.json" in override(tmp_path, "a", "pass", code=2)
    assert not list(tmp_path.iterdir())


def test_a_damaged_decision_is_never_passed_over(tmp_path):
    graded(tmp_path, failing("a"))
    override(tmp_path, "a", "pass")
    [file] = (tmp_path / "overrides").iterdir()
    file.write_text(file.read_text().replace('"pass"', '"maybe"'))
    assert f"{file}: actions.0.mark.verdict" in override(tmp_path, "a", "fail", code=2)


def test_assistants_at_once_lose_nothing(tmp_path):
    names = [f"{assistant}{n}" for assistant in "abc" for n in range(6)]
    graded(tmp_path, *map(failing, names))
    script = """
import sys
from labgrader.cli.override import command
print(flush=True)
sys.stdin.read()
for n in range(6):
    arguments = [sys.argv[1], f"{sys.argv[2]}{n}", "game/rules", "pass", "--why", "x"]
    command(arguments, standalone_mode=False)
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    assistants = [
        subprocess.Popen([sys.executable, "-c", script, tmp_path, a], **pipes) for a in "abc"
    ]
    for assistant in assistants:
        assistant.stdout.readline()
    for assistant in assistants:
        assistant.stdin.close()
    for assistant in assistants:
        with assistant:
            assistant.stdout.read()
        assert assistant.returncode == 0
    assert grades(tmp_path) == dict.fromkeys(names, "10")


def test_a_whole_grade_for_all_who_have_not_handed_in_spares_a_partner(tmp_path):
    ann, bo, cy, di = (Student(name=name, group=g) for name, g in zip("ABCD", "1123", strict=True))
    graded(tmp_path, result("a", students=[ann]), missing=[bo, cy, di])
    run("override", tmp_path, "C", "all", "fail", "--why", "Nothing came", "--alike")
    assert grades(tmp_path) == {"a": "10", "C": "0", "D": "0", "": ""}


def test_keeping_a_whole_grade_never_gives_it_to_another(tmp_path):
    graded(tmp_path, *map(failing, "abc"))
    for name, points in zip("abc", (7, 7, 9), strict=True):
        run("override", tmp_path, name, "all", "pass", "--points", points, "--why", "By eye")
    graded(tmp_path, *(failing(name, code="new") for name in "abc"))
    run("override", tmp_path, "a", "hand-in:grade", "pass", "--why", "Only a comment", "--alike")
    assert grades(tmp_path) == {"a": "7", "b": "7", "c": ""}
