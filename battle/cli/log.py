"""`battleship log`: the connection log, oldest entry first."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from battle.cli.data_dir import add_data_dir, existing_data_dir
from battle.cli.formats import add_formats, print_records, wants_records
from battle.cli.period import add_period, chosen_period
from battle.common.dates import iso_date
from battle.common.names import caseless_key, normal_name
from battle.common.text import printable
from battle.coop.files.log_file import FILE_NAME, Entry, read_entries


def add_arguments(parser: ArgumentParser) -> None:
    add_data_dir(parser)
    add_formats(parser)
    parser.add_argument("--name", action="append", help="only this name, in any case; repeatable")
    add_period(parser)


def run(arguments: Namespace) -> int:
    entries = _chosen(arguments)
    if wants_records(arguments):
        print_records(arguments, Entry._fields, (Entry.parse(each)._asdict() for each in entries))
    else:
        for entry in entries:
            print(printable(entry))
    return 0


def _chosen(arguments: Namespace) -> Iterator[str]:
    since, until = (None if end is None else iso_date(end) for end in chosen_period(arguments))
    names = {caseless_key(normal_name(name)) for name in arguments.name or ()}
    for entry in read_entries(existing_data_dir(arguments) / FILE_NAME):
        when, name, _ = Entry.parse(entry)
        in_time = (since or when) <= when <= (until or when)
        if in_time and (not names or caseless_key(name) in names):
            yield entry
