import os
import pickle
from datetime import timedelta

import pytest

from labgrader.errors import InputError
from labgrader.intake import ClassOptions, Refused, find_class, parse_deadline


@pytest.fixture(params=["folder", "zip", "wrapped tar"])
def find(request, make):
    """Finds a class in each of the forms that a download may have."""

    def found(files, roster=None, **options):
        if request.param == "folder":
            source = make.folder("class", files)
        elif request.param == "zip":
            source = make.file("class.zip", make.zip(files))
        else:
            source = make.file("c.tgz", make.tar({f"class/{n}": c for n, c in files.items()}))
        path = make.file("roster.csv", roster) if roster else None
        scratch = make.root / "scratch"
        return find_class(source, ClassOptions(roster=path, scratch=scratch, **options))

    return found


def owners(found):
    return {each.name: [student.name for student in each.students] for each in found.submissions}


def test_a_plain_class_keeps_everybody_apart(make, find, read):
    files = {"a/x.py": "1", "A/x.py": "2", "a.zip": make.zip({"x.py": "3"}), "b.py": "4"}
    found = find(files | {"expected.yaml": "", "README.md": "", ".DS_Store": ""})
    assert found.kind == "folder"
    assert {each.name: [*read(each).values()] for each in found.submissions} == {
        "a": ["1"],
        "A": ["2"],
        "a.zip": ["3"],
        "b.py": ["4"],
    }
    assert [each.single_file for each in found.submissions] == [None, None, None, "b.py"]
    assert not any("expected.yaml" in notice for notice in found.notices)
    for mention in ("README.md", ".DS_Store", "A and a and a.zip"):
        assert any(mention in notice for notice in found.notices)


def test_odd_entries_on_disk(make, read):
    source = make.folder("class", {"a\x1b/x.py": "1", "a␛/x.py": "2", "out/x.json": ""})
    (source / "link").symlink_to(make.folder("elsewhere", {"x.py": ""}))
    os.mkfifo(source / "pipe")
    found = find_class(source, ClassOptions(ignore=(source / "out",)))
    assert [each.name for each in found.submissions] == ["a␛", "a␛ (2)", "pipe"]
    assert any("link" in notice for notice in found.notices)
    with pytest.raises(Refused, match="not a regular file"):
        read(found.submissions[2])


def test_a_bad_path_in_a_class_archive_costs_only_its_owner(make, read):
    archive = make.zip({"a/x.py": "1", "b/x.py": "2", "b/../a/x.py": "3", "/etc/x": ""})
    found = find_class(make.file("class.zip", archive), ClassOptions())
    assert read(found.submissions[0]) == {"x.py": "1"}
    with pytest.raises(Refused, match="leads outside"):
        read(found.submissions[1])
    assert any("/etc/x" in notice for notice in found.notices)


def test_a_class_of_one_is_not_taken_apart(make):
    files = {"ann/wordchain/wordchain.cpp": "", "ann/other/b.cpp": ""}
    for source in (make.folder("class", files), make.file("class.zip", make.zip(files))):
        found = find_class(source, ClassOptions(expected=("wordchain.cpp",)))
        assert owners(found) == {"ann": []}


def test_what_is_no_class(make):
    for source, cause in [
        (make.folder("empty", {"README.md": ""}), "no hand-ins"),
        (make.file("cut.zip", "PK?"), "damaged"),
        (make.folder("bare", {"HEAD": "", "objects/x": ""}), "one git repository"),
        (make.folder("gs", {"submission_metadata.yml": "a: [b"}), "line 1"),
    ]:
        with pytest.raises(InputError, match=cause):
            find_class(source, ClassOptions())


