"""Programs that hide a number and count the tries."""

import pytest

from labgrader.judges.conversation import kinds

GAME = """
    import os, random
    dice = random.Random(os.getenv('LABGRADER_DRAW', '0'))
    secret, tries = 3 + dice.randrange(5), 0
    while True:
        tries += 1
        text = input('Guess: ')
        if not text.isdigit():
            print('Digits, please'); continue
        if int(text) == secret:
            print('Yes'); break
        hint = 'Up' if int(text) < secret else 'Down'
        print(hint, 'after', tries, 'try' if tries == 1 else 'tries')
"""
COUNTED = "send: [1, 9]\nexpect: {refuses: {lines: abc, may_count: yes}}"
SWEEPS = """
    expect:
      replies:
        - {send: 1..9, kinds: low* right, ends: %s}
        - {send: 9..1, kinds: high* right}
"""


@pytest.fixture(autouse=True)
def _short_seconds(monkeypatch):
    monkeypatch.setattr(kinds, "_A_NEW_SECOND", 0)


@pytest.mark.parametrize(
    ("verdict", "old", "new", "said"),
    [
        ("pass", "", "", ""),
        ("pass", "'after', tries,", "'with', 20 - tries,", ""),
        ("fail", "; continue", "; tries += 5; continue", "Without it"),
        ("fail", "print('Digits, please'); continue", "text = '0'", "just as it answers '1'"),
    ],
)
def test_a_refused_line_may_count_as_a_try(expect, verdict, old, new, said):
    expect(verdict, COUNTED, GAME.replace(old, new), said)


def test_a_count_is_not_blamed_on_chance(expect):
    program = GAME.replace("dice.randrange(5)", "int(os.getenv('LABGRADER_DRAW', 0)) % 2 * 4")
    expect("review", "send: 5\nexpect: {refuses: abc}", program, "count as a try?")


def test_a_missing_kind_is_explained_by_what_was_taken_for_the_others(expect):
    never_right = GAME.replace("== secret", "== -1")
    expect("fail", SWEEPS % "no", never_right, "tries' as `right`", "no `high` reply")
    expect("fail", SWEEPS % "yes", never_right, "'Down after", "place of the `right` reply")


def test_a_reply_from_another_run_is_said_to_be_so(expect):
    program = GAME.replace("print('Yes')", "print('Yes' if text == '5' and last < 5 else 'Oh')")
    program = program.replace("3 + dice.randrange(5)", "5") + "        last = int(text)\n"
    expect("review", SWEEPS % "yes", program, "After '5' in another run")


SAVINGS = """
    saved, lives = 0, 3
    while True:
        print(f'Saved {saved}, lives {lives}')
        print('Goal', 500)
        while not (text := input('Put in: ')).isdigit():
            %s
        saved += int(text)
"""


@pytest.mark.parametrize(
    ("verdict", "may_count", "refusal"),
    [
        ("pass", "no", "print('A number, please')"),
        ("pass", "yes", "lives -= 1"),
        ("fail", "no", "lives -= 1"),
        ("fail", "yes", "saved += 1"),
    ],
)
def test_a_count_is_told_from_a_sum(expect, verdict, may_count, refusal):
    check = f"send: [20, 35]\nexpect: {{refuses: {{lines: x, may_count: {may_count}}}}}"
    found = expect(verdict, check, SAVINGS % refusal)
    assert verdict == "pass" or (found.evidence.marked == 1 and found.evidence.compared.turns)


def test_a_bad_move_that_is_played_fails_though_the_rival_draws_lots(expect):
    program = """
        import os, random
        dice, height = random.Random(os.getenv('LABGRADER_DRAW', '0')), 0
        while True:
            height += int(input('Blocks: ')) + (theirs := dice.randint(1, 3))
            print('I add', theirs, 'to make', height)
    """
    expect("fail", "send: 2\nexpect: {refuses: 40}", program)
