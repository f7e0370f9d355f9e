"""Labs of further shapes, with programs for them as in `lookalikes`."""

from tests.dialogue.manual_labs import lab_files

# Several views of one hidden list.
LAPS_RULES = """
from labgrader.api import Rules, Then

class Laps(Rules):
    menu = ["record", "mean", "slowest", "undo", "quit"]
    must_say = ["no laps"]

    def start(self):
        yield ()

    def moves(self, laps):
        return [*(("record", n) for n in (8, 31, 44, 120, 0, 121)), *self.menu[1:], "77"]

    def step(self, laps, move):
        match move:
            case ("record", n):
                yield Then((*laps, n), "recorded") if 0 < n <= 120 else Then(laps, "bad time")
            case "mean" | "slowest" | "undo" if not laps:
                yield Then(laps, "no laps")
            case "mean":
                yield Then(laps, "mean shown", mean=sum(laps) / len(laps))
            case "slowest":
                yield Then(laps, "slowest shown", slowest=max(laps))
            case "undo":
                yield Then(laps[:-1], "undone")
            case _:
                yield Then(laps, "quits" if move == "quit" else "no choice", over=move == "quit")
"""
LAPS = """
laps = []
KEYS, MENU = {menu}
print(MENU)
while (key := input({prompt})) != KEYS[4]:
    if key == KEYS[0]:
        if {takes}:
            laps.append(n)
            print("Noted.")
        else:
            print("No lap takes that long.")
    elif key not in KEYS:
        print("Eh?")
    elif not laps:
        print("Nothing so far.")
    elif key == KEYS[1]:
        print("Mean:", {mean})
    elif key == KEYS[2]:
        print("Slowest:", {slowest})
    else:
        {undo}
    {after}
"""
LAPS_PLAIN = {
    "menu": '[*"12345"], "1 record  2 mean  3 slowest  4 undo  5 quit"',
    "prompt": '"Choice: "',
    "takes": '0 < (n := int(input("Seconds: "))) <= 120',
    "mean": "sum(laps) / len(laps)",
    "slowest": "max(laps)",
    "undo": "laps.pop()",
    "after": "",
}
LAPS_HABITS = {
    "menu": {
        "signs": '[*"+=^-."], "Keys:+new,=avg,^top,-back,.bye"',
        "in-prose": '"LAP AVG TOP OOPS BYE".split(), "Say LAP, AVG or TOP. OOPS and BYE work."',
    },
    "prompt": {"bare": '"> "', "own-line": 'MENU + "\\n"'},
    "mean": {
        "one-decimal": 'f"{sum(laps) / len(laps):.1f}"',
        "comma": 'f"{sum(laps) / len(laps):.1f}".replace(".", ",")',
    },
    "after": {"unknown-pause": 'input("Weiter")'},
}
LAPS_FAULTS = {
    "undoes-the-first": ("undo", {"undo": "laps.pop(0)"}),
    "refuses-the-longest": ("record", {"takes": LAPS_PLAIN["takes"].replace("<=", "<")}),
    "compares-text": ("slowest", {"slowest": "max(laps, key=str)"}),
    "drops-decimals": ("mean", {"mean": "sum(laps) // len(laps)"}),
}