def test_canvas(make, find, read):
    files = {
        "åbergann_3101_9001_a-1.cpp": '#include "a.h"',
        "åbergann_3101_9002_a-2.h": "header",
        "åbergann_3101_9003_notes-1.txt": "notes",
        "åbergann_LATE_3102_9004_x.tar-1.gz": make.tar({"a.cpp": "namesake"}),
        "group_5_3103_9005_a.cpp": "old",
        "group_5_3103_9006_a-1.cpp": "new",
        "lundbo_3104_link.html": "",
        "LATE_anon_x7Yz_9007_a.cpp": "anonymous",
        "by-email/a.cpp": "added",
    }
    found = find(files, expected=("a.cpp",), late_penalty=0.1)
    by_name = {each.name: each for each in found.submissions}
    assert found.kind == "canvas"
    assert {name: sorted(read(each)) for name, each in by_name.items()} == {
        "åbergann_3101": ["a.cpp", "a.h", "notes-1.txt"],
        "åbergann_3102": ["a.cpp"],
        "group_5_3103": ["a.cpp", "a.cpp~1"],
        "lundbo_3104": ["link.html"],
        "anon_x7Yz": ["a.cpp"],
        "by-email": ["a.cpp"],
    }
    assert read(by_name["group_5_3103"])["a.cpp"] == "new"
    assert by_name["group_5_3103"].students[0].ids == {"canvas": "3103"}
    late = {name: each.late.penalty for name, each in by_name.items() if each.late}
    assert late == {"åbergann_3102": 0.1, "anon_x7Yz": 0.1}
    assert any("by-email" in notice for notice in found.notices)


def test_numbered_names_are_not_mistaken_for_canvas(find):
    found = find({"lab_2_1_ann.py": "", "lab_2_1_bo.py": ""})
    assert (found.kind, len(found.submissions)) == ("folder", 2)


def test_canvas_with_a_roster(find):
    roster = "name,canvas id,group,extension\nAnn Åberg,,,2\nBo Lund,,,\nCy Ek,3104,Group 5,\n"
    roster += "Di Ek,3105,Group 5,\nEd Al,3106,,\n"
    names = ["åbergann_LATE_3101_901", "lundbo_3102_902", "lundbo_3103_903", "group5_3104_904"]
    found = find({f"{name}_a.cpp": "" for name in names}, roster, late_penalty=0.1)
    assert owners(found) == {
        "åbergann_3101": ["Ann Åberg"],
        "lundbo_3102": ["lundbo"],  # two accounts, one Bo Lund: we do not guess
        "lundbo_3103": ["lundbo"],
        "group5_3104": ["Cy Ek", "Di Ek"],
    }
    assert [student.name for student in found.missing] == ["Bo Lund", "Ed Al"]
    assert found.submissions[-1].late.penalty == 0


def test_one_hand_in_needs_nothing_of_the_rest_of_the_download(make, read):
    files = {f"s{n}_{1000 + n}_{5000 + n}_a.cpp": str(n) for n in range(2000)}
    archive = make.zip(files)
    source = make.folder("class", {"submissions.zip": archive})
    submission = find_class(source, ClassOptions()).submissions[0]
    os.truncate(source / "submissions.zip", 200)
    assert read(submission) == {"a.cpp": "0"}
    assert len(pickle.dumps(submission)) < 2000


def test_moodle(find, read):
    files = {
        "Ann Åberg_11_assignsubmission_file/src/a.cpp": "1",
        "Ann Åberg_11_assignsubmission_onlinetext/onlinetext.html": "",
        "Ann Åberg_12_assignsubmission_file_/a.cpp": "2",
        "Bo Lund_13_assignsubmission_file_my_a.cpp": "3",
    }
    roster = "Identifier,Full name\nParticipant 11,Ann Åberg\nParticipant 12,Ann Åberg\n"
    found = find(files, roster + "Participant 14,Bo Lund\n")
    assert found.kind == "moodle"
    assert [(each.students[0].ids, sorted(read(each))) for each in found.submissions] == [
        ({"moodle": "11"}, ["onlinetext.html", "src/a.cpp"]),
        ({"moodle": "12"}, ["a.cpp"]),
        ({"moodle": "13"}, ["my_a.cpp"]),
    ]
    assert [student.ids for student in found.missing] == [{"moodle": "14"}]


def test_a_moodle_groups_id_is_no_participants_number(find):
    files = {f"{name}_assignsubmission_file/a.cpp": "" for name in ("Blue_11", "Grupp 2_12")}
    found = find(files, "Identifier,Full name,Group\nP 12,Ann,Blue\nP 13,Bo,Blue\nP 11,Cy,Red\n")
    assert [[student.ids for student in each.students] for each in found.submissions] == [
        [{"moodle": "12", "moodle-group": "Blue"}, {"moodle": "13", "moodle-group": "Blue"}],
        [{"moodle-group": "Grupp 2"}],
    ]


METADATA = """---
submission_1:
  :submitters:
  - {":name": Student A, ":sid": 007, ":email": a@example.edu}
  - :name: Student B
    :sid:
    :email: b@example.edu
  :created_at: 2026-03-02 08:00:00.123456000 -08:00
submission_2:
  :submitters:
  :created_at: !ruby/object:ActiveSupport::TimeWithZone
    utc: 2026-03-01 10:00:00.000000000 Z
submission_3:
  :submitters: []
"""


