"""`logs.txt` and its older parts. Concatenated `Logs` messages parse as one, so we append."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from battle.common.refusal import Refusal
from battle.common.whole_file import blot_out, replace_file
from battle.wire.generated.request_pb2 import Logs

FILE_NAME = "logs.txt"
# This empty file is made when a part is first dropped, to show that the log is incomplete.
DROPPED = "logs.txt.dropped"
# Earlier releases made no such file. By default this was the oldest part that they kept, so a log
# that reaches it may have lost older ones.
_OLDEST_USUAL_PART = "logs.txt.9"
# A date, the longest name in UTF-8 and an event fit well within this.
MAX_ENTRY_BYTES = 256

_ENTRY_TAG = 0x0A


class Entry(NamedTuple):
    date: str
    name: str
    event: str

    @classmethod
    def parse(cls, entry: str) -> "Entry":
        """Split an entry. The name may hold both separators, but the date and event
        hold neither.
        """
        date, _, rest = entry.partition(": ")
        name, _, event = rest.rpartition(" - ")
        return cls(date, name, event)

    def __str__(self) -> str:
        return f"{self.date}: {self.name} - {self.event}"


def append_entries(path: Path, entries: Sequence[str], part_bytes: int, parts: int) -> None:
    """Append all the entries or none. A part that they would overfill is set aside first."""
    data = Logs(log=entries).SerializeToString()
    size = path.stat().st_size if path.exists() else 0
    if size and size + len(data) > part_bytes:
        _rotate(path, parts)
        size = 0
    try:
        with path.open("ab") as file:
            file.write(data)
    except OSError:
        # Anything appended after half an entry would be read as the rest of it.
        if path.is_file():
            os.truncate(path, size)
        raise


def log_parts(path: Path) -> list[Path]:
    """The log's files, oldest first."""
    return [part for _, part in sorted(_parts_by_age(path).items(), reverse=True)]


def names_in_log(path: Path, name: str) -> bool:
    return any(_ending(name).search(part.read_bytes()) for part in log_parts(path))


def rename_in_log(path: Path, old: str, new: str | None) -> None:
    for part in log_parts(path):
        if _ending(old).search(data := part.read_bytes()):
            replace_file(part, [Logs(log=renamed(_entries(data), old, new)).SerializeToString()])
    blot_out(path.with_name(path.name + ".damaged"), f": {old} - ".encode())


def renamed(entries: Iterable[str], old: str, new: str | None) -> Iterator[str]:
    """The entries with `old` changed to `new`, or without those of `old` if `new` is None."""
    for text in entries:
        if (entry := Entry.parse(text)).name != old:
            yield text
        elif new is not None:
            yield str(entry._replace(name=new))


def _ending(name: str) -> re.Pattern[bytes]:
    """A pattern for the end of an entry of this name, in a part's raw bytes.

    The next entry's tag is the same byte as a newline, which no name can hold.
    """
    return re.compile(rb"Z: %b - [A-Z]+(?:\n|\Z)" % re.escape(name.encode()))


def may_have_dropped_parts(path: Path) -> bool:
    is_full = log_parts(path)[:1] == [path.with_name(_OLDEST_USUAL_PART)]
    return is_full or path.with_name(DROPPED).exists()


def _rotate(path: Path, parts: int) -> None:
    for age, part in sorted(_parts_by_age(path).items(), reverse=True):
        if age + 1 < parts:
            part.replace(path.with_name(f"{path.name}.{age + 1}"))
        else:
            path.with_name(DROPPED).touch()
            part.unlink()


def _parts_by_age(path: Path) -> dict[int, Path]:
    older = path.parent.glob(f"{path.name}.*")
    found = {int(part.suffix[1:]): part for part in older if part.suffix[1:].isdecimal()}
    return found | {0: path} if path.exists() else found


def cut_torn_tail(path: Path) -> str | None:
    """Cut the file back to its whole entries, and say what that took off, if anything.

    More than a crash can leave of one entry is not thrown away, but added to `logs.txt.damaged`.
    """
    try:
        data = path.read_bytes() if path.exists() else b""
        whole = _whole_length(data)
        if not (tail := data[whole:]):
            return None
        done = f"Cut a torn tail of {len(tail)} bytes off {path}."
        if tail[0] != _ENTRY_TAG or len(tail) > MAX_ENTRY_BYTES:
            with path.with_name(path.name + ".damaged").open("ab") as aside:
                aside.write(tail)
            done = f"{path} was damaged: its last {len(tail)} bytes are now in {aside.name}."
        os.truncate(path, whole)
    except OSError as error:
        raise Refusal("bad_log", f"Cannot use {path}: {error.strerror}.") from None
    return done


def read_entries(path: Path) -> Iterator[str]:
    """Every whole entry of every part, oldest first. A running server may be in mid-write."""
    for part in log_parts(path):
        try:
            data = part.read_bytes()
        except OSError as error:
            raise Refusal("bad_log", f"Cannot read {part}: {error.strerror}.") from None
        yield from _entries(data)


def _entries(data: bytes) -> Iterator[str]:
    entries: Sequence[str | bytes] = Logs.FromString(data[: _whole_length(data)]).log
    for entry in entries:
        yield entry.decode(errors="replace") if isinstance(entry, bytes) else entry


def _whole_length(data: bytes) -> int:
    """How many bytes are whole entries. Protobuf says only that a file is torn, not where."""
    whole = 0
    while whole + 2 < len(data) and data[whole] == _ENTRY_TAG:
        low, high = data[whole + 1], data[whole + 2]
        end = whole + 2 + low if low < 0x80 else whole + 3 + (low & 0x7F | high << 7)
        if end > len(data) or end - whole > MAX_ENTRY_BYTES:
            break
        whole = end
    return whole
