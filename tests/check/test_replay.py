"""A student runs a failure again from the feedback page."""

from pathlib import Path

from ..gradebook.made_up import run

LAB = "tasks: {t: {language: python, source: t.py, checks: {%s}}}\n"
WRONG = "n = int(input())\nprint(0 if n == 7 else 2 * n)\n"


def feedback_for(write, lab):
    write("staff/lab.yaml", lab)
    write("class/a/t.py", WRONG)
    run("grade", "./staff", "class", "--out", "out", "--jobs", 1)
    run("export", "out", "--to", "feedback", "--out", "pages")
    return Path("pages/a.html")


def test_an_input_that_the_students_lab_lacks_still_shows_the_fault(write):
    page = feedback_for(
        write, "secret_seed: 81234567\n" + LAB % "c: {send: 7, expect: {number: 14}}"
    )
    write("kit/lab.yaml", LAB % "c: {send: 3, expect: {number: 6}}")
    write("work/t.py", WRONG)
    replay = "replay", page, "t/c", "--lab", "./kit", "--on", "work"
    said = run(*replay, code=1)
    assert "typed: 7" in said and "its fault is still there" in said
    write("work/t.py", "print(2 * int(input()))\n")
    said = run(*replay)
    assert "| 14" in said and "changed since" in said


def test_a_case_is_replayed_on_the_code_that_the_page_keeps(write):
    for name, text in {"1.in": "7\n", "1.ans": "14\n", "2.in": "1\n", "2.ans": "2\n"}.items():
        write(f"staff/data/{name}", text)
    page = feedback_for(write, LAB % "c: {cases: data/*.in, partial: yes}")
    assert "1 of 2 pass" in page.read_text()
    said = run("replay", page, "t/c", "--lab", "./staff", code=1)
    assert "as it was graded" in said and "typed: 7" in said and "Now: fail" in said
