"""Lists are found however they are laid out, and told from each other."""

import pytest

from labgrader.dialogue.rows import NumberList, row_slots
from tests.dialogue.manual_labs import lab_files

FERRY = """
from labgrader.api import Rules, Then

class Ferry(Rules):
    menu = ["arrive", "leave", "show"]

    def start(self):
        yield ()

    def moves(self, cars):
        new = [("arrive", car) for car in ("Saab", "Fiat", "Opel", "Audi") if car not in cars]
        return [*new, *["leave"] * bool(cars), "show"]

    def step(self, cars, move):
        if move == "show":
            yield Then(cars, "shown", aboard=cars[:2], ashore=cars[2:])
        elif move == "leave":
            yield Then(cars[1:], "left")
        else:
            yield Then((*cars, move[1]), "arrived")
"""
PROGRAM = """
deck, quay = [], []
while key := input("(a)rrive, (l)eave or (s)how? "):
    if key == "a":
        (quay if deck[1:] else deck).append(input("Car: "))
    elif key == "l":
        deck = deck[1:] + ([quay.pop({next})] if quay else [])
    else:
        print({shows} if key == "s" else "Eh?")
"""


@pytest.mark.parametrize(
    "text",
    [
        "Heap 1: 4\nHeap 2: 0\nHeap 3: 6\nYour go: ",
        "A: 4, B: 0, C: 6",
        "1 | ****\n2 | (none)\n3 | ******",
        "#1: 4\n#2: 0\n#3: 6  (top)",
        "Sum 2 of 5: what is 4 plus 0 plus 6?",
    ],
)
def test_a_list_of_numbers_has_a_slot(text):
    slots = row_slots(text, NumberList(ordered=True, signed=False))
    assert ("4", "0", "6") in [each.value for each in slots.values()]


@pytest.mark.parametrize(
    ("shows", "boards", "failed"),
    [
        ("f'On deck: {deck} | Quay: {quay}'", 0, set()),
        (r"'\n'.join(f'{a} | {b}' for a, b in zip([*deck, ''], [*quay, '', '']))", 0, set()),
        (r"'\n'.join(['Deck', *deck, 'Waiting', *(quay or ['-'])])", -1, {"leave"}),
    ],
)
def test_two_lists_of_the_same_names_are_told_apart(runner_for, shows, boards, failed):
    checks = {"arrive": "arrived", "leave": "left", "show": "[shown, aboard, ashore]"}
    runner = runner_for(lab_files("Ferry", checks, FERRY), PROGRAM.format(shows=shows, next=boards))
    verdicts = {name: runner.run(name).verdict.value for name in checks}
    assert verdicts == {name: "fail" if name in failed else "pass" for name in checks}
