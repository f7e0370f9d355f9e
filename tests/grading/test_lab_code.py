import pytest

from labgrader.grading.lab import load_lab
from labgrader.spec.nodes import SpecError
from tests.checking import check_one

LAB = "tasks: {t: {language: python, source: a.py, checks: {c: {expect: %s}}}}"
HEAD = "from pathlib import Path\nfrom labgrader.api import Fail, judge\n"
PACKAGE = {
    "lab.yaml": LAB % "greets",
    "judge/__init__.py": "from .greeting import greets",
    "judge/greeting.py": HEAD
    + """
from .texts import wanted
@judge
def greets(trial):
    if wanted() not in trial.printed:
        raise Fail("No greeting.")
""",
    "judge/texts.py": HEAD + "def wanted(): return (Path(__file__).parent / 'word').read_text()",
    "judge/word": "hello",
}


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    (tmp_path / "a.py").write_text("print('hello')")

    def files(contents):
        for name, text in contents.items():
            (tmp_path / "lab" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "lab" / name).write_text(text)
        return tmp_path / "lab"

    return files


def verdict(lab):
    return check_one(load_lab(lab), lab.parent / "a.py").result.checks[0].verdict.value


@pytest.mark.parametrize(
    "edit", [{"judge/word": "howdy"}, {"judge/texts.py": "def wanted(): return 'howdy'"}]
)
def test_an_edit_of_anything_in_a_judge_package_leaves_no_stale_pass(write, edit):
    assert verdict(write(PACKAGE)) == "pass"
    assert verdict(write(edit)) == "fail"


@pytest.mark.parametrize(
    ("files", "told"),
    [
        ({"judge.py": ""}, "judge.py:1: the lab also has a judge/ package"),
        ({"judge/texts.py": "\nimport no_such"}, "texts.py:2: ModuleNotFoundError"),
        (
            {
                "judge/__init__.py": "from .greeting import greets\nfrom .other import greets",
                "judge/other.py": HEAD + "@judge\ndef greets(trial): pass",
            },
            "there is another judge `greets`, at ",
        ),
        (
            {"judge/greeting.py": PACKAGE["judge/greeting.py"] + "@judge\ndef greets(trial): pass"},
            "there is already a judge `greets`",
        ),
        (
            {"judge/__init__.py": HEAD + "@judge\ndef number(trial): pass"},
            "`number` is already the name of a generic judge",
        ),
    ],
)
def test_code_that_cannot_be_used_is_refused_at_its_line(write, files, told):
    with pytest.raises(SpecError) as refusal:
        load_lab(write(PACKAGE | files))
    assert told in str(refusal.value)


@pytest.mark.parametrize(("name", "options"), [("builds", "(replaces=True)"), ("pictures", "")])
def test_a_judge_takes_a_generic_ones_place_if_it_says_so_or_was_there_first(write, name, options):
    code = f"{HEAD}@judge{options}\ndef {name}(trial): raise Fail('Ours.')"
    assert verdict(write({"lab.yaml": LAB % name, "judge.py": code})) == "fail"
