import json
import shutil
from datetime import datetime, timedelta, timezone

import pytest

from labgrader.errors import InputError
from labgrader.gradebook import ClassFolder, Conflict, decide
from labgrader.gradebook import actions as act
from labgrader.gradebook.publishing import overview, refresh
from labgrader.results import Lateness, Location, Result, Student

from .made_up import check, counted, failing, graded, grades, result, run


def mark(verdict="pass", points=None, check="game/rules"):
    return act.Mark(check=check, verdict=verdict, points=points)


def say(folder, *actions, name="a", **more):
    return decide(folder, name, *actions, **{"why": "Because", "who": "First", **more})


def renamed(new, *was, verdict="fail"):
    checks = check("game/build", worth=6), check(f"game/{new}", verdict, was=was)
    return result("a").model_copy(update={"checks": checks})


def test_undo_restores_what_stood_and_reset_clears_the_case(tmp_path):
    folder = graded(tmp_path, failing("a"), failing("b"))
    say(folder, mark("fail", 1))
    second = say(folder, mark(), also=["b"])
    undo = say(folder, act.Undo(decision=second.id))
    assert [each.score for each in counted(folder)] == [7, 6]
    say(folder, act.Undo(decision=undo.id))
    say(folder, act.Reset(case="game/rules"))
    assert [each.score for each in counted(ClassFolder(tmp_path))] == [6, 10]


def test_a_colleagues_decision_or_new_code_is_a_conflict(tmp_path):
    folder, theirs = graded(tmp_path, failing("a")), ClassFolder(tmp_path)
    seen, _ = folder.stamp("a"), folder.poll()
    say(theirs, mark(), who="Second")
    assert folder.poll() == {"a"}
    say(folder, mark(check="game/build"), seen=seen)
    with pytest.raises(Conflict, match="Second has just decided game/rules: pass"):
        say(folder, mark("fail"), seen=seen)
    seen = folder.stamp("a")
    graded(tmp_path, failing("a", code="new"))
    assert folder.poll() is None
    with pytest.raises(Conflict, match="other code"):
        say(folder, mark("fail"), seen=seen)


def test_of_two_copies_the_later_decision_counts_and_the_clash_is_named(tmp_path):
    one = graded(tmp_path / "one", failing("a"))
    other = ClassFolder(shutil.copytree(one.path, tmp_path / "other"))
    say(one, mark("fail", 1))
    say(one, mark("fail", 2))
    say(other, mark(), who="Second")
    shutil.copytree(other.path / "overrides", one.path / "overrides/overrides")
    [notice] = refresh(one).notices
    assert (grades(one.path), "Second" in notice, "First" in notice) == ({"a": "10"}, True, True)
    say(one, mark())
    assert not refresh(one).notices


def test_a_decision_follows_what_its_maker_saw_whatever_the_clocks_say(tmp_path):
    folder = graded(tmp_path, failing("a"))
    path = tmp_path / f"overrides/{say(folder, mark()).id}.json"
    ahead = (datetime.now(timezone.utc) + timedelta(days=1)).isoformat()
    path.write_text(json.dumps(json.loads(path.read_text()) | {"when": ahead, "order": ahead}))
    say(ClassFolder(tmp_path), mark("fail", 1))
    assert ClassFolder(tmp_path).result("a").score == 7


@pytest.mark.parametrize(("numbers", "score"), [((1, 2), 7), ((1, 1), 10)])
def test_format_1_is_ordered_by_number_unless_copies_were_merged(tmp_path, numbers, score):
    made = failing("a")
    graded(tmp_path, made)
    (tmp_path / "overrides").mkdir()
    for number, points, day in zip(numbers, (4, 1), (2, 1), strict=True):
        old = {"format": 1, "number": number, "check": "game/rules", "verdict": "pass"}
        old |= {
            "points": points,
            "out_of": 4,
            "why": "",
            "who": "",
            "when": f"2026-03-0{day}T12:00Z",
        }
        old["submissions"] = {"a": made.sources[0].sha256}
        (tmp_path / f"overrides/{number:05}-{day}.json").write_text(json.dumps(old))
    assert ClassFolder(tmp_path).result("a").score == score


def test_decisions_follow_renames_there_and_back(tmp_path):
    say(graded(tmp_path, failing("a")), mark())
    steps = [("new", "game/rules"), ("newer", "game/new"), ("newer",), ("rules",)]
    for step in steps:
        graded(tmp_path, renamed(*step))
        assert grades(tmp_path) == {"a": "10"}, step


