import contextlib
from textwrap import dedent

import pytest
import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from labgrader.errors import InputError
from labgrader.grading.lab import load_lab
from labgrader.spec.models import Check, LabSpec, Scenario, Task
from labgrader.spec.nodes import SpecError
from labgrader.spec.reading import bundled_labs

LAB = """\
title: Övning
tasks:
  greet:
    language: cpp
    source: greet.cpp
    files: {words.txt: words.txt}
    limits: {cpu: 2}
    checks:
      build: {expect: builds}
      name:
        points: 2.5
        needs: build
        send: [no, 010]
        expect: {says: {word: on}}
      bye:
        scenarios:
          - steps:
              - {send: q, expect: {says: {word: bye, times: 2}}}
"""
JUDGE = '''\
from labgrader.api import Spec, judge

class Saying(Spec):
    word: str
    """What it says."""
    times: int = 1

@judge
def says(trial, saying: Saying):
    pass
'''


def write(folder, lab=LAB, **files):
    folder.mkdir(exist_ok=True)
    for name, text in {"lab.yaml": lab, "judge.py": JUDGE, "words.txt": "a", **files}.items():
        (folder / name).write_bytes(text if isinstance(text, bytes) else dedent(text).encode())
    return folder


def problems(folder):
    with pytest.raises(SpecError) as raised:
        load_lab(folder)
    return str(raised.value).replace(f"{folder}/", "").split("\n")


def step_of(lab, check):
    step = lab.tasks["greet"].checks[check].scenarios[0].all_steps[0]
    return step.send, step.expect["says"].word


def test_values_get_the_type_that_the_model_or_the_judge_asks_for(tmp_path):
    lab = load_lab(write(tmp_path))
    assert step_of(lab, "name") == (("no", "010"), "on")
    checks = lab.tasks["greet"].checks
    assert checks["name"].points == 2.5 and lab.name == tmp_path.name
    assert checks["bye"].scenarios[0].steps[0].expect["says"].times == 2


@pytest.mark.parametrize("name", bundled_labs())
def test_the_bundled_labs_load(name):
    assert load_lab(name).is_bundled


@pytest.mark.parametrize("encoding", ["utf-8-sig", "latin-1", "utf-16"])
@pytest.mark.parametrize("newline", ["\r\n", "\r", "  \n"])
def test_a_lab_is_the_same_however_it_was_saved(tmp_path, encoding, newline):
    clean = load_lab(write(tmp_path)).spec
    saved = {"lab.yaml": LAB, "judge.py": JUDGE}
    write(tmp_path, **{n: t.replace("\n", newline).encode(encoding) for n, t in saved.items()})
    assert repr(load_lab(tmp_path).spec) == repr(clean)


def test_every_mistake_in_every_file_is_told_in_one_run(tmp_path):
    lab = """\
        titel: x
        grading: marks
        tasks:
          one: one.yaml
          two: nowhere.yaml
          three: broken.yaml
          my task: {language: c, source: [], checks: {}}
    """
    task = """\
        language: c++
        files: {words.txt: wrods.txt, ../up: {text: x}}
        limits: {cpu: 0, disk: 999}
        checks:
          a:
            points: 1,5
            hidden: maybe
            needs: b
            expect: {sais: x}
          b:
            title: [x]
          c:
            send: x
          d:
            send: x
            scenarios:
              - points: 1
                expect: {says: {wort: x, times: many}}
          e: remove
    """
    write(tmp_path, lab, **{"one.yaml": task, "broken.yaml": "a:\n\tb: 1"})
    assert problems(tmp_path) == [
        "broken.yaml:2: is indented with a tab; YAML needs spaces",
        "lab.yaml:1: `titel` is not a known key; did you mean `title`?",
        "lab.yaml:2: `grading` should be 'points' or 'pass-fail', not `marks`",
        "lab.yaml:4: `source` is missing in `one`",
        "lab.yaml:5: there is no task file `nowhere.yaml`",
        "lab.yaml:7: `checks` should hold at least 1",
        "lab.yaml:7: `my task`: a name may hold only letters, digits, - and _",
        "lab.yaml:7: `source` should hold at least 1",
        "one.yaml:1: there is no language `c++`; choose from c, cpp, haskell, java, prolog, python",
        "one.yaml:2: `../up`: must be a file name within the program's folder",
        "one.yaml:2: there is no file `wrods.txt`",
        "one.yaml:3: `cpu` should be more than 0, not `0`",
        "one.yaml:3: `disk` should be at most 256, not `999`",
        "one.yaml:6: `points` should be a number, not `1,5`",
        "one.yaml:7: `hidden` should be yes or no, not `maybe`",
        "one.yaml:8: `needs`: no earlier check is named `b`",
        "one.yaml:9: there is no judge `sais`; did you mean `says`?",
        "one.yaml:10: `expect` is missing in `b`",
        "one.yaml:11: `title` should be text (put it in quotes if it holds `: `, `[` or `{`)",
        "one.yaml:13: a scenario needs an `expect`, or it could not fail",
        "one.yaml:15: `send` stands beside `scenarios`; move it into one of them",
        "one.yaml:17: `points` does not belong here; is it indented right?",
        "one.yaml:18: in `says`: `times` should be a whole number, not `many`",
        "one.yaml:18: in `says`: `word` is missing",
        "one.yaml:18: in `says`: `wort` is not a known key; did you mean `word`?",
        "one.yaml:19: no lab that this one extends has a `e` to remove",
    ]


