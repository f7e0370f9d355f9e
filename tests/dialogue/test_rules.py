"""What a teacher gets back: evidence, wordings, and errors that name a line of the rules."""

import re
import threading
from pathlib import Path

import pytest

from labgrader.api import Board, Rules
from labgrader.dialogue import guard
from labgrader.dialogue.boards import Shape, grid_slots
from labgrader.dialogue.screen import number_slots
from labgrader.dialogue.texts import find_text
from labgrader.grading.keys import check_keys
from labgrader.grading.lab import load_lab
from labgrader.sandbox import best_isolation
from tests.dialogue.lookalikes import program
from tests.dialogue.manual_labs import LISTINGS

EXAMPLES = Path(__file__).parents[2] / "examples"
NIM = (EXAMPLES / "nim/judge.py").read_text(encoding="utf-8")


def lab(rules, held="left", judge="Nim"):
    checks = f"{{one: {{expect: {{{judge}: {held}}}}}}}"
    spec = f"tasks: {{t: {{language: python, source: main.py, checks: {checks}}}}}"
    return {"lab.yaml": spec, "judge.py": rules}


def test_the_examples_rules_are_short_and_as_the_manual_shows_them():
    bank = (EXAMPLES / "bank/judge.py").read_text(encoding="utf-8")
    assert len(NIM.splitlines()) <= 25
    assert len(bank.splitlines()) <= 40
    assert not re.search(r"\bre\b", NIM + bank)
    assert LISTINGS["nim/judge.py"] == NIM


def test_a_fail_shows_the_shortest_dialogue_with_the_faulty_turn_marked(runner_for):
    source, _ = program("bank", "opening:name receipt:silent", "gives-credit")
    found = runner_for(EXAMPLES / "bank", source).run("overdraft")
    typed = [turn.sent for turn in found.evidence.turns]
    assert typed[:3] == [None, "Robin", "2"]
    assert int(typed[found.evidence.marked]) > 100
    assert len(typed) <= 5
    assert "`overdraft`" in found.summary


def test_wordings_are_listed_by_kind_and_what_was_not_reached_is_noted(runner_for):
    source, _ = program("nim", "lost:unlisted")
    perfect = source.replace("random.randint(1, min(3, left))", "4 - take")
    found = runner_for(EXAMPLES / "nim", perfect).run("winner")
    assert found.verdict == "pass"
    assert found.wordings == {"computer wins": ("Mine is the glory.",)}
    assert "`user wins`" in found.notes[0]


def test_a_dialogue_that_cannot_be_reached_is_one_review(runner_for):
    runner = runner_for(EXAMPLES / "nim", "while input('Password: ') != 'sesame': print('No')")
    found = [runner.run(check) for check in ("remaining", "legal", "random")]
    assert {(each.verdict, each.cause) for each in found} == {
        ("review", "its dialogue could not be followed")
    }
    assert all(each.held for each in found)
    assert "ways of answering" in found[0].summary


@pytest.mark.long
@pytest.mark.parametrize("example", ["nim", "bank", "guessing"])
@pytest.mark.parametrize("reply", ["input()", "input() and 'Very well.'"])
def test_a_program_that_does_not_play_passes_nothing(runner_for, example, reply):
    runner = runner_for(EXAMPLES / example, f"while True: print({reply})")
    checks = [check for check in runner.checks if check not in ("builds", "random")]
    assert "pass" not in {runner.run(check).verdict for check in checks}


def test_the_labs_questions_may_come_in_any_order_and_any_words(runner_for):
    rules = NIM.replace("    words =", "    questions = {'heap': 12, 'most': 3}\n    words =")
    source, _ = program("nim")
    source = source.replace("min(3, left)", "min(most, left)").replace("= 12,", "= heap,")
    asks = "most = int(input('A? ')); heap = int(input('B? '))\n"
    assert runner_for(lab(rules), asks + source).run("one").verdict == "pass"


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("take == left:", "take == left + 0 // (left - 9):", 18, "raised ZeroDivisionError"),
        ("yield 12", "while True: pass", 10, "never ends"),
        ("yield 12", "while True: yield 12", 10, "more than 20,000"),
        ("yield 12", "return 12", 9, "should `yield`"),
        ('yield Then(left, "refused")', "pass", 15, "yields no outcome"),
        ('Then(left, "refused")', 'Then([left], "refused")', 17, "use a tuple"),
        ('Then(left, "refused")', "left", 15, "not a `Then`"),
        ("left=rest,", "left=__import__('random').random(),", 23, "and then"),
        ("over=True, theirs=theirs", "over=True, theirs='all'", 25, "`theirs` is the value"),
        ("return [1, 2, 3, 0, 4, -1]", "return [1] * (left > 6)", 12, "gives nothing"),
    ],
)
def test_faulty_rules_are_an_error_at_their_line(runner_for, monkeypatch, old, new, line, cause):
    monkeypatch.setattr(guard, "_MOST_SECONDS", 0.1)
    found = runner_for(lab(NIM.replace(old, new)), "input()").run("one")
    assert found.verdict == "error"
    assert f"judge.py:{line}:" in found.summary
    assert cause in found.summary


