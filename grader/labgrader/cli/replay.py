from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import click
from rich.console import Console
from rich.text import Text

from labgrader.errors import InputError
from labgrader.grading.grader import Grader
from labgrader.grading.handin import HandIn
from labgrader.grading.kept import kept_choice
from labgrader.grading.lab import Lab, load_lab
from labgrader.grading.runner import Conditions
from labgrader.grading.single import check_ids, exit_code, read_one, seed_for
from labgrader.languages.base import BuildFailed, Program
from labgrader.languages.calls.replaying import replay
from labgrader.languages.finding import Choice
from labgrader.reports.evidence import marked_turn
from labgrader.reports.feedback import read_feedback
from labgrader.reports.plain import file_lines, run_heading, turn_lines
from labgrader.reports.terminal import make_console, print_check
from labgrader.results import Evidence, Result, Turn, Verdict, read_result
from labgrader.sandbox import Isolation, best_isolation
from labgrader.spec.validation import suggestion
from labgrader.store import FolderStore, user_cache

_OTHER_INPUTS = (
    "The staff graded with inputs that this copy of the lab does not have, so that verdict "
    "rests on others."
)


@click.command("replay")
@click.argument("result_file", metavar="RESULT", type=click.Path(path_type=Path))
@click.argument("check_id", metavar="CHECK")
@click.option(
    "--on", "work", type=click.Path(path_type=Path), help="Run the code in this folder or file."
)
@click.option("--lab", "lab_name", help="Where the lab is, if it has moved.")
@click.option("--no-sandbox", is_flag=True, help="Run even where no sandbox works.")
def command(
    result_file: Path, check_id: str, work: Path | None, lab_name: str | None, no_sandbox: bool
) -> None:
    """Run a check's counter-example again, turn by turn, and judge the check anew.

    RESULT is a result's JSON file, or a student's feedback page. A result of `check` is replayed
    on the submission as it is now. Any other is replayed on the source that it keeps.
    """
    is_page = result_file.suffix.lower() in (".html", ".htm")
    result = read_feedback(result_file) if is_page else read_result(result_file)
    checks = {check.id: check for check in result.checks}
    if check_id not in checks:
        raise InputError(f"{result_file}: no check `{check_id}`; {suggestion(check_id, checks)}")
    check = checks[check_id]
    lab = load_lab(lab_name or result.lab_path or result.lab)
    isolation = best_isolation()
    # In a class folder, a result lies in results/ or in attempts/NAME/.
    above = result_file.absolute().parents[1:3]
    hide = [folder for folder in above if (folder / "class.json").exists() and not is_page]
    in_class = bool(hide)
    if isolation is Isolation.NONE and in_class and not no_sandbox:
        raise InputError("No sandbox works here. Add --no-sandbox if you trust this code.")
    lab.select([check.task])
    if check_id not in check_ids(lab, hidden=True):
        raise InputError(f"{result_file}: {lab.name} no longer has a check `{check_id}`.")
    try:
        choice, which = _source(lab, result, check.task, work, in_class)
    except InputError as error:
        raise InputError(f"{result_file}: {error}") from error
    store = FolderStore(user_cache() / "checks")
    grader = Grader(lab, Conditions(isolation, seed_for(lab, result.seed), store, hide))

    console = make_console()
    console.print(Text(f"Replaying {check_id} on {choice.bundles[0].main} ({which})", "bold"))
    if check.summary:
        console.print(f"Recorded: {check.verdict.value}. {check.summary}")
    same = None
    if check.evidence and check.evidence.turns:
        with grader.runner(check.task, choice.bundles[0]) as runner:
            try:
                same = _show_runs(console, runner.program, check.evidence)
            except BuildFailed:
                same = False  # the verdict below says why
    elif not check.parts:
        console.print("This check has no run to show.")
    again = grader.grade(HandIn(result, {check.task: choice}), only=[check_id]).result
    again = again if check.hidden else again.for_student()
    now = next(each for each in again.checks if each.id == check_id)
    in_full = not same and bool(now.parts or (now.evidence and now.verdict is not Verdict.PASS))
    said = "" if in_full else now.summary
    console.print(Text(f"\nNow: {now.verdict.value}. {said}".rstrip(), "bold"))
    if in_full:
        print_check(console, now, again)
    if result.seed is None and lab.spec.secret_seed is None:
        console.print(_OTHER_INPUTS)
        if same and check.verdict is Verdict.FAIL:
            console.print(Text("The run above went as recorded: its fault is still there.", "bold"))
            now = check
    raise SystemExit(exit_code(again.model_copy(update={"checks": (now,)})))


def _show_runs(console: Console, program: Program, evidence: Evidence) -> bool:
    """Print the run, and the one that it is compared with. True if all went as recorded."""
    same = True
    for run in filter(None, (evidence, evidence.compared)):
        if run is not evidence and not run.turns:
            continue
        for line in (*run_heading(evidence, run), *file_lines(run)):
            console.print(line)
        turns = []
        for index, turn in enumerate(replay(program, run)):
            turns.append(turn)
            marked = index == marked_turn(run) and turn == run.turns[index]
            for line in turn_lines(turn, run.mode, marked=marked):
                console.print(line)
        ending = program.session.evidence().ending if program.session else run.ending
        if program.session:
            console.print(Text(ending, "dim"))
        same &= _words(turns) == _words(run.turns) and run.ending in ("", ending)
    return same


def _words(turns: Sequence[Turn]) -> list[str]:
    """All that was printed. A case's record has it at its end, and a replay turn by turn."""
    return [word for turn in turns for word in turn.printed.split()]


def _source(
    lab: Lab, result: Result, task: str, work: Path | None, in_class: bool
) -> tuple[Choice, str]:
    """The code to run, and how it relates to what was graded."""
    origin = Path(result.origin) if result.origin and not in_class else None
    if path := work or (origin if origin and origin.exists() else None):
        if current := read_one(lab, path, [task]).choices[task]:
            bundle = current.bundles[0]
            kept = next((source.files for source in result.sources if source.task == task), {})
            same = sorted(kept.values()) == sorted(map(bundle.text, bundle.files))
            return current, "unchanged" if same else "changed since"
        if work:
            raise InputError(f"{work} holds no source of {task}.")
    return kept_choice(result, task), "as it was graded"
