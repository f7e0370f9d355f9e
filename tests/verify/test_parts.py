import pytest

from labgrader.authoring.starting import sample_lab, write_new

FAULTS, EXPECTED = "reference/faults.yaml", "submissions/expected.yaml"
PYTHON_LAB = """\
tasks:
  double:
    language: python
    source: double.py
    checks:
      doubles: {send: 21, expect: {number: 42}}
"""


def test_a_sound_lab_has_no_problems(lab):
    shown = lab.verify("--jobs", "2")
    for line in (
        "Model solution: passes 3 of 3 checks",
        "Samples: 2 of 2",
        "Rewordings: 5 of 5",
        "other words: 2 texts changed",
        "Seeded faults: 3 of 3",
        "Scored checks: 3 of 3",
        "Cheats: 3 of 3",
        "Coverage: the scenarios run every line",
        "lab: no problems found.",
    ):
        assert line in shown


@pytest.mark.long
@pytest.mark.parametrize("language", ["cpp", "java"])  # the manuals' tests have C and Python
def test_a_new_lab_is_sound(empty_lab, language):
    write_new(empty_lab.folder, sample_lab(language))
    shown = empty_lab.verify()
    assert "Rewordings: 5 of 5" in shown and "Cheats: 4 of 4" in shown


def test_a_wrong_model_solution_stops_the_rest(lab):
    lab.edit("lab.yaml", "number: 70", "number: 71")
    shown = lab.verify(status=1)
    assert "size/positive does not pass" in shown and "71" in shown
    assert "size/negative does not pass" not in shown and "Samples" not in shown


def test_a_judge_that_raises_is_no_verdict_on_the_lab(lab):
    lab.write("judge.py", "from labgrader.api import judge\n@judge\ndef odd(trial):\n    1 / 0\n")
    lab.edit("lab.yaml", "{number: 16}", "odd")
    assert "cannot be graded on size/negative" in lab.verify(status=3)


def test_samples_that_differ_from_their_list(lab):
    lab.edit(EXPECTED, "size/negative: fail", "size/positive: [review, fail]\n  gone: {}")
    lab.write("submissions/stray/size.c", "")
    shown = lab.problems("samples")
    assert "Samples: 1 of 4" in shown
    assert (
        "expected.yaml:4: wrong should get review or fail on size/positive, but gets pass" in shown
    )
    assert "wrong should get pass on size/negative, but gets fail" in shown
    assert "there is no sample gone" in shown and "the sample stray is not listed" in shown


def test_a_check_that_reads_wording_must_say_so(lab):
    lab.edit("lab.yaml", "{number: 16}", "{words: twice}")
    shown = lab.problems("rewordings")
    assert "With other words, size/negative gives fail" in shown and "size.c:8: " in shown
    lab.edit("lab.yaml", "needs: positive", "wording: yes")
    assert "Rewordings: 5 of 5" in lab.verify("--part", "rewordings")


def test_a_rewording_that_changes_nothing_is_no_evidence(lab):
    lab.edit("reference/size.c", 'printf("Give a number: ");', "")
    shown = lab.verify("--part", "rewordings")
    assert "Rewordings: 3 of 3" in shown and "no prompts: not tried" in shown
    lab.edit("reference/size.c", "Twice its size is ", "")
    assert "note    Rewordings: none was tried" in lab.verify("--part", "rewordings")


def test_lines_that_no_scenario_runs_are_shown_and_their_rewording_does_not_count(empty_lab):
    empty_lab.write("lab.yaml", PYTHON_LAB)
    model = 'n = int(input())\nif n < 0:\n    print("That is negative.")\nprint(2 * n)\n'
    empty_lab.write("reference/double.py", model)
    shown = empty_lab.verify("--part", "coverage", "--part", "rewordings")
    assert "no scenario runs 1 line" in shown and 'double.py:3: print("That is' in shown
    assert "Rewordings: none was tried" in shown
    empty_lab.edit(
        "lab.yaml", "{send: 21, expect: {number: 42}}", "{send: -4, expect: {number: -8}}"
    )
    shown = empty_lab.verify("--part", "coverage", "--part", "rewordings")
    assert "run every line" in shown and "other words: 1 text changed" in shown


def test_a_fault_that_is_missed(lab):
    lab.edit(FAULTS, "with: n = n", "with: n = 8")
    shown = lab.problems("faults")
    assert "faults.yaml:13: keeps-the-sign should fail size/negative, but gets pass" in shown


