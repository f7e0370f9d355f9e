import os
import sys
import textwrap
from pathlib import Path

import pexpect
import pytest

from labgrader.authoring.yaml_text import SavedFile, as_yaml, inline, with_scenario
from labgrader.spec.nodes import parse_yaml

LAB = """\
# Grön lab
languages: {perl: {suffixes: .pl, run: [perl, "{source}"]}}
tasks:
  t:
    language: perl
    source: main.pl
    checks:
      builds: {expect: builds}  # stays
"""


@pytest.mark.parametrize(
    ("model", "typed", "recorded", "reworded"),
    [
        (
            'for (1, 2) { print "Number $_ (1-99): "; push @n, <> + 0 }'
            'print "$n[0] + $n[1] = ", $n[0] + $n[1], "\\nAdder 2.0\\n"',
            "3\n4\n",
            ["send: [3, 4]", "expect: {number: 7, exit: 0}"],
            "print <> + <>",
        ),
        (
            'while (<>) { chomp; print "Backwards: ", scalar reverse, "\\n" }',
            "stop\nno: x\n",
            ["steps:", "- send: stop", "expect: {words: pots}", "- send: 'no: x'"],
            'while (<>) { chomp; print scalar reverse, " it is\\n" }',
        ),
        (
            '$n = <>; print "P: ", join " ", grep { $p = $_; !grep $p % $_ == 0, 2..$p-1 } 2..$n',
            "10\n",
            ["expect: {numbers: [2, 3, 5, 7], exit: 0}"],
            '<>; print "2, 3, 5 and 7"',
        ),
        (
            '$sum += $_ while <>; print "Sum $sum"',
            "5\n6",
            ["send: [5, 6, ^D]", "expect: {number: 11, exit: 0}"],
            '$sum += $_ while <>; print "$sum in all"',
        ),
        (
            'print <> % 2 ? "odd" : "even"',
            "7\n",
            ["expect: {classifies: {answer-1: [7], answer-2: [6, 10]}}"],
            'print <> % 2 ? "udda" : "jamnt"',
        ),
    ],
    ids=["number", "words", "list", "end of input", "choice of words"],
)
def test_answers_are_kept_and_wording_is_free(
    labgrader, write, checked, model, typed, recorded, reworded
):
    programs = {"reference": model, "other": reworded, "echo": "print while <>"}
    write({"lab.yaml": LAB, **{f"{name}/main.pl": code for name, code in programs.items()}})
    assert "Added to t/recorded-1 in lab.yaml" in labgrader("record", typed=typed).replace(
        f"{Path.cwd()}/", ""
    )
    text = Path("lab.yaml").read_text(encoding="utf-8")
    assert text.startswith(LAB)
    assert all(f"{line}\n" in text for line in recorded), text
    assert checked(".", "other")["recorded-1"].verdict.value == "pass"
    assert checked(".", "echo")["recorded-1"].verdict.value == "fail"


def test_recording_on_a_terminal_into_a_task_file(write):
    head, task = LAB.split("  t:\n")
    model = '$| = 1; print "Side: "; print "Area ", <> ** 2, "\\n"'
    write({"lab.yaml": head + "  t: t.yaml\n", "t.yaml": task, "reference/main.pl": model})
    command = ["-m", "labgrader", "record", "--check", "area"]
    terminal = pexpect.spawn(sys.executable, command, env=os.environ, timeout=60)
    terminal.expect("Side: ")
    terminal.sendline("9")
    terminal.expect("Area 81")
    terminal.expect(pexpect.EOF)
    assert terminal.wait() == 0
    assert "  area:\n    scenarios:\n      - send: 9\n" in Path("t.yaml").read_text()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_stays_as_its_editor_saved_it(tmp_path, encoding):
    saved = f"# It’s ours\n{LAB}".replace("\n", "\r\n").encode(encoding)
    (tmp_path / "lab.yaml").write_bytes(saved)
    file = SavedFile.read(tmp_path / "lab.yaml")
    edited = with_scenario(file, ["tasks", "t", "checks", "new"], {"send": "å"})
    assert edited.startswith(saved)
    assert edited.decode(encoding).endswith("          - send: å\r\n")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "c:\n  scenarios:\n    - expect: exit  # one\n# next\nd: {}",
            "c:\n  scenarios:\n    - expect: exit  # one\n    - send: NEW\n# next\nd: {}\n",
        ),
        (
            "c:\n  points: 2\n  # why\n  send: |\n    1\n  expect: exit  # one\nd: {}\n",
            "c:\n  points: 2\n  # why\n  scenarios:\n    - send: |\n        1\n"
            "      expect: exit # one\n    - send: NEW\nd: {}\n",
        ),
        (
            "b:\n  send: &two [010, True, '1', no, ~]\n  args: *two\n\n# the end\n",
            "b:\n  send: &two [010, True, '1', no, ~]\n  args: *two\n"
            "c:\n  scenarios:\n    - send: NEW\n\n# the end\n",
        ),
        ("c: {expect: exit}\n", "c: {scenarios: [expect: exit, send: NEW]}\n"),
    ],
    ids=["a list", "a single scenario", "a new check", "in brackets"],
)
def test_comments_and_values_stay(tmp_path, before, after):
    (tmp_path / "t.yaml").write_text(before)
    edited = with_scenario(SavedFile.read(tmp_path / "t.yaml"), ["c"], {"send": "NEW"})
    assert edited.decode() == after


def test_any_typed_line_is_read_back_the_same():
    lines = ["", " a ", "-", "-5", "a: b", "#", "[", "no", "'\"\\", "\t", "å\u2028", "1,5", "*a"]
    assert parse_yaml(as_yaml(inline(lines)), Path("x"), []) == lines


@pytest.mark.parametrize(
    ("model", "words", "said"),
    [
        ("<>; print rand", [], "differently each time"),
        ('<>; print "Thanks"', [], "No answer was found"),
        ("<>; kill 11, $$", [], "crashed"),
        ("print 2 * <>", ["--check", "a b"], "only letters"),
        ("print 2 * <>", ["--task", "u"], "no task `u`"),
        ("print 2 * <>", ["--check", "wrong"], "lab.yaml is unchanged"),
    ],
)
def test_nothing_is_written_when_it_cannot_be_right(labgrader, write, model, words, said):
    lab = LAB + textwrap.indent("wrong:\n  send: 1\n  expect: {number: 5}\n", " " * 6)
    write({"lab.yaml": lab, "reference/main.pl": model})
    assert said in labgrader("record", *words, typed="4\n", status=2)
    assert Path("lab.yaml").read_text(encoding="utf-8") == lab
