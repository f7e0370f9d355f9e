from __future__ import annotations

from pathlib import Path

import click
from rich.text import Text

from labgrader.errors import InputError
from labgrader.grading.grader import Grader
from labgrader.grading.handin import HandIn
from labgrader.grading.lab import Lab, load_lab
from labgrader.grading.runner import Conditions
from labgrader.grading.single import check_ids, exit_code, read_one, seed_for
from labgrader.languages.base import BuildFailed, Bundle
from labgrader.languages.finding import Choice
from labgrader.reports.plain import file_lines, turn_lines
from labgrader.reports.terminal import make_console, print_check
from labgrader.results import Result, Verdict, read_result
from labgrader.sandbox import Isolation, best_isolation
from labgrader.spec.validation import suggestion
from labgrader.store import FolderStore, user_cache


@click.command("replay")
@click.argument("result_file", metavar="RESULT", type=click.Path(path_type=Path))
@click.argument("check_id", metavar="CHECK")
@click.option("--lab", "lab_name", help="Where the lab is, if it has moved.")
@click.option("--no-sandbox", is_flag=True, help="Run even where no sandbox works.")
def command(result_file: Path, check_id: str, lab_name: str | None, no_sandbox: bool) -> None:
    """Run a check's counter-example again, turn by turn, and judge the check anew.

    A result of `check` is replayed on the submission as it is now. One of `grade`, or one whose
    submission is gone, is replayed on the source kept in RESULT.
    """
    result = read_result(result_file)
    checks = {check.id: check for check in result.checks}
    if check_id not in checks:
        raise InputError(f"{result_file}: no check `{check_id}`; {suggestion(check_id, checks)}")
    check = checks[check_id]
    lab = load_lab(lab_name or result.lab_path or result.lab)
    isolation = best_isolation()
    in_class = (result_file.parent.parent / "class.json").exists()
    if isolation is Isolation.NONE and in_class and not no_sandbox:
        raise InputError("No sandbox works here. Add --no-sandbox if you trust this code.")
    choice, which = _source(lab, result, check.task, result_file, in_class)
    if check_id not in check_ids(lab, hidden=True):
        raise InputError(f"{result_file}: {lab.name} no longer has a check `{check_id}`.")
    store = FolderStore(user_cache() / "checks")
    grader = Grader(lab, Conditions(isolation, seed_for(lab, result.seed), store))

    console = make_console()
    console.print(Text(f"Replaying {check_id} on {choice.bundles[0].main} ({which})", "bold"))
    if check.summary:
        console.print(f"Recorded: {check.verdict.value}. {check.summary}")
    if (evidence := check.evidence) and evidence.turns:
        with grader.runner(check.task, choice.bundles[0]) as runner:
            try:
                for line in file_lines(evidence):
                    console.print(line)
                for turn in runner.program.replay(evidence):
                    for line in turn_lines(turn, evidence.mode):
                        console.print(line)
                if runner.program.session:
                    console.print(Text(runner.program.session.evidence().ending, "dim"))
            except BuildFailed:
                pass  # the verdict below says why
    else:
        console.print("This check has no run to show.")
    again = grader.grade(HandIn(result, {check.task: choice}), only=[check_id]).result
    again = again if check.hidden else again.for_student()
    now = next(each for each in again.checks if each.id == check_id)
    console.print(Text(f"\nNow: {now.verdict.value}. {now.summary}".rstrip(), "bold"))
    if now.verdict is not Verdict.PASS and now.evidence and not now.evidence.turns:
        print_check(console, now)
    raise SystemExit(exit_code(again.model_copy(update={"checks": (now,)})))


def _source(
    lab: Lab, result: Result, task: str, result_file: Path, in_class: bool
) -> tuple[Choice, str]:
    lab.select([task])
    kept = next((source for source in result.sources if source.task == task), None)
    if result.origin and Path(result.origin).exists() and not in_class:
        current = read_one(lab, Path(result.origin), [task]).choices[task]
        if current:
            changed = kept is None or kept.sha256 != current.bundles[0].sha256
            return current, "changed since" if changed else "unchanged"
    if kept is None or kept.path not in kept.files:
        raise InputError(f"{result_file}: there is no source of {task} to run.")
    if any(part in ("", "..") for path in kept.files for part in path.split("/")):
        raise InputError(f"{result_file}: sources: a path leads outside the submission.")
    bundle = Bundle(kept.path, {path: text.encode() for path, text in kept.files.items()})
    return Choice((bundle,), kept.commit), "as it was graded"
