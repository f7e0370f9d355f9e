import re
import shlex
import shutil
from pathlib import Path

import pytest

from .course import grade, hand_in, write
from .made_up import run, table

ROOT = Path(__file__).parents[2]
SHEET = "Student,ID,Section,Word chain and evil hangman (7)\nPoints Possible,,,26\ngroup-07,1,X,\n"


def commands(page):
    blocks = re.findall(r"^```sh\n(.*?)^```", (ROOT / page).read_text(), re.M | re.S)
    lines = (shlex.split(line, comments=True) for line in "".join(blocks).splitlines())
    return [words[1:] for words in lines if words[0] == "labgrader"]


@pytest.mark.long
def test_the_commands_of_the_readme_and_the_assistants_page_work(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in ("my-solution", "class/group-07"):
        shutil.copytree(ROOT / "submissions/wordgames/terse", folder)
    shutil.make_archive("submissions", "zip", "class")
    Path("gradebook.csv").write_text(SHEET)
    shutil.copytree(ROOT / "examples/nim", "examples/nim")
    shutil.copy("examples/nim/reference/nim.py", "my-nim.py")
    shutil.copytree("examples/nim/reference", "nim/ann")
    shutil.make_archive("class", "zip", "nim")
    for words in commands("README.md") + commands("docs/assistants.md"):
        if words[0] != "serve":  # it runs until it is stopped, and has tests of its own
            run(*words)
    assert list(table(Path("upload.csv"))[-1].values())[-1] == "26"
    assert len(list(Path("feedback").iterdir())) == 1
    assert list(Path("lab2/overrides").rglob("*.json"))


def test_the_commands_of_the_terms_page_work(course):
    write("roster.csv", "name,login\nAnn Ek,annek\nBo Al,boal\n")
    hand_in("class/boal")
    for lab in "lab1", "lab2":
        grade("--roster", "roster.csv", out=lab)
    shutil.make_archive("newer", "zip", "class")
    shutil.make_archive("mail/lab2", "zip", hand_in("work", a=0))
    for words in commands("docs/term.md"):
        run(*words)
    assert [row["total"] for row in table(Path("term.csv"))] == ["5", "20"]