# A code before the menu, a view of one item, and a list beside another.
LOCKERS_RULES = """
from labgrader.api import Rules, Then

class Lockers(Rules):
    menu = ["rent", "find", "clear", "list", "quit"]
    must_say = ["has one", "unknown name"]
    words = {"opens": "welcome", "wrong code": "wrong"}

    def start(self):
        yield 2

    def moves(self, state):
        if isinstance(state, int):
            return [5150, 1111]
        pairs = ("Ines", 41), ("Ines", 67), ("Omar", 23), ("Wen", 85)
        rents = [("rent", *each) for each in pairs]
        names = [(verb, name) for verb in ("find", "clear") for name in ("Ines", "Omar", "Wen")]
        return [*rents, *names, "list", "quit"]

    def step(self, state, move):
        held = {} if isinstance(state, int) else dict(state)
        match move:
            case 5150:
                yield Then((), "opens")
            case 1111:
                yield Then(state - 1, "wrong code" if state > 1 else "locks", over=state == 1)
            case ("rent", name, _) if name in held:
                yield Then(state, "has one")
            case ("rent", name, number):
                yield Then(tuple(sorted([*state, (name, number)])), "rented")
            case (_, name) if name not in held:
                yield Then(state, "unknown name")
            case ("find", name):
                yield Then(state, "found", number=held[name])
            case ("clear", name):
                yield Then(tuple(each for each in state if each[0] != name), "cleared")
            case "list":
                yield Then(state, "listed", names=set(held))
            case _:
                yield Then(state, "quits", over=True)
"""
LOCKERS = """
for left in (1, 0):
    if input("Code: ") == "5150" {lets_in}:
        break
    print("Wrong." if left else "Locked.")
else:
    raise SystemExit
names, numbers, former = [], [], []
while (key := input("(R)ent (F)ind (C)lear (L)ist (Q)uit: ").lower()) != "q":
    if key == "r":
        name = input("Name: ")
        {entry}
        if name in names:
            print({has_one})
            {refusal}
        else:
            names.append(name)
            numbers.append(number or input("Locker: "))
            print("Booked for", name)
    elif key == "l":
        print("Holders:", *names)
        {listing}
    elif key not in ("f", "c"):
        print("No such key.")
    elif (name := input("Name: ")) not in names:
        print("Nobody is called", name)
    elif key == "f":
        print("Locker", numbers[names.index(name)])
    else:
        numbers.pop({clears})
        names.remove(name)
        former.append(name)
"""
LOCKERS_PLAIN = {
    "lets_in": "",
    "entry": 'number = input("Locker: ")',
    "has_one": '"One each."',
    "refusal": "",
    "listing": "",
    "clears": "names.index(name)",
}
LOCKERS_HABITS = {
    "entry": {"early-refusal": "number = None"},
    "listing": {"two-lists": 'names and print("Former:", *former)'},
}
LOCKERS_FAULTS = {
    "clears-the-last": ("clear", {"clears": ""}),
    "overwrites": ("twice", {"refusal": "numbers[names.index(name)] = number"}),
    "takes-any-second-code": ("code", {"lets_in": "or not left"}),
    "says-nothing": ("twice", {"has_one": ""}),
}

# Lists of numbers.
PILES_RULES = """
from labgrader.api import Rules, Then

class Piles(Rules):
    def start(self):
        yield Then(((4, 7, 2), (), 0), "start", left=(4, 7, 2), right=())

    def moves(self, state):
        return ["r", "l", "x"]

    def step(self, state, move):
        left, right, count = state
        if move == "x" or not (left if move == "r" else right):
            yield Then(state, "no move" if move == "x" else "empty")
            return
        both = left + right[::-1]
        size = len(left) + (-1 if move == "r" else 1)
        left, right = both[:size], both[size:][::-1]
        if left:
            yield Then((left, right, count + 1), "moved", left=left, right=right)
        else:
            yield Then((left, right, count + 1), "done", over=True, moves=count + 1)
"""
PILES = """
a, b, count = [4, 7, 2], [], 0
while a:
    {shows}
    source, target = dict(r=(a, b), l=(b, a)).get(input("Way: "), ([], []))
    if source:
        {moves}
        count += 1
    else:
        print("Cannot.")
        {refusal}
print("It took", count, "steps")
"""
PILES_PLAIN = {
    "shows": 'print("A:", a, "B:", b)',
    "moves": "target.append(source.pop())",
    "refusal": "",
}
PILES_HABITS = {
    "shows": {
        "drawn": 'print("A |-" + "-".join(map(str, a)), "\\nB |-" + "-".join(map(str, b)))',
        "numbered": 'print("Pile 1:", *a or ["empty"], "\\nPile 2:", *b or ["empty"])',
        "bare": "print(a, b)",
        "one-a-line": 'print("A:", *a, "B:", *b, sep="\\n")',
    }
}
PILES_FAULTS = {
    "counts-refusals": ("count", {"refusal": "count += 1"}),
    "takes-the-bottom": ("piles", {"moves": "target.append(source.pop(0))"}),
}

