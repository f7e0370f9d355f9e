"""Runs that share a host process go exactly as runs that each have their own."""

from dataclasses import replace

import pytest

from labgrader.terminal import END_OF_INPUT, Session
from labgrader.terminal.session import DRAW

GAME = """import java.util.*;
public class Game {
    static int turns = new Random().nextInt(1000);
    static int deep(int n) { return deep(n + 1) + 1; }
    public static void main(String[] args) throws Exception {
        Scanner in = new Scanner(System.in);
        while (true) {
            System.out.print("Så " + ++turns + "> ");
            switch (in.next()) {
                case "return": return;
                case "exit": try { System.exit(3); } finally { System.out.println("unseen"); }
                case "throw": throw new IllegalStateException("no");
                case "number": in.nextInt(); break;
                case "close": in.close(); System.in.read(); break;
                case "sleep": Thread.sleep(700); System.err.println("slept"); break;
                case "stubborn":
                    while (true) try { in.next(); System.exit(4); } catch (Throwable any) {}
                case "flood": while (true) System.out.println("x".repeat(9999));
            }
        }
    }
}"""
PLAYS = [
    ["a", "b"],
    ["a b c return d e"],
    ["exit"],
    ["sleep", "throw"],
    ["number x"],
    ["close"],
    [END_OF_INPUT],
    [],
    ["stubborn"],
    ["a"],
    ["stubborn x"],
    ["flood"],
    ["a", "return"],
]


def played(session, lines):
    for line in lines:
        session.send(line)
    status = session.status
    session.close()
    texts = [turn.printed[:600] for turn in session.turns]
    return texts, status.stop, status.code, session.skipped_sleep


def in_both_ways(program, plays):
    sandbox, before = program.context.sandbox, program.context.sandbox.runs
    shared = [played(program.start(draw=n + 1), lines) for n, lines in enumerate(plays)]
    starts = sandbox.runs - before
    launches = [replace(program.launch(), env={**program.env, DRAW: str(n + 1)}) for n in range(20)]
    alone = [
        played(Session(sandbox, each), lines) for each, lines in zip(launches, plays, strict=False)
    ]
    return shared, alone, starts


def test_each_way_of_ending_goes_the_same_in_java(handed_in):
    graded = handed_in("java", "Game.java", {"Game.java": GAME}, "limits: {output: 0.1}")
    with graded.runner() as runner:
        shared, alone, starts = in_both_ways(runner.program, PLAYS)
    assert [each[1:] for each in shared] == [each[1:] for each in alone]
    assert shared[:-2] == alone[:-2] and shared[-1] == alone[-1]
    assert starts == 4  # the first, and after each that would not stop


@pytest.mark.long
@pytest.mark.parametrize(
    "statement",
    [
        'new java.io.File("x").createNewFile()',
        'System.setProperty("x", "y")',
        "Locale.setDefault(Locale.FRENCH)",
        "new Thread(() -> {}).start()",
    ],
)
def test_a_program_that_could_leave_something_behind_gets_its_own(handed_in, statement):
    source = GAME.replace("Scanner in", f"{statement}; Scanner in")
    with handed_in("java", "Game.java", {"Game.java": source}).runner() as runner:
        assert in_both_ways(runner.program, [["a"], ["a"]])[2] == 2


SCRIPT = """import os, random, sys, time
turns = random.randrange(1000)
print(os.path.exists("left"), hasattr(random, "touched"))
random.touched = True
while True:
    turns += 1
    exec(input(f"Så {turns}> "))
"""


def test_each_way_of_ending_goes_the_same_in_python(handed_in):
    plays = [
        ["a = 1", "print(a)"],
        ["print('unflushed', end=''); sys.exit()"],
        ["time.sleep(2)"],
        ["sys.stdin.read(1)", "rest of a line"],
        [],
        ["exit(3)"],
        ["print(a)"],
        [END_OF_INPUT],
        ["open('left', 'w')"],
        ["open('left', 'w'); exit()"],
        ["raise MemoryError"],
        ["pass"],
    ]
    with handed_in("python", "a.py", {"a.py": SCRIPT}).runner() as runner:
        shared, alone, starts = in_both_ways(runner.program, plays)
    assert shared == alone
    assert starts == 7  # the first, and after each that went wrong or left a file
