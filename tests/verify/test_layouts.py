import pytest

LAB = """\
tasks:
  box:
    language: c
    source: box.c
    checks:
      area: {send: [3, 5], expect: %s}
"""
MODEL = """\
#include <stdio.h>
int main(void) {
    int w, h;
    printf("Width: "); scanf("%d", &w);
    printf("Height: "); scanf("%d", &h);
    printf("Around %d\\nArea %d\\n", 2 * (w + h), w * h);
}
"""
JUDGE = """\
from labgrader.api import Fail, judge, numbers_in
@judge
def area(trial):
    if not (%s):
        raise Fail("Wrong area.", cause="wrong area")
"""


@pytest.fixture
def box(empty_lab):
    empty_lab.write("reference/box.c", MODEL)
    empty_lab.write("lab.yaml", LAB % "area")
    return empty_lab


def test_the_generic_judges_hold_in_every_layout(box):
    box.write("lab.yaml", LAB % "{number: 15, exit: 0}")
    assert "Layouts: 4 of 4" in box.verify("--part", "layouts")


@pytest.mark.parametrize(
    ("holds", "layout"),
    [
        ("[15] in map(numbers_in, trial.printed.splitlines())", "numbers joined on a line"),
        ("numbers_in(trial.printed) == [16, 15]", "a status line"),
        (
            "trial.session.turns[1].sent == '3' and 'Height' in trial.replies[1]",
            "an extra question",
        ),
        ("trial.printed.rstrip().endswith('15')", "another round offered"),
    ],
)
def test_a_judge_that_relies_on_the_layout_is_found(box, holds, layout):
    box.write("judge.py", JUDGE % holds)
    shown = box.problems("layouts")
    assert f"With {layout}, box/area gives fail" in shown and "Layouts: 3 of 4" in shown


def test_a_check_may_own_up_to_the_layout(box):
    box.write("judge.py", JUDGE % "numbers_in(trial.printed) == [16, 15]")
    box.edit("lab.yaml", "send:", "wording: yes, send:")
    box.verify("--part", "layouts")
