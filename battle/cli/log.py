"""`battleship log`: the connection log, oldest entry first."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from datetime import date, datetime, time

from battle.cli.data_dir import add_data_dir, existing_data_dir
from battle.cli.formats import add_formats, print_records
from battle.common.dates import iso_date
from battle.common.names import caseless_key, normal_name
from battle.common.refusal import Refusal
from battle.common.text import printable
from battle.coop.files.log_file import FILE_NAME, Entry, read_entries


def add_arguments(parser: ArgumentParser) -> None:
    add_data_dir(parser)
    add_formats(parser)
    parser.add_argument("--name", action="append", help="only this name, in any case; repeatable")
    when = "2026-09-01 or '2026-09-01 14:30', in local time unless it ends in Z or +02:00"
    parser.add_argument("--since", metavar="WHEN", help=f"from {when}")
    parser.add_argument("--until", metavar="WHEN", help="up to this time, or through this day")


def run(arguments: Namespace) -> int:
    entries = _chosen(arguments)
    if arguments.csv or arguments.json:
        print_records(arguments, Entry._fields, (Entry.parse(each)._asdict() for each in entries))
    else:
        for entry in entries:
            print(printable(entry))
    return 0


def _chosen(arguments: Namespace) -> Iterator[str]:
    since = _moment("--since", arguments.since, time.min) if arguments.since else ""
    until = _moment("--until", arguments.until, time(23, 59, 59)) if arguments.until else None
    names = {caseless_key(normal_name(name)) for name in arguments.name or ()}
    for entry in read_entries(existing_data_dir(arguments) / FILE_NAME):
        when, name, _ = Entry.parse(entry)
        in_time = since <= when and (until is None or when <= until)
        if in_time and (not names or caseless_key(name) in names):
            yield entry


def _moment(option: str, given: str, time_of_day: time) -> str:
    """As the log writes it, which sorts as text. `time_of_day` is for a date alone."""
    text = given.strip().upper()
    try:
        if len(text) <= len("2026-09-01"):
            moment = datetime.combine(date.fromisoformat(text), time_of_day)
        else:
            moment = datetime.fromisoformat(text)
        return iso_date(int(moment.timestamp()))
    except (ValueError, OverflowError, OSError):
        raise Refusal(
            "bad_option",
            f"{option} takes 2026-09-01 or 2026-09-01T14:30, not {given}.",
        ) from None
