import pytest

STEP = """
def step(g):
    h, w = len(g), len(g[0])
    def near(r, c):
        around = [(i, j) for i in (r - 1, r, r + 1) for j in (c - 1, c, c + 1)]
        return sum(g[i][j] for i, j in around if 0 <= i < h and 0 <= j < w) - g[r][c]
    return [[near(r, c) == 3 or (g[r][c] and near(r, c) == 2) for c in range(w)] for r in range(h)]
"""
LIFE = """
import time
g = [[c == "X" for c in row] for row in open(input("File: ")).read().split()[2:]]
while True:
    %s
    time.sleep(0.1)
    g = step(g)
"""
ROWS = "print(*(%s for n, r in enumerate(g)), '', sep='\\n')"
PLAIN = ROWS % "''.join('-X'[c] for c in r)"
DRAWINGS = {
    "the same marks": PLAIN,
    "other marks, spaced": ROWS % "' '.join('.O'[c] for c in r)",
    "blanks in a border": ROWS % "'|' + ''.join(' *'[c] for c in r) + '|'",
    "wide cells, numbered rows": ROWS % "f'{n + 8:2} ' + ''.join(('..', '##')[c] for c in r)",
    "ruled lines": ROWS % "'| ' + ' | '.join('-X'[c] for c in r) + ' |\\n+---+---+'",
    "lists": ROWS % "[int(c) for c in r]",
    "a pause after each row": "[(print(''.join('-X'[c] for c in r)), time.sleep(1)) for r in g]",
}
BLINKER = """
    files: {start.txt: {text: "3 4 ---- XXX- ----"}}
    send: start.txt
    frames: 3
    expect:
      pictures: ["----\\nXXX-\\n----", "-X--\\n-X--\\n-X--", "----\\nXXX-\\n----"]
"""
GENERATED = """
    frames: 3
    expect:
      as_model:
        send: start.txt
        files: {start.txt: "{grid.count} {grid.width}\\n{grid}\\n"}
        inputs: {grid: {letters: "-X", width: 3..7, count: 3..7, separator: "\\n"}}
        compare: pictures
        marks: X-
        cases: 5
"""


@pytest.fixture
def language():
    return "python"  # its sleeps are skipped


@pytest.mark.parametrize("draw", DRAWINGS.values(), ids=DRAWINGS)
def test_an_animation_is_judged_however_it_is_drawn(expect, draw):
    expect("pass", BLINKER, STEP + LIFE % draw)
    expect("fail", BLINKER, STEP.replace("== 2", "== 1") + LIFE % draw, "picture 2 is wrong")


@pytest.mark.parametrize(
    ("verdict", "program", "said"),
    [
        ("fail", LIFE % PLAIN.replace("-X", "X-"), "picture 1 is wrong, first in row 1, column 1"),
        ("fail", LIFE.replace("while True", "if True") % PLAIN, "does not draw picture 2"),
        ("fail", "input()", "does not draw picture 1"),
        ("review", LIFE % "print('Generation with', sum(map(sum, g)), 'alive')", "no grid of 3"),
    ],
)
def test_what_is_not_the_picture(expect, verdict, program, said):
    found = expect(verdict, BLINKER, STEP + program, said)
    assert "should be:" in found.evidence.detail


def test_other_judges_see_the_first_frames_too(expect):
    check = "frames: 4\nexpect: {numbers: [1, 2, 4, 8]}"
    program = "import time\nn = 1\nwhile True: print(n); n *= %d; time.sleep(9)"
    expect("pass", check, program % 2)
    expect("fail", check, program % 3)


def test_generated_files_are_shrunk_and_shown(expect):
    model = STEP + LIFE % PLAIN
    expect("pass", GENERATED, STEP + LIFE % DRAWINGS["other marks, spaced"], model=model)
    wrong = model.replace("0 <= j < w", "0 < j < w")
    found = expect("fail", GENERATED, wrong, "is wrong", model=model)
    assert found.evidence.files["start.txt"].startswith("3 3\n")
