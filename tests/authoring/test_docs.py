import json
import re
import runpy
import shlex
from pathlib import Path

import jsonschema
import pytest
import yaml

from labgrader.authoring.starting import sample_lab
from labgrader.grading.lab import load_lab

ROOT = Path(__file__).parents[2]
PAGES = ("teachers", "calculations", "judges")
MANUAL = "".join((ROOT / f"docs/{page}.md").read_text(encoding="utf-8") for page in PAGES)
BLOCKS = re.findall(r"^```(\w+)\n(?:# (\S+/\S+)\n)?(.*?)^```", MANUAL, re.MULTILINE | re.DOTALL)
FILES = {name: text for _, name, text in BLOCKS if name}


class EditorLoader(yaml.SafeLoader):
    """Editors read YAML 1.2, where `yes` and `on` are text, and keys are shown as text."""

    def construct_mapping(self, node, deep=False):
        return {str(key): value for key, value in super().construct_mapping(node, deep).items()}


EditorLoader.add_constructor(
    "tag:yaml.org,2002:bool",
    lambda _, node: {"true": True, "false": False}.get(node.value.lower(), node.value),
)


def complaints(text):
    schema = json.loads((ROOT / "docs/lab.schema.json").read_text(encoding="utf-8"))
    errors = jsonschema.Draft202012Validator(schema).iter_errors(yaml.load(text, EditorLoader))
    best = (jsonschema.exceptions.best_match([error]) for error in errors)
    return [f"{error.json_path}: {error.message[:200]}" for error in best]


def test_the_reference_and_the_schema_are_current():
    for path, text in runpy.run_path(str(ROOT / "docs/generate.py"))["generated"]().items():
        assert path.read_text(encoding="utf-8") == text, "run: python docs/generate.py"
    jsonschema.Draft202012Validator.check_schema(json.loads(text))


def test_every_spec_fits_the_schema():
    specs = {name: text for name, text in FILES.items() if name.endswith(".yaml")}
    specs["new"] = sample_lab("c")["lab.yaml"]
    specs |= {str(p): p.read_text(encoding="utf-8") for p in ROOT.glob("specs/*/*.yaml")}
    assert {name: found for name, text in specs.items() if (found := complaints(text))} == {}


@pytest.mark.parametrize(
    "check",
    [
        "{expect: number}",
        "{points: 2}",
        "{expect: exit, pionts: 2}",
        "{expect: exit, hidden: maybe}",
        "{expect: {number: {vaule: 1}}}",
        "{expect: {as_model: {send: x}}}",
    ],
)
def test_the_schema_catches_slips(check):
    lab = "tasks: {t: {language: c, source: a.c, checks: {c: %s}}}"
    assert not complaints(lab % "{expect: exit, hidden: yes, send: [1, no], files: {a: b.txt}}")
    assert complaints(lab % check)


@pytest.mark.long
def test_the_manuals_commands_work(write, labgrader):
    write(FILES)
    commands = [line for kind, _, text in BLOCKS if kind == "sh" for line in text.splitlines()]
    for command in commands:
        typed, words = re.fullmatch(r"(?:printf '(.*)' \| )?labgrader (.*)", command).groups("")
        shown = labgrader(*shlex.split(words), typed=typed.replace("\\n", "\n"))
        assert not re.search(r"^ *review ", shown, re.MULTILINE), shown
    assert "expect: {number: 42, exit: 0}" in Path("adding/lab.yaml").read_text()


def test_the_manuals_course_changes_the_bundled_lab(write, checked):
    write(FILES)
    task = load_lab("ours").tasks["wordchain"]
    assert (task.limits.cpu, task.checks["shortest"].points) == (2, 6)
    assert task.checks["ours"].hidden
    assert "wording" not in task.checks
    ours = checked(
        "ours", ROOT / "reference/wordgames", tasks=["wordchain"], only=["wordchain/ours"]
    )
    assert ours["ours"].verdict.value == "pass"
