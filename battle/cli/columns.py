"""A table for a terminal."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from rich.cells import cell_len

from battle.common.text import printable


def columns(header: Sequence[str], rows: Iterable[Sequence[object]]) -> list[str]:
    table = [[printable(str(cell)) for cell in row] for row in (header, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*table, strict=True)]
    return [
        "  ".join(
            cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)
        ).rstrip()
        for row in table
    ]


def local_time(date: str | None) -> str:
    """An ISO date in local time, to the minute, or "-" if there is none."""
    return f"{datetime.fromisoformat(date).astimezone():%Y-%m-%d %H:%M}" if date else "-"
