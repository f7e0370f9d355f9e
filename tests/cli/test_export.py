import zipfile
from decimal import Decimal

import pytest

from labgrader.results import Evidence, Lateness, Student

from ..gradebook.made_up import check, failing, graded, result, run, table

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz (1),Lab 1 (2),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,10.00,(read only)
"Å, Student",11,s1,aaa,X,3,,60
"B, Student",12,s2,bbb,X,4,9,80
"C, Student",13,s3,ccc@example.org,X,,,
"Twin, Student",14,s4,ddd,X,,,
"Twin, Student",15,s5,eee,X,,,
=Formula,16,s6,fff,X,,EX,
"""
MOODLE = """Identifier,Full name,Email address,Group,Grade,Maximum Grade,Last modified (grade),Feedback comments
Participant 1,Student A,a@example.org,Group 2,,10.00,-,- keep
Participant 2,=Student B,b@example.org,Group 11,,10.00,-,
Participant 3,Student C,c@example.org,Group 2,,10.00,-,
"""  # noqa: E501


def student(name="Someone", email="", **ids):
    return [Student(name=name, email=email, ids=ids)]


@pytest.fixture
def export(tmp_path):
    def export(to, sheet, *results, options=(), code=0):
        graded(tmp_path / "class", *results)
        if sheet:
            (tmp_path / "sheet.csv").write_bytes(
                sheet.encode() if isinstance(sheet, str) else sheet
            )
            options = (*options, "--sheet", tmp_path / "sheet.csv")
        out = tmp_path / "out.csv"
        said = run("export", tmp_path / "class", "--to", to, "--out", out, *options, code=code)
        assert out.exists() == (code == 0)
        return (table(out) if code == 0 else None), said

    return export


def canvas_grades(rows):
    return {row["ID"]: row["Lab 1 (2)"] for row in rows if row["ID"]}


def moodle_grades(rows):
    return {row["Identifier"][-1]: row["Grade"] for row in rows}


@pytest.mark.parametrize(
    "sheet",
    [
        CANVAS,
        ("\ufeff" + CANVAS).replace("\n", "\r\n"),
        CANVAS.encode("utf-16"),
        CANVAS.encode("latin-1"),
        "Grades\n\n" + CANVAS.replace(",", ";").replace("; ", ", ").replace(".00", ",00"),
    ],
)
def test_canvas_gets_only_finished_grades(export, sheet):
    rows, said = export(
        "canvas",
        sheet,
        failing("a", students=student(canvas="11"), late=Lateness(penalty=0.1)),
        failing("b", verdict="review", students=student(canvas="12")),
        result("f", students=student(canvas="16")),
        result("stranger"),
    )
    assert [row["Lab 1 (2)"] for row in rows[:1]] == ["Manual Posting"]
    assert [list(row.values()) for row in rows[2:]] == [
        ["Å, Student", "11", "s1", "aaa", "X", "3", "5.4", "60"]
    ]
    for line in "b: pending: game/rules", "stranger: has no row", "excused", "10% taken off":
        assert line in said


@pytest.mark.parametrize(
    ("name", "students", "row"),
    [
        ("x", student("Student B", sis="S1"), "11"),
        ("x", student(login="ccc"), "13"),
        ("x", student(roster="eee"), "15"),
        ("x", student(email="CCC@example.org"), "13"),
        ("x", student("student a\u030a"), "11"),
        ("ddd", [], "14"),
        ("Student_Å", [], "11"),
        ("x", student("Student Twin"), None),
        ("x", student("Student Å", canvas="99"), None),
        ("x", student(roster="11"), None),
    ],
)
def test_who_is_who(export, name, students, row):
    known = failing("known", students=student(canvas="12"))
    rows, said = export("canvas", CANVAS, result(name, students=students), known)
    assert canvas_grades(rows) == {"12": "6"} | ({row: "10"} if row else {})
    assert (f"  {name}: " in said) == (row is None)
    assert "6 replaces 9" in said


def test_a_student_in_two_submissions_gets_neither_grade(export):
    pair = result("pair", students=student(canvas="11") + student(canvas="13"))
    rows, said = export("canvas", CANVAS, pair, failing("aaa", verdict="review"))
    assert canvas_grades(rows) == {"13": "10"}
    assert "is in several submissions: pair, aaa" in said


def test_scaling_must_be_asked_for(export):
    quiz = ["--column", "quiz"]
    _, said = export("canvas", CANVAS, failing("aaa"), options=quiz, code=2)
    assert "maximum is 5, but the lab's is 10. Add --scale" in said
    rows, said = export("canvas", CANVAS, failing("aaa"), options=[*quiz, "--scale"])
    assert rows[-1]["Quiz (1)"] == "3"
    assert "Scaled from 10 to 5" in said


def test_canvas_without_a_sheet(export):
    rows, said = export("canvas", None, failing("a", students=student(canvas="11")), result("b"))
    assert [(row["ID"], row["Lab 1"]) for row in rows] == [("", "10"), ("11", "6")]
    assert "b: has no row" in said


def test_moodle_keeps_its_cells_and_caps_bonus(export):
    bonus = check("extra/more", kind="bonus")
    rows, said = export(
        "moodle",
        MOODLE,
        result("a", bonus, students=student("Student A", moodle="1")),
        failing("b", students=student(email="b@example.org")),
    )
    assert moodle_grades(rows) == {"1": "10", "2": "6"}
    assert (rows[0]["Last modified (grade)"], rows[0]["Feedback comments"]) == ("-", "- keep")
    assert rows[1]["Full name"] == "'=Student B"
    assert "14 with bonus is written as 10" in said


@pytest.mark.parametrize(
    ("name", "students"),
    [
        ("group-02", []),
        ("x", student("Group 2", moodle="2")),
        ("x", student("Group 2", **{"moodle-group": "Group 2"})),
    ],
)
def test_a_group_fills_its_members_rows(export, name, students):
    rows, _ = export("moodle", MOODLE, failing(name, students=students), result("Group 1.1"))
    assert moodle_grades(rows) == {"1": "6", "3": "6"}


def test_moodle_in_another_language_with_a_scale(export):
    sheet = 'Id;Namn;Betyg;Skala;Ändrad\nDeltagare 1;A;;"U\nG";-\nDeltagare 2;B;;"U\nG";-\n'
    results = result("A", scheme="pass-fail"), failing("B", scheme="pass-fail")
    assert "--column" in export("moodle", sheet, *results, code=2)[1]
    rows, _ = export("moodle", sheet, *results, options=["--column", "Betyg"])
    assert [row["Betyg"] for row in rows] == ["G", "U"]


@pytest.mark.parametrize(
    ("maximum", "written"), [("3", ["3", "0"]), ("0", ["complete", "incomplete"])]
)
def test_pass_fail_in_canvas(export, maximum, written):
    results = result("aaa", scheme="pass-fail"), failing("bbb", scheme="pass-fail")
    rows, _ = export("canvas", CANVAS.replace("10.00", maximum), *results)
    assert list(canvas_grades(rows).values()) == written


@pytest.mark.parametrize(
    ("to", "sheet", "message"),
    [
        ("canvas", MOODLE, "headings Student and ID"),
        ("moodle", CANVAS, "no column is headed"),
        ("moodle", None, "--sheet"),
        ("canvas", None, "--sheet"),
        ("csv", CANVAS, "go with --to canvas"),
        ("moodle", MOODLE, "no row fits"),
        ("moodle", MOODLE + "Total,,,\n", "sheet.csv:5: “Total” is not a Moodle identifier"),
        ("canvas", CANVAS.replace("Lab 1", "Other"), "--column"),
        ("canvas", CANVAS.replace("10.00", "ten"), "sheet.csv:3: the maximum grade “ten”"),
        ("canvas", CANVAS.replace("10.00", "1.000"), "two ways"),
        ("canvas", CANVAS + "a,1,,,,,,,extra\n", "sheet.csv:10: the row has more cells"),
    ],
)
def test_a_wrong_sheet_is_explained(export, to, sheet, message):
    assert message in export(to, sheet, result("aaa"), code=2)[1]


def test_nothing_is_written_over_its_own_source(tmp_path):
    graded(tmp_path, result("aaa"))
    sheet = tmp_path / "sheet.csv"
    sheet.write_text(CANVAS)
    run("export", tmp_path, "--to", "canvas", "--sheet", sheet, "--out", sheet, code=2)
    run("export", tmp_path, "--to", "csv", "--out", tmp_path / "class.json", code=2)
    assert sheet.read_text() == CANVAS


def test_csv_has_a_row_for_each_student(export):
    pair = failing("pair", students=student("=A", sis="1") + student("B"))
    rows, said = export("csv", None, pair, result("alone"), failing("open", verdict="error"))
    assert [(row["student"], row["sis_id"], row["grade"]) for row in rows] == [
        ("'=A", "1", "6"),
        ("B", "", "6"),
        ("alone", "", "10"),
    ]
    assert "open: not graded: game/rules (error)" in said


def test_feedback_shows_only_what_is_the_students_own(tmp_path):
    detail = "/srv/my course/in/game.cpp:3: error in /opt/grader/box/a.h"
    pair = result(
        "first-and-second",
        check("game/rules", "fail", summary="Kept 2 words", evidence=Evidence(detail=detail)),
        check("game/secret", "fail", hidden=True, summary="The secret input", worth=90),
        check("game/after", "skipped", worth=0, summary="Needs game/secret."),
        check("game/style", "review", worth=0, summary="Assistant, look here"),
        students=student("First") + student("Second", "second@example.org"),
        notes=["Much like Third's"],
        origin="/srv/my course/in",
    )
    folder, out = tmp_path / "class", tmp_path / "feedback"
    graded(folder, pair, result("Third"))
    run("override", folder, "First", "game/style", "pass", "--why", "Neat", "--who", "Grader X")
    run("export", folder, "--to", "feedback", "--out", out)
    page = (out / "First.html").read_text()
    for shown in "Kept 2 words", "game.cpp:3: error", "Neat", "6<span> / 100", "1 hidden check":
        assert shown in page
    for kept_back in "econd", "Third", "secret", "/srv", "course/", "/opt", "Grader X", "look here":
        assert kept_back not in page
    assert str(tmp_path) not in page

    graded(folder, pair, failing("Third", verdict="review"))
    assert "Third: pending" in run("export", folder, "--to", "feedback", "--out", out)
    assert sorted(file.name for file in out.iterdir()) == ["First.html", "Second.html"]


def test_namesakes_get_a_feedback_file_each(tmp_path):
    graded(tmp_path / "c", result("a", students=student()), failing("b", students=student()))
    run("export", tmp_path / "c", "--to", "feedback", "--out", tmp_path / "f")
    files = sorted((tmp_path / "f").iterdir())
    assert ["counts letters" in file.read_text() for file in files] == [False, True]


SCALED = "Identifier,Full name,Grade,Scale\n" + "".join(
    f"Participant {n},{name},,U   K    Väl godkänd\n" for n, name in enumerate("ABC", 1)
)


@pytest.mark.parametrize(
    ("scheme", "steps", "written"),
    [
        ("points", "u=0, K=5,5; väl godkänd=90%", ["Väl godkänd", "K", "U"]),
        ("pass-fail", "U=fail,Väl godkänd=pass", ["Väl godkänd", "U", "U"]),
        ("points", "", 'such as --steps "U=0, K=3.33'),
        ("points", "U=0,G=5", "has no step G"),
        ("points", "K=5", "No step fits C"),
        ("points", "U", "NAME=POINTS"),
    ],
)
def test_any_scale_once_its_steps_are_named(export, scheme, steps, written):
    nothing = check("game/build", "fail", 6), check("game/rules", "fail")
    results = (
        result("A", scheme=scheme),
        failing("B", scheme=scheme),
        result("C", *nothing, scheme=scheme),
    )
    is_error = isinstance(written, str)
    rows, said = export("moodle", SCALED, *results, options=["--steps", steps], code=2 * is_error)
    assert written in said if is_error else [row["Grade"] for row in rows] == written


def test_a_scale_that_begins_with_its_pass(export):
    sheet = SCALED.replace("U   K    Väl godkänd", "Competent   Not yet competent")
    rows, _ = export("moodle", sheet, result("A", scheme="pass-fail"))
    assert rows[0]["Grade"] == "Competent"


def test_canvas_takes_no_byte_order_mark_and_no_points_as_complete(export, tmp_path):
    rows, said = export("canvas", CANVAS.replace("4,9", "4,N/A"), result("aaa"), result("bbb"))
    assert (canvas_grades(rows), "is not assigned" in said) == ({"11": "10"}, True)
    assert (tmp_path / "out.csv").read_bytes().startswith(b"Student")
    (tmp_path / "out.csv").unlink()
    assert (
        "--steps"
        in export("canvas", CANVAS.replace("4,9", "4,complete"), failing("aaa"), code=2)[1]
    )


def test_a_translated_worksheet_with_groups_a_draft_and_three_decimals(export):
    sheet = "Kennung;Name;Status;Gruppe;Bewertung;Bestwertung;Änderbar;Geändert;Kommentar\n"
    sheet += (
        "Teilnehmer57;Cy;Entwurf;A2;;10,000;Ja;-;\nTeilnehmer58;Ann;Abgegeben;A1;;10,000;Ja;-;\n"
    )
    sheet += "Teilnehmer59;Bo;Abgegeben;A1;;10,000;Nein;-;\n"
    results = (
        result("A1_57", students=student("A1", moodle="57")),
        failing("A2_58", students=student("A2", moodle="58")),
        result("A3_59", students=student("A3", moodle="59")),
    )
    rows, said = export("moodle", sheet, *results, options=["--column", "Bewertung"])
    assert {row["Name"]: row["Bewertung"] for row in rows} == {"Cy": "6", "Ann": "10"}
    for line in "Cy: Moodle shows a draft", "Bo: has a grade that is locked", "A3_59: A3 is in":
        assert line in said


def test_moodles_comments_follow_what_a_person_wrote_and_stay_text(export):
    hidden = check("game/secret", "fail", worth=0, hidden=True, summary="The secret input")
    own = result("Student A", check("game/rules", "fail", summary="It prints <b>"), hidden)
    sheet = MOODLE.replace("- keep", "Well done. Result of Lab 1: 3 of 10")
    [row], _ = export("moodle", sheet, own, options=["--comments"])
    cell = row["Feedback comments"]
    assert cell.startswith("<p>Well done.</p><p>Result of Lab 1: 6 of 10</p>")
    assert ("It prints &lt;b&gt;" in cell, "secret" in cell) == (True, False)


def test_feedback_zips_are_named_as_the_sites_want(tmp_path):
    def names(to, *options):
        said = run("export", tmp_path, "--to", to, "--out", tmp_path / "f.zip", *options)
        with zipfile.ZipFile(tmp_path / "f.zip") as archive:
            return archive.namelist(), said

    graded(
        tmp_path,
        result(
            "a", students=student("Student_B", moodle="2"), receipt={"upload": "åsa_LATE_11_901_"}
        ),
        result("Group 2", receipt={"upload": "group_5_12_902_"}),
        failing("open", verdict="review", receipt={"upload": "open_13_903_"}),
    )
    assert names("canvas-feedback")[0] == [
        "åsa_LATE_11_901_feedback.html",
        "groupn5_12_902_feedback.html",
    ]
    found, said = names("moodle-feedback")
    assert found == ["Student B_2_assignsubmission_file/feedback.html"]
    assert "Group 2: no participant number" in said
    (tmp_path / "sheet.csv").write_text(MOODLE)
    found, _ = names("moodle-feedback", "--sheet", tmp_path / "sheet.csv")
    assert [name.split("_")[1] for name in found] == ["1", "2", "3"]


@pytest.mark.parametrize(("points", "count"), [(0.125, 8), (0.333333, 3), (0.714286, 5)])
def test_points_by_check_add_up_to_the_score(tmp_path, points, count):
    checks = [check(f"part/c{n}", "fail", 1, points=points) for n in range(count)]
    graded(tmp_path, result("a", *checks), result("b", *checks))
    run("override", tmp_path, "b", "all", "pass", "--points", 2, "--why", "Copied in part")
    for row in table(tmp_path / "grades.csv"):
        assert sum(Decimal(cell or 0) for cell in list(row.values())[9:]) == Decimal(row["score"])
        assert row["score"] == row["grade"]


def test_output_that_is_redirected_to_a_file_is_written_through(tmp_path):
    graded(tmp_path / "class", result("aaa"))
    with (tmp_path / "redirected.csv").open("w") as file:
        run("export", tmp_path / "class", "--to", "csv", "--out", f"/dev/fd/{file.fileno()}")
    assert [row["grade"] for row in table(tmp_path / "redirected.csv")] == ["10"]
