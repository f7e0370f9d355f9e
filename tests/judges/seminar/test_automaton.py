import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from specs.seminar.judge.automaton.reading import best_run
from specs.seminar.judge.automaton.rules import NEIGHBOURHOODS, as_lambda, first_wrong_cell

seeded = settings(derandomize=True, max_examples=60, deadline=None)
rules = st.integers(0, 255)


def step(rule, row, outside):
    """By the rule's table, with the given cells beyond the edges."""
    table = {f"{7 - n:03b}": bit for n, bit in enumerate(f"{rule:08b}")}
    padded = outside[0] + row + outside[1]
    return "".join(table[padded[at : at + 3]] for at in range(len(row)))


EDGES = [lambda row: "00", lambda row: "11", lambda row: row[-1] + row[0]]


def generations(rule, edge=EDGES[0], count=40):
    rows = ["0" * 40 + "1" + "0" * 39]
    while len(rows) < count:
        rows.append(step(rule, rows[-1], edge(rows[-1])))
    return rows


def marked(row, alive="x", dead=" "):
    return "".join(alive if cell == "1" else dead for cell in row)


STYLES = [
    lambda n, row: marked(row),
    lambda n, row: marked(row).rstrip(),
    lambda n, row: row,
    lambda n, row: marked(row, "#", "."),
    lambda n, row: marked(row, "██", "  "),
    lambda n, row: " ".join(marked(row, "*")),
    lambda n, row: f"Generation {n}: {marked(row)}",
    lambda n, row: f"{n:2} |{marked(row, '⬛', '⬜')}|",
    lambda n, row: str([cell == "1" for cell in row]),
    lambda n, row: f"debug: step {n} of 40\n{marked(row)}",
    lambda n, row: marked(row) + "\n",
]


@seeded
@given(rules, st.text("01", min_size=3, max_size=12))
def test_rules_agree_with_their_tables(rule, row):
    cells = [cell == "1" for cell in row]
    new = [cell == "1" for cell in step(rule, row, "00")]
    assert first_wrong_cell(rule, cells, new) is None
    new[-2] = not new[-2]
    assert first_wrong_cell(rule, cells, new) == len(row) - 2
    predicate = eval(as_lambda(rule))
    assert sum(predicate(*cells) << bit for bit, cells in enumerate(NEIGHBOURHOODS)) == rule


@settings(seeded, max_examples=150)
@given(rules, st.sampled_from(EDGES), st.sampled_from(STYLES))
def test_any_rule_edge_and_style_is_read(rule, edge, style):
    rows = generations(rule, edge)
    assume(rows[0] != rows[1])
    text = "\n".join(["My automaton, 1 of 2", *map(style, range(40), rows), "Done."]) + "\n"
    assert len(best_run(text, 40).rows) == 40


@seeded
@given(st.sampled_from([30, 90, 126, 240]), st.integers(8, 38), st.integers(5, 74))
def test_one_wrong_cell_is_found(rule, line, column):
    rows = generations(rule)
    rows[line] = rows[line][:column] + "10"[int(rows[line][column])] + rows[line][column + 1 :]
    run = best_run("\n".join(map(marked, rows)), 40)
    assert len(run.rows) < 40
    if line > 20:
        assert (len(run.rows), run.breach[1]) == (line, column)


@pytest.mark.parametrize("rows", [generations(204), generations(126, count=39), []])
def test_a_still_or_short_picture_is_not_enough(rows):
    run = best_run("".join(f"{line}\n" for line in ["", *map(marked, rows), ""]), 40)
    assert run is None or len(run.rows) < 40


STEP = """
def next_state(seq, pred):
    return [pred(seq[i - 1], seq[i], seq[(i + 1) % len(seq)]) for i in range(len(seq))]
"""
DRAW = """
seq = [i == 40 for i in range(80)]
for _ in range(40):
    print("".join("x" if cell else " " for cell in seq))
    seq = next_state(seq, lambda a, b, c: not a == b == c)
"""
ASKS = """
while not 0 <= int(input("Which rule? ")) < 256: pass
while input("Show it (y/n)? ") != "y": pass
while not 10 < (rows := int(input("How many generations? "))) < 50: pass
"""
FACTORY = "\ndef predicate_factory(n): return lambda a, b, c: n >> 4 * a + 2 * b + c & 1\n"


