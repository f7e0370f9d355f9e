"""The labs of docs/dialogues.md, with checks, and programs for them as in `lookalikes`."""

import re
from pathlib import Path

MANUAL = (Path(__file__).parents[2] / "docs/dialogues.md").read_text(encoding="utf-8")
LISTINGS = dict(re.findall(r"^```\w+\n# (\S+)\n(.*?)^```", MANUAL, re.MULTILINE | re.DOTALL))
CHECKS = {
    "tictactoe": (
        "TicTacToe",
        {"board": "board", "bad-move": "[taken, off the board]"}
        | {"ending": "[user wins, computer wins, draw]", "random": "{varies: board}"},
    ),
    "vending": (
        "Vending",
        {"coins": "paid", "bad-coin": "bad coin", "sale": "sold", "too-little": "too little"}
        | {"stock": "sold out", "change": "[leaves, change]", "choice": "unknown choice"},
    ),
    "blackjack": (
        "Blackjack",
        {
            "total": "[total, card]",
            "dealer": "[dealer, last]",
            "bust": "bust",
            "winner": "[wins, loses, tie]",
        }
        | {"choice": "unknown choice"},
    ),
}


def lab_files(judge, checks, rules):
    lines = [f"      {check}: {{expect: {{{judge}: {held}}}}}\n" for check, held in checks.items()]
    head = "tasks:\n  task:\n    language: python\n    source: main.py\n    checks:\n"
    return {"lab.yaml": head + "".join(lines), "judge.py": rules}


FILES = {name: lab_files(*CHECKS[name], LISTINGS[f"{name}/judge.py"]) for name in CHECKS}


TICTACTOE = """
import random
LINES = {lines}
def show():
    rows = [[cells[at] or {blank} for at in range(r, r + 3)] for r in (0, 3, 6)]
    {draws}
def won(mark):
    return any(all(cells[at] == mark for at in line) for line in LINES)
def read():
    {reads}
def game():
    cells[:] = [""] * 9
    while True:
        show()
        at = read()
        while {refuses}:
            print("Not there.")
            at = read()
        cells[at] = "X"
        {between}
        if won("X"):
            show()
            return print({won})
        if all(cells):
            return print({tie})
        free = {free}
        cells[theirs := {picks}] = "O"
        {tells}
        if won("O"):
            show()
            return print("O wins.")
cells = []
{opening}
game()
{closing}
"""
ROWS = "[(0,1,2), (3,4,5), (6,7,8), (0,3,6), (1,4,7), (2,5,8), (0,4,8), (2,4,6)]"
TICTACTOE_PLAIN = {
    "lines": ROWS,
    "blank": '" "',
    "draws": 'print(*(" " + " | ".join(row) for row in rows), sep="\\n---+---+---\\n")',
    "reads": 'return int(input("Cell (1-9): ")) - 1',
    "refuses": "not 0 <= at < 9 or cells[at]",
    "between": "",
    "won": '"You win!"',
    "tie": '"A draw."',
    "free": "[at for at in range(9) if not cells[at]]",
    "picks": "random.choice(free)",
    "tells": "",
    "opening": "",
    "closing": "",
}
TICTACTOE_HABITS = {
    "blank": {"dot": '"."', "number": "str(at + 1)", "dash": '"-"', "underscore": '"_"'},
    "draws": {
        "tight": 'print(*("|".join(row) for row in rows), sep="\\n")',
        "framed": 'print("+---+---+---+", *("| " + " | ".join(row) + " |\\n+---+---+---+" '
        'for row in rows), sep="\\n")',
        "labelled": 'print("   1   2   3", *(f"{n}  " + " │ ".join(row) '
        'for n, row in zip("ABC", rows)), sep="\\n")',
        "padded": 'print(*("     |     |\\n  " + "  |  ".join(row) + "\\n_____|_____|_____" '
        'for row in rows), sep="\\n")',
        "lists": 'print(*rows, sep="\\n")',
        "brackets": 'print(*("".join(f"[{c}]" for c in row) for row in rows), sep="\\n")',
        "spaces": 'print(*(" ".join(c.replace(" ", "·") for c in row) for row in rows), sep="\\n")',
        "with-key": 'print(*("|".join(row) + f"      {3*n+1}|{3*n+2}|{3*n+3}" '
        'for n, row in enumerate(rows)), sep="\\n")',
    },
    "reads": {
        "two-prompts": 'return 3 * int(input("Row (1-3): ")) + int(input("Column (1-3): ")) - 4',
        "from-zero": 'r, c = map(int, input("Row and column: ").split()); return 3 * r + c',
        "comma": 'r, c = map(int, input("row,col: ").split(",")); return 3 * r + c - 4',
        "row-checked": 'r = 0\n    while not 0 < r < 4: r = int(input("Row: "))\n'
        '    return 3 * r + int(input("Column: ")) - 4',
    },
    "won": {"mark": '"X wins."'},
    "between": {"board": "show()"},
    "tells": {"cell": 'print("The computer plays O on", theirs + 1)'},
    "opening": {
        "key": 'print("You are X.\\n1|2|3\\n4|5|6\\n7|8|9")',
        "name": 'input("Your name? ")',
    },
    "closing": {"again": 'while input("Play again? (y/n) ") == "y": game()'},
}
TICTACTOE_FAULTS = {
    "overwrites": ("board", {"free": "[at for at in range(9) if cells[at] != 'O']"}),
    "takes-taken": ("bad-move", {"refuses": "not 0 <= at < 9"}),
    "no-diagonal": ("ending", {"lines": ROWS + "[:-1]"}),
    "draw-is-a-loss": ("ending", {"tie": '"O wins."'}),
    "first-free": ("random", {"picks": "free[0]"}),
}

