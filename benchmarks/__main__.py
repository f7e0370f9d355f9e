from __future__ import annotations

import compileall
import os
import platform
import re
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import click

import labgrader
from benchmarks import call_rows, desk_rows, dialogue_rows, other_rows, suite_rows, term_rows
from benchmarks.class_rows import ClassRows
from benchmarks.floor import cores, isolation
from benchmarks.table import Row, markdown
from benchmarks.timing import execute
from labgrader.errors import GraderError, InputError

_ANY_CLASS = ("cold", "regrade", "changed", "second")
_ROWS = (
    "cold",
    "check50",
    "regrade",
    "changed",
    "second",
    "models",
    "calls",
    "suites",
    "nim",
    "help",
    "desk",
    "term",
    "scale",
)


@click.command()
@click.argument("names", metavar="[ROW]...", nargs=-1, type=click.Choice(_ROWS))
@click.option(
    "--class",
    "given",
    metavar="DIR",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A class of the word games, a folder a hand-in, instead of the samples. It is only read.",
)
@click.option("--size", type=click.IntRange(1), default=28, help="Hand-ins in the cold class (28).")
@click.option("--scale", type=click.IntRange(1), default=200, help="The smaller of `scale` (200).")
@click.option("--repeats", type=click.IntRange(1), default=3, help="Of the short rows (3).")
def main(names: tuple[str, ...], given: Path | None, size: int, scale: int, repeats: int) -> None:
    """Measure what grading costs, and print a Markdown table.

    The rows are cold, check50, regrade, changed, second, models, calls, suites, nim, help, desk,
    term and scale; the default is all. With --class they are cold, regrade, changed and second.
    """
    offered = _ANY_CLASS if given else _ROWS
    if refused := [name for name in names if name not in offered]:
        why = "check50 has no sandbox" if "check50" in refused else "it does not use that class"
        raise click.UsageError(f"Take {', '.join(refused)} without --class: {why}.")
    # As an installation does. A checkout may have no bytecode, and be told to write none.
    compileall.compile_dir(Path(labgrader.__file__).parent, quiet=2)
    rows: list[Row] = []
    notes: list[str] = []
    with tempfile.TemporaryDirectory(prefix="labgrader-bench-") as folder:
        scratch = Path(folder)
        of_class = ClassRows(scratch, given, size, notes.append)
        takers: dict[str, Callable[[], Iterator[Row]]] = {
            "cold": of_class.cold,
            "check50": of_class.check50,
            "regrade": of_class.regrade,
            "changed": of_class.changed,
            "second": lambda: other_rows.second_check(scratch, given, repeats),
            "models": lambda: other_rows.model_solutions(scratch, repeats),
            "calls": lambda: call_rows.twenty_calls(scratch, repeats),
            "suites": lambda: suite_rows.suites(scratch),
            "nim": lambda: dialogue_rows.nim(scratch, size),
            "help": lambda: other_rows.help_text(repeats),
            "desk": lambda: desk_rows.marking(scratch, max(10 * scale, 21)),
            "term": lambda: term_rows.one_change(scratch, max(10 * scale, 21), repeats),
            "scale": lambda: other_rows.scale(scratch, scale),
        }
        try:
            notes.append(_machine())
            for name in (name for name in offered if name in names or not names):
                click.echo(f"Measuring: {name}", err=True)
                rows.extend(takers[name]())
        except (InputError, GraderError) as error:
            raise click.ClickException(str(error)) from error
        finally:
            if rows:  # also those before a failure, which took minutes to get
                click.echo("\n".join([markdown(rows), "", *notes]))


def _machine() -> str:
    models = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return (
        f"Taken on {cores()} cores of {models[0] if models else platform.machine()} at a load of "
        f"{os.getloadavg()[0]:.1f}, with {isolation().value}, Python {platform.python_version()} "
        f"and g++ {execute(['g++', '-dumpfullversion']).strip()}."
    )


if __name__ == "__main__":
    main(prog_name="python -m benchmarks")
