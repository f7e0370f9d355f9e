from __future__ import annotations

import shlex
from pathlib import Path

import click

from labgrader.authoring.starting import LANGUAGES, sample_lab, write_new
from labgrader.spec.reading import bundled_labs
from labgrader.text import plural, printable

_MOST_LISTED = 20


@click.command("new")
@click.argument(
    "folder", metavar="[DIR]", required=False, type=click.Path(file_okay=False, path_type=Path)
)
@click.option(
    "--from",
    "tests",
    metavar="PATH",
    type=click.Path(exists=True, path_type=Path),
    help="Make the lab of your own tests: a test file or a folder of them, a folder of .in and "
    ".ans files, a Kattis package, or a GitHub Classroom autograding.json.",
)
@click.option("--source", metavar="NAME", help="With --from: the file that students write.")
@click.option(
    "--language",
    type=click.Choice(LANGUAGES),
    help="The students' language. The default is python, or with --from what the tests tell.",
)
def command(
    folder: Path | None, tests: Path | None, source: str | None, language: str | None
) -> None:
    """Make a lab in DIR: a small sample to edit, or one that runs the tests you already have.

    The sample comes with a model solution, sample submissions and starter code. With --from, DIR
    may be left out, and is then named after the task.
    """
    if tests is None:
        if folder is None or source:
            raise click.UsageError(
                "--source needs --from." if source else "Missing argument 'DIR'."
            )
        _list(folder, write_new(folder, sample_lab(language or "python")))
        click.echo("\nMake it yours: edit lab.yaml and the solution in reference/. Then:")
        click.echo(
            f"  labgrader record {_typed(folder)}    play the solution, and get a scenario written"
        )
        click.echo(
            f"  labgrader verify {_typed(folder)}    test the lab on right and wrong programs"
        )
        return
    from labgrader.authoring.importing import Hints, draft_from
    from labgrader.authoring.importing.settling import write_draft

    draft = draft_from(tests, Hints(language, source))
    folder = folder or Path(f"{next(iter(draft.tasks))}-lab")
    _list(folder, write_draft(draft, folder))
    click.echo()
    for name, task in draft.tasks.items():
        sources = task["source"] if isinstance(task["source"], str) else " or ".join(task["source"])
        click.echo(
            printable(
                f"{name}: students hand in {sources}; {plural(len(task['checks']), 'check')}."
            )
        )
    for note in dict.fromkeys(draft.notes):
        click.echo(printable(note))
    click.echo(f"\nRead lab.yaml, and try it: labgrader check {_typed(folder)} SUBMISSION")


def _list(folder: Path, names: list[str]) -> None:
    """Name each file, or if they are many, each folder."""
    tops = dict.fromkeys(name.partition("/")[0] for name in names)
    for name in names if len(names) <= _MOST_LISTED else tops:
        click.echo(printable(click.format_filename(folder / name)))


def _typed(folder: Path) -> str:
    """The folder as a command's argument. A bare name could mean a bundled lab, or an option."""
    bare = str(folder) in bundled_labs() or str(folder).startswith("-")
    return shlex.quote(("./" if bare else "") + click.format_filename(folder))
