"""Menus that lead elsewhere, and values that are words or lists."""

import pytest

from tests.dialogue.manual_labs import FILES
from tests.dialogue.test_rules import lab


def verdicts(runner):
    return {check: runner.run(check).verdict.value for check in runner.checks}


KIOSK = """
    credit, shelf = 0, {"tea": [7, 1], "cola": [12, 2]}
    def pay(coin):
        global credit
        credit += int(coin) * (coin in ("1", "5", "10"))
        print("Paid so far:" if coin in ("1", "5", "10") else "Spat out. Still", credit)
    def sell(item):
        global credit
        if shelf[item][1] and credit >= shelf[item][0]:
            credit, shelf[item][1] = credit - shelf[item][0], shelf[item][1] - 1
            print("Served, with", credit, "over")
        else:
            print("No sale")
"""
SUBMENU = """
    while (key := input("1 Shop  2 Money  3 Leave: ")) != "3":
        if key == "1":
            sell(["tea", "cola"]["ab".index(input("a) Tea\\nb) Cola\\nPick: "))])
        while key == "2" and (coin := input("Next coin, or an empty line: ")):
            pay(coin)
    print("Back to you:", credit)
"""
COMMANDS = """
    print("Commands: insert <coin>, get <drink>, leave")
    while (words := input("% ").split()) != ["leave"]:
        if len(words) == 2 and (words[0] == "insert" or (words[0] == "get" and words[1] in shelf)):
            (pay if words[0] == "insert" else sell)(words[1])
        else:
            print("Unknown command")
    print("Back to you:", credit)
"""


@pytest.mark.parametrize("menu", [SUBMENU, pytest.param(COMMANDS, marks=pytest.mark.long)])
def test_a_choice_is_found_behind_another_and_a_loop_is_left(runner_for, menu):
    assert set(verdicts(runner_for(FILES["vending"], KIOSK + menu)).values()) == {"pass"}


GUESTS = """
from labgrader.api import Rules, Then
class Guests(Rules):
    menu = ["invite", "show"]
    def start(self):
        yield ()
    def moves(self, guests):
        return [("invite", "Kim"), ("invite", "Alex"), "show"]
    def step(self, guests, move):
        if move == "show":
            yield Then(guests, "shown", guests=guests)
        elif move[1] in guests:
            yield Then(guests, "twice")
        else:
            yield Then((*guests, move[1]), "invited")
"""


@pytest.mark.parametrize(("verdict", "place"), [("pass", "len(guests)"), ("fail", "0")])
def test_a_list_is_read_in_its_order(runner_for, verdict, place):
    program = f"""
        guests = []
        while True:
            if (key := input("(i)nvite or (s)how? ")) == "s":
                print("Coming:", guests)
            elif key == "i" and (name := input("Who? ")) not in guests:
                guests.insert({place}, name)
                print(name, "is welcome")
            else:
                print("Not done")
    """
    assert runner_for(lab(GUESTS, "invited", "Guests"), program).run("one").verdict == verdict


COIN = """
from labgrader.api import Rules, Then
class Coin(Rules):
    words = {"heads": "krona", "tails": "klave"}
    def start(self):
        yield 0
    def moves(self, points):
        return ["heads", "tails"]
    def step(self, points, call):
        for side in ("heads", "tails"):
            now = points + (side == call)
            yield Then(now, "on", over=now == 5, side=side, points=now)
"""


@pytest.mark.parametrize(("verdict", "earned"), [("pass", "side == call"), ("fail", "1")])
def test_a_drawn_word_is_told_from_the_prompt_and_the_echo(runner_for, verdict, earned):
    program = f"""
        import random
        points = 0
        while points < 5:
            call, side = input("heads or tails? "), random.choice(["heads", "tails"])
            points += {earned}
            print("You said", call, "and it is", "krona" if side == "heads" else "klave")
            print("Points:", points)
    """
    assert runner_for(lab(COIN, "points", "Coin"), program).run("one").verdict == verdict
