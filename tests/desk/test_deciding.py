"""What the desk's requests do to a class folder."""

import base64
import errno
import os

import pytest

from labgrader.errors import InputError
from labgrader.gradebook import ClassFolder
from labgrader.gradebook.worklist import Share, Worklist, key_of
from labgrader.reports.overview import Row
from labgrader.results import Evidence, Lateness, Part, Student, Turn

from ..gradebook.made_up import check, failing, graded, grades, result, run
from .made import by_hand, unclear, unreadable

PASS = {"check": "game/rules", "verdict": "pass"}


def grade(path, name):
    """As it is on disk, whether or not it has been published."""
    return Row.of(ClassFolder(path).result(name)).grade


def test_a_decision_is_on_disk_when_it_is_answered_and_published_at_the_end(tmp_path, visit):
    graded(tmp_path, unclear("a"), unclear("b"))
    kim = visit(tmp_path)
    assert "<h1>a</h1>" in kim.get("next").text
    answer = kim.decide("a", **PASS)
    assert grade(tmp_path, "a") == "10"
    assert "<h1>b</h1>" in kim.get(answer["next"]).text
    assert kim.decide("b", check="game/rules", points="1,5", why="Half")["next"] == "./"
    kim.desk.close()
    assert grades(tmp_path) == {"a": "10", "b": "7.5"}


def test_all_alike_in_the_share_are_settled_and_undone_together(tmp_path, visit):
    others = unclear("c", section="B"), unclear("d", "other", "A")
    graded(tmp_path, unclear("a", section="A"), unclear("b", section="A"), *others)
    kim = visit(tmp_path, section="A")
    made = kim.decide("a", **PASS, alike=1)
    assert [grade(tmp_path, name) for name in "abcd"] == ["10", "10", "", ""]
    kim.decide("a", do="undo", case=made["decision"])
    assert [grade(tmp_path, name) for name in "abcd"] == [""] * 4
    assert "now 2 alike" in visit(tmp_path).decide("a", 400, **PASS, alike=1)["error"]


def test_one_cause_is_one_case_and_a_pass_for_it_earns_no_bonus(tmp_path, visit):
    graded(tmp_path, unreadable("a"), unreadable("b"))
    kim = visit(tmp_path)
    assert "<b>2</b> left" in kim.look("a") and "and 2 more checks" in kim.look("a")
    kim.decide("a", **PASS)
    kim.decide("b", check="game/build", points="5", why="Run by hand")
    assert [grade(tmp_path, name) for name in "ab"] == ["10", "5"]


@pytest.mark.parametrize(("verdict", "expected"), [("pass", "9"), ("fail", "8")])
def test_an_answer_on_shared_points_is_about_the_parts_in_doubt(tmp_path, visit, verdict, expected):
    parts = [Part(name=v, verdict=v) for v in ("pass", "pass", "review", "fail")]
    graded(tmp_path, result("a", check("game/rules", "review", partial=True, parts=parts)))
    visit(tmp_path).decide("a", check="game/rules", verdict=verdict)
    assert grade(tmp_path, "a") == expected


def test_a_colleagues_decision_is_told_and_not_replaced_unseen(tmp_path, visit):
    graded(tmp_path, unclear("a"))
    kim, lee = visit(tmp_path), visit(tmp_path, who="Lee")
    seen = kim.stamp("a")
    lee.decide("a", check="game/rules", verdict="fail", why="Loops")
    assert "Lee has just decided" in kim.post(f"news-{key_of('a')}", data=seen).json["said"]
    assert "Lee" in kim.decide("a", 409, **PASS, seen=seen)["error"]
    assert grade(tmp_path, "a") == "6"
    kim.decide("a", do="comment", text="Neat", seen=seen)


def test_a_regrade_is_seen_and_a_decision_about_the_old_code_refused(tmp_path, visit):
    graded(tmp_path, unclear("a"))
    kim = visit(tmp_path)
    seen = kim.stamp("a")
    graded(tmp_path, unclear("a", code="new"), unclear("b"))
    assert "other code" in kim.decide("a", 412, **PASS, seen=seen)["error"]
    assert "<b>2</b> left" in kim.look("b")


