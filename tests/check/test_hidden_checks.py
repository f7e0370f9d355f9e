import json
from pathlib import Path

import pytest

from labgrader.grading.lab import load_lab
from tests.checking import check_one

SEED = "730418266591"
HIDDEN = (
    "mystery: {hidden: yes, points: 50, title: Quaint, hint: Riddle, send: 86753,"
    " expect: {number: 99999}}"
)
SECRETS = (SEED, "mystery", "Quaint", "Riddle", "86753", "173506", "99999")
FILES = ("--json", "r.json", "--junit", "r.xml", "--gradescope", "g.json")


def test_nothing_that_students_get_tells_of_it(check, add_checks, monkeypatch, tmp_path):
    add_checks(HIDDEN, head=f"secret_seed: {SEED}\n")
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "summary.md")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    shown = check(*FILES, "--coverage")
    document = json.loads(Path("g.json").read_text())
    hidden = document["tests"].pop()
    assert (hidden["visibility"], hidden["max_score"]) == ("hidden", 50)
    assert "86753" in hidden["output"] and document["stdout_visibility"] == "hidden"

    [replayed] = Path("cache/labgrader/results").iterdir()
    files = [Path(name).read_text() for name in ("r.json", "r.xml", "summary.md", replayed)]
    for text in (shown, json.dumps(document), *files):
        assert [secret for secret in SECRETS if secret in text] == []
    assert "Score 4 of 4 " in shown and "Score 4 of 4 " in document["output"]


def test_staff_can_ask_for_it(check, add_checks):
    add_checks(HIDDEN)
    shown = check("--hidden", "--junit", "r.xml", status=1)
    assert "Score 4 of 54" in shown and "t/mystery" in Path("r.xml").read_text()


def test_a_check_that_needs_it_is_not_green_and_does_not_name_it(check, add_checks):
    add_checks(HIDDEN, "after: {needs: mystery, expect: builds}")
    shown = check(status=1)
    assert "because a hidden check failed" in shown and "mystery" not in shown


def test_it_does_not_swallow_the_fault_that_stops_everything(check, write):
    checks = f"{{{HIDDEN}, seen: {{expect: builds}}}}"
    write("lab/lab.yaml", f"tasks: {{t: {{language: python, source: main.py, checks: {checks}}}}}")
    write("work/main.py", "print(")
    assert "Fix this first: t/seen: main.py" in check(*FILES, status=1)


@pytest.mark.parametrize("hidden", [True, False])
def test_a_program_cannot_carry_its_input_out_in_a_note(write, hidden):
    write(
        "lab/lab.yaml",
        f"""
        tasks:
          t:
            language: cpp
            source: a.cpp
            files: {{data.txt: {{text: x, also_named: "*.txt"}}}}
            checks:
              build: {{expect: builds}}
              other: {{hidden: {hidden}, send: kiwi.txt, expect: {{words: done}}}}
              last: {{expect: builds}}
        """,
    )
    main = 'int main() { char s[99]; scanf("%s", s); fopen(s, "r"); puts("done"); }'
    write("work/a.cpp", f"#include <stdio.h>\n{main} // {hidden}")
    shown = check_one(load_lab("lab"), Path("work")).result.for_student()
    assert ("kiwi" in " ".join(shown.checks[0].notes)) is not hidden
