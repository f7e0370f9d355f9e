import json
import os
import re
import shlex
import shutil
import zipfile
from pathlib import Path

import pytest

from labgrader.grading.lab import load_lab
from labgrader.sandbox import Isolation, why_not

ROOT = Path(__file__).parents[2]
needs_scratch_root = pytest.mark.skipif(
    bool(why_not(Isolation.BUBBLEWRAP)), reason="the scratch root is made with bubblewrap"
)


class Container:
    """The system with an /autograder of its own, and without the right to make namespaces."""

    def __init__(self, shell, archive):
        self._shell, self.root = shell, Path("autograder").absolute()
        with zipfile.ZipFile(archive) as packed:
            for entry in packed.infolist():
                Path(packed.extract(entry, self.root / "source")).chmod(entry.external_attr >> 16)
        shutil.copy(self.root / "source/run_autograder", self.root)
        (self.root / "results").mkdir()

    def run(self, *command, status=0):
        words = ["bwrap", "--bind", self.root, "/autograder", "--chdir", "/autograder"]
        for top in Path("/").iterdir():
            if top.is_symlink():
                words += ["--symlink", os.readlink(top), top]
            elif top.is_dir() and top.name != "autograder":
                words += ["--dev-bind", top, top]
        words += ["--cap-drop", "CAP_SYS_ADMIN"] if os.geteuid() == 0 else []
        return self._shell(*words, *command, status=status)

    def grade(self, submission):
        shutil.rmtree(self.root / "submission", ignore_errors=True)
        shutil.copytree(submission, self.root / "submission")
        self.run("/autograder/run_autograder")
        return json.loads((self.root / "results/results.json").read_text())


@needs_scratch_root
@pytest.mark.long
def test_the_two_scripts_grade_a_course_with_hidden_checks(course, labgrader, shell, write):
    assert "Keep it from students" in labgrader("kit", "course", "--out", "out", "--gradescope")
    shutil.rmtree("course")
    shutil.rmtree("base")
    container = Container(shell, "out/autograder.zip")
    assert "can be graded" in container.run("bash", "/autograder/source/setup.sh")

    write({"right/twice.pl": "print 2 * <>", "small/twice.pl": "print 2 * <> % 2000"})
    assert container.grade("right")["score"] == 7
    results = container.grade("small")
    failed = {t["name"]: t["visibility"] for t in results["tests"] if t.get("status") == "failed"}
    assert failed == {"twice/secret-own": "hidden", "secret-task/big": "hidden"}
    shown = [results["output"], *(t for t in results["tests"] if t["visibility"] == "visible")]
    assert not re.search(f"secret|4711|{course}", str(shown))

    Path("empty").mkdir()
    assert container.grade("empty")["score"] == 0

    spec = container.root / "source/lab/lab.yaml"
    spec.write_text(spec.read_text().replace("- perl", "- no-such-tool"))
    again = (container.root / "source/setup.sh").read_text()
    assert "missing: no-such-tool" in container.run("bash", "-c", again, status=3)


@needs_scratch_root
@pytest.mark.long
@pytest.mark.parametrize("lab", ["wordgames", "seminar", "crossword"])
def test_the_two_scripts_give_a_model_solution_full_marks(lab, labgrader, shell):
    labgrader("kit", lab, "--out", "ours.zip", "--gradescope")
    container = Container(shell, "ours.zip")
    container.run("bash", "/autograder/source/setup.sh")
    shutil.copytree(ROOT / "reference" / lab, "model", ignore=shutil.ignore_patterns("cheats"))
    tasks = load_lab(lab).tasks.values()
    full = sum(task.points_of(check) for task in tasks for check in task.checks.values())
    assert container.grade("model")["score"] == full


def test_the_manuals_zips_fit_gradescopes_limits(labgrader, telling_lines, unpacked):
    manual = (ROOT / "docs/gradescope.md").read_text(encoding="utf-8")
    seconds = []
    for command in re.findall(r"^labgrader (.*)", manual, re.MULTILINE):
        path = Path(re.match(r"Wrote (.*?)\. ", labgrader(*shlex.split(command)))[1])
        with zipfile.ZipFile(path) as archive:
            archive.extractall("source")
        seconds += re.findall(r"timeout \S+ (\d+)", Path("source/run_autograder").read_text())
        assert {task.limits.memory for task in load_lab("source/lab").tasks.values()} == {512}
        everything = b"".join(unpacked(path).values())
        assert not [line for line in telling_lines if line in everything]
    assert seconds == ["570", "1170"]


def test_a_labs_own_memory_limit_stands_and_is_pointed_out(write, labgrader):
    write({"ours/lab.yaml": "extends: seminar\ntasks: {sort: {limits: {memory: 2000}}}"})
    assert "sort may use 2000 MB" in labgrader("kit", "ours", "--out", "out", "--gradescope")
    assert b"memory: 2000" in zipfile.ZipFile("out/autograder.zip").read("lab/lab.yaml")
