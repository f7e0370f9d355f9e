import json
import shutil
import subprocess
import sys
import unicodedata

import pytest

from labgrader.errors import InputError
from labgrader.gradebook import ClassFolder
from labgrader.results import Lateness, Student

from .made_up import NASTY, check, counted, failing, graded, grades, publish, result, table


def stamps(path):
    files = (file for file in path.glob("re*/*") if file.is_file())
    return {str(file.relative_to(path)): file.stat().st_ino for file in files}


def test_every_name_gets_a_safe_file_of_its_own(tmp_path):
    names = ["group-07", "Ann", "ann", "é", "e\u0301", "../up", "a/b", "a_b", "", ".", "con", NASTY]
    names += ["å" * 300, "å" * 301, "two\nlines", "bad\udcff", "-rf"]
    folder = graded(tmp_path / "out", *map(result, names))
    files = [file.name for file in (tmp_path / "out/results").iterdir()]
    assert {"group-07.json", "Ann.json"} < set(files)
    assert len({unicodedata.normalize("NFC", file).casefold() for file in files}) == len(names)
    assert counted(folder) == [result(name) for name in names]
    assert [path.name for path in tmp_path.iterdir()] == ["out"]


def test_a_name_keeps_its_file_when_a_lookalike_arrives(tmp_path):
    graded(tmp_path, result("ann"))
    graded(tmp_path, result("Ann"), result("ann"))
    assert json.loads((tmp_path / "results/ann.json").read_text())["submission"] == "ann"


def test_open_work_is_blank_and_never_zero(tmp_path):
    open_advice = check("game/tips", "review", 0, kind="advice")
    results = (
        result("a", open_advice),
        failing("b", verdict="review"),
        failing("c", verdict="error"),
    )
    folder = graded(tmp_path, *results, unfinished=["d"], missing=[Student(name="Student E")])
    rows = table(tmp_path / "grades.csv")
    assert [(row["status"], row["grade"], row["score"], row["game/rules"]) for row in rows] == [
        ("graded", "10", "10", "4"),
        ("pending", "", "", ""),
        ("not graded", "", "", ""),
        ("not graded", "", "", ""),
        ("no hand-in", "", "", ""),
    ]
    summary = publish(folder)
    assert (summary.graded, summary.pending, summary.ungraded, summary.missing) == (1, 1, 2, 1)


def test_results_of_an_earlier_run_are_kept_but_not_counted(tmp_path):
    graded(tmp_path, result("stays"), result("interrupted"), result("gone"))
    folder = graded(tmp_path, result("stays"), unfinished=["interrupted"])
    assert grades(tmp_path) == {"stays": "10", "interrupted": ""}
    assert [each.submission for each in counted(folder)] == ["stays"]
    assert (tmp_path / "results/earlier/gone.json").exists()
    assert not (tmp_path / "report/gone.html").exists()


def test_only_what_has_changed_is_written(tmp_path):
    graded(tmp_path, result("a"), result("b"))
    before = stamps(tmp_path)
    graded(tmp_path, result("a"), result("b"))
    assert stamps(tmp_path) == before
    graded(tmp_path, result("a"), failing("b"))
    changed = {name for name, stamp in stamps(tmp_path).items() if stamp != before[name]}
    assert changed == {"results/b.json", "report/b.html"}


def test_publishing_nothing_new_loads_no_page_library(tmp_path):
    graded(tmp_path, result("a"))
    script = (
        "import sys; from labgrader.gradebook import ClassFolder, publishing;"
        "publishing.refresh(ClassFolder(sys.argv[1]));"
        "print({'jinja2', 'pygments', 'numpy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script, tmp_path]) == b"set()\n"


@pytest.mark.parametrize("lost", ["report.html", "grades.csv", "report/a.html"])
def test_a_deleted_file_comes_back(tmp_path, lost):
    folder = graded(tmp_path, result("a"))
    (tmp_path / lost).unlink()
    publish(folder)
    assert (tmp_path / lost).exists()


def test_the_index_is_not_needed(tmp_path):
    folder = graded(tmp_path, result("a"))
    (tmp_path / ".index/rows.json").write_text("{broken")
    assert publish(folder).graded == 1
    shutil.rmtree(tmp_path / ".index")
    assert publish(folder).graded == 1


def test_another_lab_needs_another_folder(tmp_path):
    with pytest.raises(InputError, match="holds the grades of the lab lab"):
        graded(graded(tmp_path, result("a")).path, result("a"), lab="other")


@pytest.mark.parametrize(
    ("text", "message"),
    [('{"format": 3}', "newer labgrader"), ("{", "class.json:1"), ('{"format": 1}', "lab: ")],
)
def test_a_bad_class_file_is_explained(tmp_path, text, message):
    (tmp_path / "class.json").write_text(text)
    with pytest.raises(InputError, match=message):
        publish(ClassFolder(tmp_path))


def test_late_penalty_and_pass_fail(tmp_path):
    late = Lateness(seconds=90000, penalty=0.25)
    bonus_failed = check("extra/more", "fail", kind="bonus")
    graded(
        tmp_path,
        failing("late", late=late),
        result("passes", bonus_failed, scheme="pass-fail", late=late),
        failing("fails", scheme="pass-fail"),
    )
    assert grades(tmp_path) == {"late": "4.5", "passes": "pass", "fails": "fail"}


def test_causes_and_the_warning_about_an_unfair_check(tmp_path):
    results = [failing(f"s{n}", "counts letters" if n > 1 else "crashes") for n in range(9)]
    summary = publish(graded(tmp_path, *results, result("right")))
    causes = [(cause.check, cause.cause, len(cause.submissions)) for cause in summary.causes]
    assert causes == [("game/rules", "counts letters", 7), ("game/rules", "crashes", 2)]
    [warning] = summary.warnings
    assert "9 of 10 (90%) fail game/rules" in warning
    assert not publish(graded(tmp_path, *results[:3], *map(result, "abcdefg"))).warnings
    assert not publish(graded(tmp_path, *results[:2])).warnings


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@a", "\t=1", " =1", "＝1"])
def test_no_name_is_a_formula(tmp_path, name):
    graded(tmp_path, result(name, students=[Student(name=name)]), result("a;=1"))
    row = table(tmp_path / "grades.csv")[0]
    assert row["submission"] == row["students"] == f"'{name}"
    assert '"a;=1"' in (tmp_path / "grades.csv").read_text()
