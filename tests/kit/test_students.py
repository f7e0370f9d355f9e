import json
import os
import shutil
import sys
from pathlib import Path

import pytest
import yaml

from labgrader.grading.lab import load_lab
from labgrader.spec.data import content_of
from labgrader.spec.reading import bundled_labs
from tests.checking import check_one

ROOT = Path(__file__).parents[2]
IN_KIT = Path("kit/.labgrader/lab")
PERL = """
    languages: {perl: {suffixes: .pl, run: [perl, "{source}"]}}
    tasks: {t: {language: perl, source: main.pl, checks: {c: %s}}}
"""


def verdicts():
    result = check_one(load_lab(IN_KIT), Path("kit")).result
    return {check.id.partition("/")[2]: check.verdict.value for check in result.checks}


def without_paths(lab):
    return json.loads(
        lab.spec.model_dump_json(exclude={"name"}),
        object_hook=lambda keys: {k: v for k, v in keys.items() if k not in ("path", "answer")},
    )


def data_of(lab):
    files = ((name, file) for task in lab.tasks.values() for name, file in task.files.items())
    return [(name, content_of(file)) for name, file in files]


@pytest.mark.parametrize("name", bundled_labs())
def test_a_bundled_kit_has_the_same_checks_and_the_skeletons(name, bundled_kit):
    Path("kit").symlink_to(bundled_kit(name))
    lab, copy = load_lab(name), load_lab(IN_KIT)
    assert (copy.name, without_paths(copy)) == (name, without_paths(lab))
    assert data_of(copy) == data_of(lab)
    for skeleton in (ROOT / "specs" / name / "starter").iterdir():
        assert Path("kit", skeleton.name).read_bytes() == skeleton.read_bytes()


@pytest.mark.parametrize(
    "name", ["seminar", "crossword", pytest.param("wordgames", marks=pytest.mark.long)]
)
def test_the_model_solution_passes_in_a_kit(name, bundled_kit):
    shutil.copytree(bundled_kit(name), "kit")
    beside = shutil.ignore_patterns("cheats", "faults.yaml", "survivors.yaml")
    shutil.copytree(ROOT / "reference" / name, "kit", ignore=beside, dirs_exist_ok=True)
    result = check_one(load_lab(IN_KIT), Path("kit")).result
    assert result.score >= result.max_score > 0


def test_a_word_list_comes_unpacked_and_with_its_copyright(bundled_kit):
    Path("kit").symlink_to(bundled_kit("wordgames"))
    assert b"\ncode\n" in Path("kit/dictionary.txt").read_bytes()
    assert (IN_KIT / "data/english.copyright.txt").exists()


def test_an_adapted_lab_with_own_judges_stands_alone(course, labgrader, write):
    labgrader("kit", "course", "--out", "kit")
    shutil.rmtree("base")
    shutil.rmtree("course")
    shown = sorted(name for name in os.listdir("kit") if not name.startswith("."))
    assert shown == ["Makefile", "README.md", "answers.yaml", "twice.pl", "words.txt"]
    assert Path("kit/words.txt").read_text() == "fig\nkiwi\n"
    assert load_lab(IN_KIT).tasks["twice"].checks["even"].needs == ("small",)

    answers = Path("kit/answers.yaml").read_text().replace("why:", "why: It is quick.")
    write({"kit/twice.pl": "$n = <>; print $n + $n", "kit/answers.yaml": answers})
    assert verdicts() == dict.fromkeys(["small", "even", "generated", "listed", "why"], "pass")
    write({"kit/twice.pl": "print 2 * <> % 41"})
    assert [name for name, v in verdicts().items() if v == "fail"] == ["generated", "listed"]


def test_odd_values_keep_their_meaning(write, labgrader):
    odd = r"""["1", 1, no, 010, "", " a ", "a: b", "#", "å😀", "x\ny", "\u2028", ~, "<<", ^D]"""
    write({"my lab: å/lab.yaml": PERL % f"{{send: {odd}, expect: exit}}"})
    labgrader("kit", "my lab: å", "--out", "kit")
    assert without_paths(load_lab(IN_KIT)) == without_paths(load_lab("my lab: å"))
    assert load_lab(IN_KIT).name == "my lab: å"
    assert '- "1"\n          - 1\n' in (IN_KIT / "lab.yaml").read_text(encoding="utf-8")


def test_the_starters_own_makefile_and_readme_are_added_to(write, labgrader, shell):
    starter = {"lab/starter/Makefile": "all:\n\t@echo built", "lab/starter/README.md": "Our own."}
    write({"lab/lab.yaml": PERL % "{expect: exit}", **starter})
    labgrader("kit", "lab", "--out", "kit")
    assert shell("make", cwd="kit") == "built\n"
    assert "labgrader check" in shell("make", "-n", "check", cwd="kit")
    assert Path("kit/README.md").read_text().startswith("Our own.\n\n# lab")


def test_a_lab_with_only_hidden_checks_is_refused(write, labgrader):
    write({"lab/lab.yaml": PERL % "{expect: exit, hidden: yes}"})
    assert "every check is hidden" in labgrader("kit", "lab", "--out", "kit", status=2)


def test_a_judge_whose_file_would_be_missing_is_refused(course, labgrader):
    judge = Path("course/judge.py")
    judge.write_text(judge.read_text().replace('"listed.txt"', '("listed" + ".txt")'))
    said = labgrader("kit", "course", "--out", "kit", status=2)
    assert "twice/listed cannot run in a kit" in said
    assert "trial.data" in said


def test_the_workflows_are_valid_and_run_what_make_does(labgrader, shell):
    labgrader("kit", "wordgames", "--out", "kit")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    shell(shutil.which("actionlint", path=path), "kit/.github/workflows/check.yml")
    github = yaml.safe_load(Path("kit/.github/workflows/check.yml").read_text())["jobs"]["check"]
    gitlab = yaml.safe_load(Path("kit/.gitlab-ci.yml").read_text())["check"]
    setup, check = map(str.strip, shell("make", "-n", "check", cwd="kit").splitlines())
    assert [step["run"].strip() for step in github["steps"] if "run" in step][1:] == [setup, check]
    report = gitlab["artifacts"]["reports"]["junit"]
    assert list(map(str.strip, gitlab["script"])) == [setup, f"{check} --junit {report}"]
    assert gitlab["artifacts"]["when"] == "always"


def test_a_kit_survives_git_and_is_not_taken_for_the_students_work(labgrader, write, shell):
    write({"ours/lab.yaml": "extends: crossword", "ours/starter/.gitignore": "*.whl\ndata/\n.*"})
    labgrader("kit", "ours", "--out", "kit")
    shell("git", "init", cwd="kit")
    shell("git", "add", ".", cwd="kit")
    assert (
        ".labgrader" not in shell("git", "status", "--ignored", "-s", cwd="kit").partition("!!")[2]
    )
    (source,) = check_one(load_lab("ours"), Path("kit"), only=["crossword/load"]).result.sources
    assert source.path == "crossword.pl"
    assert not [path for path in (*source.files, *source.passed_over) if ".labgrader" in path]