@pytest.mark.parametrize(
    ("files", "told"),
    [
        ({"lab.yaml": "format: 2\nnew: x"}, "lab.yaml:1: format 2 needs a newer labgrader"),
        ({"lab.yaml": ""}, "lab.yaml:1: `tasks` is missing"),
        ({"lab.yaml": "- a"}, "lab.yaml:1: should be `key: value` lines"),
        ({"lab.yaml": "extends: ."}, "lab.yaml:1: `extends`: a lab cannot extend itself"),
        ({"lab.yaml": "\nextends: " + "x" * 5000}, "lab.yaml:2: `extends`: xxx"),
        ({"lab.yaml": LAB + "judges: [generik]"}, "lab.yaml:19: there is no set of judges"),
        ({"lab.yaml": LAB.replace("send: q", "query: f(X)")}, "lab.yaml:18: `query` needs `lang"),
        ({"judge.py": "x = 1\ndef ("}, "judge.py:2: SyntaxError"),
        ({"judge.py": "\n\nimport not_installed"}, "judge.py:3: ModuleNotFoundError"),
        ({"judge.py": "raise SystemExit(0)"}, "judge.py:1: SystemExit"),
        (
            {"judge.py": JUDGE.replace("times: int = 1", "def model_post_init(self, _): 1 / 0")},
            "lab.yaml:14: in `says`: reading the settings raised ZeroDivisionError",
        ),
    ],
)
def test_a_lab_that_cannot_be_used_says_why(tmp_path, files, told):
    assert problems(write(tmp_path, **files))[0].startswith(told)


def test_a_folder_that_is_no_lab(tmp_path):
    with pytest.raises(InputError, match=r"holds no lab\.yaml"):
        load_lab(str(tmp_path))
    with pytest.raises(InputError, match="no such lab or folder"):
        load_lab(str(tmp_path / "absent"))


def extended(tmp_path, task):
    write(tmp_path / "base", "name: base\n" + LAB)
    (own := tmp_path / "own").mkdir()
    (own / "lab.yaml").write_text(f"extends: ../base\ntasks:\n  greet: {task}")
    return own


def test_extends_changes_only_what_it_names(tmp_path):
    checks = "{bye: remove, name: {expect: {says: {word: hej}}}, more: {expect: builds}}"
    lab = load_lab(extended(tmp_path, f"{{limits: {{memory: 64}}, checks: {checks}}}"))
    task = lab.tasks["greet"]
    assert (lab.name, lab.spec.title) == ("own", "Övning")
    assert list(task.checks) == ["build", "name", "more"]
    assert (task.limits.cpu, task.limits.memory, task.checks["name"].points) == (2, 64, 2.5)
    assert step_of(lab, "name") == (("no", "010"), "hej")
    assert task.files["words.txt"].path == tmp_path / "base" / "words.txt"


@pytest.mark.parametrize(("change", "texts"), [("{text: b}", ["b"]), ("remove", [])])
def test_extends_replaces_or_removes_a_file(tmp_path, change, texts):
    lab = load_lab(extended(tmp_path, f"{{files: {{words.txt: {change}}}}}"))
    assert [file.text for file in lab.tasks["greet"].files.values()] == texts


def test_removing_a_check_that_another_needs_is_told(tmp_path):
    [told] = problems(extended(tmp_path, "{checks: {build: remove}}"))
    assert told.endswith("base/lab.yaml:13: `needs`: no earlier check is named `build`")


KEYS = st.sampled_from(
    [
        *(key for model in (LabSpec, Task, Check, Scenario) for key in model.model_fields),
        *("path", "text", "says", "words", "number", "pattern", "greet", "<<"),
    ]
)
WORDS = KEYS | st.sampled_from(
    ["", "remove", "0", "-1", "1e999", "²", "9" * 5000, "a\0b", ".", "/", "../base", "lab.yaml"]
)
VALUES = st.recursive(
    WORDS, lambda v: st.lists(v, max_size=2) | st.dictionaries(KEYS, v, max_size=2), max_leaves=4
)


def containers(node):
    if not isinstance(node, str):
        yield node
        for child in node.values() if isinstance(node, dict) else node:
            yield from containers(child)


@settings(
    derandomize=True,
    max_examples=120,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
@given(st.data(), st.booleans())
def test_no_change_to_a_lab_gives_a_traceback(tmp_path, data, extends):
    tree = yaml.load(LAB + "extends: ../base" * extends, yaml.BaseLoader)
    for _ in range(data.draw(st.integers(1, 3))):
        owner = data.draw(st.sampled_from([node for node in containers(tree) if node]))
        old = st.sampled_from(list(owner) if isinstance(owner, dict) else range(len(owner)))
        owner[data.draw(old | KEYS if isinstance(owner, dict) else old)] = data.draw(VALUES)
    write(tmp_path / "base")
    with contextlib.suppress(SpecError):
        assert load_lab(write(tmp_path / "own", yaml.safe_dump(tree, sort_keys=False))).tasks
