"""`battleship log`: the connection log, oldest entry first."""

import sys
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator
from pathlib import Path

from battle.cli.data_dir import add_data_dir, coop_data_dir
from battle.cli.formats import add_formats, print_records, wants_records
from battle.cli.period import add_period, chosen_period
from battle.common.dates import iso_date
from battle.common.names import caseless_key, normal_name
from battle.common.refusal import Refusal
from battle.common.text import printable
from battle.coop.files.log_file import FILE_NAME, Entry, may_have_dropped_parts, read_entries


def add_arguments(parser: ArgumentParser) -> None:
    add_data_dir(parser)
    add_formats(parser)
    parser.add_argument("--name", action="append", help="only this name, in any case; repeatable")
    add_period(parser)


def run(arguments: Namespace) -> int:
    since, until = (None if end is None else iso_date(end) for end in chosen_period(arguments))
    path = coop_data_dir(arguments) / FILE_NAME
    entries = _chosen(path, since, until, arguments.name or ())
    if wants_records(arguments):
        print_records(arguments, Entry._fields, (Entry.parse(each)._asdict() for each in entries))
    else:
        for entry in entries:
            print(printable(entry))
    if may_have_dropped_parts(path):
        _say_where_it_begins(path, since, until)
    return 0


def _say_where_it_begins(path: Path, since: str | None, until: str | None) -> None:
    """Tell the user that older entries may have been dropped.

    If they asked for a time before the log begins, that is an error, since the answer would
    mislead.
    """
    begins = next(
        (Entry.parse(each).date for each in read_entries(path)), iso_date(int(time.time()))
    )
    notice = (
        f"The log begins at {printable(begins)}: it is full, and drops its oldest parts for room. "
        "For attendance, use `battleship marks`."
    )
    sys.stdout.flush()
    if any(end and end < begins for end in (since, until)):
        raise Refusal("log_incomplete", notice)
    if since is None:
        print(notice, file=sys.stderr)


def _chosen(
    path: Path, since: str | None, until: str | None, typed: Iterable[str]
) -> Iterator[str]:
    names = {caseless_key(normal_name(name)) for name in typed}
    for entry in read_entries(path):
        when, name, _ = Entry.parse(entry)
        in_time = (since or when) <= when <= (until or when)
        if in_time and (not names or caseless_key(name) in names):
            yield entry
