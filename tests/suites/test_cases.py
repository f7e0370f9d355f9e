import pytest

from labgrader.spec.nodes import SpecError

CASES = {"data/1.in": "1 2\n", "data/1.ans": "3\n", "data/2.in": "5 5\n", "data/2.out": "10\n"}
CASES |= {"data/10.in": "-1 1\n", "data/10.ans": "0\n"}
ADD = "a, b = map(int, input().split())\nprint(a + b)\n"


def test_each_case_is_a_part_and_earns_its_share(lab, grade, verdicts):
    lab("add.py", {"c": "cases: data/*.in, partial: yes, points: 6", "all": "cases: data"}, CASES)
    checks = grade({"add.py": ADD.replace("a + b", "abs(a) + b")})
    assert list(verdicts(checks["c"]).items()) == [
        ("data/1.in", "pass"),
        ("data/2.in", "pass"),
        ("data/10.in", "fail"),
    ]
    assert (checks["c"].verdict.value, checks["c"].points, checks["all"].points) == ("fail", 4, 0)
    assert checks["c"].summary == "data/10.in: Line 1 of the output has '2' where '0' is expected."
    assert [turn.sent for turn in checks["c"].evidence.turns] == [None, "-1 1", "␄"]


def test_input_is_a_file_and_standard_error_is_no_output(lab, grade):
    lab("add.py", {"c": "cases: data"}, CASES)
    code = """
        import os, sys
        print("debug", file=sys.stderr)
        print(sum(map(int, os.read(0, os.fstat(0).st_size).split())))
    """
    assert grade({"add.py": code})["c"].verdict.value == "pass"


def test_a_hang_a_crash_or_an_exit_status_costs_its_own_case(lab, grade):
    more = {"data/11.in": "7 7\n", "data/11.ans": "14\n"}
    lab("add.py", {"c": "cases: data, partial: yes"}, CASES | more)
    code = ADD + "1 / (a - 1)\nwhile a == 5: pass\nexit(a < 0)\n"
    check = grade({"add.py": code})["c"]
    crash, hang, status, right = check.parts
    assert (crash.evidence.location.line, right.verdict.value, check.points) == (3, "pass", 0.25)
    assert "time limit" in hang.summary
    assert "ended with status 1" in status.summary


def test_deep_recursion_is_no_crash(lab, grade):
    lab("deep.c", {"c": "cases: a.in"}, {"a.in": "", "a.ans": "50000"})
    code = """
        #include <stdio.h>
        int down(int n) { volatile char room[999]; *room = 1; return n ? down(n - 1) + *room : 0; }
        int main(void) { printf("%d", down(50000)); }
    """
    assert grade({"deep.c": code})["c"].verdict.value == "pass"
    assert "segmentation fault" in grade({"deep.c": code.replace("n - 1", "n")})["c"].summary


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_cases_are_read_however_they_were_saved(lab, grade, encoding):
    files = {"a.in": "blå sjö\r\n".encode(encoding), "a.ans": "7 blå sjö\r\n".encode(encoding)}
    lab("echo.py", {"c": "cases: a.in, compare: space_sensitive"}, files)
    code = "import sys\nline = sys.stdin.buffer.read().decode()[:-1]\nprint(len(line), line)"
    assert grade({"echo.py": code})["c"].verdict.value == "pass"


def test_a_labs_own_judge_takes_the_place_of_the_comparison(lab, grade):
    judge = """
        from labgrader.api import Fail, judge

        @judge
        def a_divisor(trial):
            if int(trial.case.input) % int(trial.case.output):
                raise Fail(f"{trial.case.output.strip()} is no divisor, as {trial.case.answer} is.")
    """
    files = {"judge.py": judge, "a.in": "12", "a.ans": "2", "b.in": "10", "b.ans": "5"}
    lab("d.py", {"c": "cases: '*.in', expect: a_divisor, partial: yes"}, files)
    check = grade({"d.py": "print(3)"})["c"]
    assert (check.points, check.summary) == (0.5, "b.in: 3 is no divisor, as 5 is.")
    assert check.evidence.turns[1].sent == "10"


def test_a_generic_judge_comes_on_top_of_the_comparison(lab, grade):
    lab("add.py", {"c": "cases: data, expect: builds"}, CASES)
    assert grade({"add.py": "print(3)"})["c"].verdict.value == "fail"


def test_a_kattis_validator_judges_the_output(lab, grade):
    validator = """
        import sys
        if int(open(sys.argv[1]).read()) % int(input()):
            open(sys.argv[3] + "judgemessage.txt", "w").write("It leaves a remainder.")
            sys.exit(43)
        sys.exit(42)
    """
    lab(
        "d.py",
        {"c": "cases: a.in, validator: v.py"},
        {"v.py": validator, "a.in": "12", "a.ans": "2"},
    )
    assert grade({"d.py": "print(3)"})["c"].verdict.value == "pass"
    assert grade({"d.py": "print(5)"})["c"].summary.endswith("It leaves a remainder.")
    assert grade({"d.py": "print('x')"})["c"].verdict.value == "error"


def test_an_answer_that_the_model_does_not_give_lowers_no_grade(lab, grade, write):
    lab("add.py", {"c": "cases: data"}, {**CASES, "data/1.ans": "4\n", "reference/add.py": ADD})
    check = grade({"add.py": ADD + "# mine"})["c"]
    assert check.verdict.value == "error"
    assert "model solution fails data/1.in" in check.summary


def test_an_edited_answer_is_not_taken_from_the_cache(lab, grade, write):
    lab("add.py", {"c": "cases: data"}, CASES)
    assert grade({"add.py": ADD})["c"].verdict.value == "pass"
    write({"data/2.out": "11\n"})
    assert grade({"add.py": ADD})["c"].verdict.value == "fail"


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ("cases: '*.in'", r"lab.yaml:\d+: `lone.in` has no answer: there is no `lone.ans`"),
        ("cases: dta/*.in", r"`dta/\*.in` finds no input file"),
        ("cases: []", "`cases` is empty"),
        ("cases: data, tolerance: some", "`tolerance`: should be a number or a share"),
        ("cases: data, tolerance: -1", "should be at least 0"),
        ("cases: data, compare: loosely", "`compare` should be 'case_sensitive'"),
        ("cases: data, send: 1", "`send` cannot stand beside `cases`"),
        ("cases: data, validator: nothing", "there is no program `nothing`"),
        ("cases: {a: b}", "`name` is missing"),
        ("expect: builds, tolerance: 1", "`tolerance` belongs beside `cases`"),
    ],
)
def test_mistakes_in_the_spec(lab, grade, keys, said):
    lab("add.py", {"c": keys}, {**CASES, "lone.in": ""})
    with pytest.raises(SpecError, match=said):
        grade({"add.py": ADD})
