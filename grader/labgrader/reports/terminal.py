"""Results on a terminal. Students' text is never read as markup."""

from __future__ import annotations

import re
import shlex
import sys
from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from rich.console import Console, ConsoleRenderable, RenderHook
from rich.text import Text

from labgrader.reports.evidence import OPTIONAL, can_replay, first_fault, label, parts_tally, points
from labgrader.reports.overview import is_shared
from labgrader.reports.places import place_in
from labgrader.reports.plain import STYLES, check_lines
from labgrader.results import CheckResult, Kind, Result, Verdict
from labgrader.text import plural

_BRIEF_DETAIL = 8
_WIDEST_PROSE = 110
_COMMAND = re.compile(r"^([^!-~\n]*)::", re.MULTILINE)  # the runner skips what is invisible


def harmless(text: str) -> str:
    """Break up what GitHub's runner would obey: `::` first on a line, and `##[` anywhere."""
    return _COMMAND.sub(r"\1: :", text).replace("##[", "## [")


class _Harmless(RenderHook):
    """A log may be GitHub's though nothing says so, as in a container that a step starts."""

    def process_renderables(self, renderables: list[ConsoleRenderable]) -> list[ConsoleRenderable]:
        for text in renderables:
            if isinstance(text, Text):
                text.plain = harmless(text.plain)
        return renderables


def make_console(stderr: bool = False) -> Console:
    """Colour follows NO_COLOR and pipes."""
    if reconfigure := getattr(sys.stdout, "reconfigure", None):
        reconfigure(errors="replace")
    console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True, stderr=stderr)
    console.push_render_hook(_Harmless())
    return console


def _verdict(check: CheckResult) -> Text:
    return Text(f"{label(check):<7}", STYLES[label(check)])


def _print_prose(console: Console, lead: Text | str, words: Text | str, indent: int) -> None:
    """On a terminal, lines break between words. Elsewhere they stay whole, for searching."""
    lead, words = Text.assemble(lead), Text.assemble(words)
    room = min(console.width, _WIDEST_PROSE) - max(indent, lead.cell_len)
    if not console.is_terminal or room < 20:
        line = Text.assemble(lead, words)
        line.rstrip()
        console.print(line)
        return
    for number, line in enumerate(words.wrap(console, room)):
        line.rstrip()
        console.print(Text.assemble(" " * indent if number else lead, line))


def outcome_line(result: Result) -> str:
    """Whether the work is done, in one sentence."""
    required = [check for check in result.checks if check.kind is Kind.REQUIRED]
    counts = Counter(check.verdict for check in required)
    if counts[Verdict.ERROR]:
        return "Some checks could not be run. That is no fault of your program."
    if failed := counts[Verdict.FAIL]:
        return f"Not there yet: {plural(failed, 'required check fails', 'required checks fail')}."
    if any(check.held and check.is_pending for check in required):
        return "Some of it could not be checked as it is handed in. The reason is below."
    if waiting := counts[Verdict.REVIEW]:
        return f"No required check fails. The course staff will decide {plural(waiting, 'check')}."
    if skipped := counts[Verdict.SKIPPED]:
        return f"{plural(skipped, 'required check was', 'required checks were')} not run."
    return "All required checks pass."


def print_result(
    console: Console, result: Result, replay: str | None = None, brief: bool = False
) -> None:
    """The outcome, a line for each check, then the details: with `brief`, only the first's.

    `replay` is the shell command that replays a check whose id is added to it.
    """
    console.print(Text.assemble((result.lab, "bold"), f": {result.submission}"))
    _print_prose(console, "", Text(outcome_line(result), "bold"), 0)
    if first := first_fault(result.checks):
        _print_prose(console, Text("Fix this first: ", "bold"), f"{first.id}: {first.summary}", 16)
    for note in result.notes:
        _print_prose(console, Text("note: ", "dim"), Text(note, "dim"), 6)
    _print_table(console, result)
    told = [c for c in result.checks if c.verdict is Verdict.FAIL or c.is_pending]
    told.sort(key=lambda c: (c.kind is Kind.ADVICE, c.kind is Kind.BONUS, c.is_pending))
    causes = set()
    for check in told[: 1 if brief else None]:
        if is_shared(check) and check.summary in causes:
            continue
        causes.add(check.summary)
        console.print()
        print_check(console, _shortened(check) if brief else check, result)
        if replay and can_replay(check):
            console.print(
                Text.assemble(("  Replay: ", "bold"), f"{replay} {shlex.quote(check.id)}")
            )


def _shortened(check: CheckResult) -> CheckResult:
    """A compiler's later messages would push its first off the screen."""
    lines = check.evidence.detail.splitlines() if check.evidence else []
    if not check.evidence or len(lines) <= _BRIEF_DETAIL + 1:
        return check
    detail = "\n".join([*lines[:_BRIEF_DETAIL], f"[... {len(lines) - _BRIEF_DETAIL} lines ...]"])
    evidence = check.evidence.model_copy(update={"detail": detail})
    return check.model_copy(update={"evidence": evidence, "parts": ()})


