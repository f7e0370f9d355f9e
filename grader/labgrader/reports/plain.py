"""Evidence as lines of text, for the terminal and for the reports that CI reads."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Sequence

from rich.text import Text

from labgrader.reports.evidence import central_turn, leading_part, marked_turn, parts_line
from labgrader.results import CheckResult, Evidence, Figure, Part, Turn, Verdict
from labgrader.text import printable

STYLES = {
    "pass": "green",
    "fail": "bold red",
    "review": "bold yellow",
    "advice": "blue",
    "bonus": "blue",
    "skipped": "dim",
    "error": "bold magenta",
}
_PROMPTS = {"terminal": "typed: ", "call": ">>> ", "query": "?- "}
_TURNS_BEFORE = 6
_TURNS_AFTER = 2
_LINES_SHOWN = 14
_WORDS_SHOWN = 40
_PARTS_NAMED = 30
_PARTS_EXPLAINED = 3


def explanation(check: CheckResult) -> str:
    """All that is known about a check, as plain text."""
    lines = [check.summary, *(line.plain for line in check_lines(check))]
    lines += [f"Note: {note}" for note in check.notes]
    lines += [f"Hint: {check.hint}"] if check.hint else []
    return printable("\n".join(filter(None, lines)))


def part_explanation(part: Part) -> str:
    lines = evidence_lines(part.evidence) if part.evidence else ()
    return "\n".join(filter(None, [part.summary, *(line.plain for line in lines)]))


def check_lines(check: CheckResult) -> Iterator[Text]:
    """The check's evidence, then its parts by name, with the faulty ones first."""
    if check.evidence:
        yield from evidence_lines(check.evidence)
    if not check.parts:
        return
    yield Text(f"{parts_line(check) or 'None was run'}:", "bold")
    leading, explained = leading_part(check), 0
    parts = sorted(check.parts, key=lambda p: (p.verdict is Verdict.PASS, p is not leading))
    for part in parts[:_PARTS_NAMED]:
        verdict = (f"  {part.verdict.value:<7} ", STYLES[part.verdict.value])
        said = " (shown above)" if part is leading else part.summary and f": {part.summary}"
        yield Text.assemble(verdict, part.name, said.replace("\n", "\n" + " " * 10))
        if (
            part.evidence
            and part is not leading
            and (explained := explained + 1) < _PARTS_EXPLAINED
        ):
            yield from (Text.assemble(" " * 10, line) for line in evidence_lines(part.evidence))
    if rest := parts[_PARTS_NAMED:]:
        passing = sum(part.verdict is Verdict.PASS for part in rest)
        yield Text(f"  and {len(rest):,} more, of which {passing:,} pass", "dim")


def evidence_lines(evidence: Evidence) -> Iterator[Text]:
    for run in filter(None, (evidence, evidence.compared)):
        yield from run_heading(evidence, run)
        yield from _run_lines(run)
    if place := evidence.location:
        yield Text.assemble((f"{place.path}:{place.line}: ", "bold"), place.text.strip())
    for line in evidence.detail.splitlines():
        yield Text.assemble(("| ", "dim"), line)


def run_heading(evidence: Evidence, run: Evidence) -> Iterator[Text]:
    """A line that says which of the evidence's runs follows, if that needs saying."""
    if run.caption or evidence.compared:
        caption = run.caption or ("This run" if run is evidence else "Compared with")
        yield Text(f"{caption.rstrip('.:')}:", "bold")


def _run_lines(run: Evidence) -> Iterator[Text]:
    """The turns around the one that matters. Of the others, only what was typed."""
    yield from file_lines(run)
    centre = central_turn(run)
    first = centre - _TURNS_BEFORE if centre > _TURNS_BEFORE + 2 else 0
    end = centre + 1 + _TURNS_AFTER
    yield from _inputs_line("given first: ", run.turns[:first])
    for index, turn in enumerate(run.turns[first:end], first):
        yield from turn_lines(turn, run.mode, _LINES_SHOWN, index == marked_turn(run))
    yield from _inputs_line("given after that: ", run.turns[end:])
    if run.ending:
        yield Text(run.ending, "dim")
    if run.figure:
        yield from _figure_lines(run.figure)


def _inputs_line(lead: str, turns: Sequence[Turn]) -> Iterator[Text]:
    if typed := ", ".join(shown_input(turn.sent) for turn in turns if turn.sent is not None):
        yield Text.assemble((lead, "dim"), (typed[:1000], "cyan"))


def file_lines(evidence: Evidence) -> Iterator[Text]:
    for name, content in evidence.files.items():
        rows = content.splitlines()
        more = f" ... ({len(rows):,} lines)" if len(rows) > _WORDS_SHOWN else ""
        separator = " | " if any(" " in row for row in rows[:_WORDS_SHOWN]) else " "
        yield Text.assemble((f"{name}: ", "dim"), separator.join(rows[:_WORDS_SHOWN])[:600], more)
    if evidence.args:
        yield Text.assemble(("arguments: ", "dim"), shlex.join(evidence.args))


def shown_input(sent: str) -> str:
    """The input, in quotes if it is empty or has spaces at an end."""
    return f'"{sent}"' if sent != sent.strip() or not sent else sent


def turn_lines(
    turn: Turn, mode: str, most: int | None = None, marked: bool = False
) -> Iterator[Text]:
    """An input and at most `most` lines of the reply. A marked turn shows without colour too."""
    if turn.sent is not None and mode != "terminal" and "\n" in turn.sent.strip():
        first, *rest = turn.sent.strip().split("\n")
        yield from turn_lines(Turn(sent=first.rstrip()), mode, marked=marked)
        yield from (Text.assemble(("... ", "dim"), (line, "bold cyan")) for line in rest)
    elif turn.sent is not None:
        mark = ("   <-- look here" if marked else "", "bold red")
        yield Text.assemble(
            (_PROMPTS.get(mode, "given: "), "dim"), (shown_input(turn.sent), "bold cyan"), mark
        )
    lines = [line.rstrip() for line in turn.printed.splitlines() if line.strip()]
    if most and len(lines) > most:
        half = most // 2
        lines[half:-half] = [f"[... {len(lines) - 2 * half} lines ...]"]
    for line in lines:
        yield Text.assemble(("  > ", "bold red") if marked else ("  | ", "dim"), line)


def _figure_lines(figure: Figure) -> Iterator[Text]:
    if figure.caption:
        yield Text(figure.caption)
    for number, row in enumerate(figure.rows):
        columns = [column for marked, column in figure.marks if marked == number]
        line = Text(row.ljust(max(columns, default=-1) + 1))
        for column in columns:
            line.stylize("bold reverse red", column, column + 1)
        yield Text.assemble(("  | ", "dim"), line)
        if columns:  # colour alone would be lost in a pipe
            carets = "".join("^" if at in columns else " " for at in range(max(columns) + 1))
            yield Text(f"    {carets}", "red")
