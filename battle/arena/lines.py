"""Lines of text on a pipe."""

import re
from collections.abc import Iterator
from io import BufferedIOBase

from battle.common.text import printable

# No valid line is longer, even one that names a folder or places a fleet. The excess is dropped.
LONGEST_LINE = 4096
_LONGEST_QUOTE = 60
_LINE_END = re.compile(rb"[\r\n]")


def read_lines(stream: BufferedIOBase) -> Iterator[str]:
    """Each line that is not blank, as soon as it ends. Gomocup lets a lone CR end one."""
    unfinished = b""
    while True:
        chunk = stream.read1()
        *lines, unfinished = _LINE_END.split(unfinished[:LONGEST_LINE] + (chunk or b"\n"))
        for line in lines:
            if text := line[:LONGEST_LINE].decode("utf-8-sig", "replace").strip():
                yield text
        if not chunk:
            return


def quoted(text: str) -> str:
    ellipsis = "..." if len(text) > _LONGEST_QUOTE else ""
    return f'"{printable(text[:_LONGEST_QUOTE])}{ellipsis}"'
