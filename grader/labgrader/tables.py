"""Tables as spreadsheets save them: CSV in any dialect, or a workbook."""

from __future__ import annotations

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from labgrader.errors import InputError
from labgrader.text import decode_file

Row = tuple[str, ...]

_DELIMITERS = ",;\t|"
_SEP_LINE = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


@dataclass(frozen=True)
class Table:
    """Every row of the file, title rows and blank ones too, with cells exactly as written."""

    path: Path
    rows: tuple[Row, ...]
    lines: tuple[int, ...]  # the line on which each row starts
    delimiter: str

    def find_row(self, wanted: Callable[[Row], bool]) -> int | None:
        """The index of the first row that is `wanted`, which sees its cells as `heading`s."""
        found = (i for i, row in enumerate(self.rows) if wanted(tuple(map(heading, row))))
        return next(found, None)

    def place(self, row: int) -> str:
        """`file:line`, for a message."""
        return f"{self.path}:{self.lines[row]}"


def heading(cell: str) -> str:
    """A cell without the differences of case and spacing that nobody sees in a header."""
    return " ".join(unicodedata.normalize("NFKC", cell).replace("\ufeff", "").casefold().split())


def is_blank(row: Sequence[str]) -> bool:
    return not any(cell.strip() for cell in row)


def read_table(path: Path, rank: Callable[[Table], int] = lambda _: 0) -> Table:
    """A CSV file in any common encoding and dialect, or a workbook's first sheet of top `rank`."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    if data.startswith(_WORKBOOKS):
        return max(_sheets(path, data), key=rank)
    text = _text(path, data)
    delimiters, first_line = _DELIMITERS, 1
    if declared := _SEP_LINE.match(text):
        text, delimiters, first_line = text[declared.end() :], declared[1], 2
    if not text.strip():
        raise InputError(f"{path}: the file is empty")
    table = max((_parse(path, text, each, first_line) for each in delimiters), key=_regularity)
    # An open quote swallows the rest of the file, and with it any row that is put after it.
    if _parse(path, text + "\nend", table.delimiter, first_line).rows[-1] != ("end",):
        raise InputError(f"{table.place(-1)}: a quotation mark is opened and never closed")
    return table


def _sheets(path: Path, data: bytes) -> list[Table]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    tables = []
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for sheet in book.sheets_metadata:
            cells = book.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False)
            rows = tuple(tuple(map(_cell, row)) for row in cells)
            if sheet.visible == SheetVisibleEnum.Visible and not all(map(is_blank, rows)):
                tables.append(Table(path, rows, tuple(range(1, len(rows) + 1)), ","))
    except CalamineError as error:
        raise InputError(
            f"{path}: this is no workbook that can be read ({error}); save the sheet as CSV"
        ) from error
    if not tables:
        raise InputError(f"{path}: the file is empty")
    return tables


def _cell(value: object) -> str:
    """A workbook keeps the id 1001 as 1001.0, and a date alone as its midnight."""
    if isinstance(value, float):
        return f"{value:.15g}"
    return str(value).removesuffix(" 00:00:00") if isinstance(value, datetime) else str(value)


def _text(path: Path, data: bytes) -> str:
    text = decode_file(data).rstrip("\x1a")
    if "\0" in text:
        raise InputError(f"{path}: this is not a text file; save the sheet as CSV")
    return text


def _parse(path: Path, text: str, delimiter: str, first_line: int) -> Table:
    spaced = delimiter != "\t" and f'{delimiter} "' in text  # typed by hand: a, "b, c"
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=spaced)
    rows, lines = [], [first_line]
    try:
        for row in reader:
            rows.append(tuple(row))
            lines.append(first_line + reader.line_num)
    except csv.Error as error:
        raise InputError(f"{path}:{lines[-1]}: {error}; is a quotation mark unclosed?") from error
    return Table(path, tuple(rows), tuple(lines[:-1]), delimiter)


def _regularity(table: Table) -> tuple[int, int, int]:
    """The right delimiter splits the most rows, and into the same number of cells."""
    widths = Counter(len(row) for row in table.rows if len(row) > 1)
    width, count = widths.most_common(1)[0] if widths else (1, 0)
    return widths.total(), count, width
