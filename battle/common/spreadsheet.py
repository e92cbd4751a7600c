"""Tables for a spreadsheet to open, in which nobody's text can become a formula."""

import csv
import re
from collections.abc import Iterable, Sequence
from io import BytesIO, StringIO

from battle.common.text import printable

# A spreadsheet runs a cell that begins with one of these signs, in some locales at full width too.
# One that splits at semicolons or tabs ignores our quotes, so a cell can also begin after those.
_SIGNS = frozenset("=+-@＝＋－＠")
_BEFORE_A_FORMULA = re.compile(rf"""(?:^|(?<=[;\t\r\n]))(?=[ "]*[{re.escape("".join(_SIGNS))}])""")
_WIDEST_COLUMN = 60


def as_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    text = StringIO()
    # A header that comes from a teacher's roster is users' text too.
    csv.writer(text).writerow(map(_inert, header))
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_inert, row) for row in rows)
    # Without a byte order mark, Excel reads the system's code page.
    return text.getvalue().encode("utf-8-sig")


def _inert(cell: object) -> object:
    if isinstance(cell, str):
        return cell if _SIGNS.isdisjoint(cell) else _BEFORE_A_FORMULA.sub("'", cell)
    return int(cell) if isinstance(cell, float) and cell.is_integer() else cell


def as_xlsx(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """Unlike CSV, this says which cells are numbers, so it opens alike in every locale."""
    # Imported here because it takes longer to load than most commands take to run.
    from openpyxl import Workbook
    from openpyxl.utils import get_column_letter

    book = Workbook()
    sheet = book.worksheets[0]
    for row in (header, *rows):
        sheet.append([printable(cell) or None if isinstance(cell, str) else cell for cell in row])
    for number, column in enumerate(sheet.iter_cols(), start=1):
        for cell in column:
            if isinstance(cell.value, str):
                cell.data_type, cell.number_format = "s", "@"
        longest = max(len(str(cell.value)) for cell in column)
        sheet.column_dimensions[get_column_letter(number)].width = min(longest + 2, _WIDEST_COLUMN)
    sheet.freeze_panes = "A2"
    book.save(file := BytesIO())
    return file.getvalue()
