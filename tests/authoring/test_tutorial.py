import json
import re
import shlex
import shutil
import subprocess
from fnmatch import fnmatch
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples/guessing"
TUTORIAL = (ROOT / "docs/tutorial.md").read_text(encoding="utf-8")
BLOCKS = re.findall(r"^```(\w+)\n(?:# (\S+/\S+)\n)?(.*?)^```", TUTORIAL, re.MULTILINE | re.DOTALL)


def test_the_files_shown_are_the_examples():
    paths = [EXAMPLE / "lab.yaml", EXAMPLE / "judge.py", *(EXAMPLE / "reference").glob("*.*")]
    kept = {str(p.relative_to(EXAMPLE.parent)): p.read_text(encoding="utf-8") for p in paths}
    assert {name: text for _, name, text in BLOCKS if name} == kept


@pytest.mark.long
def test_the_walk_goes_as_told(write, labgrader):
    shutil.copytree(EXAMPLE, "examples/guessing")
    shown = ""
    for kind, name, text in BLOCKS:
        if name:
            write({name: text})
        elif kind == "text":
            assert set(text.splitlines()) <= set(shown.splitlines()), shown
        else:
            for command in text.splitlines():
                if command.startswith("labgrader "):
                    shown = labgrader(*shlex.split(command)[1:])
                else:
                    subprocess.run(command, shell=True, check=True)

    assert Path("results/report.html").is_file()
    assert Path("kit/Makefile").is_file()
    assert not [path for path in Path("kit").rglob("*") if path.name in ("guess.py", "faults.yaml")]

    expected = yaml.safe_load((EXAMPLE / "submissions/expected.yaml").read_text(encoding="utf-8"))
    graded = {path.stem: path for path in Path("results/results").glob("*.json")}
    assert graded.keys() == expected["submissions"].keys()
    for student, due in expected["submissions"].items():
        for check in json.loads(graded[student].read_text(encoding="utf-8"))["checks"]:
            verdict = next((due[ids] for ids in due if fnmatch(check["id"], ids)), "pass")
            assert check["verdict"] == verdict, (student, check["id"])
