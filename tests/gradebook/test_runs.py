"""What a folder remembers from one run to the next."""

import json
import os
import shutil
import stat
import subprocess
from pathlib import Path

import pytest

from labgrader.gradebook import ClassFolder

from .course import answers, grade, grades, hand_in, write, write_lab
from .made_up import counted, run, table

pytestmark = pytest.mark.usefixtures("course")
ROSTER = "name,canvas id,login,group\nAnn Ek,101,annek,7\nBo Al,102,boal,7\nCy Ny,103,cyny,8\n"
LATE = "--roster", "roster.csv", "--late-penalty", "10%"


def canvas(*entries):
    write("roster.csv", ROSTER)
    for entry in entries:
        write(f"class/{entry}_answers.yaml", answers())


def commit(folder, when, **given):
    hand_in(folder, **given)
    git = "git", "-C", folder, "-c", "user.name=Student", "-c", "user.email=s@example.edu"
    dates = dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), when)
    for words in ["init"], ["add", "."], ["commit", "-m", "Work"]:
        subprocess.run([*git, *words], env=os.environ | dates, check=True, capture_output=True)


def test_regrade_remembers_and_grade_says_what_it_was_not_given():
    canvas("ekann_LATE_101_9001", "nycy_LATE_103_9002")
    assert "Changed grades" not in grade(*LATE, "--extension", "annek=2")
    os.remove("roster.csv")
    write_lab(one=("a", 1), two=("b", 3))
    said = run("regrade", "out")
    assert "ekann_101: 10 -> 5: a changed check (quiz/two)" in said
    assert "roster.csv is gone" in said
    assert grades() == {"ekann_101": "5", "nycy_103": "4.5", "Bo Al": "partner handed in"}
    write("roster.csv", ROSTER)
    said = grade(*LATE)
    assert "--extension for annek was 2 days, and is now not given" in said
    assert "ekann_101: 5 -> 4.5: lateness (late, 10% off)" in said
    assert [row["to"] for row in table(Path("out/changes.csv"))] == ["5", "4.5", "4.5"]


def test_a_partner_is_pointed_out_or_graded_too():
    canvas("ekann_101_9001")
    assert "Bo Al has no hand-in, but ekann_101 is from their group" in grade(*LATE)
    run("regrade", "out", "--whole-group")
    assert [row["students"] for row in table(Path("out/grades.csv"))] == ["Ann Ek, Bo Al", "Cy Ny"]


def test_decisions_about_a_student_who_hands_in_later():
    canvas("ekann_101_9001")
    grade(*LATE)
    run("extend", "out", "cyny", "3", "--why", "Ill")
    run("override", "out", "Al, Bo", "all", "fail", "--why", "Nothing came")
    assert grades() == {"ekann_101": "10", "Bo Al": "0", "Cy Ny": "no hand-in"}
    canvas("albo_102_9002", "nycy_LATE_103_9003")
    assert "albo_102: 0 -> pending: new code" in run("regrade", "out")
    assert grades() == {"albo_102": "pending", "ekann_101": "10", "nycy_103": "10"}
    run("override", "out", "boal", "hand-in:grade", "fail", "--why", "It came")
    assert grades()["albo_102"] == "10"


def test_an_added_hand_in_is_kept_until_a_newer_one_comes():
    canvas("ekann_101_9001")
    grade(*LATE)
    assert "say whose it is" in run("add", "out", hand_in("mail", a=0) + "/answers.yaml", code=2)
    said = run("add", "out", "mail", "--for", "annek")
    assert "ekann_101: 10 -> 5: new code (attempt 2)" in said
    assert "quiz/one went from pass (5) to fail (0).\n  answers.yaml: 1 line added, 1 rem" in said
    assert "cyny: no hand-in -> 10" in run("add", "out", hand_in("cyny"))
    shutil.rmtree("mail")
    assert "Changed grades" not in run("regrade", "out")
    assert grades() == {"ekann_101": "5", "cyny": "10", "Bo Al": "partner handed in"}
    write("class/ekann_101_9001_answers.yaml", answers(0, 0))
    write("class/nycy_103_9002_answers.yaml", answers(b=0))
    run("regrade", "out")
    assert grades() == {"ekann_101": "0", "nycy_103": "5", "Bo Al": "partner handed in"}
    run("regrade", "out", "--attempts", "best")
    assert grades() == {"ekann_101": "10", "nycy_103": "10", "Bo Al": "partner handed in"}
    shutil.rmtree(max(Path("out/added").iterdir()))
    assert "nycy_103: 10 -> 5" in run("regrade", "out")


def test_attempts_and_decisions_follow_a_hand_in_under_another_name():
    write("class/ann.rar", "Rar!\x1a\x07")
    grade(code=3)
    run("override", "out", "ann", "all", "pass", "--points", "8", "--why", "Read by eye")
    assert "Changed grades" not in grade()
    write("class/ann.rar", "Rar!\x1a\x07 again")
    assert "ann.rar: 8 -> not graded" in grade(code=3)
    os.remove("class/ann.rar")
    hand_in("class/ann")
    assert "ann is taken to follow ann.rar" in grade()
    assert grades() == {"ann": "pending"}


def test_an_extension_or_a_completion_picks_another_commit():
    write_lab("grading: pass-fail")
    for name in "ann", "bo":
        commit(f"class/{name}", "2026-03-28T17:00+01:00", a=0)
        commit(f"class/{name}", "2026-03-29T17:30+02:00")
    grade("--deadline", "2026-03-28 18:00 Europe/Stockholm")
    assert "ann: fail -> pass" in run("extend", "out", "ann", "1", "--why", "Ill")
    assert "bo: fail -> pass" in run("extend", "out", "bo", "--completion", "--why", "Mend one")
    assert [result.late for result in counted(ClassFolder("out"))] == [None, None]
    assert "ann: pass -> fail" in run("extend", "out", "ann", "undo")


