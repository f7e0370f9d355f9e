"""`stored/` holds a file of every format, as the release of format 1 wrote or read it."""

import csv
import json
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from labgrader.cli import main
from labgrader.errors import InputError
from labgrader.grading.handin import model_tree
from labgrader.grading.lab import load_lab
from labgrader.results import read_result
from labgrader.verify.files import read_explanations, read_faults, read_samples


@pytest.fixture(autouse=True)
def _in_a_copy(tmp_path, monkeypatch):
    shutil.copytree(Path(__file__).with_name("stored"), tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def labgrader(*words, status=0):
    result = CliRunner().invoke(main, words, catch_exceptions=False)
    assert result.exit_code == status, result.output


def holds(new, old):
    """Whether `new` has all that `old` has."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


def rows(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_a_result_opens_whole():
    path = Path("class/results/student-b.json")
    assert holds(json.loads(read_result(path).to_json()), json.loads(path.read_text()))


def test_a_newer_format_is_refused_in_words():
    path = Path("class/results/student-b.json")
    path.write_text(path.read_text().replace('"format": 1', '"format": 99'))
    with pytest.raises(InputError, match="needs a newer labgrader"):
        read_result(path)


def test_a_class_folder_gives_the_same_grades_with_its_overrides():
    labgrader("export", "class", "--to", "csv", "--out", "now.csv")
    assert holds(rows("now.csv"), rows("export.csv"))
    assert [row["grade"] for row in rows("now.csv")] == ["7", "6.5", "6"]


@pytest.mark.parametrize("lab", ["lab", "kit/.labgrader/lab"])
def test_a_lab_and_its_kit_give_the_same_verdicts(lab):
    """They read a judge.py and answers.yaml. The kit has frozen.json for a model solution."""
    labgrader("check", f"./{lab}", "lab/submissions/adds-negatives", "--json", "now.json", status=1)
    now, then = (read_result(Path(p)) for p in ("now.json", "class/results/student-b.json"))
    assert [(c.id, c.verdict) for c in now.checks] == [(c.id, c.verdict) for c in then.checks]


def test_a_kit_is_brought_up_to_date_with_its_frozen_replies():
    frozen = Path("kit/.labgrader/lab/frozen.json")
    before = json.loads(frozen.read_text())["answers"]
    frozen.unlink()
    Path("lab/starter/total.py").write_text("# New.\n")
    labgrader("kit", "./lab", "--out", "kit")
    assert Path("kit/total.py").read_text() == "# New.\n"  # kit.json shows that it was not edited
    assert json.loads(frozen.read_text())["answers"]["total/doubles 0"] == before["total/doubles 0"]


def test_the_files_of_verify_open():
    lab = load_lab(Path("lab"))
    model = model_tree(lab).files
    assert [fault.fails for fault in read_faults(lab, model)] == [
        "total/builds",
        "total/adds",
        "total/generated",
        "total/negative",
    ]
    assert [each.after for each in read_explanations(lab, model)] == ["if number <= 0:"]
    assert [sample.name for sample in read_samples(lab)] == ["adds-negatives", "other-words"]
