"""Results with something to mark."""

from labgrader.results import Level, Student

from ..gradebook.made_up import check, failing, result

CODE = "int main() {\n  int x = 0;\n  return x;\n}\n"
LEVELS = [
    Level(points=3, text="Clear"),
    Level(points=1, text="Repetitive"),
    Level(points=0, text="Unreadable"),
]


def unclear(name, cause="unclear", section="", **more):
    students = [Student(name=f"Student {name}", section=section)]
    return failing(name, cause, "review", **{"students": students, "code": CODE, **more})


def by_hand(name, **more):
    """Ten points from the grader, and three for a person to give."""
    style = check("game/style", "review", 3, by_hand=True, levels=LEVELS, cause="marked by hand")
    return result(name, style, **{"code": CODE, **more})


def unreadable(name):
    held = {"summary": "Not graded: a RAR archive", "held": True}
    checks = [check("game/build", "error", 6, **held), check("game/rules", "error", **held)]
    return result(name, *checks, check("game/extra", "error", 2, kind="bonus", **held))