def test_deadlines_whole_grades_and_the_absent(tmp_path, visit):
    late = result("a", late=Lateness(seconds=90_000, penalty=0.2))
    graded(tmp_path, late, missing=[Student(name="Away")])
    kim = visit(tmp_path)
    assert "reason" in kim.decide("a", 400, do="extension", time="2")["error"]
    kim.decide("a", do="extension", time="2 days", why="Ill")
    assert grade(tmp_path, "a") == "10"
    assert "Nothing was handed in" in kim.look("Away") and key_of("Away") in kim.get().text
    kim.decide("Away", do="grade", points="7", why="Shown in person")
    assert grade(tmp_path, "Away") == "7" and "Shown in person" in kim.look("Away")


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"do": "burn"}, "burn"),
        ({"check": "game/rules", "points": "many"}, "Points: "),
        ({"check": "game/rules", "points": "nan"}, "Points: "),
        ({"check": "game/rules", "points": "5", "why": "x"}, "0 to 4 points"),
        ({"check": "game/rules", "points": "2"}, "reason"),
        ({"check": "game/rules"}, "Give the points"),
        ({"check": "game/none", "verdict": "pass"}, "no check game/none"),
        ({"do": "comment", "text": " "}, "empty"),
        ({"do": "comment", "text": "x" * 10_001}, "at most 10000"),
        ({"do": "comment", "text": "x", "file": 0, "line": 99}, "no such line"),
        ({"do": "comment", "text": "x", "file": -1, "line": 1}, "no such line"),
        ({"do": "undo", "case": "nothing"}, "no such decision"),
        ({"do": "extension", "time": "soon", "why": "x"}, "soon"),
    ],
)
def test_a_bad_request_is_explained_and_changes_nothing(one_case, visit, fields, said):
    assert said in visit(one_case).decide("a", 400, **fields)["error"]
    assert not ClassFolder(one_case).history("a")


@pytest.fixture(scope="module")
def one_case(tmp_path_factory):
    return graded(tmp_path_factory.mktemp("class"), unclear("a")).path


def test_a_full_disk_is_said_in_words(one_case, visit, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    kim = visit(one_case)
    monkeypatch.setattr(os, "fsync", full)
    assert "No space left" in kim.decide("a", 507, **PASS)["error"]
    assert grade(one_case, "a") == ""


def test_a_damaged_decision_stops_the_desk_until_it_is_mended(tmp_path, visit):
    graded(tmp_path, unclear("a"))
    kim = visit(tmp_path)
    kim.decide("a", **PASS)
    (damaged := tmp_path / "overrides/x.json").write_text("{")
    assert "x.json" in kim.get().text
    damaged.unlink()
    assert "Nothing is left" in kim.get().text


def test_hidden_names_are_on_no_page(tmp_path, visit):
    soren = Student(name="Søren Max", email="smax12@example.org", group="the-maxes")
    seen = Evidence(turns=[Turn(printed="By SØREN MAX")])
    made = result(
        "maxsoren",
        check("game/rules", "review", summary="smax12/game.cpp is odd", evidence=seen),
        code="// Søren, smax12\nint n = max(1, 2);\n",
        students=[soren],
        notes=["With Partner Name"],
    )
    graded(tmp_path, made, missing=[Student(name="Partner Name")])
    kim = visit(tmp_path, hide_names=True)
    said = kim.decide("maxsoren", do="comment", text="Why?", file=0, line=1)["said"]
    refused = kim.decide("maxsoren", 400, check="game/none", verdict="pass")["error"]
    pages = kim.get().text, kim.look("maxsoren"), kim.get(f"feedback-{key_of('maxsoren')}").text
    for text in (*pages, said, refused):
        assert not [
            word for word in ("søren", "smax12", "maxsoren", "partner") if word in text.lower()
        ]
    assert "max(" in pages[1] and 'id="f0-1"' in pages[1].partition("<aside")[0]
    assert ClassFolder(tmp_path).result("maxsoren").comments[0].location.text == "// Søren, smax12"


def test_an_export_holds_the_latest_decision_and_names_who_is_left_out(tmp_path, visit):
    graded(tmp_path, unclear("a"), unclear("b"))
    kim = visit(tmp_path)
    kim.decide("a", **PASS)
    answer = kim.post("export", data={"to": "csv"}).json
    run("export", tmp_path, "--to", "csv", "--out", tmp_path / "expected.csv")
    assert base64.b64decode(answer["data"]) == (tmp_path / "expected.csv").read_bytes()
    assert "pending" in answer["said"]
    assert kim.post("export", data={"to": "moodle"}).status_code == 400


def test_the_queue_is_the_same_whether_kept_up_or_made_anew(tmp_path, visit):
    graded(tmp_path, *(unclear(f"u{n}", f"c{n % 2}") for n in range(4)), by_hand("h"), failing("f"))
    kim, shares = (
        visit(tmp_path),
        [Share(), Share(fails=True, by_hand_in=True), Share(check="game/style")],
    )
    kept = kim.desk.worklist
    assert [kept.progress(share) for share in shares] == [(5, 0), (6, 0), (1, 0)]
    made = kim.decide("u0", **PASS, alike=1)
    kim.decide("h", check="game/style", points=1)
    kim.decide("f", check="game/build", verdict="review")
    kim.decide("u0", do="undo", case=made["decision"])
    kim.decide("u3", **PASS)
    anew = Worklist(ClassFolder(tmp_path))
    for share in shares:
        cases = [
            sorted(position[1:] for position in each.positions(share)) for each in (kept, anew)
        ]
        assert cases[0] == cases[1] and kept.progress(share) == anew.progress(share)
    assert kept.progress(Share()) == (4, 2)
    with pytest.raises(InputError, match="no section Z"):
        kept.vet(Share(section="Z"))
