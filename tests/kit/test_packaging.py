import csv
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pexpect
import pytest

ROOT = Path(__file__).parents[2]


def interpreter(version):
    pyenv = Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv")
    known = [shutil.which(f"python{version}"), *pyenv.glob(f"versions/{version}.*/bin/python3")]
    for python in filter(None, known):
        if subprocess.run([python, "-m", "ensurepip", "-h"], capture_output=True).returncode == 0:
            return python
    pytest.skip(f"Python {version} is not installed")


@pytest.fixture
def install(shell):
    def command_from(package, python=sys.executable):
        shell(python, "-m", "venv", "env")
        shell("env/bin/pip", "install", package)
        return Path("env/bin/labgrader").absolute()

    return command_from


@pytest.fixture
def grades_a_class(shell):
    def grade(labgrader, lab="wordgames", *options):
        shutil.rmtree("class", ignore_errors=True)
        beside = shutil.ignore_patterns("cheats", "E?")
        shutil.copytree(ROOT / "reference" / lab, "class/right", ignore=beside)
        shutil.copytree(ROOT / "specs" / lab / "starter", "class/begun")
        shell(labgrader, "grade", lab, "class", "--out", f"out-{lab}", "--jobs", "1", *options)
        with open(f"out-{lab}/grades.csv", encoding="utf-8-sig") as sheet:
            rows = {row["submission"]: row for row in csv.DictReader(sheet)}
        assert rows["right"]["score"] == rows["right"]["max_score"] != rows["begun"]["score"]
        assert "begun" in Path(f"out-{lab}/report.html").read_text(encoding="utf-8")

    return grade


def test_the_wheel_holds_the_labs_and_no_solution(wheel, unpacked, telling_lines):
    files = {name.partition("/")[2]: content for name, content in unpacked(wheel).items()}
    specs = {f"labgrader/{p.relative_to(ROOT)}" for p in ROOT.glob("specs/**/*") if p.is_file()}
    assert specs <= files.keys()
    everything = b"".join(files.values())
    assert not [line for line in telling_lines if line in everything]
    assert not [name for name in files if re.search("/(reference|submissions)/|faults.y", name)]


@pytest.mark.long
def test_an_install_from_git_grades_a_class(repository, install, grades_a_class):
    grades_a_class(install(f"git+{repository.as_uri()}"), "wordgames", "--task", "wordchain")


@pytest.mark.long
def test_a_wheel_grades_and_makes_the_kit_of_the_students_manual(
    wheel, install, grades_a_class, shell
):
    labgrader = install(wheel)
    grades_a_class(labgrader, "wordgames", "--task", "wordchain")
    manual = "".join((ROOT / f"docs/{page}.md").read_text("utf-8") for page in ("kit", "students"))
    blocks = re.findall(r"^```sh\n(.*?)^```", manual, re.MULTILINE | re.DOTALL)
    (making,) = (block for block in blocks if block.startswith("labgrader kit"))
    shell("sh", "-c", making, PATH=f"{labgrader.parent}:{os.environ['PATH']}")
    shutil.rmtree("env")
    kit = Path("wordgames-kit").rename("my lab's $HOME å")

    shown = {}
    for line in "".join(block for block in blocks if block != making).splitlines():
        command = line.partition("#")[0].strip()
        if command == "make watch":
            with pexpect.spawn(command, cwd=kit, timeout=300) as watching:
                watching.expect("Waiting for a save")
                watching.sendintr()
                watching.expect(pexpect.EOF)
        else:
            status = 0 if command == "make doctor" else 2 if command.startswith("make") else 1
            shown[command] = shell("sh", "-c", command, cwd=kit, status=status)
    assert "Installing labgrader" in shown.pop("make check")
    assert not re.search("Installing|Traceback|^ +error", "".join(shown.values()), re.MULTILINE)
    assert "hangman" not in shown["make check TASK=wordchain"]
    assert "can be graded" in shown["make doctor"]

    shutil.copy(ROOT / "reference/wordgames/wordchain.cpp", kit)
    assert "Score 8 of 8" in shell("make", "check", "TASK=wordchain", cwd=kit)
    assert "came with a kit" in shell(".venv/bin/labgrader", "new", "x", cwd=kit, status=2)


@pytest.mark.long
@pytest.mark.parametrize("version", ["3.10", "3.11", "3.12", "3.13"])
def test_every_supported_python_grades_every_lab(version, wheel, install, grades_a_class, shell):
    labgrader = install(wheel, interpreter(version))
    assert f"Python {version}." in shell(labgrader, "doctor")
    for lab in ("wordgames", "seminar", "crossword"):
        grades_a_class(labgrader, lab)
    for words in (["new", "a"], ["verify", "a"], ["kit", "a", "--out", "kit"]):
        shell(labgrader, *words)
