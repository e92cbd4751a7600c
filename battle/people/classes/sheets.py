"""The rows of a spreadsheet, from the bytes of a CSV or .xlsx file."""

import csv
import re
import warnings
from collections.abc import Iterable, Sequence
from contextlib import closing
from io import BytesIO, StringIO
from itertools import islice
from typing import NamedTuple
from zipfile import ZipFile

import charset_normalizer
import openpyxl

from battle.common.refusal import Refusal

# A gradebook of 5,000 students and 500 assignments fits.
MAX_FILE_BYTES = 16 * 1024 * 1024
MAX_UNPACKED_BYTES = 8 * MAX_FILE_BYTES
# Empty rows count too, and a formatted sheet may have a million of them.
MAX_ROWS = 50_000
# In a gradebook, the columns beyond these hold only grades.
COLUMNS_READ = 100

# The colon is here because Moodle offers it for exports.
SEPARATORS = ",;\t|:"

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


class SheetRow(NamedTuple):
    # The row's number as an editor or a spreadsheet shows it.
    number: int
    # Trimmed, and without the empty ones at the end.
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def bad_roster(message: str) -> Refusal:
    return Refusal("bad_roster", message)


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_EXCEL))


def sheet_text(data: bytes, encoding: str | None) -> str:
    if encoding:
        try:
            text = data.decode(encoding)
        except (LookupError, UnicodeError):
            raise bad_roster(f"The file cannot be read with --encoding {encoding}.") from None
    else:
        # Among all encodings a short file is often misjudged, so only Excel's are tried. At the
        # usual threshold, a few names with many accents would be taken for noise.
        excel = ["utf_8", "utf_16", "cp1252"]
        best = charset_normalizer.from_bytes(data, cp_isolation=excel, threshold=0.5).best()
        if best is None:
            raise bad_roster(
                "The file is not text in UTF-8, UTF-16 or Windows-1252. Save it as .xlsx, "
                "or name its encoding, as in --encoding cp1251."
            )
        text = str(best)
    return text.replace("\ufeff", "")


def text_rows(text: str, separator: str, *, strict: bool) -> list[SheetRow]:
    """Unless `strict`, a quotation mark that is never closed swallows the rows after it."""
    lines = StringIO(re.sub(r'" +(?=[,;|:\t\r\n]|$)', '"', text), newline=None)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    try:
        return _filled((reader.line_num, cells) for cells in reader)
    except csv.Error as error:
        raise bad_roster(
            f"Is a quotation mark missing, on line {reader.line_num} or above ({error})?"
        ) from None


def workbook_rows(data: bytes) -> dict[str, list[SheetRow]]:
    """Each visible sheet that holds anything, by its title."""
    try:
        if sum(each.file_size for each in ZipFile(BytesIO(data)).infolist()) > MAX_UNPACKED_BYTES:
            raise bad_roster(f"The workbook unpacks to over {MAX_UNPACKED_BYTES:,} bytes.")
        # The library warns of styles and extensions, which are of no concern here.
        with (
            warnings.catch_warnings(action="ignore"),
            closing(openpyxl.load_workbook(BytesIO(data), read_only=True, data_only=True)) as book,
        ):
            sheets = {
                sheet.title: _filled(
                    # Without these bounds, the library trusts the size that the sheet declares.
                    enumerate(
                        sheet.iter_rows(1, MAX_ROWS + 1, 1, COLUMNS_READ, values_only=True), 1
                    )
                )
                for sheet in book.worksheets
                if sheet.sheet_state == "visible"
            }
    except Refusal:
        raise
    # A damaged workbook fails with whatever the zip and XML libraries raise.
    except Exception:
        raise bad_roster(
            "This is an .xls, .ods or Numbers file, or a locked or damaged workbook. "
            "Save it as .xlsx or as CSV."
        ) from None
    return {title: rows for title, rows in sheets.items() if rows}


def _filled(numbered: Iterable[tuple[int, Sequence[object]]]) -> list[SheetRow]:
    rows = []
    for number, values in islice(numbered, 20 * MAX_ROWS):
        cells = ["" if value is None else _as_typed(value) for value in values[:COLUMNS_READ]]
        while cells and not cells[-1]:
            cells.pop()
        if cells and number > MAX_ROWS:
            raise bad_roster(f"The sheet has over {MAX_ROWS:,} rows.")
        if cells:
            rows.append(SheetRow(number, cells))
    return rows


def _as_typed(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return " ".join(str(value).split())
