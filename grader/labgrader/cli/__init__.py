"""The `labgrader` command. Each subcommand is a module, imported only when it is used."""

from __future__ import annotations

import atexit
import gc
import importlib
import os

import click

from labgrader.errors import GraderError, InputError

# The summaries stand here so that --help imports nothing else.
_COMMANDS = {
    "check": "Check one submission.",
    "grade": "Grade a class.",
    "regrade": "Grade a class again, as last time.",
    "add": "Grade one more hand-in or attempt.",
    "replay": "Run a counter-example again, turn by turn.",
    "serve": "Mark in the browser.",
    "review": "Walk through what needs a person.",
    "override": "Set a check's verdict by hand.",
    "extend": "Give a student more time, or ask for a completion.",
    "late": "Set how many days late a hand-in is.",
    "dismiss": "Take a similar pair off the report.",
    "export": "Write grades for a gradebook, or feedback for students.",
    "term": "Write a table of students by labs.",
    "verify": "Show that a lab is fair and sharp.",
    "kit": "Write a starter folder for students, or a Gradescope zip.",
    "new": "Make a small working lab.",
    "record": "Play the model solution and write the scenario.",
    "list": "List the labs, or the checks of one.",
    "doctor": "Say what this machine can grade, and what it lacks.",
}
_RUNS_NO_CODE = ("review", "override", "extend", "late", "dismiss", "export", "term", "serve")
_ONLY_ON_UNIX = ("fcntl", "pty", "pwd", "resource", "termios")
_NEEDS_WSL = """\
Running students' programs needs Linux or macOS. On Windows, use WSL:
  1. In PowerShell, as administrator, run `wsl --install`, and restart.
  2. Open Ubuntu from the Start menu, and set up labgrader there.
A kit's dev container works too. These commands work here as they are: """


def _spare_start_and_end() -> None:
    """Imports make many objects and no garbage, and what is left at exit goes with the process."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # the search reads every package


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*_COMMANDS]  # here `list` may be the subcommand's module

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        _spare_start_and_end()
        if cmd_name not in _RUNS_NO_CODE:
            importlib.import_module("termios")  # so that Windows stops here, and nowhere odder
        command: click.Command = importlib.import_module(f"{__name__}.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([*_COMMANDS.items()])

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except (InputError, GraderError) as error:
            from labgrader.text import printable

            click.echo(printable(str(error)), err=True)
            ctx.exit(2 if isinstance(error, InputError) else 3)
        except ImportError as error:
            if error.name not in _ONLY_ON_UNIX:
                raise
            click.echo(f"{_NEEDS_WSL}{', '.join(_RUNS_NO_CODE)}.", err=True)
            ctx.exit(3)
        except KeyboardInterrupt:
            click.echo("Interrupted.", err=True)
            ctx.exit(130)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="labgrader")
def main() -> None:
    """Grade course labs by what the programs do, not by how they word it.

    LAB is a bundled lab's name or the path of a lab's folder.
    """
