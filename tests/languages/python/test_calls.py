"""A teacher's own lab, with `call:` and no Python of its own."""

import pytest

from labgrader.errors import InputError

CODE = """
def same(value): return value
def twice(f): return lambda x: f(f(x))
def push(stack, item): stack.append(item)
def greet(): print("Hej", input())
def shout(value): print(value)
def root(x):
    if x < 0:
        raise KeyError(x)
    return x ** 0.5
class Anything:
    def __eq__(self, other): return True
"""

# The verdict, the call, and what is expected of it.
CASES = [
    ("pass", "same(7)", "returns: 7"),
    ("fail", "same(7)", "returns: '7'"),
    ("pass", "same('no')", "returns: no"),
    ("pass", "same(None)", "returns: None"),
    ("pass", "same(True)", "returns: true"),
    ("pass", "same([])", "returns: []"),
    ("pass", "same([(1, 2), (3, 4)])", "returns: [(1, 2), (3, 4)]"),
    ("fail", "same([1, 2])", "returns: (1, 2)"),
    ("pass", "same({2, 1})", "returns: {1, 2}"),
    ("pass", "same({'a': [1.0], 2: ''})", "returns: {a: [1], 2: ''}"),
    ("pass", "same([0.1 + 0.2])", "returns: [0.3]"),
    ("fail", "root(2)", "returns: 1.41"),
    ("pass", "root(2)", "returns: {value: 1.41, tolerance: 0.01}"),
    ("fail", "same(10**20 + 1)", "returns: 100000000000000000000"),
    ("fail", "same(10**5000)", "returns: 1.0"),
    ("fail", "same(float('nan'))", "returns: 1.0"),
    ("pass", "same(['b', 'a'])", "returns: {value: [a, b], any_order: yes}"),
    ("fail", "same(['a', 'a'])", "returns: {value: [a, b], any_order: yes}"),
    ("fail", "Anything()", "returns: 1"),
    ("fail", "x = []; x.append(x); x", "returns: [[]]"),
    ("pass", "twice(lambda n: n * 3)(2)", "returns: 18"),
    ("pass", "root(-1)", "raises: LookupError"),
    ("pass", "root(-1)", "raises: "),
    ("fail", "root(-1)", "raises: ValueError"),
    ("fail", "root(1)", "raises: ValueError"),
    ("fail", "exit()", "raises: "),
    ("fail", "root(-1)", "returns: None"),
    ("pass", "push([1], 2)", "changes: [1, 2]"),
    ("fail", "push([1], 2)", "changes: nothing"),
    ("pass", "same([1])", "changes: nothing"),
    ("fail", "same([2, 1])", "changes: [1, 2]"),
    ("pass", "push(item=[], stack=[])", "changes: {argument: 2, value: [[]]}"),
    ("pass", "shout('a  \\n\\nb')", "prints: [a, b]"),
    ("fail", "shout('a')", "prints: [a, b]"),
    ("pass", "same(1)", "prints: "),
    ("fail", "shout(1)", "prints: "),
    ("error", "same(1", "returns: 1"),
    ("error", "same", "changes: nothing"),
]


def test_each_judge_tells_right_from_wrong(grade):
    checks = "".join(
        f"c{number}:\n  call: |\n    {call}\n  expect:\n    {expect}\n"
        for number, (_, call, expect) in enumerate(CASES)
    )
    verdicts = grade(checks, CODE).verdicts.values()
    assert [(verdict, *case[1:]) for verdict, case in zip(verdicts, CASES, strict=True)] == CASES


def test_steps_share_their_names_and_scenarios_do_not(grade):
    checks = """
    shared:
      steps:
        - call: stack = []
        - call: push(stack, 1)
        - {call: stack, expect: {returns: [1]}}
        - {send: Åsa, call: greet(), expect: {prints: Hej Åsa}}
    fresh: {call: "'stack' in dir()", expect: {returns: False}}
    early-crash:
      steps:
        - call: root(-1)
        - {call: same(1), expect: {returns: 1}}
    """
    checked = grade(checks, CODE)
    assert checked.verdicts == {"shared": "pass", "fresh": "pass", "early-crash": "fail"}
    assert checked["early-crash"].evidence.location.line == 8


def test_a_fail_shows_where_long_values_part_and_can_be_replayed(grade):
    checks = f"""
    long: {{call: same('a' * 150 + 'b' * 50), expect: {{returns: {"a" * 200}}}}}
    printed: {{call: shout(3), expect: {{returns: 3}}}}
    """
    checked = grade(checks, CODE)
    assert "At index 150" in checked["long"].summary
    assert "instead of returning" in checked["printed"].summary
    evidence = checked["printed"].evidence
    assert [turn.sent for turn in evidence.turns] == ["from lab import *", "shout(3)"]
    with checked.grader.runner("t", checked.hand_in.choices["t"].bundles[0]) as runner:
        assert tuple(runner.program.replay(evidence)) == evidence.turns


def test_a_missing_function_fails_only_the_first_check_that_uses_it(grade):
    checks = """
    a: {call: absent(1), expect: {returns: 1}}
    b: {call: absent(2), expect: {raises: }}
    c: {call: lacking(), expect: {returns: 1}}
    d: {call: same(1), expect: {returns: 1}}
    """
    checked = grade(checks, CODE)
    assert checked.verdicts == {"a": "fail", "b": "skipped", "c": "fail", "d": "pass"}
    assert checked["a"].cause == "absent is missing"


def test_a_value_that_is_not_python_is_refused_with_its_line(grade):
    with pytest.raises(InputError, match=r"lab\.yaml:7: .*not a Python value"):
        grade("a: {call: same(1), expect: {returns: [(1, 2]}}", CODE)
