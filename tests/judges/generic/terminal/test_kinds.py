import pytest

from labgrader.judges.conversation import kinds

LEAP = "expect: {classifies: {leap: [2024, 2000], common: [2023, 1900]}}"
YEAR = "y = int(input('Year: ')); leap = y % 4 == 0 and (y % 100 > 0 or y % 400 == 0)\n"


@pytest.fixture(autouse=True)
def _short_seconds(monkeypatch, request):
    if "clock" not in request.node.name:
        monkeypatch.setattr(kinds, "_A_NEW_SECOND", 0)


@pytest.mark.parametrize(
    ("verdict", "program"),
    [
        ("pass", "print(y, 'is' if leap else 'is not', 'a leap year')"),
        ("pass", "print(['nej', 'ja'][leap])"),
        ("pass", "print(int(leap))"),
        ("pass", "print('leap' if leap else 'common century' if y % 100 == 0 else 'common')"),
        ("fail", "print(y % 4 == 0)"),
        ("fail", "print('leap or common')"),
        ("fail", "print(y)"),
        ("review", "print('leap' if leap else 'century' if y % 100 == 0 else 'no')"),
        ("review", "leap and print('leap')"),
    ],
)
def test_answers_in_the_programs_own_words(expect, verdict, program):
    expect(verdict, LEAP, YEAR + program)


def test_the_two_inputs_that_were_answered_alike_are_named(expect):
    expect("fail", LEAP, YEAR + "print(y % 4 == 0)", "'1900'", "'2024'", "`leap`")


# A rope bears a random load of 2 to 9, creaks at it, and snaps at the next.
ROPE_CHECK = """
    expect:
      replies:
        - {send: 1..10, kinds: holds* creaks snaps, ends: yes, times: 4}
"""
ROPE = """
    import os, random
    most = 2 + random.Random(os.getenv('LABGRADER_DRAW', '0')).randrange(8)
    for n in range(1, 99):
        load = int(input(f'Load {n}: '))
        if load > most:
            print('Snap after', n, 'tries' if n > 1 else 'try')
            break
        print(f'{load} kg', 'is fine.' if load < most else 'creaks!')
"""


@pytest.mark.parametrize(
    ("verdict", "old", "new", "said"),
    [
        ("pass", "", "", ""),
        ("pass", "'is fine.'", "['is fine.', 'is quite fine.'][load % 2]", ""),
        ("fail", "'creaks!'", "'is fine.'", "ended, and had given no `snaps` reply"),
        ("fail", "break", "input()", "should end"),
        ("fail", "break", "1 / 0", "crashed"),
    ],
)
def test_patterns_of_replies(expect, verdict, old, new, said):
    expect(verdict, ROPE_CHECK, ROPE.replace(old, new), said)


def test_names_hold_across_runs(expect):
    check = """
        expect:
          replies:
            - {send: [push, pop, pop], kinds: stored given empty}
            - {send: pop, kinds: empty}
    """
    program = """
        size, used = 0, False
        while True:
            if input() == 'push':
                size, used = size + 1, True
                print('Stored')
            else:
                print('Here' if size or %s else 'Nothing')
                size = max(size - 1, 0)
    """
    expect("pass", check, program % "False")
    expect("fail", check, program % "not used", "where `empty` is due")


SPELLING = """
    seen = ''
    while True:
        print('Unused:', ''.join(c for c in 'abcdefghijklmnop' if c not in seen))
        seen += input('Letter: ')%s
        print('Hit' if seen[-1] in 'label' else 'Miss', *(c if c in seen else '_' for c in 'label'))
"""


def test_a_board_is_no_wording(outcome, expect):
    check = "expect: {replies: [{send: [l, k, a, m], kinds: hit miss hit miss}]}"
    found = expect("pass", check, SPELLING % "")
    assert [said[0].split()[0] for said in found.wordings.values()] == ["Hit", "Miss"]
    capitals = "expect: {classifies: {hit: [a, A], miss: [k]}}"
    expect("pass", capitals, SPELLING % ".lower()")
    expect("fail", capitals, SPELLING % "")


def test_varies(expect):
    check = "expect: {varies: 1..10}"
    expect("pass", check, ROPE)
    expect("fail", check, ROPE.replace("randrange(8)", "randrange(1)"), "exactly the same")


def test_lots_seeded_by_the_clock_vary(expect):
    expect("pass", "expect: varies", "import time; print(int(time.time()) % 6)")
