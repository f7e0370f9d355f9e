import csv
import io

import pytest

from labgrader.errors import InputError
from labgrader.tables import read_table

ROWS = (("Name", "Grade"), ("Åberg, Student", "8,5"), ('The "B"; two\nlines', " 7 "))


def saved(tmp_path, data):
    path = tmp_path / "sheet.csv"
    path.write_bytes(data)
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le"])
@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("declared", [False, True])
def test_any_dialect_is_read_and_written_back(tmp_path, encoding, delimiter, declared):
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter).writerows(ROWS)
    text = f"sep={delimiter}\r\n" * declared + out.getvalue()
    table = read_table(saved(tmp_path, text.encode(encoding)))
    assert (table.rows, table.delimiter) == (ROWS, delimiter)
    assert table.lines[0] == 1 + declared


def test_titles_and_blank_rows_are_kept(tmp_path):
    table = read_table(saved(tmp_path, b'Lab 2, autumn\r\r Full  NAME ;id\r"a\rb";1\rc;2'))
    assert table.find_row(lambda row: "full name" in row) == 2
    assert table.find_row(lambda row: "grade" in row) is None
    assert (len(table.rows), table.place(4)) == (5, f"{table.path}:6")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"\n", "empty"),
        (b"PK\x03\x04", "save the sheet as CSV"),
        (b"ab\0\1", "not a text file"),
        (b'a,b\n1,2\n"x,3\ny,4\n', "sheet.csv:3: a quotation mark"),
    ],
)
def test_bad_files(tmp_path, data, message):
    with pytest.raises(InputError, match=message):
        read_table(saved(tmp_path, data))


def test_a_missing_file(tmp_path):
    with pytest.raises(InputError, match="No such file"):
        read_table(tmp_path / "absent.csv")