# Two scores, and what is drawn.
DUEL_RULES = """
from labgrader.api import LOST, WON, Rules, Then

class Duel(Rules):
    menu = ["strike", "rest"]
    words = {"strike": "fight", "ours": "knight", "theirs": "ogre", "wins": WON, "loses": LOST}

    def start(self):
        yield 14, 12

    def moves(self, state):
        return ["strike", "rest", "zz"]

    def step(self, state, move):
        if move == "zz":
            yield Then(state, "no choice")
            return
        for dealt in range(2, 6) if move == "strike" else [None]:
            theirs = state[1] - (dealt or 0)
            for taken in range(2, 7) if theirs > 0 else [0]:
                ours = (state[0] if dealt else min(state[0] + 3, 14)) - taken
                if min(ours, theirs) <= 0:
                    yield Then(state, "loses" if taken else "wins", over=True, dealt=dealt)
                else:
                    shown = dict(ours=ours, theirs=theirs, dealt=dealt, hit=taken)
                    yield Then((ours, theirs), "struck" if dealt else "rested", **shown)
"""
DUEL = """
import random
you, ogre = 14, 12
KEYS, MENU = {menu}
while you > 0 < ogre:
    {status}
    if (key := input(MENU)) not in KEYS:
        print("Eh?")
        continue
    if key == KEYS[0]:
        ogre -= (dealt := {deals})
        print("Your blow:", {tells} * dealt)
    else:
        you = {heals}
    if ogre > 0:
        you -= (taken := random.randint(2, 6))
        print("Its club:", {tells} * taken)
        {after}
print("You win" if you > 0 else "You lose")
"""
DUEL_PLAIN = {
    "menu": '["s", "r"], "(s)trike or (r)est? "',
    "status": 'print("Knight", you, "Ogre", ogre)',
    "deals": "random.randint(2, 5)",
    "tells": "1",
    "heals": "min(you + 3, 14)",
    "after": "",
}
DUEL_HABITS = {
    "menu": {
        "enter": '["", "r"], "Press Enter to strike, or r to rest: "',
        "other-word": '["strike", "rest"], "Fight on! Type strike or rest: "',
    },
    "status": {
        "gauges": 'print("Knight", "█" * you + "░" * (14 - you), you, "\\nOgre", "█" * ogre, ogre)',
        "table": 'print(f"| Knight | Ogre |\\n| {you} | {ogre} |")',
    },
    "tells": {"minus": "-1"},
    "after": {"unknown-pause": 'you > 0 and input("(your go next)")'},
}
DUEL_FAULTS = {
    "heals-past-the-top": ("rest", {"heals": "you + 3"}),
    "deals-six": ("blows", {"deals": "random.randint(2, 6)"}),
    "never-five": ("blows", {"deals": "random.randrange(2, 5)"}),
    "swaps-the-columns": ("points", {"status": 'print(f"| Knight | Ogre |\\n| {ogre} | {you} |")'}),
}

# The right move depends on what is drawn.
DRILL_RULES = """
from itertools import product
from labgrader.api import Rules, Then

PAIRS = list(product(range(3, 9), repeat=2))

class Drill(Rules):
    words = {"right": "right|yes", "wrong": "wrong|no"}

    def start(self):
        for a, b in PAIRS:
            yield Then((3, 0, a * b), "start", a=a, b=b)

    def moves(self, state):
        return [state[2], state[2] + 1]

    def step(self, state, answer):
        left, score, due = state[0] - 1, state[1] + (answer == state[2]), state[2]
        for a, b in PAIRS if left else ():
            yield Then((left, score, a * b), "right" if answer == due else "wrong", a=a, b=b)
        if not left:
            yield Then((0, score, 0), "ends", over=True, score=score)
"""
DRILL = """
import random
score = 0
for n in (1, 2, 3):
    a, b = random.randint(3, 8), random.randint(3, 8)
    right = int(input({asks})) == a * b
    print("Yes!" if right else "No.")
    score = {counts}
print("Score:", score)
"""
DRILL_PLAIN = {"asks": 'f"{a} x {b} = "', "counts": "score + right"}
DRILL_HABITS = {"asks": {"numbered": 'f"Sum {n} of 3: what is {a} times {b}? "'}}
DRILL_FAULTS = {"score-restarts": ("score", {"counts": "(score + 1) * right"})}

