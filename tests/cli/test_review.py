import sys

import pexpect

from ..desk.made import by_hand, unreadable
from ..desk.made import unclear as in_section
from ..gradebook.made_up import failing, graded, grades, result, run


def unclear(name, cause="unclear"):
    return failing(name, cause, verdict="review")


def test_piped_answers_settle_cases_in_order(tmp_path):
    graded(tmp_path, *map(unclear, "abc"), failing("d", verdict="error"), result("e"))
    said = run("review", tmp_path, typed="p\nGood\nskip\nfail 1,5\n\nHalf right\n")
    assert "a unclear" in said
    assert "2 cases still open" in said
    assert grades(tmp_path) == {"a": "10", "b": "", "c": "7.5", "d": "", "e": "10"}


def test_one_answer_for_all_with_the_same_cause(tmp_path):
    graded(tmp_path, *map(unclear, "abc"), unclear("d", "other"))
    said = run("review", tmp_path, typed="pass all\nAllowed\nf\nNo\n")
    assert "Nothing needs a person" in said
    assert grades(tmp_path) == {"a": "10", "b": "10", "c": "10", "d": "6"}


def test_a_stale_override_can_be_kept(tmp_path):
    graded(tmp_path, failing("a"))
    run("override", tmp_path, "a", "game/rules", "pass", "--points", "3", "--why", "Nearly")
    graded(tmp_path, failing("a", code="new"))
    assert "The code has changed since" in run("review", tmp_path, typed="keep\n")
    assert grades(tmp_path) == {"a": "9"}


def test_a_bad_piped_answer_stops_before_later_lines_go_astray(tmp_path):
    graded(tmp_path, *map(unclear, "abc"))
    assert "not an answer" in run("review", tmp_path, typed="p\nOk\npas\np\nOk\n", code=2)
    assert grades(tmp_path) == {"a": "10", "b": "", "c": ""}


def test_at_a_terminal_beside_a_colleague(tmp_path):
    graded(tmp_path, *map(unclear, "abc"))
    walk = pexpect.spawn(sys.executable, ["-m", "labgrader", "review", str(tmp_path)], timeout=60)
    with walk:
        walk.expect_exact("[q]uit? ")
        run("override", tmp_path, "a", "game/rules", "fail", "--why", "No", "--who", "Colleague")
        walk.send("what\np\nYes\n")
        walk.expect_exact("Not saved: Colleague has just decided")
        walk.send("p\nYes\n")
        walk.expect_exact("3 of 3")
        walk.sendintr()
        walk.expect(pexpect.EOF)
    assert grades(tmp_path) == {"a": "6", "b": "10", "c": ""}


def test_skipping_a_whole_cause(tmp_path):
    graded(tmp_path, *map(unclear, "abc"), unclear("d", "other"))
    run("review", tmp_path, typed="skip all\np\nOk\n")
    assert grades(tmp_path) == {"a": "", "b": "", "c": "", "d": "10"}


def test_a_rubric_takes_the_points_of_a_level(tmp_path):
    graded(tmp_path, *map(by_hand, "abc"))
    said = run("review", tmp_path, typed="view\n3\nundo\n1\n0\npass 2\nBetween the two\n")
    assert "Repetitive" in said and "2 |   int x = 0;" in said and "add `all`" not in said
    assert grades(tmp_path) == {"a": "11", "b": "10", "c": "12"}


def test_points_that_are_no_level_are_refused(tmp_path):
    graded(tmp_path, by_hand("a"))
    assert "no such level" in run("review", tmp_path, typed="2\n", code=2)


def test_a_share_with_names_hidden(tmp_path):
    graded(tmp_path, in_section("first", section="A"), in_section("second", section="B"))
    said = run("review", tmp_path, "--section", "B", "--hide-names", typed="pass all\nOk\n")
    assert "second" not in said and "0 cases left in your share" in said
    assert grades(tmp_path) == {"first": "", "second": "10"}
    assert "It has: A, B" in run("review", tmp_path, "--section", "C", code=2)


def test_one_cause_is_asked_about_once(tmp_path):
    graded(tmp_path, unreadable("a"))
    assert "1 of 1" in run("review", tmp_path, typed="fail\nNot readable\n")
    assert grades(tmp_path) == {"a": "0"}