def test_endless_rules_are_ended_on_any_thread(monkeypatch):
    class Endless(Rules):
        def start(self):
            while True:
                pass

    def call():
        with pytest.raises(guard.RulesError, match="never ends") as error:
            guard.call(Endless(), "start")
        errors.append(error)

    monkeypatch.setattr(guard, "_MOST_LINES", 1000)
    errors = []
    (thread := threading.Thread(target=call)).start()
    thread.join()
    assert errors


def test_a_misspelt_part_is_an_error(runner_for):
    found = runner_for(lab(NIM, "refuse"), "input()").run("one")
    assert found.verdict == "error"
    assert "`refused`" in found.summary


def test_a_check_is_run_again_when_another_check_of_the_same_rules_changes(tmp_path):
    spec, keys = (EXAMPLES / "nim/lab.yaml").read_text(encoding="utf-8"), []
    (tmp_path / "judge.py").write_text(NIM, encoding="utf-8")
    for text in (spec, spec.replace("{Nim: refused}", "{Nim: [refused, start]}")):
        (tmp_path / "lab.yaml").write_text(text, encoding="utf-8")
        keys.append(check_keys(load_lab(tmp_path), "nim", 0, best_isolation()))
    assert keys[0]["builds"] == keys[1]["builds"]
    assert keys[0]["legal"] != keys[1]["legal"]


@pytest.mark.parametrize(
    "drawing",
    [
        " X |   | O\n---+---+---\n   | X |  \n---+---+---\n   |   |  \nYour move: ",
        "  1 2 3\nA X . O\nB . X .\nC . . .\n",
        "['X', 2, 'O']\n[4, 'X', 6]\n[7, 8, 9]\n> ",
        "x-o\n-x-\n---\nKeys:\n123\n456\n789\n",
    ],
)
def test_a_board_is_read_in_any_frame(drawing):
    slots = grid_slots(drawing, Shape(3, 3, frozenset("XO")))
    assert Board("X.O.X....", 3) in [shown.value for shown in slots.values()]


@pytest.mark.parametrize(
    ("text", "value", "found"),
    [
        ("Good guess: _ pp_ e", Board("_pp_e"), True),
        ("It is ['*', 'P', 'P', '*', 'E'] now", Board("_pp_e"), True),
        ("So far: a _ _ _ _", Board("____"), False),
        ("Left: b, c, d", "bcd", True),
        ("Left: a, b, c, d", "bcd", False),
        ("Two Colas", "cola", True),
        ("Tried: k a", frozenset("ak"), True),
        ("Tried: k a z", frozenset("ak"), False),
    ],
)
def test_a_text_is_found_however_it_is_spaced(text, value, found):
    assert (find_text(text, value) is not None) is found


@pytest.mark.parametrize(
    ("text", "form", "value"),
    [
        ("Income 1,150 kr", "sentence", 1150),
        ("Income 1.150 kr", "comma", 1150),
        ("Mean: 73,5", "comma", 73.5),
    ],
)
def test_a_number_is_read_with_any_separators(text, form, value):
    assert [each.value for slot, each in number_slots(text).items() if slot.form == form] == [value]


def test_a_variant_leaves_a_fault_to_the_check_that_holds_it(runner_for):
    rules = NIM + "\n\nclass Short(Nim):\n    games = 12\n"
    files = lab(rules, "theirs")
    files["lab.yaml"] = files["lab.yaml"].replace("{one:", "{two: {expect: {Short: refused}}, one:")
    runner = runner_for(files, program("nim", fault="takes-too-many")[0])
    assert [runner.run(check).verdict for check in ("one", "two")] == ["fail", "pass"]


@pytest.mark.parametrize(("lowest", "verdict"), [(1, "pass"), (2, "fail")])
def test_every_start_must_come_if_it_is_drawn(runner_for, lowest, verdict):
    rules = NIM.replace("yield 12", "yield from (Then(n, 'start', left=n) for n in range(5, 9))")
    source = program("nim")[0].replace("= 12,", f"= 4 + random.randint({lowest}, 4),")
    assert runner_for(lab(rules, "{draws: start}"), source).run("one").verdict == verdict


def test_a_state_may_have_another_form_in_another_phase(runner_for):
    rules = """
    from labgrader.api import Rules, Then

    class Till(Rules):
        def start(self):
            yield "shut"

        def moves(self, state):
            return [7, 30]

        def step(self, state, move):
            total = move + (0 if state == "shut" else state[0])
            yield Then((total,), "added", total=total)
    """
    source = "total = 0\nwhile True: print('Sum', total := total + int(input('Add: ')))"
    assert runner_for(lab(rules, "total", "Till"), source).run("one").verdict == "pass"
