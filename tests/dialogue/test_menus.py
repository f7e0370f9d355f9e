import pytest

from labgrader.dialogue import prompts
from labgrader.dialogue.menus import keys_for, keys_for_both

CHOICES = {
    "deposit": "deposit|sätt in",
    "withdraw": "withdraw|ta ut",
    "balance": "balance|saldo",
    "quit": "quit|exit|avsluta",
}


@pytest.mark.parametrize(
    ("menu", "keys"),
    [
        ("1) Deposit\n2) Withdraw\n3) Show balance\n0) Quit\n> ", "1 2 3 0"),
        ("Balance: 100\n1. Balance 2. Withdraw 3. Deposit 4. Exit\nChoose 1-4: ", "3 2 1 4"),
        ("Deposit (1), withdraw (2), balance (3) or quit (4)? ", "1 2 3 4"),
        ("Deposit.....1\nWithdraw....2\nBalance.....3\nQuit........9\n", "1 2 3 9"),
        ("(D)eposit, (W)ithdraw, (B)alance, e(X)it: ", "D W B X"),
        ("[a] Make a deposit\n[b] Make a withdrawal\n[c] See a balance\n[d] Quit", "a b c d"),
        ("i=sätt in, u=ta ut, s=saldo, a=avsluta: ", "i u s a"),
        ("Press 5 to deposit, 6 to withdraw from the balance, 7 for balance, 8 to quit", "5 6 7 8"),
        ("What now? deposit / withdraw / balance / quit\n", "deposit withdraw balance quit"),
        ("Type 'in' to deposit, 'out' to withdraw, 'b' for balance, 'bye' to exit", "in out b bye"),
        ("+ : deposit\n- : withdraw\n= : balance\nq : quit\n", "+ - = q"),
        ("| 1 | Deposit  |\n| 2 | Withdraw |\n| 3 | Balance  |\n| 4 | Quit     |", "1 2 3 4"),
        (
            "  add  - deposit\n  take - withdraw\n  show - balance\n  end  - quit",
            "add take show end",
        ),
        ("Deposit: d  Withdraw: w  Balance: b  Quit: q", "d w b q"),
    ],
)
def test_the_first_way_is_the_one_that_the_menu_means(menu, keys):
    assert keys_for(menu, CHOICES)[0] == dict(zip(CHOICES, keys.split(), strict=True))


@pytest.mark.parametrize(
    ("text", "pause"),
    [
        ("Press Enter to continue...", True),
        ("Tryck på retur ", True),
        ("[Enter]", True),
        ("Type a number and press Enter: ", False),
        ("Enter your move: ", False),
    ],
)
def test_a_pause_is_told_from_a_question(text, pause):
    assert prompts.is_pause(text) is pause


@pytest.mark.parametrize(
    "menu",
    [
        "1. Pour red into blue\n2. Pour blue into red\n3. Fill blue",
        "1) pour red->blue  2) pour blue->red  3) fill blue",
    ],
)
def test_an_option_for_two_choices_is_that_of_the_thing_it_names_first(menu):
    assert keys_for_both(menu, "pour", "blue", "red|blue") == ["2"]


def test_an_option_that_also_names_another_choice_is_left_to_that():
    menu = "1) Add a parcel\n2) Add an express parcel"
    assert keys_for(menu, {"add": "add", "express": "express"})[0] == {"add": "1", "express": "2"}
