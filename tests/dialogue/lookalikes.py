"""Programs for the example labs, put together from the habits that students' programs have."""

import textwrap

from tests.dialogue import manual_labs, other_labs

NIM = """
import random
def ask(prompt):
    try:
        return int(input(prompt))
    except ValueError:
        return -9
def game():
    left, turn = {start}, 0
    while True:
        turn += 1
        {status}
        take = ask({prompt})
        while {refuses}:
            {refusal}
        left -= take
        {echo}
        if left <= 0:
            return print({won})
        {pause}
        theirs = {draws}
        left -= {subtracts}
        print({tells})
        if {ends}:
            return print({lost})
        {after}
name = "you"
{opening}
game()
{closing}
"""
NIM_PLAIN = {
    "start": "12",
    "status": 'print("Stones left:", left)',
    "prompt": '"Take: "',
    "refuses": "not 1 <= take <= min(3, left)",
    "refusal": 'take = ask("No. Once more: ")',
    "echo": "",
    "won": '"You win!"',
    "pause": "",
    "draws": "random.randint(1, min(3, left))",
    "subtracts": "theirs",
    "tells": '"Computer takes", theirs',
    "ends": "left <= 0",
    "lost": '"Computer wins."',
    "after": "",
    "opening": "",
    "closing": "",
}
S = "{'s' * (left != 1)}"
NIM_HABITS = {
    "status": {
        "plural": f"""print(f"There {{'is' if left == 1 else 'are'}} {{left}} stone{S} left.")""",
        "swedish": """print(f"Det ligger {left} {'sten' if left == 1 else 'stenar'} kvar")""",
        "status-line": 'print(f"[round {turn} | heap {left}/12 | gone {12 - left}]")',
        "marks": 'print("Heap:", "o " * left)',
        "bare-marks": 'print("*" * 20); print("|" * left); print("*" * 20)',
        "rows-of-marks": 'print(*("O" * min(5, left - at) for at in range(0, left, 5)), sep="\\n")',
        "marks-and-number": 'print("()" * left, f"({left})")',
        "emoji": 'print("🪨" * left + "·" * (12 - left))',
        "colour": 'print(f"\\033[2J\\033[H\\033[1;32m{left}\\033[0m to go")',
        "words": 'print("_ one two three four five six seven eight nine ten eleven twelve"'
        '.split()[left] if left < 13 else left, "stones remain")',
        "last-one-apart": 'print("Only the last stone!" if left == 1 else f"{left} in the pile")',
        "numbered": "print(*range(1, left + 1))",
        "bare-number": "print(left)",
        "random-phrase": 'print(random.choice(["Left: %d", "%d remain", "Heap of %d"]) % left)',
    },
    "prompt": {
        "range": 'f"How many (1-{min(3, left)})? "',
        "list": '"Take 1, 2 or 3 stones:\\n> "',
        "none": '""',
        "numbered": 'f"Move {turn}, {name}: "',
        "first-apart": '"You begin. How many? " if turn == 1 else "And now? "',
        "random": 'random.choice(["Your go: ", "Take some: ", "Well? "])',
    },
    "refusal": {
        "same-prompt": 'print("Illegal!"); take = ask("Take: ")',
        "silent": 'take = ask("Take: ")',
        "echoes": 'take = ask(f"{take} is not from 1 to {min(3, left)}; {left} left. Try again: ")',
        "pauses": 'input("Bad move. Press Enter."); take = ask("Take: ")',
    },
    "echo": {
        "own-move": 'print(f"You take {take}.")',
        "between": 'print("Stones left:", left)',
        "sum": 'print(f"{left + take} - {take} = {left}")',
        "as-computer": 'print("Player takes", take)',
    },
    "pause": {
        "enter": 'input("Press Enter for my move...")',
        "unknown-words": 'input("Weiter? ")',
        "go-on": 'input("Shall I move now? (y/n) ")',
    },
    "tells": {
        "one-line": 'f"I took {theirs}, which leaves {left}"',
        "in-words": '"I take", "none one two three four".split()[theirs]',
        "random-phrase": 'random.choice(["Hm, %d for me.", "I grab %d!", "Mine: %d"]) % theirs',
        "article": '"I take", "a stone" if theirs == 1 else f"{theirs} stones"',
        "last-apart": 'f"I take {theirs}." if left else f"I take the final {theirs} and am done."',
    },
    "won": {
        "name": 'f"{name} wins after {turn} rounds!"',
        "swedish": '"Grattis, du vann!"',
        "unlisted": '"Bravo, well played."',
        "beats": '"I cannot believe that you beat me"',
    },
    "lost": {"you-lose": '"Sorry, you lose."', "unlisted": '"Mine is the glory."'},
    "after": {"go-on": 'if input("Go on? [y/n] ") != "y": raise SystemExit'},
    "opening": {
        "rules": 'print("NIM 2.0\\n12 stones. Take 1, 2 or 3. If you take the last, you win.")',
        "name": 'name = input("What is your name? ")',
        "unknown-question": 'name = input("Wie heisst du? ")',
        "pause": 'input("Press Enter to start")',
        "way-out": 'print("Let us play! Type 1 to begin with, or q to quit.")',
        "level": 'while input("Level 1 or 2: ") not in ("1", "2"): pass',
        "rules-on-demand": 'if input("Rules? (yes/no) ") == "yes": input("Take 1-3. Hit Enter.")',
        "menu": 'while input("1) Help\\n2) Play\\n3) Quit\\n> ") != "2": pass',
        "two-questions": 'name = input("Name: "); input("Favourite colour: ")',
    },
    "closing": {
        "again": 'while input("Play again? (y/n) ") == "y": game()',
        "again-bare": 'while input("Again? ").startswith("y"): game()',
        "again-unknown": 'while input("Nochmal? ") == "ja": game()',
        "again-menu": 'while input("1) New game\\n2) Quit\\n") == "1": game()',
        "pause": 'input("Press Enter to exit")',
        "restarts": 'while True: print("A new heap."); game()',
    },
}
NIM_FAULTS = {
    "starts-with-ten": ("remaining", {"start": "10"}),
    "subtracts-one": ("remaining", {"subtracts": "1"}),
    "takes-too-many": ("legal", {"draws": "random.randint(1, 3)"}),
    "takes-four": ("legal", {"draws": "random.randint(1, min(4, left))"}),
    "lets-pass": ("bad-move", {"refuses": "not 0 <= take <= min(3, left)"}),
    "lets-four": ("bad-move", {"refuses": "not 1 <= take <= min(4, left)"}),
    "lets-overdraw": ("bad-move", {"refuses": "not 1 <= take <= 3"}),
    "checks-once": ("bad-move", {"refusal": 'take = ask("No. Once more: "); break'}),
    "swaps-winners": ("winner", {"won": '"Computer wins."', "lost": '"You win!"'}),
    "names-no-winner": ("winner", {"won": '"Game over."', "lost": '"Game over."'}),
    "ends-early": ("winner", {"ends": "left <= 1"}),
    "takes-one": ("random", {"draws": "1"}),
    "same-seed": ("random", {"start": "random.seed(4) or 12"}),
}