VENDING = """
credit, stock, price = 0, dict(cola={colas}, tea=1), dict(cola=12, tea=7)
KEYS, MENU = {menu}
def buy(item):
    global credit
    if not stock[item]:
        print("Sold out.")
    elif {too_little}:
        print("You need", price[item] - credit, "more.")
    else:
        stock[item] -= 1
        credit -= {cost}
        print({sold})
while True:
    {status}
    key = input(MENU)
    if key == KEYS[0]:
        coin = int(input("Coin (1, 5, 10): "))
        while {bad_coin}:
            {refusal}
        else:
            credit {adds} coin
            print({paid})
    elif key in KEYS[1:3]:
        buy("cola" if key == KEYS[1] else "tea")
    elif key == KEYS[3]:
        print({change})
        break
    else:
        print("What?")
"""
VENDING_PLAIN = {
    "colas": "2",
    "menu": '[*"1234"], "1. Insert coin\\n2. Cola (12 kr)\\n3. Tea (7 kr)\\n4. Leave\\n> "',
    "too_little": "credit < price[item]",
    "cost": "price[item]",
    "sold": 'f"Enjoy your {item}. Credit: {credit} kr"',
    "status": "",
    "bad_coin": "coin not in (1, 5, 10)",
    "refusal": 'print("Not a coin."); break',
    "adds": "+=",
    "paid": 'f"Credit: {credit} kr"',
    "change": 'f"Your change is {credit} kr."',
}
VENDING_HABITS = {
    "menu": {
        "letters": '[*"ictq"], "[i] insert money, [c] cola 12, [t] tea 7, [q] quit: "',
        "words": '"coin cola tea leave".split(), "Type coin, cola, tea or leave: "',
        "codes": '"M A1 A2 X".split(), "A1  Cola  12.00\\nA2  Tea  7.00\\nM   Money\\nX   Exit\\n"',
    },
    "sold": {"sum": 'f"1 {item} for {price[item]}, {stock[item]} left. You have {credit}."'},
    "status": {"stock": 'print("In stock:", stock, "| credit", credit)'},
    "refusal": {"asks-again": 'coin = int(input("Only 1, 5 or 10: "))'},
    "paid": {"echo": 'f"{coin} inserted, making ${credit:.2f}"'},
    "change": {"none-apart": 'f"Returning {credit}" if credit else "No change. Bye!"'},
}
VENDING_FAULTS = {
    "forgets": ("coins", {"adds": "="}),
    "any-coin": ("bad-coin", {"bad_coin": "coin < 1"}),
    "one-price": ("sale", {"cost": "7"}),
    "wants-more": ("sale", {"too_little": "credit <= price[item]"}),
    "on-credit": ("too-little", {"too_little": "credit < 7"}),
    "three-colas": ("stock", {"colas": "3"}),
    "keeps-one": ("change", {"change": 'f"Your change is {credit - 1} kr."'}),
}

