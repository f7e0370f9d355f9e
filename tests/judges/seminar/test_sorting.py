import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from specs.seminar.judge.sorting.shaker import departure
from specs.seminar.judge.sorting.sorter import small_lists

orders = st.integers(0, 9).flatmap(lambda length: st.permutations(range(length)))


def comparisons_of_pseudocode(seq, shrink):
    compared, low, high = [], 0, len(seq) - 1
    for forwards in itertools.cycle((True, False)):
        before = list(seq)
        for i in range(low, high) if forwards else range(high - 1, low - 1, -1):
            compared.append((seq[i], seq[i + 1]))
            seq[i : i + 2] = sorted(seq[i : i + 2])
        if seq == before:
            return compared
        low, high = low + (shrink and not forwards), high - (shrink and forwards)
    return compared


@settings(derandomize=True, max_examples=150, deadline=None)
@given(orders, st.booleans())
def test_the_pseudocode_is_recognised_with_or_without_shrinking_bounds(items, shrink):
    compared = comparisons_of_pseudocode(list(items), shrink)
    assert departure(items, compared) is None
    for a, b in itertools.combinations(items, 2):
        if a > b:
            assert departure(items, [pair for pair in compared if {*pair} != {a, b}]).due == (a, b)


def test_small_lists_hold_every_order_once():
    def ranks(items):
        return tuple(sorted(set(items)).index(item) + 1 for item in items)

    every = {ranks(items) for n in range(5) for items in itertools.product(range(9), repeat=n)}
    assert sorted(map(tuple, small_lists(4))) == sorted(every)


SHAKER = """
def f(seq):
    places = list(range(len(seq) - 1))
    while True:
        before = list(seq)
        for i in places:
            seq[i], seq[i + 1] = min(seq[i], seq[i + 1]), max(seq[i + 1], seq[i])
        if seq == before:
            return
        places.reverse()
"""
INSERTION = """
def f(seq):
    for i in range(len(seq)):
        while i and seq[i - 1] > seq[i]:
            seq[i - 1], seq[i] = seq[i], seq[i - 1]
            i -= 1
"""
BACKWARDS_FIRST = SHAKER.replace("list(range(len(seq) - 1))", "list(range(len(seq) - 1))[::-1]")
DESCENDING = SHAKER.replace("min(", "M(").replace("max(", "min(").replace("M(", "max(")


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        (SHAKER, "pass pass pass"),
        (INSERTION + SHAKER.replace("def f", "def g") + "def h(x): return x / 0", "pass pass pass"),
        (INSERTION, "pass pass fail"),
        (BACKWARDS_FIRST, "pass pass fail"),
        (DESCENDING, "fail pass skipped"),
        ("def f(seq): return sorted(seq)", "pass fail fail"),
        ("def f(seq): seq[:] = sorted(set(seq))", "fail pass skipped"),
        ("def f(seq): return len(seq)", "fail skipped skipped"),
    ],
    ids=["shaker", "best", "insertion", "backwards", "descending", "sorted", "set", "none"],
)
def test_each_fault_fails_its_own_check(seminar, code, expected):
    assert " ".join(check.verdict.value for check in seminar("sort", code)) == expected


@pytest.mark.parametrize(
    ("code", "said"),
    [
        (SHAKER.replace("places.reverse()", "pass"), "f only sweeps forwards"),
        (BACKWARDS_FIRST, "f sweeps backwards first"),
        (INSERTION, "not as cocktail shaker sort does"),
    ],
    ids=["bubble", "backwards", "insertion"],
)
def test_another_sort_is_explained_in_plain_words(seminar, code, said):
    check = seminar("sort/algorithm", code)
    assert said in check.summary
    assert "__gt__" not in check.evidence.model_dump_json()


def test_a_fault_on_long_lists_is_shown_on_the_shortest(seminar):
    code = "def sort(seq): seq[:8] = sorted(seq[:8])"
    evidence = seminar("sort/sorts", code).evidence
    assert evidence.turns[-1].printed.count(",") + 1 == 9


def test_a_fault_that_needs_an_earlier_call_is_shown_with_it(seminar):
    code = """
    done = False
    def sort(seq):
        global done
        if not done:
            seq.sort()
        done = True
    """
    sent = [turn.sent for turn in seminar("sort/sorts", code).evidence.turns]
    assert len([line for line in sent if "sort(seq)" in line]) > 1