BANK = """
balance, count = 100, 0
def money(n):
    return {money}
def amount(prompt, most):
    while True:
        n = int(input(prompt))
        if {bad_amount}:
            print("Must be positive.")
        elif {overdraft}:
            print("Not enough money.")
        else:
            return n
        {after_refusal}
KEYS, MENU = {menu}
{opening}
while True:
    {status}
    key = input({prompt}).strip()
    if key == KEYS[0]:
        if (n := amount({asks}, 10**9)) is not None:
            {deposit}
            {receipt}
    elif key == KEYS[1]:
        if (n := amount({asks}, balance)) is not None:
            {withdraw}
            {receipt}
    elif key == KEYS[2]:
        print({shows})
    elif key == KEYS[3]:
        {quit}
    else:
        {unknown}
    count += 1
    {after}
"""
BANK_PLAIN = {
    "money": "str(n)",
    "bad_amount": "n <= 0",
    "overdraft": "n > most",
    "after_refusal": "return None",
    "menu": '"1234", "1) Deposit\\n2) Withdraw\\n3) Balance\\n4) Quit\\n"',
    "opening": "",
    "status": "",
    "prompt": 'MENU + "> "',
    "asks": '"Amount: "',
    "deposit": "balance += n",
    "withdraw": "balance -= n",
    "receipt": 'print("Done.")',
    "shows": '"You have", money(balance)',
    "quit": "break",
    "unknown": 'print("No such choice.")',
    "after": "",
}
BANK_HABITS = {
    "money": {"dollars": 'f"${n:,.2f}"', "kronor": 'f"{n},00 kr"'},
    "after_refusal": {
        "asks-again": "pass",
        "second-prompt": 'prompt = "Another figure: "',
        "pauses": 'return input("Press Enter") or None',
    },
    "menu": {
        "letters": '"dwbq", "(d)eposit, (w)ithdraw, (b)alance or (q)uit? "',
        "capitals": '"ABCX", "A. Add money\\nB. Take out money\\nC. View account\\nX. Exit\\n"',
        "words": '"deposit withdraw balance quit".split(), "deposit/withdraw/balance/quit: "',
        "shuffled": '"3120", "0 Avsluta  1 Uttag  2 Saldo  3 Insättning\\n"',
        "unknown-words": '"2413", "1. Kontostand\\n2. Einzahlen\\n3. Ende\\n4. Abheben\\n"',
        "extra-option": '"1245", "1 Deposit\\n2 Withdraw\\n3 History\\n4 Balance\\n5 Quit\\n"',
    },
    "opening": {
        "name": 'print("Hello", input("Your name: "))',
        "unknown-question": 'print("Hello", input("And you are? "))',
        "greeting": 'print("Welcome! Here you can deposit and withdraw. Your balance is 100.")',
    },
    "status": {"line": 'print(f"-- account 4471, {count} done, balance {money(balance)} --")'},
    "prompt": {"menu-once": '(MENU if count == 0 else "") + "> "'},
    "asks": {"limit": 'f"How much (you have {balance})?\\n> "', "none": '""'},
    "receipt": {
        "silent": "pass",
        "echoes": 'print(f"{money(n)} booked. New balance: {money(balance)}")',
        "asks": 'input("Do you want a receipt? (y/n) ")',
    },
    "shows": {"bare": "balance", "framed": 'f"=====\\n| {money(balance):>10} |\\n====="'},
    "quit": {
        "confirms": 'if input("Are you sure? (y/n) ") == "y": break',
        "goodbye": 'print("You leave with", balance); input("Press Enter to close"); break',
    },
    "unknown": {"silent": "pass", "echoes": "print(repr(key), 'is not 1-4')"},
    "after": {
        "pause": 'input("Press Enter to continue")',
        "again": 'if input("Again? ") != "y": break',
        "leave": 'if input("Had your fill? (y/n) ") != "n": break',
        "more": 'if input("Anything else? (y/n) ") != "y": break',
    },
}
BANK_FAULTS = {
    "deposit-doubles": ("deposit", {"deposit": "balance += 2 * n"}),
    "deposit-forgets": ("deposit", {"deposit": "balance = 100 + n"}),
    "withdraw-adds": ("withdraw", {"withdraw": "balance += n"}),
    "keeps-one": ("withdraw", {"overdraft": "n >= most"}),
    "gives-credit": ("overdraft", {"overdraft": "False"}),
    "takes-zero": ("bad-amount", {"bad_amount": "n < 0"}),
    "takes-negative": ("bad-amount", {"bad_amount": "n == 0"}),
    "ends-on-unknown": ("unknown-choice", {"unknown": "break"}),
    "crashes-on-text": ("unknown-choice", {"unknown": "print(int(key), 'is no choice')"}),
    "never-quits": ("quit", {"quit": 'print("Bye")'}),
}

