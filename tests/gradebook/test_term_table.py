from labgrader.results import Student

from .made_up import failing, graded, result, run, table


def test_students_are_joined_across_labs_and_told_what_they_owe(tmp_path):
    ann = Student(name="Ann Ek", email="ann@example.edu", ids={"login": "annek", "moodle": "1"})
    bo, twin = (Student(name="Bo Al", ids={"login": login}) for login in ("boal1", "boal2"))
    graded(
        tmp_path / "lab1",
        result("x", students=[ann]),
        failing("y", students=[bo]),
        missing=[twin],
    )
    same_number = Student(name="=Cy Ny", ids={"moodle": "1"})
    graded(
        tmp_path / "lab2",
        failing("ekann_5", students=[Student(name="ekann", ids={"canvas": "5"})]),
        failing("boal1.zip", verdict="review"),
        result("z", students=[same_number]),
    )
    graded(
        tmp_path / "lab3", failing("annek", scheme="pass-fail"), result("boal2", scheme="pass-fail")
    )
    labs, out = [tmp_path / f"lab{n}" for n in (1, 2, 3)], tmp_path / "term.csv"
    said = run("term", *labs, "--out", out)
    wanted = "student", "lab1", "lab2", "lab3", "total", "owes", "waiting"
    assert [[row[key] for key in wanted] for row in table(out)] == [
        [
            "'=Cy Ny",
            "no hand-in",
            "10",
            "no hand-in",
            "10",
            "lab1 (no hand-in), lab3 (no hand-in)",
            "",
        ],
        ["Ann Ek", "10", "6", "fail", "16", "lab3 (a pass)", ""],
        ["Bo Al", "6", "pending", "no hand-in", "", "lab3 (no hand-in)", "lab2 (pending)"],
        [
            "Bo Al",
            "no hand-in",
            "no hand-in",
            "pass",
            "0",
            "lab1 (no hand-in), lab2 (no hand-in)",
            "",
        ],
    ]
    assert "Ann Ek: lab3 (a pass)" in said

    graded(tmp_path / "lab4", result("Bo Al"))
    assert "fit more than one student" in run("term", labs[0], tmp_path / "lab4", "--out", out)
    assert [row["lab4"] for row in table(out) if row["login_id"]] == ["no hand-in"] * 3
    assert "given twice" in run("term", labs[0], labs[0], "--out", out, code=2)