def test_a_passing_picture_is_drawn_in_the_report(seminar):
    check = seminar("automaton/picture", STEP + DRAW + "print(1 / 0)")
    assert check.verdict == "pass"
    assert check.evidence.figure.rows == tuple(map(marked, generations(126)))
    assert "line 8" in check.notes[0]


@pytest.mark.parametrize(
    ("code", "verdict"),
    [
        (STEP + DRAW.replace("    seq = next", "    input('More? ')\n    seq = next"), "pass"),
        (STEP + "print(1 / 0)" + DRAW, "review"),
        (STEP + "import matplotlib" + DRAW, "review"),
        (STEP + "while True: input()" + DRAW, "review"),
        (STEP + "while input('a) help  b) draw: ') != 'b': pass" + DRAW, "pass"),
        (STEP + ASKS + DRAW.replace("range(40)", "range(rows)"), "pass"),
        (STEP, "fail"),
        (STEP + DRAW.replace("print(", "prnt("), "fail"),
        (STEP.replace("% len(seq)", "") + DRAW, "skipped"),
    ],
    ids=[
        "pauses",
        "crash-above",
        "graphics",
        "asks",
        "menu",
        "questions",
        "silent",
        "typo",
        "faulty-step",
    ],
)
def test_programs_that_draw_or_do_not(seminar, code, verdict):
    assert seminar("automaton/picture", code).verdict == verdict


def test_a_program_that_keeps_asking_outweighs_a_silent_module(seminar):
    files = {"cells.py": STEP, "start.py": "import cells\nwhile True: input('Command: ')"}
    assert seminar("automaton/picture", files).verdict == "review"


def test_the_first_wrong_cell_is_marked(seminar):
    check = seminar("automaton/next-state", STEP.replace("seq[i - 1], seq[i]", "seq[i], seq[i]"))
    figure = check.evidence.figure
    assert (figure.rows, figure.marks) == ((".x.", ".x."), ((1, 1),))


@pytest.mark.parametrize(
    ("code", "verdict"),
    [
        ("def p(a, b, c): return 'yes' if len({a, b, c}) > 1 else None", "pass"),
        ("if __name__ == '__main__':\n    def p(a, b, c): return a != b or b != c", "pass"),
        (FACTORY + "p = predicate_factory(126)", "pass"),
        (FACTORY + "p = predicate_factory(126)\ndef pred2(a, b, c): return a != c", "review"),
        ("def p(a, b, c): return f'{a}{b}{c}' not in ('000', '111')", "review"),
        ("def p(a, b, c): return a == b == c", "fail"),
        ("n = 126" + FACTORY, "fail"),
    ],
    ids=["truthy", "guarded", "made", "made-or-wrong", "digits", "negated", "only-factory"],
)
def test_the_predicate_is_found_by_behaviour(seminar, code, verdict):
    assert seminar("automaton/predicate", STEP + code).verdict == verdict


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("def rule126(a, b, c): return a or b", "rule126 gives False for (False, False, True)"),
        ("def mine(a, b, c):\n    'Rule 126.'\n    return a", "The nearest, mine,"),
        ("", "No function of three arguments is rule 126."),
    ],
    ids=["named", "documented", "absent"],
)
def test_a_right_predicate_for_another_rule_is_not_blamed(seminar, code, said):
    rule_110 = "def rule110(a, b, c): return b != c or (b and not a)\n"
    assert said in seminar("automaton/predicate", STEP + rule_110 + code).summary


def test_one_wrong_bit_of_one_rule_is_found(seminar):
    code = STEP + FACTORY.replace("n >>", "(n ^ (n == 201) << 5) >>")
    sent = seminar("automaton/factory", code).evidence.turns[-1].sent
    assert sent == "pred = predicate_factory(201); pred(True, False, True)"


def test_a_task_that_is_not_handed_in_fails_once(seminar):
    verdicts = [check.verdict.value for check in seminar("automaton", "print('later')")]
    assert verdicts == ["fail", *["skipped"] * 4]


def test_a_step_that_is_wrong_only_for_unusual_rules_is_found(seminar):
    shortcut = "if pred(0, 0, 0) and pred(1, 1, 1): return [True] * len(seq)\n    return ["
    assert seminar("automaton/next-state", STEP.replace("return [", shortcut)).verdict == "fail"