GUESS = """
import random
def game():
    secret, tries, low, high = random.randint(1, 100), 0, 1, 100
    while True:
        try:
            guess = int(input({prompt}))
        except ValueError:
            {refusal}
        tries += 1
        if {right}:
            print({won})
            {ends}
        elif {is_low}:
            low = max(low, guess + 1)
            print(HINTS[0])
        else:
            high = min(high, guess - 1)
            print(HINTS[1])
        {extra}
{opening}
game()
{closing}
""".replace("HINTS", "({hints})[::{side}]")
GUESS_PLAIN = {
    "prompt": '"Guess: "',
    "refusal": 'print("Digits, please."); continue',
    "right": "guess == secret",
    "won": '"Right!"',
    "ends": "return",
    "is_low": "guess < secret",
    "hints": '"Too low.", "Too high."',
    "side": "1",
    "extra": "",
    "opening": "",
    "closing": "",
}
GUESS_HABITS = {
    "prompt": {
        "range": 'f"Try {tries + 1} ({low}-{high}): "',
        "again": '"Guess again: " if tries else "Guess my number: "',
        "none": "",
    },
    "refusal": {"silent": "continue", "counts": 'tries += 1; print("Not a number"); continue'},
    "won": {"tries": 'f"{secret} it is, in {tries} tries"'},
    "hints": {
        "advice": '"Higher!", "Lower!"',
        "about-the-guess": '"Your guess is lower than mine", "Your guess is higher than mine"',
        "swedish": 'f"{guess} är för lågt", f"{guess} är för högt"',
        "signs": '"<", ">"',
        "unlisted": '"Zu klein", "Zu gross"',
        "random-phrase": 'random.choice(["Too low", "Go up"]), random.choice(["Too high", "Less"])',
    },
    "extra": {
        "warmth": 'print("Warm!" if abs(guess - secret) < 10 else "Cold.")',
        "bar": 'print("." * (low // 5) + "#" * ((high - low) // 5))',
    },
    "opening": NIM_HABITS["opening"] | {"rules": 'print("I say too low or too high.")'},
    "closing": {k: v for k, v in NIM_HABITS["closing"].items() if k != "restarts"},
}
GUESS_FAULTS = {
    "swaps": ("hints", {"side": "-1", "hints": '"Too low.", "Too high."'}),
    "swaps-advice": ("hints", {"side": "-1", "hints": '"Högre!", "Lägre!"'}),
    "compares-text": ("hints", {"is_low": "str(guess) < str(secret)"}),
    "always-right": ("hints", {"right": "True"}),
    "always-low": ("hints", {"is_low": "True"}),
    "goes-on": ("hints", {"ends": "pass"}),
    "crashes": ("non-numbers", {"refusal": "raise"}),
    "text-is-zero": ("non-numbers", {"refusal": "guess = 0"}),
}

LABS = {
    "nim": (NIM, NIM_PLAIN, NIM_HABITS, NIM_FAULTS),
    "bank": (BANK, BANK_PLAIN, BANK_HABITS, BANK_FAULTS),
    "guessing": (GUESS, GUESS_PLAIN, GUESS_HABITS, GUESS_FAULTS),
    **manual_labs.LABS,
    **other_labs.LABS,
}


def program(lab, habits="", fault=None):
    """The source with these habits, given as `place:habit ...`, and the check that must fail."""
    template, plain, known, faults = LABS[lab]
    chosen = {place: known[place][habit] for place, habit in (h.split(":") for h in habits.split())}
    check, changes = faults[fault] if fault else (None, {})
    return textwrap.dedent(template).format(**plain | chosen | changes), check
