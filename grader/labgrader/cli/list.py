from __future__ import annotations

import click

from labgrader.grading.lab import load_lab
from labgrader.spec.reading import bundled_labs


@click.command("list")
@click.argument("lab_name", metavar="[LAB]", required=False)
def command(lab_name: str | None) -> None:
    """List the bundled labs, or the checks of one lab."""
    if lab_name is None:
        for lab in map(load_lab, bundled_labs()):
            click.echo(f"{lab.name:<10} {lab.spec.title} ({', '.join(lab.tasks)})")
        return
    lab = load_lab(lab_name)
    width = max(len(f"{name}/{check}") for name, task in lab.tasks.items() for check in task.checks)
    click.echo(f"{lab.name}: {lab.spec.title}".rstrip(": "))
    for name, task in lab.tasks.items():
        hand_in = f"{' or '.join(task.languages)}, {' or '.join(task.source)}"
        click.echo(f"\n{name}: {task.title or name} ({hand_in})")
        for key, check in task.checks.items():
            kind = task.kind_of(check).value + (", hidden" if check.hidden else "")
            points = task.points_of(check)
            click.echo(f"  {name + '/' + key:<{width}} {points:>3g}  {kind:<8}  {check.title}")
