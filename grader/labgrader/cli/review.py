"""`labgrader review`: the open cases, one at a time. Each answer is saved at once."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import click
from rich.console import Console
from rich.rule import Rule
from rich.text import Text

from labgrader.cli.answers import Detour, Ruled, ask
from labgrader.cli.shares import share_options
from labgrader.gradebook import ClassFolder, Conflict, cases, decide
from labgrader.gradebook.actions import Undo
from labgrader.gradebook.publishing import refresh
from labgrader.gradebook.worklist import Share, Worklist, key_of
from labgrader.reports.names import NameMask
from labgrader.reports.terminal import make_console, print_check, print_source
from labgrader.results import CheckResult, Result, Verdict
from labgrader.text import plural, printable


@click.command("review")
@click.argument("directory", metavar="DIR", type=click.Path(path_type=Path))
@share_options
def command(directory: Path, who: str | None, **narrowing: Any) -> None:
    """Walk through what needs a person, in the class that `grade` wrote to DIR.

    That is every `review` and `error`, every check that is marked by hand, and every override of
    code that has changed since. Answers may be piped in, one a line. Students read your reasons
    in their feedback. `labgrader serve` does the same in the browser.
    """
    folder, share = ClassFolder(directory), Share(**narrowing)
    refresh(folder)
    worklist = Worklist(folder)
    worklist.vet(share)
    try:
        _Walk(worklist, share, who or cases.current_user(), make_console()).run()
    except EOFError:
        pass
    finally:
        overview = refresh(folder)
    worklist.update()
    left, everywhere = worklist.progress(share)[0], overview.summary.open_cases
    if share.section or share.group or share.check:
        click.echo(f"{plural(left, 'case')} left in your share.")
    click.echo(
        f"{plural(everywhere, 'case')} still open." if everywhere else "Nothing needs a person."
    )
    if overview.unfinished:
        count = plural(len(overview.unfinished), "submission")
        click.echo(f"{count} not graded yet: run `labgrader regrade`.")


@dataclass
class _Walk:
    worklist: Worklist
    share: Share
    who: str
    console: Console
    skipped: set[tuple[str, str]] = field(default_factory=set)
    made: list[tuple[int, str, str]] = field(default_factory=list)  # index, submission, decision

    def run(self) -> None:
        queue, index = self.worklist.positions(self.share), 0
        while index < len(queue):
            _, name, check = position = queue[index]
            self.worklist.update()
            # An answer for all alike, or a colleague, may have settled it.
            if (name, check) not in self.skipped and self.worklist.is_open(self.share, position):
                index = self._visit(index, len(queue), name, check)
            else:
                index += 1

    def _visit(self, index: int, count: int, name: str, check_id: str) -> int:
        """Ask about one case, and return the index of the one to go to."""
        folder = self.worklist.folder
        stamp, real = folder.stamp(name), folder.result(name)
        mask = NameMask(name, real.students, key_of(name)) if self.share.hide_names else None
        result = mask.result(real) if mask else real
        check = cases.find_check(result, check_id)
        case = cases.case_of(result, check)
        alike = self.worklist.alike(self.share, name, check_id) if cases.has_likes(check) else []
        self.console.print(Rule(Text(f"{index + 1} of {count}: {result.submission}"), align="left"))
        self._show(result, case)
        if not mask:
            click.echo(
                f"Source and evidence: {folder.page_path(name).resolve().as_uri()}#{check_id}"
            )
        while (answer := ask(case, len(alike), bool(self.made))) is Detour.VIEW:
            print_source(self.console, result, check.task)
        if answer is Detour.UNDO:
            back, whose, decision = self.made.pop()
            decide(folder, whose, Undo(decision=decision), who=self.who)
            click.echo("Undone.\n")
            return back
        if answer is Detour.SKIP_ALL:
            self.skipped.update((other, check_id) for other in alike)
        elif isinstance(answer, Ruled):
            self.worklist.update()
            still = set(self.worklist.alike(self.share, name, check_id))
            others = [other for other in alike if answer.for_all and other in still]
            try:
                made = decide(
                    folder,
                    name,
                    *answer.marks,
                    why=answer.why,
                    who=self.who,
                    seen=stamp,
                    also=others,
                )
            except Conflict as conflict:
                said = f"{conflict} Use `labgrader override` to replace that."
            else:
                self.made.append((index, name, made.id))
                said = cases.receipt(made, real, result.submission)
            click.echo(printable(mask.text(said) if mask else said) + "\n")
        return index + 1

    def _show(self, result: Result, case: list[CheckResult]) -> None:
        check = case[0]
        if result.students:
            click.echo(", ".join(student.name for student in result.students))
        print_check(self.console, check, result)
        if case[1:]:
            click.echo(f"This holds {plural(len(case), 'check')}, and your answer is for them all.")
        if made := check.override:
            click.echo(
                f"{made.who} set {made.verdict.value} on {made.when:%Y-%m-%d %H:%M}: {made.why}"
            )
            changed = "The code has changed since. " if made.stale and not made.exceeded else ""
            click.echo(f"{changed}The grader now says {made.computed.value}.")
        elif check.verdict is Verdict.ERROR:
            click.echo("This is not the student's fault. Best mend the cause and grade again.")
