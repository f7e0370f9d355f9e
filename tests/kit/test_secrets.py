import re
import shutil
from pathlib import Path

import pytest

from labgrader.grading.lab import load_lab
from labgrader.kit.judge_code import Module, without_judges
from labgrader.spec.reading import bundled_labs
from tests.checking import check_one

ROOT = Path(__file__).parents[2]


def found(files, patterns):
    everything = {name: name.encode() + b"\n" + content for name, content in files.items()}
    return {(name, p) for name, text in everything.items() for p in patterns if p in text}


@pytest.mark.parametrize("lab", bundled_labs())
def test_no_byte_of_a_bundled_kit_tells_a_solution(lab, bundled_kit, unpacked, telling_lines):
    files = unpacked(bundled_kit(lab))
    assert any(name.endswith(".whl/labgrader/api.py") for name in files)
    assert found(files, telling_lines) == set()
    shutil.copytree(ROOT / "reference" / lab, "kit/planted")
    assert found(unpacked(Path("kit/planted")), telling_lines)


OWN_MODULES = {"seminar": "shaker.py", "wordgames": "families.py", "crossword": "puzzle.py"}


@pytest.mark.parametrize("lab", bundled_labs())
def test_a_kit_holds_its_own_labs_code_and_no_others(lab, bundled_kit, unpacked):
    names = {Path(name).name for name in unpacked(bundled_kit(lab))}
    assert names.intersection(OWN_MODULES.values()) == {OWN_MODULES[lab]}


def test_the_seminars_kit_tells_no_answer_and_no_formula(bundled_kit, unpacked):
    files = unpacked(bundled_kit("seminar") / ".labgrader/lab")
    telling = rb"(?i)\b(256|240)\b|sierpin|>> *\(?4|seq\[\w+ \+ 1\] *="
    assert [(name, *re.findall(telling, text)) for name, text in files.items()] == [
        (name,) for name in files
    ]


@pytest.mark.parametrize(
    ("count", "animal", "verdict"),
    [
        ("7351924", "a quokka", "pass"),
        ("It is 7351924.0", "SIERPINKSI's", "pass"),
        ("7351925", "a quokkas", "fail"),
        ("-7351924", "Serpent", "fail"),
    ],
)
def test_short_answers_are_judged_but_cannot_be_read(
    count, animal, verdict, write, labgrader, unpacked
):
    lab = """
        tasks:
          questions:
            language: python
            source: answers.yaml
            checks:
              count: {expect: {answer: {key: count, number: 7351924}}}
              animal: {expect: {answer: {key: animal, words: [Quokka, Sierpinski]}}}
    """
    write({"lab/lab.yaml": lab})
    labgrader("kit", "lab", "--out", "kit")
    assert not re.search(b"(?i)7351924|quokka", b"".join(unpacked(Path("kit")).values()))
    write({"kit/answers.yaml": f"count: {count}\nanimal: {animal}"})
    for folder in ("lab", "kit/.labgrader/lab"):
        checks = check_one(load_lab(Path(folder)), Path("kit")).result.checks
        assert [check.verdict.value for check in checks] == [verdict] * 2


def test_no_byte_tells_what_a_course_keeps_secret(course, labgrader, unpacked):
    written = b"".join((unpacked(Path("base")) | unpacked(Path("course"))).values())
    secrets = {*re.findall(rb"secret[-_](?!seed)[\w-]+", written), course.encode()}
    assert len(secrets) > 12
    assert "Left out: 3 hidden checks" in labgrader("kit", "course", "--out", "kit")
    assert found(unpacked(Path("kit")), secrets) == set()


def test_the_wheel_does_not_tell_a_bundled_check_that_is_now_hidden(
    write, labgrader, unpacked, bundled_kit
):
    hiding = "extends: wordgames\ntasks: {wordchain: {checks: {shortest: {hidden: yes}}}}"
    write({"ours/lab.yaml": hiding})
    assert found(unpacked(bundled_kit("wordgames")), [b"blasting cloating"])
    labgrader("kit", "ours", "--out", "kit")
    assert not found(unpacked(Path("kit")), [b"blasting cloating"])


def test_the_wheel_does_not_tell_the_solution_of_a_new_lab(labgrader, unpacked):
    labgrader("new", "adding")
    labgrader("kit", "adding", "--out", "kit")
    (solution,) = Path("adding/reference").glob("*.py")
    longest = max(solution.read_bytes().splitlines(), key=len).strip()
    assert not found(unpacked(Path("kit")), [longest])


def test_starter_code_that_is_the_solution_is_refused(course, labgrader):
    solution = Path("base/reference/twice.pl").read_bytes()
    Path("base/starter/twice.pl").write_bytes(b"\xef\xbb\xbf" + solution + b"\r\n")
    assert "twice.pl would be the model solution" in labgrader(
        "kit", "course", "--out", "k", status=2
    )
    assert not Path("k").exists()


@pytest.mark.parametrize("out", [".", "course", "base", "base/starter/kit", "base/reference"])
def test_a_kit_is_not_mixed_with_its_lab(course, labgrader, out):
    assert "mixed with the lab" in labgrader("kit", "course", "--out", out, status=2)


def test_a_kit_and_a_secret_zip_do_not_share_a_folder(course, labgrader):
    labgrader("kit", "course", "--out", "kit")
    assert "students' kit" in labgrader("kit", "course", "--out", "kit", "--gradescope", status=2)
    labgrader("kit", "course", "--out", "staff", "--gradescope")
    assert "must not get it" in labgrader("kit", "course", "--out", "staff", status=2)


@pytest.mark.parametrize(
    ("source", "left"),
    [
        ("A = 1\ndef shown(): A\ndef hid(): A\n", "A = 1\ndef shown(): A\n"),
        ("A = {}\nA['x'] = 1\ndef hid(): A\ndef shown(): 0\n", "def shown(): 0\n"),
        ("def hid(): 0\ndef shown(): hid()\n", "def hid(): 0\ndef shown(): hid()\n"),
        ("def shown(): 0\ndef hid(): shown()\n", "def shown(): 0\n"),
        ("class S: 0\n@d\ndef hid(t, s: S): 0\ndef shown(): 0\n", "def shown(): 0\n"),
        ("A = 1; B = 2\ndef hid(): B\ndef shown(): A\n", "A = 1; B = 2\ndef shown(): A\n"),
    ],
)
def test_a_judge_file_keeps_just_what_is_used(source, left):
    assert without_judges({"judge": Module(source)}, ["hid"], ["shown"]) == {"judge": left}