def test_a_fault_that_fails_two_checks(lab):
    lab.edit("lab.yaml", "needs: positive", "points: 1")
    shown = lab.problems("faults")
    assert "thrice is meant for size/positive, but size/negative gives fail" in shown


def test_a_scored_check_with_no_fault(lab):
    lab.write(FAULTS, lab.read(FAULTS).partition("  keeps-the-sign")[0])
    assert "Nothing shows that size/negative can fail" in lab.problems("faults")
    lab.edit("lab.yaml", "needs: positive", "needs: positive\n        kind: advice")
    assert "Scored checks: 2 of 2" in lab.verify("--part", "faults")


@pytest.mark.parametrize(
    ("check", "cheat"),
    [
        ("{send: 0, expect: {pattern: '0'}}", "A program that echoes"),
        ("{send: 21, expect: {pattern: '42'}}", "A program that prints every answer"),
    ],
)
def test_a_check_that_a_made_cheat_passes(lab, check, cheat):
    lab.write("lab.yaml", f"{lab.read('lab.yaml')}      weak: {check}\n")
    assert f"{cheat} earns 1 point on size/weak" in lab.problems("cheats")


@pytest.mark.parametrize(
    ("language", "source", "model"),
    [
        ("python", "a.py", 'n = input()\nprint(n, "gives", 2 * int(n))'),
        (
            "prolog",
            "a.pl",
            "main :- read_line_to_string(user_input, S), number_string(N, S),\n"
            '    M is 2 * N, format("~w gives ~w~n", [N, M]).',
        ),
        pytest.param(
            "java",
            "A.java",
            "public class A { public static void main(String[] args) {\n"
            "    int n = new java.util.Scanner(System.in).nextInt();\n"
            '    System.out.println(n + " gives " + 2 * n); } }',
            marks=pytest.mark.long,
        ),
    ],
    ids=["python", "prolog", "java"],
)
def test_the_made_cheats_run_in_each_language(empty_lab, language, source, model):
    checks = "{a: {send: 0, expect: {pattern: '0'}}, b: {send: 21, expect: {pattern: '42'}}}"
    task = f"{{language: {language}, source: {source}, checks: {checks}}}"
    empty_lab.write("lab.yaml", f"tasks: {{t: {task}}}")
    empty_lab.write(f"reference/{source}", model)
    shown = empty_lab.problems("cheats")
    assert "echoes earns 1 point on t/a" in shown and "every answer earns 1 point on t/b" in shown


def test_a_check_that_an_empty_program_passes(empty_lab):
    empty_lab.write(
        "lab.yaml", PYTHON_LAB.replace("send: 21, expect: {number: 42}", "expect: exit")
    )
    empty_lab.write("reference/double.py", "print(42)")
    assert "An empty program earns 1 point on double/doubles" in empty_lab.problems("cheats")
    # With no input there is only one answer, and to print it is no cheat.
    empty_lab.edit("lab.yaml", "expect: exit", "expect: {number: 42}")
    assert "Cheats: 2 of 2" in empty_lab.verify("--part", "cheats")


@pytest.mark.parametrize(
    ("folder", "name"),
    [("starter", "The starter code"), ("reference/cheats/fixed", "cheats/fixed")],
)
def test_a_check_that_the_labs_own_cheat_passes(lab, folder, name):
    lab.write(f"{folder}/size.c", lab.read("reference/size.c").replace("2 * n", "42"))
    assert "Cheats: 4 of 4" in lab.verify("--part", "cheats")
    lab.edit("lab.yaml", "          - {send: 35, expect: {number: 70}}\n", "")
    assert f"{name} earns 1 point on size/positive" in lab.problems("cheats")


def test_another_language_is_told_what_cannot_be_done(empty_lab):
    spec = PYTHON_LAB.replace("python", "shell").replace(".py", ".sh")
    empty_lab.write(
        "lab.yaml", spec + "languages: {shell: {suffixes: [.sh], run: [sh, '{source}']}}"
    )
    empty_lab.write("reference/double.sh", 'read n; echo "Twice that is $((2 * n))"')
    edit = "edits: [{replace: 2 * n, with: n}]"
    empty_lab.write(FAULTS, f"faults: {{once: {{fails: double/doubles, file: double.sh, {edit}}}}}")
    shown = empty_lab.verify("--mutants")
    assert "ok      Seeded faults: 1 of 1" in shown and "ok      Cheats: 1 of 1" in shown
    for part in ("Rewordings: none was tried", "Coverage: not measured", "Mutants: none can be"):
        assert f"note    {part}" in shown