def test_a_missing_submodule_holds_the_grade_only_where_it_may_matter():
    for name in "fine", "lost":
        write(f"class/{name}/.gitmodules", '[submodule "code"]\n\tpath = code\n')
    hand_in("class/fine")
    grade()
    assert grades() == {"fine": "10", "lost": "pending"}
    assert "git submodule update" in ClassFolder("out").result("lost").checks[0].summary


def test_moodles_worksheet_tells_of_lateness_drafts_and_extensions():
    rows = {
        "Submitted for grading": "Saturday, 14 March 2026, 4:00 PM",
        "Submitted for grading - 1 day 2 hours late": "Sunday, 15 March 2026, 7:00 PM",
        "Inlämnad - 2 dagar 3 timmar för sent": "-",
        "Draft (not submitted) - Assignment is overdue by: 9 days": "Monday, 2 March 2026, 9:00 AM",
        "Submitted - Extension granted until: Friday, 20 March 2026, 5:00 PM": "19 March 2026",
    }
    sheet = "Identifier,Full name,Status,Last modified (submission)\n"
    for n, (status, time) in enumerate(rows.items(), 1):
        sheet += f'Participant {n},Student {n},"{status}","{time}"\n'
        hand_in(f"class/Student {n}_{n}_assignsubmission_file")
    write("roster.csv", sheet)
    for deadline in ["--deadline", "2026-03-14 17:00"], []:
        grade(*LATE, *deadline)
        assert list(grades().values()) == ["10", "8", "7", "pending", "10"]
    run("override", "out", "Student 4", "hand-in:draft", "pass", "--why", "It was there in time")
    run("late", "out", "Student 3", "1", "--why", "The site was down")
    assert list(grades().values()) == ["10", "8", "9", "10", "10"]


@pytest.mark.parametrize(
    "damaged",
    ["class.json", "announced.json", "results/ann.json", "report.html", "report/ann.html"],
)
def test_what_can_be_rebuilt_is(damaged):
    hand_in("class/ann", a=0)
    grade()
    run("override", "out", "ann", "quiz/one", "pass", "--why", "Right")
    write(f"out/{damaged}", "")
    assert (f"{damaged} was damaged" in run("regrade", "out")) == (damaged[0] in "ac")
    assert (grades(), "ann" in Path("out", damaged).read_text()) == ({"ann": "10"}, True)


def test_what_cannot_be_rebuilt_is_named_with_the_remedy():
    def export(code):
        return run("export", "out", "--to", "csv", "--out", "out.csv", code=code)

    for a in 0, 3:
        hand_in("class/ann", a=a)
        grade()
    run("override", "out", "ann", "quiz/one", "pass", "--why", "Right")
    write("out/attempts/ann/1.json", "{")
    assert "1.json:1: not valid JSON" in export(0)
    assert table(Path("out.csv")) == []
    shutil.rmtree("out/attempts")
    shutil.move("out/overrides", "kept")
    assert "decisions are gone" in export(2)
    shutil.move("kept", "out/overrides")
    shutil.rmtree("out/.index")
    write("out/class.json", "")
    assert "Run `labgrader grade` again" in export(2)
    grade()
    assert grades() == {"ann": "10"}


def test_a_copy_of_the_course_acts_on_itself(tmp_path_factory):
    hand_in("class/ann")
    grade()
    copy = shutil.copytree(".", tmp_path_factory.mktemp("elsewhere") / "course")
    hand_in(copy / "class/ann", a=0)
    run("regrade", copy / "out")
    assert (grades(), grades(copy / "out")) == ({"ann": "10"}, {"ann": "5"})


def test_all_that_is_made_in_a_groups_folder_is_open_to_the_group():
    hand_in("class/ann")
    os.mkdir("staff")
    os.chmod("staff", 0o2770)
    before = os.umask(0o077)
    try:
        grade(out="staff/out")
        run("override", "staff/out", "ann", "quiz/one", "fail", "--why", "No")
        run("add", "staff/out", hand_in("ann", a=0))
    finally:
        os.umask(before)
    for path in Path("staff").rglob("*"):
        assert stat.S_IMODE(path.stat().st_mode) & 0o77 == (0o70 if path.is_dir() else 0o60), path


def test_a_folder_in_format_1_keeps_its_grades_and_decisions_through_a_run():
    stored = Path(__file__).parents[1] / "released/stored"
    shutil.rmtree("lab")
    shutil.copytree(stored / "lab", "lab")
    write("lab/lab.yaml", "name: adding\n" + Path("lab/lab.yaml").read_text())
    shutil.copytree(stored / "class", "out")
    for path in Path("out/results").iterdir():
        for source in json.loads(path.read_text())["sources"]:
            for name, text in source["files"].items():
                write(f"class/{path.stem}/{name}", text)
    before, decisions = grades(), {p: p.read_bytes() for p in Path("out/overrides").iterdir()}
    assert "Run `labgrader grade` once more" in run("regrade", "out", code=2)
    for _ in range(2):
        assert "Changed grades" not in grade()
        assert {name: before[name] for name in grades()} == grades()
    assert json.loads(Path("out/class.json").read_text())["format"] == 2
    assert {path: path.read_bytes() for path in decisions} == decisions
    assert not Path("out/attempts").exists()