def test_an_old_name_can_be_used_for_another_check(tmp_path):
    say(graded(tmp_path, failing("a")), mark("fail", 1))
    moved = check("game/moved", "fail", was=["game/rules"])
    folder = graded(tmp_path, result("a", check("game/rules", "fail"), moved))
    say(folder, mark("fail", 3))
    assert [each.points for each in folder.result("a").checks] == [6, 3, 1]


def test_a_decision_that_fits_no_check_or_hand_in_is_put_before_a_person(tmp_path):
    say(graded(tmp_path, failing("a"), failing("gone")), mark(), also=["gone"])
    folder = graded(tmp_path, renamed("new"))
    assert grades(tmp_path) == {"a": ""}
    assert "was: rules" in folder.result("a").checks[0].summary
    assert "A decision fits no hand-in: gone" in overview(folder).notices[0]
    run("override", tmp_path, "a", "game/rules", "undo")
    assert grades(tmp_path) == {"a": "6"}


@pytest.mark.parametrize("action", [mark("fail", 2), act.WholeGrade(points=8)])
def test_a_decision_that_the_grader_comes_to_exceed_is_reopened(tmp_path, action):
    folder = graded(tmp_path, failing("a"), result("lowered"))
    say(folder, action, also=["lowered"])
    graded(tmp_path, result("a"), result("lowered"))
    assert grades(tmp_path) == {"a": "", "lowered": "8"}


def test_a_whole_grade_closes_every_case_and_loses_its_late_penalty(tmp_path):
    held = (check(f"game/{name}", "error", held=True) for name in ("build", "rules"))
    late = Lateness(seconds=60, penalty=0.25)
    folder = graded(tmp_path, result("a", *held, late=late), settings={"late_penalty": 0.25})
    assert overview(folder).summary.open_cases == 1
    say(folder, act.WholeGrade(points=8))
    assert (refresh(folder).summary.open_cases, grades(tmp_path)) == (0, {"a": "6"})
    with pytest.raises(InputError, match="has a whole grade"):
        say(folder, mark())
    for action, grade in (act.DaysLate(days=2), "4"), (act.Reset(case="late"), "6"):
        say(folder, action)
        assert refresh(folder).rows[0].grade == grade
    say(folder, act.Extension(time="1 h"))
    assert refresh(folder).rows[0].grade == "8"


def test_a_comment_stays_as_long_as_its_line_does(tmp_path):
    folder = graded(tmp_path, result("a", code="one\ntwo\n"))
    places = [Location(path="game.cpp", line=line) for line in (1, 2)]
    say(folder, *(act.Remark(text=f"On {p and p.line}", location=p) for p in (*places, None)))
    assert len(folder.result("a").comments) == 3
    folder = graded(tmp_path, result("a", code="one\nthree\n"))
    assert [comment.text for comment in folder.result("a").comments] == ["On 1"]
    folder = graded(tmp_path, failing("a", code="worse"), attempts="best")
    assert [comment.text for comment in folder.result("a").comments] == ["On 1"]


def test_a_completion_is_owed_until_it_comes_and_is_not_late(tmp_path):
    folder = graded(tmp_path, failing("a", scheme="pass-fail"))
    say(folder, act.Completion(until="7"))
    assert folder.result("a").completion.until > datetime.now(timezone.utc) + timedelta(days=6)
    again = result("a", code="new", scheme="pass-fail", late=Lateness(penalty=0.1))
    shown: Result = graded(tmp_path, again).result("a")
    assert (shown.completion, shown.late, shown.attempt) == (None, None, 2)


def test_a_student_is_found_by_anything_that_only_one_has(tmp_path):
    one = Student(name="Åsa Test", email="asa1@example.edu", ids={"sis": "007"}, group="Group 7")
    twin = Student(name="Test, Åsa", ids={"login": "asate2"})
    folder = graded(tmp_path, result("first", students=[one]), missing=[twin])
    for wanted in "FIRST", "007", "asa1", "asa1@example.edu", "grupp-07", "Åsa Test":
        assert folder.find(wanted) == "first"
    assert folder.find("ASATE2") == "Test, Åsa"
    with pytest.raises(InputError, match="could be any of: first, Test, Åsa"):
        folder.find("test asa")
