import random

import pytest

from labgrader.dialogue.generators import draw_cases, lines_for, simplest_fail
from labgrader.spec.inputs import Input
from labgrader.trials.findings import Fail

LARGEST = """
    expect:
      as_model:
        send: ["{xs.count}", "{xs}"]
        inputs: {xs: {range: -50..50, count: 1..6, separator: "\\n"}}
        cases: 12
"""
READ = "xs = [int(input(f'Number {i + 1}: ')) for i in range(int(input('How many (1-6)? ')))]\n"
MODEL = READ + "print('Of', len(xs), 'numbers,', xs, 'the largest is', max(xs), '(v. 2)')"


@pytest.mark.parametrize(
    ("verdict", "program"),
    [
        ("pass", MODEL),
        ("pass", "print(max(int(input()) for _ in range(int(input()))))"),
        ("pass", READ + "print(*xs, 'max', max(xs), 'min', min(xs)); input('1 for more: ')"),
        ("pass", READ + "print('Only' if len(xs) < 2 else 'Top', max(xs))"),
        ("fail", READ + "print('Of', xs, 'the largest is', xs[0])"),
        ("fail", READ + "print(xs)"),
        ("fail", READ + "print(*range(-50, 51))"),
        ("fail", READ + "[print(n) for n in range(-50, 51)]"),
    ],
)
def test_numbers_are_compared_and_wording_is_free(expect, verdict, program):
    expect(verdict, LARGEST, program, model=MODEL)


def test_a_failing_input_is_shrunk(expect):
    found = expect("fail", LARGEST, READ + "print(max(0, *xs))", "should be -1", model=MODEL)
    assert [turn.sent for turn in found.evidence.turns] == [None, "1", "-1"]


def test_a_crash_is_shrunk(expect):
    program = READ + "assert len(xs) < 3\nprint(max(xs))"
    found = expect("fail", LARGEST, program, "AssertionError", model=MODEL)
    assert [turn.sent for turn in found.evidence.turns] == [None, "3", "0", "0", "0"]


@pytest.mark.parametrize(
    ("verdict", "printed"), [("pass", "eval(f'{a}{op}{b}')"), ("review", "a + b, a - b")]
)
def test_the_models_echo_is_not_demanded_and_the_answer_must_be_chosen(expect, verdict, printed):
    check = """
        expect:
          as_model:
            send: ["{a}", "{op}", "{b}"]
            inputs: {a: 0..20, op: [+, "-"], b: 1..20}
            cases: 10
    """
    read = "a = int(input()); op = input(); b = int(input())\n"
    model = read + "print(a, op, b, '=', eval(f'{a}{op}{b}'))"
    expect(verdict, check, f"{read}print({printed})", model=model)


WORD = "expect: {as_model: {send: '{w}', inputs: {w: {letters: ab, length: 2..5}}, cases: 10, %s}}"
SYMMETRY = "w = input('Word (yes or no?): '); print(w, ['no', 'yes'][w == w[::-1]])"


@pytest.mark.parametrize(
    ("verdict", "compare", "model", "program"),
    [
        ("pass", "[yes, no]", SYMMETRY, "w = input(); print(['No.', 'YES'][w == w[::-1]])"),
        ("fail", "[yes, no]", SYMMETRY, "input(); print('yes no')"),
        ("pass", "kinds", SYMMETRY, "w = input(); print(w == w[::-1])"),
        ("fail", "kinds", SYMMETRY, "w = input(); print(len(w) > 2)"),
        ("pass", "words", "print('Twice:', input() * 2)", "w = input(); print(w, 'gives', w + w)"),
        ("fail", "words", "print('Twice:', input() * 2)", "w = input(); print(w + w[::-1])"),
        ("pass", "lines", "print(*input(), sep='\\n')", "print(*input('? '), 'Bye', sep='\\n')"),
        ("fail", "lines", "print(*input(), sep='\\n')", "print(*input()[1:], sep='\\n')"),
        (
            "pass",
            "numbers",
            "w = input(); print(w, 'has', w.count('a'))",
            "print(input().count('a'))",
        ),
    ],
)
def test_what_is_compared(expect, verdict, compare, model, program):
    expect(verdict, WORD % f"compare: {compare}", program, model=model)


@pytest.mark.parametrize(
    ("model", "said"),
    [
        (None, "needs the lab's model solution"),
        ("input(); print('Done in 1 step')", "computed numbers"),
        ("input(); 1 / 0", "The model solution fails"),
        ("import os; input(); print(os.urandom(8).hex())", "differently"),
    ],
)
def test_a_useless_model_is_never_the_students_fault(expect, model, said):
    expect("error", WORD % "compare: numbers", "input()", said, model=model)


def test_cases_follow_the_seed_and_shrink_within_their_bounds():
    inputs = {
        "x": Input(range="1.5..9.9", count="2..4"),
        "op": Input(choose=("+", "-")),
        "w": Input(letters="x-z", length="2..3"),
    }
    cases = draw_cases(inputs, random.Random(1), 30)
    assert cases == draw_cases(inputs, random.Random(1), 30)
    assert cases != draw_cases(inputs, random.Random(2), 30)
    tried = list(cases)
    for case in cases:
        simplest_fail(inputs, case, Fail("wrong"), tried.append)
    assert len(tried) > 5 * len(cases)
    for case in tried:
        numbers, op, word = lines_for(["{x}", "{op}", "{w}"], inputs, case)
        assert 2 <= len(numbers.split()) <= 4
        assert all(1.5 <= float(number) <= 9.9 for number in numbers.split())
        assert op in "+-"
        assert len(word) in (2, 3)
        assert set(word) <= set("xyz")