def test_gradescope(find):
    files = {"submission_metadata.yml": METADATA, "submission_1/a.py": "", "submission_2/a.py": ""}
    options = {"deadline": parse_deadline("2026-03-01 12:00Z"), "late_penalty": 0.1}
    found = find(files, "name,email,id\nA,A@example.edu,\nC,c@example.edu,8\n", **options)
    first, second = found.submissions
    assert found.kind == "gradescope"
    assert [(s.name, s.ids) for s in first.students] == [("A", {"sis": "007"}), ("Student B", {})]
    assert (first.late.penalty, second.late, second.handed_in.hour) == (0.2, None, 10)
    assert [student.name for student in found.missing] == ["C"]
    assert any("submission_3" in notice for notice in found.notices)
    extensions = {"b@example.edu": timedelta(days=1), "typo": timedelta(days=1)}
    found = find(files, extensions=extensions, **options)
    assert found.submissions[0].late.penalty == 0.1
    assert "The extension for typo fits no hand-in." in found.notices


def test_folder_names_find_their_students(find):
    roster = "name;login;group\nAnn Berg;annbe101;\nBo Ek;boek102;\nCy Al;cyal103;7\nDi Al;;7\n"
    roster += "Ed Ny;;12\nFi Ås;;\nFi Ås;;\n"
    expected = {
        "lab2-annbe101_boek102": ["Ann Berg", "Bo Ek"],
        "Berg, Ann lab 2": ["Ann Berg"],
        "lab2_group-07": ["Cy Al", "Di Al"],
        "group-1-2": [],
        "Ann Berg Lund": [],
        "fi-ås": [],
    }
    found = find({f"{name}/a.py": "" for name in expected}, roster)
    assert owners(found) == expected
    assert [student.name for student in found.missing] == ["Ed Ny", "Fi Ås", "Fi Ås"]
    assert any("Ann Berg is in both" in notice for notice in found.notices)


def test_canvas_groups_are_told_apart_by_their_sender(find):
    groups = ["Group 1.2", "Group 1.2", "Group 12", "Group 12", "Team Blue", "Team Blue"]
    roster = "name,canvas id,group\n" + "".join(f"S{n},10{n},{g}\n" for n, g in enumerate(groups))
    names = "group12_100_901", "teamblue_105_902", "group12_999_903"
    assert owners(find({f"{name}_a.cpp": "" for name in names}, roster)) == {
        "group12_100": ["S0", "S1"],
        "teamblue_105": ["S4", "S5"],
        "group12_999": ["group12"],
    }


def test_a_hand_in_can_count_for_its_senders_group(find):
    roster = "login,group\nanna,1\nbert,1\ncarl,2\ndora,2\nemil,2\n"
    found = find(
        {f"{name}/a.py": "" for name in ("anna", "carl", "dora")}, roster, whole_group=True
    )
    assert owners(found) == {"anna": ["anna", "bert"], "carl": ["carl"], "dora": ["dora"]}


def test_an_extension_that_fits_two_students_is_refused(find):
    roster = "name,canvas id,group\nÅsa Test,101,7\nÅsa Test,102,7\n"
    files = {"teståsa_LATE_101_901_a.cpp": ""}
    with pytest.raises(InputError, match="could be for any of"):
        find(files, roster, extensions={"Åsa Test": timedelta(1)})
    for key in "101", "Group 7":
        found = find(files, roster, extensions={key: timedelta(1)}, late_penalty=0.1)
        assert found.submissions[0].late.penalty == 0


def test_moodles_online_text_is_a_file_in_either_layout(find, read):
    entries = (
        "A_1_assignsubmission_onlinetext.html",
        "B_2_assignsubmission_onlinetext_/onlinetext.html",
    )
    found = find(dict.fromkeys(entries, "x"))
    assert [read(each) for each in found.submissions] == [{"onlinetext.html": "x"}] * 2


def test_the_limit_on_depth_is_the_same_in_every_form(find, read):
    fits, too_deep = find({f"a/{'d/' * 64}x": "", f"b/{'d/' * 65}x": ""}).submissions
    assert len(read(fits)) == 1
    with pytest.raises(Refused, match="nested more than 64"):
        read(too_deep)
