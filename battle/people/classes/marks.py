"""Marks: the attendance tally, with a row for every student, for the command and the teacher."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from battle.common.dates import iso_date
from battle.common.names import caseless_key, name_key
from battle.common.refusal import Refusal
from battle.database.attendance import AttendanceRecords, Attended
from battle.database.students import SavedStudent, Students
from battle.wire.envelopes import Plain

COUNTS = ("days", "logins", "shots", "hits", "wins")
FIELDS = ("name", *COUNTS, "seen")

# Canvas lists a student's sections as "A, B, and C", and Moodle their groups as "A, B, C".
_BETWEEN_SECTIONS = "(?:, and |, | and )"


class MarksWanted(NamedTuple):
    # Dates in the server's time zone, such as 2026-09-01. Both days count.
    first_day: str = ""
    last_day: str = "9999"
    section: str | None = None


def read_marks(
    students: Students, attendance: AttendanceRecords, wanted: MarksWanted
) -> list[Plain]:
    """Read the marks from the database, which blocks.

    Each row has the FIELDS, a `section`, and under `roster` the cells from the teacher's sheet.
    """
    roster = students.roster()
    totals = attendance.totals(wanted.first_day, wanted.last_day)
    if not roster.closed:
        if wanted.section is not None:
            raise Refusal("bad_option", "Sections come from a roster, and this server has none.")
        in_period = {each.name: [each] for each in totals}
        names = sorted((each.name for each in attendance.totals()), key=caseless_key)
        return [_row(name, "", {}, in_period.get(name, [])) for name in names]
    # Names are matched by key, since the co-op game keeps the first of several look-alike
    # spellings.
    by_name = defaultdict(list)
    for each in totals:
        by_name[name_key(each.name)].append(each)
    enrolled = [each for each in roster.students if each.enrolled]
    return [
        _row(each.name, each.section, each.cells, by_name[name_key(each.name)])
        for each in (enrolled if wanted.section is None else _in_section(enrolled, wanted.section))
    ]


def marks_sheet(rows: Sequence[Plain]) -> tuple[list[str], list[list[object]]]:
    """A header and rows. The roster's columns come first, where a gradebook looks for them."""
    own = list(dict.fromkeys(heading for row in rows for heading in row["roster"]))
    header = [f"{each} (roster)" if each.casefold() in FIELDS else each for each in own]
    cells = [
        [*(row["roster"].get(each, "") for each in own), *(row[field] for field in FIELDS)]
        for row in rows
    ]
    return [*header, *FIELDS], cells


def _row(name: str, section: str, cells: dict[str, str], attended: list[Attended]) -> Plain:
    seen_at = max((each.seen_at for each in attended), default=None)
    return {
        "name": name,
        **{count: sum(getattr(each, count) for each in attended) for count in COUNTS},
        "seen": "" if seen_at is None else iso_date(int(seen_at)),
        "section": section,
        "roster": cells,
    }


def _in_section(students: list[SavedStudent], section: str) -> list[SavedStudent]:
    one_of = re.compile(
        f"(?:^|{_BETWEEN_SECTIONS}){re.escape(caseless_key(section))}(?:$|{_BETWEEN_SECTIONS})"
    )
    if found := [each for each in students if one_of.search(caseless_key(each.section))]:
        return found
    known = "; ".join(sorted({each.section for each in students if each.section})[:30])
    hint = f"choose from {known}" if known else "the roster has none (see --section-column)"
    raise Refusal("not_found", f"Nobody is in the section {section}: {hint}.")