# An ending that lies deep, and choices that show nothing.
CELLAR_RULES = """
from labgrader.api import Rules, Then

class Cellar(Rules):
    menu = ["down", "up", "light", "dig", "quit"]

    def start(self):
        yield 0, False, 0

    def moves(self, state):
        return self.menu

    def step(self, state, move):
        depth, lit, steps = state
        below = depth + {"down": 1, "up": -1}.get(move, 0)
        if move == "quit":
            yield Then(state, "quits", over=True)
        elif below != depth and 0 <= below <= 9:
            yield Then((below, lit, steps + 1), "climbs", depth=below)
        elif move == "light" and depth == 2 and not lit:
            yield Then((depth, True, steps), "lights")
        elif move == "dig" and depth == 9 and lit:
            yield Then(state, "finds", over=True, steps=steps)
        else:
            yield Then(state, "no stairs" if below != depth else "in vain")
"""
CELLAR = """
depth, lit, steps = 0, False, {first_step}
KEYS, MENU = {menu}
while (key := input(MENU)) != KEYS[4]:
    below = depth + (key == KEYS[0]) - (key == KEYS[1])
    if below not in range(10):
        print("A wall.")
    elif below != depth:
        depth, steps = below, steps + 1
        print("Level", depth)
    elif key == KEYS[2] and depth == 2 and not lit:
        lit = not print("It burns.")
    elif key == KEYS[3] and depth == 9 and lit:
        raise SystemExit(print("Gold, after", steps, "steps"))
    elif key == "help":
        print("s: down, w: up, f: light, g: dig, z: quit")
    else:
        print("Nothing happens." if key in KEYS else "Eh?")
"""
CELLAR_PLAIN = {
    "first_step": "0",
    "menu": '(K := "down up light dig quit".split()), ", ".join(K) + "? "',
}
CELLAR_HABITS = {
    "menu": {
        "on-demand": '[*"swfgz"], "What now (or help)? "',
        "unknown-words": '[*"12345"], "1 ab, 2 auf, 3 Lampe, 4 graben, 5 Ende: "',
    }
}
CELLAR_FAULTS = {"counts-from-one": ("gold", {"first_step": "1"})}

FILES = {
    "cellar": lab_files(
        "Cellar",
        {"stairs": "[climbs, depth, no stairs]", "lamp": "[lights, in vain]"}
        | {"gold": "[finds, steps]"},
        CELLAR_RULES,
    ),
    "laps": lab_files(
        "Laps",
        {"record": "recorded", "bad-time": "bad time", "undo": "undone", "empty": "no laps"}
        | {"mean": "[mean shown, mean]", "slowest": "[slowest shown, slowest]"},
        LAPS_RULES,
    ),
    "lockers": lab_files(
        "Lockers",
        {
            "code": "[opens, wrong code, locks]",
            "rent": "[rented, found, number]",
            "twice": "has one",
        }
        | {"clear": "cleared", "list": "[listed, names]", "unknown": "unknown name"},
        LOCKERS_RULES,
    ),
    "piles": lab_files(
        "Piles",
        {"piles": "[moved, left, right]", "empty": "empty", "key": "no move"}
        | {"count": "[done, moves]"},
        PILES_RULES,
    ),
    "duel": lab_files(
        "Duel",
        {"points": "[struck, ours, theirs, hit]", "rest": "rested", "choice": "no choice"}
        | {"ending": "[wins, loses]", "blows": "{draws: dealt}"},
        DUEL_RULES,
    ),
    "drill": lab_files(
        "Drill", {"sums": "[a, b]", "says": "[right, wrong]", "score": "[ends, score]"}, DRILL_RULES
    ),
}
LABS = {
    "cellar": (CELLAR, CELLAR_PLAIN, CELLAR_HABITS, CELLAR_FAULTS),
    "laps": (LAPS, LAPS_PLAIN, LAPS_HABITS, LAPS_FAULTS),
    "lockers": (LOCKERS, LOCKERS_PLAIN, LOCKERS_HABITS, LOCKERS_FAULTS),
    "piles": (PILES, PILES_PLAIN, PILES_HABITS, PILES_FAULTS),
    "duel": (DUEL, DUEL_PLAIN, DUEL_HABITS, DUEL_FAULTS),
    "drill": (DRILL, DRILL_PLAIN, DRILL_HABITS, DRILL_FAULTS),
}
