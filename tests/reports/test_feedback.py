"""What a student gets: a sum that is the grade, a way into the source, and the staff's words."""

import re
from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from labgrader.errors import InputError
from labgrader.reports.feedback import feedback_page, read_feedback
from labgrader.reports.overview import Row
from labgrader.reports.places import place_in
from labgrader.results import (
    Comment,
    Evidence,
    Lateness,
    Level,
    Location,
    Override,
    Result,
    Source,
    Turn,
    WholeMark,
)

from ..gradebook.made_up import NASTY, check, result

STAFF = {"who": "Grader X", "when": datetime(2026, 3, 1)}
CHECKS = st.lists(
    st.tuples(
        st.sampled_from(["required", "bonus"]),
        st.sampled_from([0.125, 1, 2.5]),
        st.sampled_from([0, 1 / 3, 1]),
        st.booleans(),
    ),
    max_size=6,
)


@settings(derandomize=True, max_examples=25, deadline=None, database=None)
@given(CHECKS, st.sampled_from([0, 0.15]), st.sampled_from([None, 3]))
def test_the_printed_terms_add_up_to_the_grade(checks, penalty, whole):
    made = result(
        "a",
        *(
            check(f"t{n % 2}/c{n}", "fail", worth, kind=kind, points=worth * share, hidden=hidden)
            for n, (kind, worth, share, hidden) in enumerate(checks)
        ),
        late=Lateness(seconds=90_000, penalty=penalty),
        whole=whole and WholeMark(points=whole, passed=True, why="Oral exam", **STAFF),
    )
    cells = re.findall(r"</th>\s*<td>([^<]+)</td>", feedback_page(made, "A", "Lab"))
    *terms, total = (float(cell.replace("−", "-")) for cell in cells)
    assert total == float(Row.of(made).grade) == pytest.approx(sum(terms), abs=0.0053)


def test_advice_is_no_fail_and_a_hidden_fail_is_owned_up_to():
    advice = check("game/style", "fail", 0, kind="advice")
    page = feedback_page(result("a", advice), "A", "Lab")
    assert "All required checks pass." in page and "badge fail" not in page
    hidden = check("game/secret", "fail", hidden=True)
    page = feedback_page(result("a", hidden, scheme="pass-fail"), "A", "Lab")
    assert "Not passed" in page and "1 of them is hidden" in page and "secret" not in page


def test_comments_stand_at_their_lines_also_when_those_have_moved():
    def comment(text, line, was):
        return Comment(text=text, location=Location(path="game.cpp", line=line, text=was), **STAFF)

    comments = [comment("Name it", 1, "int x;"), comment("Unsafe", 3, "gets(s);")]
    page = feedback_page(result("a", code="\nint x;\nint y;\n", comments=comments), "A", "Lab")
    listing = page[page.index('id="f0-1"') :].partition("<script")[0]
    assert listing.index('id="f0-2"') < listing.index("Name it") < listing.index('id="f0-3"')
    assert "Unsafe" not in listing and "That line has changed since" in page
    assert "Grader X" not in page


def test_a_rubric_shows_the_level_that_was_given():
    levels = [Level(points=4, text="Clear"), Level(points=1, text="Repetitive")]
    made = Override(verdict="pass", points=1, why="Repetitive", computed="review", **STAFF)
    style = check("game/style", points=1, by_hand=True, levels=levels, override=made)
    page = feedback_page(result("a", style), "A", "Lab")
    assert '<li aria-current="true"><b>1</b> Repetitive' in page and "Grader X" not in page


def test_a_page_carries_the_exact_input_for_a_replay(tmp_path):
    seen = Evidence(files={"in.txt": "/usr/share/x"}, turns=[Turn(sent=f"/etc/app/a {NASTY}")])
    made = result("a", check("game/rules", "fail", evidence=seen), lab_path="/srv/course/lab")
    path = tmp_path / "feedback.html"
    path.write_text(feedback_page(made, "A", "Lab"), encoding="utf-16", newline="\r\n")
    read = read_feedback(path)
    assert (read.checks[1].evidence, read.sources, read.lab_path) == (seen, made.sources, None)
    path.write_text("<html>A preview</html>")
    with pytest.raises(InputError, match="not a feedback page"):
        read_feedback(path)


CPP = """int twice(int);
// "Your guess: " is asked below
int main() {
  cout << "Your guess: ";
  printf("%d is too low\\n", twice(1));
}
int twice(int n) { return n; }
"""
PROLOG = "main :-\n    weight(a, W), write(W).\n\nweight(_, 1).\n"
JAVA = "class A {\n  int f() { return g(); }\n  int g() { return 1; }\n}\n"


@pytest.mark.parametrize(
    ("path", "code", "mode", "turns", "line"),
    [
        (
            "a.cpp",
            CPP,
            "terminal",
            [(None, "Your guess: "), ("2", "2 is too low\nYour guess: ")],
            5,
        ),
        ("a.cpp", CPP, "terminal", [(None, "Your guess: "), ("x", "")], 4),
        ("a.cpp", CPP, "call", [("twice(2)", "2")], 7),
        ("a.pl", PROLOG, "query", [("findall(W, weight(b, W), L).", "L = [1].")], 4),
        ("A.java", JAVA, "call", [("new Other().g()", "1")], 3),
        ("a.xyz", "?", "terminal", [], None),
    ],
)
def test_a_fail_without_a_line_still_leads_into_the_source(path, code, mode, turns, line):
    seen = Evidence(mode=mode, turns=[Turn(sent=sent, printed=printed) for sent, printed in turns])
    failed = check("t/it", "fail", evidence=seen)
    source = Source(task="t", path=path, sha256="", files={path: code})
    place = place_in(Result(lab="", submission="", checks=[failed], sources=[source]), failed)
    assert (place.path, place.line) == (path, line)
