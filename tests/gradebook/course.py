"""A course in a temporary folder, graded for real. Its lab runs no program, so it is quick."""

from pathlib import Path

from .made_up import run, table


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)


def write_lab(top="", **checks):
    """Each check is NAME=(key, right answer, further settings), and gives five points."""
    lines = [top, "tasks:", "  quiz:", "    language: python", "    source: answers.yaml"]
    lines.append("    checks:")
    for name, (key, right, *more) in (checks or {"one": ("a", 1), "two": ("b", 2)}).items():
        expect = f"expect: {{answer: {{key: {key}, number: {right}}}}}"
        lines.append(f"      {name}: {{{', '.join(['points: 5', *more, expect])}}}")
    write("lab/lab.yaml", "\n".join(lines) + "\n")


def answers(a=1, b=2):
    return f"a: {a}\nb: {b}\n"


def hand_in(folder, a=1, b=2):
    write(f"{folder}/answers.yaml", answers(a, b))
    return folder


def grade(*options, out="out", code=0):
    return run("grade", "./lab", "class", "--out", out, "--jobs", 1, *options, code=code)


def grades(out="out"):
    """By submission, or by student where there is none: the grade, or else the status."""
    rows = table(Path(out, "grades.csv"))
    return {row["submission"] or row["students"]: row["grade"] or row["status"] for row in rows}
