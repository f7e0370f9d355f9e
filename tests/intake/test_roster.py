from datetime import datetime, timedelta, timezone

import pytest

from labgrader.errors import InputError
from labgrader.intake import parse_deadline, parse_extension
from labgrader.intake.lateness import Terms
from labgrader.intake.roster import read_roster


def test_a_swedish_roster_from_a_spreadsheet(make):
    text = "Namn:;Lab 2\r\n\r\nFörnamn;Efternamn;LiU-ID;E-post;Grupp;Förlängning (dagar);Rum\r\n"
    text += "Åsa ;Test;asate101;a@example.edu;7;1,5;x\r\n;;;;;;\r\nBo;Test;bote102;;;2026-03-04\r\n"
    roster = read_roster(make.file("r.csv", text.encode("utf-8-sig")))
    first, second = roster.members
    assert (first.student.name, first.student.ids) == ("Åsa Test", {"login": "asate101"})
    assert (first.group, first.extension) == ("7", timedelta(hours=36))
    assert second.extension == parse_deadline("2026-03-04")
    assert "Rum" in roster.notices[0]


def test_a_canvas_gradebook_is_a_roster(make):
    text = "Student,ID,SIS User ID,SIS Login ID,Section,Lab (1)\n  Points Possible,,,,,10\n"
    [member] = read_roster(make.file("r.csv", text + '"A, Student",31,007,sa1,S,\n')).members
    assert member.student.ids == {"canvas": "31", "sis": "007", "login": "sa1"}


def test_a_list_of_names_may_hold_commas(make):
    roster = read_roster(make.file("r.csv", "Name\nA, Student\nB, Student\n"))
    assert [member.student.name for member in roster.members] == ["A, Student", "B, Student"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Student A,1\n", "no header row"),
        ("name,id\n", "no students"),
        ("name,id\nA,1\nB,1\n", "r.csv:3: 1 is also on line 2"),
        ("name,id\nA, Student,1\n", "r.csv:2: more cells"),
        ("name,id\nA,1.99E+11\n", "r.csv:2: .* lost digits"),
        ("name,extension\nA,01/02/2026\n", "r.csv:2: extension: .* 2026-02-01 or 2026-01-02"),
        ("name,extension\nA,46082\n", "r.csv:2: .* too many days"),
    ],
)
def test_bad_rosters(make, text, message):
    with pytest.raises(InputError, match=message):
        read_roster(make.file("r.csv", text))


@pytest.mark.parametrize(
    "text",
    [
        "2026-03-14T16:00:00Z",
        "2026-03-14 17:00 +01:00",
        "2026-03-14 17:00 Europe/Stockholm",
        "14/3/2026 16.00 UTC",
        "3/14/2026 4pm GMT",
        "14.03.2026, 17:00+0100",
        "Saturday, March 14, 2026 at 11:00 AM -05",
        "14 mars 2026 kl. 17.00 UTC+1",
    ],
)
def test_ways_to_write_a_deadline(text):
    assert parse_deadline(text) == datetime(2026, 3, 14, 16, tzinfo=timezone.utc)


@pytest.mark.parametrize("text", ["2026-03-14", "14.03.2026", "20260314", "2026-03-14 23:59"])
def test_a_day_lasts_to_its_end_in_local_time(text):
    assert parse_deadline(text) == datetime(2026, 3, 14, 23, 59, 59).astimezone()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("01/02/2026", "2026-02-01 or 2026-01-02"),
        ("26-03-14", "four digits"),
        ("Friday", "needs a day"),
        ("2026-02-30", "day"),
        ("2026-03-14 25:00", "hour"),
        ("2026-03-14 13:00 pm", "from 1 to 12"),
        ("2026-03-14 17:00 CST", "time zone"),
    ],
)
def test_unclear_deadlines(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_deadline(text)


def test_extensions_in_days_and_hours():
    assert {parse_extension(text) for text in ("2", "+2 dagar", "2.0d", "48 h")} == {timedelta(2)}


def test_classrooms_identifiers_are_kept_whole(make):
    text = "identifier,github_username,github_id,name\nab123,first,1,\ncd123,second,2,\n"
    roster = read_roster(make.file("r.csv", text))
    assert [member.student.name for member in roster.members] == ["ab123", "cd123"]
    assert (roster.members[0].student.ids, roster.notices) == (
        {"login": "first", "roster": "ab123"},
        (),
    )


def test_a_gradebook_names_what_may_be_an_extension_and_is_not_used(make):
    text = "Student,ID,Section,Extra task (4),Extension granted\nA,1,S,,2\n"
    [notice] = read_roster(make.file("r.csv", text)).notices
    assert notice.endswith("not used: Extension granted.")


def test_a_workbook_is_a_roster(make):
    def cell(kind, attribute, value):
        return f'<table:table-cell office:value-type="{kind}" office:{attribute}="{value}"/>'

    rows = [
        "".join(cell("string", "string-value", word) for word in ("Name", "ID", "Extension")),
        cell("string", "string-value", "Åsa")
        + cell("float", "value", 200001011234)
        + cell("date", "date-value", "2026-03-20"),
    ]
    body = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    files = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest:manifest/>",
        "content.xml": '<office:spreadsheet><table:table table:name="About"><table:table-row>'
        f"{cell('string', 'string-value', 'Spring term')}</table:table-row></table:table>"
        f'<table:table table:name="S">{body}</table:table>'
        "</office:spreadsheet>",
    }
    [member] = read_roster(make.file("r.ods", make.zip(files))).members
    assert (member.student.name, member.student.ids) == ("Åsa", {"roster": "200001011234"})
    assert member.extension == parse_deadline("2026-03-20")


@pytest.mark.parametrize(
    ("due", "extension", "handed_in", "days"),
    [
        ("2026-10-21 18:00", "7", "2026-10-28 17:30", 0),
        ("2026-10-21 18:00", "7", "2026-10-28 18:30", 1),
        ("2026-10-24 18:00", "0", "2026-10-25 17:30", 1),  # after 24.5 hours
        ("2026-03-28 18:00", "0", "2026-03-29 18:30", 2),  # after 23.5 hours
        ("2026-03-28 18:00", "12 h", "2026-03-29 06:30", 0),
        ("2026-03-28 18:00", "2026-04-01 12:00", "2026-04-01 12:30", 1),
    ],
)
def test_days_follow_the_clock_of_the_deadlines_zone(due, extension, handed_in, days):
    due = parse_deadline(f"{due} Europe/Stockholm")
    terms = Terms(due, (parse_extension(extension, due),), 0.25)
    late = terms.lateness(parse_deadline(handed_in, due))
    assert (late.penalty if late else 0) == days * 0.25
