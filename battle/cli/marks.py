"""`battleship marks`: what each student did, absent ones too."""

import json
from argparse import ArgumentParser, Namespace
from datetime import datetime

from battle.cli.columns import columns, local_time
from battle.cli.data_dir import add_data_dir, existing_data_dir
from battle.cli.database_url import add_database, database_url
from battle.cli.formats import add_formats, wants_records, write_sheet
from battle.cli.period import add_period, chosen_period
from battle.common.refusal import Refusal
from battle.database.sql.attendance import SqlAttendance
from battle.database.sql.students import SqlStudents
from battle.people.classes.marks import COUNTS, MarksWanted, marks_sheet, read_marks
from battle.service.database import reading_database


def add_arguments(parser: ArgumentParser) -> None:
    add_data_dir(parser)
    add_database(parser, "the server's database, if it has one")
    add_formats(parser)
    add_period(parser, whole_days=True)
    parser.add_argument("--section", metavar="NAME", help="only this section of the roster")


def run(arguments: Namespace) -> int:
    wanted = _wanted(arguments)
    directory, url = existing_data_dir(arguments), database_url(arguments, required=False)
    with reading_database(directory, url) as execute:
        marks = read_marks(SqlStudents(execute), SqlAttendance(execute), wanted)
    if arguments.json:
        print(json.dumps({"students": marks}))
    elif wants_records(arguments):
        write_sheet(arguments, *marks_sheet(marks))
    else:
        header = (*(count.capitalize() for count in COUNTS), "Last seen", "Name")
        rows = ([*(row[c] for c in COUNTS), local_time(row["seen"]), row["name"]] for row in marks)
        print(*columns(header, rows), sep="\n")
    return 0


def _wanted(arguments: Namespace) -> MarksWanted:
    first, last = chosen_period(arguments)
    for boundary in (first, None if last is None else last + 1):
        if boundary is not None and _day(boundary) == _day(boundary - 1):
            raise Refusal(
                "bad_option",
                "Marks are counted by whole days, in the server's time zone: "
                "give --since and --until as dates, such as 2026-09-01.",
            )
    days = {"first_day": first, "last_day": last}
    chosen = {field: _day(moment) for field, moment in days.items() if moment is not None}
    return MarksWanted(section=arguments.section, **chosen)


def _day(moment: int) -> str:
    return datetime.fromtimestamp(moment).date().isoformat()
