"""Nothing that is handed in is passed over in silence."""

import html
import json

import pytest

RIGHT = "print(int(input()) + int(input()))\n"
WRONG = RIGHT.replace("+", "*")
C = '#include <stdio.h>\nint main() { int a, b; scanf("%d %d", &a, &b); printf("%d\\n", a + b); }'
TWO = "builds: {expect: builds}, sum: {send: [12, 30], expect: {number: 42}}"
OTHER = "  u: {language: python, source: ps1a.py, checks: {builds: {expect: builds}}}"


def notebook(*cells):
    code = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    text = {"cell_type": "markdown", "metadata": {}, "source": "It's (not code"}
    listed = [text, *({**code, "source": cell.splitlines(True)} for cell in cells)]
    return json.dumps({"nbformat": 4, "nbformat_minor": 2, "metadata": {}, "cells": listed})


@pytest.mark.parametrize(
    ("source", "name", "text"),
    [
        (
            "add.py",
            "add.ipynb",
            notebook("%matplotlib inline\n!pip list", "%%bash\nls -l /", RIGHT),
        ),
        ("add.py", "Untitled.ipynb", notebook("n = (7\n     % 2)", RIGHT)),
        ("add.ipynb", "add.ipynb", notebook(RIGHT)),
        ("add.py", "add.py.txt", RIGHT.encode("utf-16")),
        ("'*.py'", "mine.py-1.txt", RIGHT),
        ("add.py", "onlinetext.html", f"<p>if 1 &lt; 2:</p>\n<p>&nbsp; {RIGHT}</p>"),
        ("add.py", "text.html", f"<h1>Lab: A</h1><p>Here it's:</p><pre>{RIGHT}</pre>"),
    ],
)
def test_code_in_another_kind_of_file_is_read_and_named(handed_in, source, name, text):
    graded = handed_in("python", source, {name: text})
    assert graded.verdicts == "pass" and name in " ".join(graded.check.notes)


def test_a_text_file_is_graded_as_any_source(handed_in):
    assert handed_in("python", "add.py", {"add.py.txt": WRONG}).verdicts == "fail"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("add.ipynb", notebook("int(input()) + int(input())")),
        ("add.ipynb", "{not JSON"),
        ("report.pdf", "%PDF"),
        ("photo.jpg", b"\xff\xd8"),
        ("link.html", "<meta http-equiv='Refresh' content='0; url=https://example.edu/a'>"),
        ("README.md", "https://example.edu/me/lab"),
        ("onlinetext.html", "<p>See my repository</p>"),
        ("Add.java", "class Add {}"),
        ("answer.txt", RIGHT),
    ],
)
def test_what_could_be_the_source_is_held_as_one_case(handed_in, name, text):
    checks = handed_in("python", "add.py", {name: text}, checks=TWO).result.checks
    assert {(c.verdict.value, c.held, c.summary) for c in checks} == {
        ("review", True, checks[0].summary)
    }
    assert name in checks[0].summary


@pytest.mark.parametrize(
    ("files", "verdicts"),
    [
        ({"1b.py": RIGHT}, "pass pass"),
        ({"1b.py": WRONG}, "review pass"),
        ({"second.py": RIGHT}, "review pass"),
        ({"ps1b.docx": "PK"}, "review pass"),
        ({}, "fail pass"),
        ({"helper.py": "", "ps1a.py": "import helper", "README.md": "No time"}, "fail pass"),
        ({"handout.pdf": "%PDF"}, "fail pass"),
    ],
)
def test_a_near_name_costs_nothing_but_no_attempt_fails(handed_in, files, verdicts):
    graded = handed_in("python", "ps1b.py", {"ps1a.py": "", **files}, more=OTHER)
    assert graded.verdicts == verdicts
    assert len(files) != 1 or next(iter(files)) in str(graded.check)


@pytest.mark.parametrize(
    ("language", "source", "files", "verdict"),
    [
        ("python", "add.py", {"add.py": WRONG, "add-1.py": RIGHT}, "review"),
        ("python", "add.py", {"add.py": RIGHT, "add (2).py": WRONG}, "review"),
        ("python", "add.py", {"add.py": RIGHT, "add_v2.py": RIGHT + "pass"}, "pass"),
        ("python", "add.py", {"add.py": RIGHT, "add_old.py": WRONG}, "pass"),
        ("python", "add.py", {"add.py": RIGHT, "add.ipynb": notebook("x = 1")}, "pass"),
        ("python", "add.py", {"add.py": "pass", "add.ipynb": notebook(RIGHT)}, "review"),
        ("python", "'*.py'", {"add.py": WRONG, "add-1.py": RIGHT}, "review"),
        ("python", "'*.py'", {"util.py": "", "work.ipynb": notebook(RIGHT)}, "review"),
        ("python", "add.py", {"add.py": "pass", "mine.py": RIGHT}, "review"),
        ("python", "a.py", {"a.py": "import b", "b.py": WRONG, "b-1.py": RIGHT}, "review"),
        ("c", "add.c", {"add.c": C.replace("a + b", "a"), "add-1.c": C}, "review"),
        ("[python, c]", "[add.py, add.c]", {"add.py": WRONG, "add.c": C}, "review"),
    ],
)
def test_both_versions_of_a_file_are_named(handed_in, language, source, files, verdict):
    graded = handed_in(language, source, files)
    assert graded.verdicts == verdict
    assert all(name in str(graded.check) for name in list(files)[-2:])


def test_a_helper_is_no_version_whatever_its_name(handed_in):
    graded = handed_in("python", "add.py", {"add.py": "import add_v2", "add_v2.py": RIGHT})
    assert (graded.verdicts, graded.check.notes) == ("pass", ())


def test_the_student_chooses_the_language(handed_in):
    for files in (
        {"add.py": RIGHT},
        {"add.c": C},
        {"onlinetext.html": f"<pre>{html.escape(C)}</pre>"},
    ):
        assert handed_in("[python, c]", "[add.py, add.c]", files).verdicts == "pass"


def test_a_scratch_notebook_is_no_rival(handed_in):
    for text, verdict in ((RIGHT, "pass"), (WRONG, "fail")):
        graded = handed_in("python", "'*.py'", {"add.py": text, "try.ipynb": notebook("x = 1")})
        assert graded.verdicts == verdict
        assert graded.result.sources[0].passed_over == ("try.ipynb",)