def print_score(console: Console, result: Result) -> None:
    """The last line, which is all that a long report leaves in sight."""
    first = first_fault(result.checks)
    start = f". Start with {first.id}." if first else ""
    console.print(Text.assemble("\n", (score_line(result), "bold"), start))


def _print_table(console: Console, result: Result) -> None:
    width = max((len(check.id) for check in result.checks), default=0)
    figures = max([5, *(len(_fraction([check])) for check in result.checks)])
    sources = {source.task: source for source in result.sources}
    for task, checks in groupby(result.checks, key=lambda check: check.task):
        source = sources.get(task)
        branch = f" on branch {source.branch}" if source and source.branch else ""
        console.print(
            Text.assemble("\n", (task, "bold"), f"  {source.path}{branch}" if source else "")
        )
        if source and source.passed_over:
            console.print(Text(f"  (passed over: {', '.join(source.passed_over)})", "dim"))
        for reason, group in groupby(checks, key=_skipped_for):
            alike = list(group)
            # On a screen, a run of skips would push out what matters.
            folded = reason and len(alike) > 2 and console.is_terminal
            for row in [alike] if folded else [[check] for check in alike]:
                _print_row(console, row, width, figures)


def _skipped_for(check: CheckResult) -> str:
    return check.summary if check.verdict is Verdict.SKIPPED else ""


def _fraction(checks: Sequence[CheckResult]) -> str:
    worth = sum(check.max_points for check in checks)
    earned = "?" if checks[0].is_pending else points(checks[0].points)
    return f"{earned}/{points(worth)}" if worth else ""


def _print_row(console: Console, checks: Sequence[CheckResult], width: int, figures: int) -> None:
    check = checks[0]
    name = plural(len(checks), "check") if checks[1:] else check.id
    lead = Text.assemble(
        "  ", _verdict(check), f" {name:<{width}} {_fraction(checks):>{figures}}  "
    )
    reason, tally = _skipped_for(check), parts_tally(check)
    about = Text(f"{check.title} ({tally})".lstrip() if tally else check.title)
    _print_prose(console, lead, Text(reason, "dim") if reason else about, lead.cell_len)
    if check.verdict is Verdict.PASS:
        for note in check.notes:
            _print_prose(console, Text(f"{'':10}note: ", "dim"), Text(note, "dim"), 16)


def score_line(result: Result) -> str:
    """`Score 6 of 8, 2 points pending (3 pass, 1 review)`."""
    labels = Counter(label(check) for check in result.checks if check.kind is not Kind.ADVICE)
    counts = [f"{labels[each.value]} {each.value}" for each in Verdict if labels[each.value]]
    pending = f", {plural(result.pending, 'point')} pending" if result.pending else ""
    extra = sum(check.points for check in result.checks if check.kind is Kind.BONUS)
    bonus = f", including {plural(extra, 'bonus point')}" if extra else ""
    score = f"Score {points(result.score)} of {points(result.max_score)}{bonus}{pending}"
    return f"{score} ({', '.join(counts)})" if counts else score


def print_source(console: Console, result: Result, task: str) -> None:
    """A task's files, with their lines numbered."""
    files = next((source.files for source in result.sources if source.task == task), {})
    if not files:
        console.print("There is no source to show.")
    for path, text in files.items():
        console.print(Text(path, "bold"))
        for number, line in enumerate(text.removesuffix("\n").split("\n"), 1):
            console.print(Text.assemble((f"{number:>5} | ", "dim"), line.expandtabs(4)))


def print_check(console: Console, check: CheckResult, result: Result | None = None) -> None:
    """One check with its evidence and, given its result, a place to start reading."""
    _print_prose(
        console,
        Text.assemble(_verdict(check), " ", (check.id, "bold"), "  "),
        check.title,
        len(check.id) + 10,
    )
    _print_prose(console, "  ", check.summary, 2)
    if aside := OPTIONAL.get(label(check)):
        console.print(Text(f"  {aside}", "dim"))
    for level in check.levels:
        _print_prose(console, f"  {points(level.points):>5}  ", level.text, 9)
    for line in check_lines(check):
        console.print(Text.assemble("  ", line))
    is_placed = check.evidence and check.evidence.location
    if result and check.verdict is not Verdict.ERROR and not is_placed:
        place = place_in(result, check)
        if place and place.line:
            _print_prose(
                console, Text("  See: ", "bold"), f"{place.path}:{place.line}, {place.reason}", 7
            )
    for note in check.notes:
        _print_prose(console, "  Note: ", note, 8)
    if check.hint:
        _print_prose(console, Text("  Hint: ", "bold"), check.hint, 8)
