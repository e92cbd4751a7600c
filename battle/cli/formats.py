"""`--csv`, `--xlsx` and `--json`, for the commands that print records."""

import json
import os
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from battle.common.refusal import Refusal
from battle.common.spreadsheet import as_csv, as_xlsx

_STANDARD_OUTPUT = Path("-")


def add_formats(parser: ArgumentParser) -> None:
    formats = parser.add_mutually_exclusive_group()
    formats.add_argument("--csv", action="store_true", help="print CSV")
    formats.add_argument(
        "--xlsx",
        nargs="?",
        const=_STANDARD_OUTPUT,
        type=_workbook_path,
        metavar="FILE",
        help="write an Excel workbook, which opens alike in every locale",
    )
    formats.add_argument("--json", action="store_true", help="print JSON")


def _workbook_path(given: str) -> Path:
    if not given.lower().endswith(".xlsx"):
        raise ArgumentTypeError(f"the file's name must end in .xlsx, unlike {given}")
    return Path(given).expanduser()


def wants_records(arguments: Namespace) -> bool:
    """Whether a format was chosen, in place of the text for people."""
    return bool(arguments.csv or arguments.xlsx or arguments.json)


def prepare_workbook(arguments: Namespace) -> None:
    """Refuse an `--xlsx` that cannot be written. Call this before work that would be lost."""
    if arguments.xlsx == _STANDARD_OUTPUT:
        if sys.stdout.isatty():
            raise Refusal("bad_option", "A terminal cannot show a workbook: use --xlsx FILE.xlsx.")
    elif arguments.xlsx:
        prepare_file(arguments.xlsx)


def prepare_file(file: Path) -> None:
    """Make the folder of a file that will be written later, and check that it can be."""
    file.parent.mkdir(parents=True, exist_ok=True)
    if file.is_dir() or not os.access(file if file.exists() else file.parent, os.W_OK):
        raise Refusal("bad_option", f"Cannot write {file}.")


def print_records(
    arguments: Namespace, fields: Sequence[str], entries: Iterable[Mapping[str, object]]
) -> None:
    if arguments.json:
        print(json.dumps({"entries": list(entries)}))
    else:
        write_sheet(arguments, fields, ([each[field] for field in fields] for each in entries))


def write_sheet(
    arguments: Namespace, header: Sequence[str], rows: Iterable[Sequence[object]]
) -> None:
    """As a workbook if `--xlsx` was given, and otherwise as CSV."""
    prepare_workbook(arguments)
    if not arguments.xlsx:
        sys.stdout.buffer.write(as_csv(header, rows))
    elif arguments.xlsx == _STANDARD_OUTPUT:
        sys.stdout.buffer.write(as_xlsx(header, rows))
    else:
        arguments.xlsx.write_bytes(as_xlsx(header, rows))
