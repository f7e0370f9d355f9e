"""`grows`: the decision on known costs, and the counting in Python and C."""

import math

import pytest

from labgrader.judges.code.orders import Growth, growth, order_named

SIZES = [2**power for power in range(19)]


def pushes(n, first, bigger, per_copy):
    """What n pushes cost on an array that starts with room for `first`."""
    room, cost = first, 40 * n
    while room < n:
        cost, room = cost + per_copy * room, bigger(room)
    return cost


@pytest.mark.parametrize("factor", [1.1, 1.25, 1.5, 1.618, 2, 2.1, 3, 4, 10])
@pytest.mark.parametrize("first", [1, 10, 1000, 4096, 50_000])
def test_an_array_that_grows_by_a_factor_never_fails(factor, first):
    for per_copy in (1, 20, 200):
        costs = {n: pushes(n, first, lambda room: int(room * factor) + 1, per_copy) for n in SIZES}
        for end in range(12, len(SIZES) + 1):
            assert growth(dict(list(costs.items())[:end]), "n") is not Growth.BEYOND
        assert growth(costs, "n") is Growth.WITHIN or first > 1000 or factor == 2.1


@pytest.mark.parametrize("step", [1, 10, 1000, 10_000])
def test_an_array_that_grows_by_a_step_fails(step):
    costs = {n: pushes(n, step, lambda room: room + step, 20) for n in SIZES}
    assert growth(costs, "n") is Growth.BEYOND


@pytest.mark.parametrize(
    ("cost", "order", "wanted"),
    [
        (lambda n: 30, "1", Growth.WITHIN),
        (lambda n: 20 + 9 * math.log2(n), "log n", Growth.WITHIN),
        (lambda n: 20 + 9 * math.log2(n), "1", Growth.UNCLEAR),
        (lambda n: 500 + math.sqrt(n) * 9, "log n", Growth.BEYOND),
        (lambda n: 9 * n * math.log2(n) - 5 * n + 9, "n log n", Growth.WITHIN),
        (lambda n: 9 * n * math.log2(n) + 9, "n", Growth.UNCLEAR),
        (lambda n: n * (n - 1) / 2, "n log n", Growth.BEYOND),
        (lambda n: n * (n - 1) / 2, "n^2", Growth.WITHIN),
        (lambda n: 10**6 + n, "n^2", Growth.WITHIN),
    ],
)
def test_orders_are_told_apart(cost, order, wanted):
    assert growth({n: int(cost(n)) for n in SIZES}, order) is wanted


def test_an_order_is_read_as_teachers_write_it():
    written = ["O(n log n)", "n*log(n)", "n²", "n**2", "Linear", "O(1)"]
    assert list(map(order_named, written)) == ["n log n", "n log n", "n^2", "n^2", "n", "1"]
    with pytest.raises(ValueError, match="should be one of"):
        order_named("n!")


PYTHON = """
    import functools
    def unique(items):
        seen = set()
        return [x for x in items if not (x in seen or seen.add(x))]
    def unique_slowly(items):
        seen = []
        return [x for x in items if not (x in seen or seen.append(x))]
    def drain(items):
        while items: items.pop(0)
    def find(items, x):
        half = len(items) // 2
        return half and find(items[half:] if items[half] <= x else items[:half], x)
    @functools.cache
    def fib(n): return n if n < 2 else fib(n - 1) + fib(n - 2)
    def fib_slowly(n): return n if n < 2 else fib_slowly(n - 1) + fib_slowly(n - 2)
    def small(n): assert n < 50
"""


def test_python_counts_what_built_ins_go_through(grade):
    checks = """
        set: {call: unique(range(n)), expect: {grows: {at_most: n, up_to: 1024}}}
        list: {call: unique_slowly(range(n)), expect: {grows: n}}
        pop: {call: drain(list(range(n))), expect: {grows: n log n}}
        slices:
          steps:
            - call: items = list(range(n))
            - {call: "find(items, 0)", expect: {grows: {at_most: log n, up_to: 1024}}}
        small: {call: small(n), expect: {grows: 1}}
        no-size: {call: fib(3), expect: {grows: 1}}
    """
    others = grade(checks, {"lab.py": PYTHON}).others
    assert others.pop("list").startswith(
        "fail: The cost grows about like n^2, and may grow at most"
    )
    assert others.pop("pop").startswith("fail: The cost grows about like n^2")
    assert others.pop("slices").startswith("fail: The cost grows about like n,")
    assert others.pop("small") == "fail: With n = 64: small(n) raised AssertionError at lab.py:16."
    assert others.pop("no-size").startswith("error: `grows` needs")
    assert others == {}


def test_the_time_that_counting_takes_is_not_the_students(grade):
    source = "def total(n): return sum(i + 1 + i * 2 + i * 3 + abs(i) for i in range(n))"
    checks = "c: {call: total(n), expect: {grows: n}}"
    assert grade(checks, {"lab.py": source}, "limits: {cpu: 0.1}").others == {}


@pytest.mark.long
def test_python_recursion(grade):
    checks = """
        cached: {call: fib(n), expect: {grows: n}}
        plain: {call: fib_slowly(n), expect: {grows: n}}
    """
    found = grade(checks, {"lab.py": PYTHON})
    assert list(found.others) == ["plain"]
    assert found["plain"].cause == "the cost grows faster than n"
    assert "too deep" in found["cached"].notes[0]


C = """
    #include <string.h>
    int find(int *a, int n, int x) {
        int low = 0;
        while (n - low > 1) { int mid = (low + n) / 2; if (a[mid] <= x) low = mid; else n = mid; }
        return low;
    }
    int letters(const char *s) { int i = 0; while (i < strlen(s)) i++; return i; }
    int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
"""


def test_c_counts_one_step_with_the_library_in_it(grade):
    checks = """
        find:
          steps:
            - call: int *a = malloc(n * sizeof(int)); for (int i = 0; i < n; i++) a[i] = i;
            - {call: "find(a, n, 0)", expect: {returns: 0, grows: {at_most: log n, up_to: 4096}}}
        strlen:
          call: char *s = calloc(n + 1, 1); memset(s, 'a', n); letters(s)
          expect: {grows: {at_most: n, up_to: 8192}}
    """
    found = grade(checks, {"lab.c": C})
    assert list(found.others) == ["strlen"]
    assert found["strlen"].summary.startswith("The cost grows about like n^2")
    assert found["strlen"].evidence.turns[0].sent == "n = 8192"


@pytest.mark.long
def test_c_counts_are_the_same_in_every_run(grade):
    checks = "c: {call: fib(n), expect: {grows: n}}"
    first, second = (grade(checks, {"lab.c": C + f"// {n}"})["c"] for n in (1, 2))
    assert first.summary.startswith("The cost grows faster than n^3")
    assert first.evidence.detail == second.evidence.detail
