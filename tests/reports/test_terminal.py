import io
import sys

from rich.text import Text

from labgrader.reports.terminal import make_console, print_result, score_line
from labgrader.results import CheckResult, Evidence, Figure, Location, Part, Result, Turn


def check(name="task/it", verdict="fail", kind="required", points=0, **more):
    worth = 0 if kind == "advice" else 2
    return CheckResult(id=name, kind=kind, verdict=verdict, points=points, max_points=worth, **more)


def result(*checks):
    return Result(lab="lab", submission="group-07", checks=checks)


def shown(capsys, *checks):
    print_result(make_console(), result(*checks), "labgrader replay 'my results/r.json'")
    return capsys.readouterr().out


def test_the_first_required_fail_leads_and_advice_comes_last(capsys):
    text = shown(
        capsys,
        check("task/style", kind="advice", summary="Long lines."),
        check("task/sum", summary="It printed 5.", hint="Add."),
    )
    assert "Fix this first: task/sum: It printed 5." in text
    assert text.index("Hint: Add.") < text.index("Long lines.")


def test_a_fail_shows_all_that_is_needed_to_repeat_it(capsys):
    evidence = Evidence(
        files={"words.txt": "cat\ncot\n"},
        args=["two words"],
        turns=[Turn(printed="Word?"), Turn(sent=" cat ", printed="no"), Turn(sent="")],
        location=Location(path="a.cpp", line=3, text="  return 0;"),
    )
    text = shown(capsys, check(evidence=evidence))
    for part in ("words.txt: cat cot", "arguments: 'two words'", 'typed: " cat "', 'typed: ""'):
        assert part in text
    assert "a.cpp:3: return 0;" in text
    assert "Replay: labgrader replay 'my results/r.json' task/it" in text


def test_a_long_run_stays_short_and_keeps_its_inputs(capsys):
    turns = [Turn(sent=f"in{number}", printed="debug\n" * 100) for number in range(30)]
    text = shown(capsys, check(evidence=Evidence(turns=turns)))
    assert all(f"in{number}" in text for number in range(30))
    assert "[... 86 lines ...]" in text and text.count("\n") < 140


def test_a_students_text_is_neither_markup_nor_control_codes(capsys):
    said = "[bold red]x[/] :smile: \x1b[2J"
    text = shown(capsys, check(summary=said, evidence=Evidence(turns=[Turn(printed=said)])))
    assert text.count("[bold red]x[/] :smile: ␛[2J") == 3 and "\x1b" not in text


def test_wrong_cells_are_marked_without_colour(capsys):
    figure = Figure(rows=["abc", "def"], marks=[(1, 2)])
    assert "| def\n        ^\n" in shown(capsys, check(evidence=Evidence(figure=figure)))


def test_the_same_error_is_told_once(capsys):
    errors = [check(f"task/{name}", "error", summary="g++ is not installed.") for name in "ab"]
    assert shown(capsys, *errors).count("g++ is not installed.") == 1


def test_a_terminal_that_knows_only_ascii(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(raw := io.BytesIO(), encoding="ascii"))
    print_result(make_console(), result(check(summary="på")))
    assert b"p?" in raw.getvalue()


def test_the_score_leaves_advice_out_and_names_what_is_pending():
    checks = [check(verdict="pass", points=2), check(verdict="review"), check(kind="advice")]
    assert score_line(result(*checks)) == "Score 2 of 4, 2 points pending (1 pass, 1 review)"


def test_bonus_points_are_named_in_the_score():
    bonus = check(verdict="pass", kind="bonus", points=2)
    assert score_line(result(bonus)) == "Score 2 of 0, including 2 bonus points (1 pass)"


def test_a_brief_report_keeps_the_first_message_of_the_first_fault_in_sight(capsys):
    messages = Evidence(detail="".join(f"error {number}\n" for number in range(40)))
    checks = [check("task/a", evidence=messages), check("task/b", hint="Later.")]
    print_result(make_console(), result(*checks), brief=True)
    text = capsys.readouterr().out
    assert "error 0" in text and "Later." not in text and text.count("\n") < 20


def test_on_a_screen_words_stay_whole_and_a_run_of_skips_is_one_row(capsys, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("COLUMNS", "60")
    skips = [check(f"task/s{number}", "skipped", summary="Not run.") for number in range(5)]
    text = Text.from_ansi(shown(capsys, check(hint="elephant " * 20), *skips)).plain
    assert text.count("elephant") == 20 and max(map(len, text.splitlines())) <= 60
    assert "5 checks" in text and text.count("Not run.") == 1


def test_it_opens_with_the_outcome(capsys):
    def opening(*checks):
        return shown(capsys, check("task/fine", "pass"), *checks).splitlines()[1]

    assert opening(check(), check("task/b", "review")) == "Not there yet: 1 required check fails."
    assert opening(check(verdict="review")).endswith("The course staff will decide 1 check.")
    assert opening(check(verdict="error")).endswith("That is no fault of your program.")
    assert opening(check(verdict="skipped")) == "1 required check was not run."
    assert opening(check(kind="advice"), check(kind="bonus")) == "All required checks pass."


def test_advice_and_a_missed_bonus_are_not_called_fails(capsys):
    checks = check("task/a", kind="advice"), check("task/b", kind="bonus")
    text = shown(capsys, *checks) + score_line(result(*checks))
    assert "fail" not in text and "does not change your grade" in text and "lose nothing" in text


def test_the_marked_turn_is_in_sight_however_long_the_run(capsys):
    turns = [Turn(sent=f"in{number}", printed=f"out{number}") for number in range(40)]
    text = shown(capsys, check(evidence=Evidence(turns=turns, marked=12)))
    assert "typed: in12   <-- look here\n    > out12\n" in text
    assert "out39" not in text and all(f"in{number}" in text for number in range(40))


def test_a_comparison_shows_both_runs(capsys):
    other = Evidence(turns=[Turn(sent="b", printed="2")], caption="Without the bad input")
    both = Evidence(turns=[Turn(sent="a", printed="1")], caption="With it", compared=other)
    text = " ".join(shown(capsys, check(evidence=both)).split())
    assert "With it: typed: a | 1 Without the bad input: typed: b | 2" in text


def test_parts_are_named_and_their_points_explained(capsys):
    first, second = Evidence(detail="1 != 2"), Evidence(detail="3 != 4")
    parts = [
        Part(name="test_add", verdict="pass"),
        Part(name="test_sub", verdict="fail", summary="Off.", evidence=first),
        Part(name="test_div", verdict="fail", summary="Wrong.", evidence=second),
        Part(name="test_mul", verdict="pass"),
        Part(name="test_gui", verdict="skipped"),
    ]
    suite = check(points=1, partial=True, parts=parts, summary="Off.", evidence=first)
    text = shown(capsys, suite)
    assert all(part.name in text for part in parts)
    assert "2 of 4 pass, and each earns an equal share of the points: 1 of 2" in text
    assert text.count("1 != 2") == text.count("3 != 4") == 1


def test_eighths_add_up(capsys):
    eighths = [check(f"t/c{number}", "pass", points=0.125) for number in range(8)]
    assert shown(capsys, *eighths).count(" 0.125/2") == 8
    assert score_line(result(*eighths)).startswith("Score 1 of")
