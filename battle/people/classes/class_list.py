"""Finds the students in a teacher's file: a gradebook's export, any sheet, or one name a line."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from msgspec.structs import replace

from battle.common.glyphs import without_unseen
from battle.common.names import caseless_key
from battle.common.text import UNSAFE_CHARACTER, clean_line
from battle.people.classes.headings import Role, heading_key, role_of
from battle.people.classes.listed import MAX_STUDENTS, ListedStudent
from battle.people.classes.sheets import (
    MAX_FILE_BYTES,
    SEPARATORS,
    SheetRow,
    bad_roster,
    is_workbook,
    sheet_text,
    text_rows,
    workbook_rows,
)

# A title, and a few lines about the course, may come before the header.
ROWS_BEFORE_HEADER = 30
# Enough for the header of the widest gradebook, and many rows.
CHARACTERS_SAMPLED = 100_000
# More suggests that a column of sections has been taken for the names.
MOST_NAMESAKES = 50
# This is the length of the longest valid email address.
MAX_CELL_LENGTH = 254

# Rows with these names are not students. Canvas adds the first three to every gradebook, and
# teachers add the rest.
_NOT_A_STUDENT = re.compile(
    r"pointspossible|teststudent|studenttest|(grand)?total\d*(students)?\d*|(class)?average"
)
_TITLE = re.compile(r"[\d:#]|\b(roster|class|list|students|export|report|course)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Hints:
    """The teacher's options for a file that is ambiguous. A column is given by heading
    or number.
    """

    name_columns: Sequence[str] = ()
    id_columns: Sequence[str] = ()
    section_column: str | None = None
    sheet: str | None = None
    encoding: str | None = None


class ClassList(NamedTuple):
    students: list[ListedStudent]
    # What was left out, to tell the teacher: rows above the header, and rows such as "Total".
    skipped: list[str]


class _Columns(NamedTuple):
    header: SheetRow
    # The columns that hold a name's parts, in the order in which they are joined.
    names: list[int]
    ids: list[int]
    section: int | None


_NO_HEADER = SheetRow(0, [])


def read_class_list(data: bytes, hints: Hints) -> ClassList:
    if len(data) > MAX_FILE_BYTES:
        raise bad_roster(f"The file is over the limit of {MAX_FILE_BYTES:,} bytes.")
    rows = _sheet(data, hints) if is_workbook(data) else _table(data, hints)
    columns = _columns(rows, hints)
    students = []
    skipped = [next(filter(None, r.cells))[:40] for r in rows if r.number < columns.header.number]
    for row in rows:
        if row.number <= columns.header.number or row.cells == columns.header.cells:
            continue
        if (student := _student(row, columns)) is None:
            continue
        if _NOT_A_STUDENT.fullmatch(heading_key(student.name)):
            skipped.append(student.name)
        else:
            students.append(student)
    students = _without_shared_ids(_merged(students))
    if not students:
        raise bad_roster("The file lists no students.")
    if len(students) > MAX_STUDENTS:
        raise bad_roster(f"It lists {len(students):,} students, and the most is {MAX_STUDENTS:,}.")
    ((name, count),) = Counter(each.name for each in students).most_common(1)
    if count > MOST_NAMESAKES:
        raise bad_roster(
            f"{count:,} students are called {_quoted([name])}: choose the column of their names "
            "with --name-column."
        )
    return ClassList(students, skipped)


def _sheet(data: bytes, hints: Hints) -> list[SheetRow]:
    sheets = workbook_rows(data)
    if hints.sheet is not None:
        chosen = [title for title in sheets if caseless_key(title) == caseless_key(hints.sheet)]
    else:
        chosen = [title for title in sheets if _header(sheets[title], hints).cells] or [*sheets]
    if len(chosen) != 1 and sheets:
        raise bad_roster(
            f"The workbook has the sheets {_quoted([*sheets])}: name one with --sheet."
        )
    return sheets[chosen[0]] if sheets else []


def _table(data: bytes, hints: Hints) -> list[SheetRow]:
    text = sheet_text(data, hints.encoding)
    return text_rows(text, _separator(text[:CHARACTERS_SAMPLED], hints), strict=True)


def _separator(sample: str, hints: Hints) -> str:
    """Choose the separator that gives the best header or, if there is no header, the likeliest."""
    headers = {each: _header(text_rows(sample, each, strict=False), hints) for each in SEPARATORS}
    splitting = [each for each in SEPARATORS if len(headers[each].cells) > 1]
    if splitting:
        return max(splitting, key=lambda each: _score(headers[each], hints))
    unquoted = re.sub('".*?"', "x", sample)
    # In a list of one name a line, a comma and a space belong to a name such as "Lee, Ann".
    has_columns = re.search(r",\S|,\s*$|, .*[\d@]", unquoted, re.MULTILINE) or any(
        each.isdecimal() and int(each) > 1 for each in hints.name_columns
    )
    return next((each for each in "\t;|" if each in unquoted), "," if has_columns else "\0")


def _header(rows: list[SheetRow], hints: Hints) -> SheetRow:
    """The row with the most known headings."""
    # A header may be repeated further down, and then counts once.
    first = {tuple(row.cells): row for row in reversed(rows[:ROWS_BEFORE_HEADER])}.values()
    uses = Counter(cell for row in first for cell in enumerate(row.cells))

    def merit(row: SheetRow) -> tuple[int, bool, int]:
        # "Student" all the way down a column of roles is no heading.
        own = ["" if uses[index, cell] > 1 else cell for index, cell in enumerate(row.cells)]
        # The other two keys break ties. A lone "Students" or a "Name:" is a title and comes before
        # the header, so the first wide row wins, or else the last narrow one.
        is_wide = len(row.cells) > 1 and not row.cells[0].endswith(":")
        return (
            _score(row._replace(cells=own), hints),
            is_wide,
            -row.number if is_wide else row.number,
        )

    best = max(first, key=merit, default=_NO_HEADER)
    return best if merit(best)[0] else _NO_HEADER


def _score(row: SheetRow, hints: Hints) -> int:
    roles = [role_of(cell) for cell in row.cells]
    asked = {heading_key(each) for each in hints.name_columns if not each.isdecimal()}
    if asked:
        found = asked <= set(map(heading_key, row.cells))
        return found * (1 + len(row.cells) - roles.count(None))
    if hints.name_columns or {"name", "first", "last"} & set(roles):
        return len(roles) - roles.count(None)
    return 0


def _columns(rows: list[SheetRow], hints: Hints) -> _Columns:
    header = _header(rows, hints)

    def having(role: Role) -> list[int]:
        return [index for index, cell in enumerate(header.cells) if role_of(cell) == role]

    if hints.name_columns:
        names = [_find(rows, header, each) for each in hints.name_columns]
    elif header.cells:
        names = _name_columns(header, having("name"), having("first"), having("last"))
    else:
        names = [_only_column(rows)]
    ids = [_find(rows, header, each) for each in hints.id_columns] + having("id")
    sections = [_find(rows, header, hints.section_column)] if hints.section_column else []
    return _Columns(header, names, ids, next(iter(sections + having("section")), None))


def _name_columns(
    header: SheetRow, whole: list[int], first: list[int], last: list[int]
) -> list[int]:
    # Beside a first name, "Name" is the last name, as in German. Beside a surname, it is the first.
    names = first + last if first and last else first + whole + last
    if max(len(first), len(last)) > 1 or (len(whole) > 1 and not (first and last)):
        raise bad_roster(
            f"Any of the columns {_quoted([header.cells[each] for each in sorted(names)])} could "
            "hold the names: choose with --name-column, by its heading or its number."
        )
    return names


def _only_column(rows: list[SheetRow]) -> int:
    filled = {index for row in rows for index, cell in enumerate(row.cells) if cell}
    if len(filled) > 1:
        wide = max(rows[:ROWS_BEFORE_HEADER], key=lambda row: len(row.cells))
        raise bad_roster(
            f"No column is headed Name, or First name and Last name. Row {wide.number} has "
            f"{_quoted(wide.cells[:8])}. Choose with --name-column, by its heading or its number, "
            "and give it twice for first and last names."
        )
    column = min(filled, default=0)
    titles = [row for row in rows if _TITLE.search(row.cell(column))]
    # If most lines look like titles, they are really names, such as "Team 7".
    if titles and titles[0] is rows[0] and len(titles) <= len(rows) / 2:
        raise bad_roster(
            f"Row {rows[0].number}, {_quoted([rows[0].cell(column)])}, may be a title. If so, put "
            f"a row that says Name above the students. If not, give --name-column {column + 1}."
        )
    return column


def _find(rows: list[SheetRow], header: SheetRow, asked: str) -> int:
    keys = [heading_key(cell) for cell in header.cells]
    if asked.isdecimal() and 0 < int(asked) <= max((len(row.cells) for row in rows), default=0):
        return int(asked) - 1
    if heading_key(asked) in keys:
        return keys.index(heading_key(asked))
    widest = header.cells or max(
        (row.cells for row in rows[:ROWS_BEFORE_HEADER]), key=len, default=[]
    )
    raise bad_roster(f"There is no column {_quoted([asked])} among {_quoted(widest[:20])}.")


def _student(row: SheetRow, columns: _Columns) -> ListedStudent | None:
    section = [] if columns.section is None else [columns.section]
    kept = sorted({*columns.names, *columns.ids, *section})
    if any(len(row.cell(each)) > MAX_CELL_LENGTH for each in kept):
        raise bad_roster(f"Row {row.number} has a cell of over {MAX_CELL_LENGTH} characters.")
    if any(UNSAFE_CHARACTER.search(without_unseen(row.cell(each))) for each in columns.names):
        raise bad_roster(f"Row {row.number} has a control character in the name.")
    # A name with no letter or digit, such as a line of dashes, counts as empty.
    if not heading_key(name := _name(row, columns)):
        if known_as := [row.cell(each) for each in columns.ids if row.cell(each)]:
            raise bad_roster(f"Row {row.number} has {_quoted(known_as)}, but no name.")
        return None
    headings = {each: columns.header.cell(each) or f"Column {each + 1}" for each in kept}
    return ListedStudent(
        name,
        row.cell(section[0]) if section else "",
        {headings[each]: row.cell(each) for each in kept}
        if columns.header.cells or kept[1:]
        else {},
        tuple(headings[each] for each in dict.fromkeys(columns.ids) if row.cell(each)),
    )


def _name(row: SheetRow, columns: _Columns) -> str:
    parts = [clean_line(row.cell(each), "bad_roster") for each in columns.names]
    headings = [columns.header.cell(each) for each in columns.names]
    if len(parts) == 1 and heading_key(headings[0]) in ("student", "sortablename"):
        # Canvas writes "King, Martin, Jr.".
        last, *rest = (part.strip() for part in parts[0].split(",", 2))
        parts = [*rest[:1], last, *rest[1:]]
    elif len(parts) == 2 and "name" in map(role_of, headings):
        # The column "Name" may turn out to hold the whole name.
        shorter, longer = sorted(parts, key=len)
        if set(shorter.split()) < set(longer.replace(",", " ").split()):
            parts = [longer]
    return " ".join(filter(None, parts))


def _merged(students: list[ListedStudent]) -> list[ListedStudent]:
    """Rows with one name and the same ids are one student, who is in several sections."""
    merged: dict[object, ListedStudent] = {}
    for index, each in enumerate(students):
        key = (each.name, *(each.cells[heading] for heading in each.ids)) if each.ids else index
        earlier = merged.setdefault(key, each)
        if each.section not in ("", *earlier.section.split(", ")):
            merged[key] = replace(
                earlier, section=f"{earlier.section}, {each.section}".lstrip(", ")
            )
    return list(merged.values())


def _without_shared_ids(students: list[ListedStudent]) -> list[ListedStudent]:
    """Stop treating a value as an id if several students have it, such as a parent's email."""
    uses = Counter((heading, each.cells[heading]) for each in students for heading in each.ids)
    return [
        replace(each, ids=tuple(one for one in each.ids if uses[one, each.cells[one]] == 1))
        for each in students
    ]


def _quoted(texts: Sequence[str]) -> str:
    return ", ".join(f'"{text[:40]}"' for text in texts)