BLACKJACK = """
import random
def card():
    return random.randint(2, 11)
def game():
    hand, dealer = [card(), random.randint(2, 10)], [card()]
    while True:
        total = {total}
        print({shows})
        if total > {limit}:
            return print({bust})
        key = input({prompt})
        while key not in {keys}:
            {refusal}
        if key == {keys}[1]:
            break
        hand.append(card())
        {drew}
    while sum(dealer) < {stands}:
        dealer.append(card())
        {dealt}
    print({dealer})
    if {wins}:
        print("You win!")
    else:
        print("Push." if total == sum(dealer) else "Dealer wins.")
{opening}
game()
{closing}
"""
BLACKJACK_PLAIN = {
    "total": "sum(hand)",
    "shows": '"Your total:", total',
    "limit": "21",
    "bust": '"Bust! You lose."',
    "prompt": '"(h)it or (s)tand? "',
    "keys": '("h", "s")',
    "refusal": 'key = input("Pardon? ")',
    "drew": "",
    "stands": "17",
    "dealt": "",
    "dealer": '"Dealer has", sum(dealer)',
    "wins": "sum(dealer) > 21 or total > sum(dealer)",
    "opening": "",
    "closing": "",
}
BLACKJACK_HABITS = {
    "shows": {
        "hand": 'f"Your cards: {hand} = {total}. The dealer shows {dealer[0]}."',
        "same-words": '"Total:", total, "Cards:", *hand',
        "sum": '" + ".join(map(str, hand)), "=", total, "| dealer:", dealer[0], "?"',
        "suits": '"You:", *(f"{c}{random.choice(\'♠♥\')}" for c in hand), f"({total})"',
    },
    "bust": {"bare": '"Over 21."'},
    "prompt": {"help": '"Type h to hit, s to stay (max 21): "'},
    "drew": {"card": 'print("You draw a", hand[-1])'},
    "dealt": {
        "each": 'print("Dealer draws", dealer[-1], "and has", sum(dealer))',
        "card": 'print("The dealer takes a", dealer[-1])',
        "same-words": 'print("Total:", sum(dealer), "Cards:", *dealer)',
        "sum": 'print("Dealer:", " + ".join(map(str, dealer)), "=", sum(dealer))',
        "pauses": 'input(f"Dealer gets {dealer[-1]}. Weiter... ")',
    },
    "dealer": {
        "both": 'f"You {total} - dealer {sum(dealer)}"',
        "hand": 'dealer, "is", sum(dealer)',
    },
    "opening": {"rules": 'print("Get 21. The dealer stands on 17."); input("Press Enter")'},
    "closing": {
        "again": 'while input("Another round? (y/n) ") == "y": game()',
        "unknown-words": 'while input("Deal? ") != "n": game()',
        "restarts": 'while True: print("New deal"); game()',
    },
}
BLACKJACK_FAULTS = {
    "last-two": ("total", {"total": "sum(hand[-2:])"}),
    "stands-early": ("dealer", {"stands": "15"}),
    "draws-on": ("dealer", {"stands": "19", "dealt": 'print("Dealer draws", dealer[-1])'}),
    "no-bust": ("bust", {"limit": "24"}),
    "tie-wins": ("winner", {"wins": "sum(dealer) > 21 or total >= sum(dealer)"}),
    "dealer-never-busts": ("winner", {"wins": "total > sum(dealer)"}),
    "anything-hits": ("choice", {"refusal": "break"}),
}

LABS = {
    "tictactoe": (TICTACTOE, TICTACTOE_PLAIN, TICTACTOE_HABITS, TICTACTOE_FAULTS),
    "vending": (VENDING, VENDING_PLAIN, VENDING_HABITS, VENDING_FAULTS),
    "blackjack": (BLACKJACK, BLACKJACK_PLAIN, BLACKJACK_HABITS, BLACKJACK_FAULTS),
}
