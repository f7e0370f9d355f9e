import textwrap

import pytest

from labgrader.grading.lab import load_lab
from labgrader.spec.nodes import SpecError

TASK = """
    questions:
      price: {range: 20..90, words: [price, cost]}
      paid: {range: 100..500, words: [paid, pay]}
      coin: {range: 3..9, words: coin}
    answers:
      coins: {words: coins}
      share: {tolerance: 0.01, words: [share, part]}
    examples:
      - {price: 30, paid: 200, coin: 8, coins: 21, share: 0.15}
      - {price: 45, paid: 120, coin: 4, coins: 18, share: 0.375}
"""
ASK = "p = int(input('Price: ')); m = int(input('Paid: ')); c = int(input('Coin: '))\n"
TELL = "print('Coins:', (m - p) // c); print('Share:', p / m)\n"
COINS, SHARE = "expect: {computes: {answer: coins, cases: 5}}", "expect: {computes: share}"
MENU = "while input('1) Calculate\\n2) Quit\\n> ') != '1': pass\n"
RIGHT = {
    "another order, no words": "c, p, m = (int(input('? ')) for _ in 'cpm')\n" + TELL,
    "misleading words": ASK.replace("Price", "What do you pay") + TELL,
    "an unknown question": "input('Currency: ')\n" + ASK + TELL,
    "a question between": ASK.replace("; c =", "; input('Fast? (y/n) '); c =") + TELL,
    "a menu": MENU + ASK + TELL,
    "a pause between the answers": ASK + TELL.replace(";", "; input('Press Enter to go on');"),
    "one line": "m, c, p = map(int, input('> ').split())\n" + TELL,
    "in percent, first": ASK
    + "print(f'{p / m:.1%} of it; {(m - p) // c} back, {(m - p) % c} lost')",
}


@pytest.fixture
def task_keys():
    return TASK


@pytest.mark.parametrize("program", RIGHT.values(), ids=RIGHT)
def test_neither_order_matters(expect, program):
    expect("pass", SHARE, program, model=ASK + TELL)


def test_one_wrong_answer_fails_its_own_check(expect):
    program = RIGHT["another order, no words"].replace("// c", "// c + 1")
    expect("fail", COINS, program, "price 30, paid 200, coin 8", "be 21", model=ASK + TELL)
    expect("pass", SHARE, program, model=ASK + TELL)


def test_a_generated_input_that_fails_is_shrunk(expect):
    program = ASK + TELL.replace("// c", "// c + (m > 300)")
    expect("fail", COINS, program, "price 20, paid 301, coin 3", model=ASK + TELL)


@pytest.mark.parametrize(
    ("verdict", "program", "said"),
    [
        ("fail", ASK + "print('Coins:', p + m + c)", "should be 21"),
        ("fail", "input('Price: '); 1 / 0", "ZeroDivisionError"),
        ("fail", "print('Hello')", "before all input"),
        ("fail", ASK + "for n in range(m): print('Coin', n)", "should be 21"),
        ("review", ASK + "print(*range(300))", "wrong values for other input"),
        (
            "review",
            ASK + "f = int(input('Fee: ')); print((m - p - 9 - f * 50) / c)",
            "asks for more",
        ),
        (
            "review",
            ASK + "print('Share:', (m - p) // c); print('Coins:', p / m)",
            "call it `share`",
        ),
        (
            "review",
            "m, p, c = (int(input(w)) for w in ('Price', 'Paid', 'Coin'))\n" + TELL,
            "only when",
        ),
    ],
)
def test_what_is_not_plainly_the_answer(expect, verdict, program, said):
    expect(verdict, COINS, program, said, model=ASK + TELL)


def test_given_serves_any_judge(expect):
    check = "given: {price: 70, paid: 50, coin: 2}\nexpect: {words: short}"
    program = (
        "c, p, m = (int(input()) for _ in 'cpm')\nif %s: raise SystemExit(print('short'))\n" + TELL
    )
    expect("pass", check, program % "m < p")
    expect("fail", check, program % "m < c", "should say 'short'")


def test_a_model_solution_that_contradicts_the_examples_is_the_labs_fault(expect):
    model = ASK + TELL.replace("p / m", "m / p")
    expect("error", COINS, ASK + TELL, "does not give the answers", model=model)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("coin: 8, ", "", "example 1 gives no value for the question `coin`"),
        ("paid: 120", "payed: 120", "`payed` is no question; did you mean `paid`?"),
        ("coins: 18", "coins: many", "example 2: `coins` should be a number"),
        ("computes: share", "computes: rest", "computes `rest`, which is not in `answers`"),
        ("expect:", "given: {price: 1}, expect:", "`given` in `c` gives no value for the question"),
    ],
)
def test_names_that_do_not_fit_are_refused(tmp_path, old, new, said):
    task = textwrap.dedent(TASK) + f"language: python\nsource: a.py\nchecks:\n  c: {{{SHARE}}}\n"
    text = "tasks:\n  t:" + textwrap.indent(task.replace(old, new), "    ")
    (tmp_path / "lab.yaml").write_text(text)
    with pytest.raises(SpecError, match=r"lab\.yaml:2") as refusal:
        load_lab(tmp_path)
    assert said in str(refusal.value)
