"""The log of who connected, joined and won. It is written in batches, so play never waits."""

from collections import deque
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Literal

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger
from twisted.python.failure import Failure

from battle.common.clock import WallTime
from battle.common.dates import iso_date
from battle.common.refusal import Refusal
from battle.common.saver import Saver
from battle.common.side_thread import InThread
from battle.coop.files.log_file import (
    FILE_NAME,
    Entry,
    append_entries,
    cut_torn_tail,
    names_in_log,
    read_entries,
    rename_in_log,
    renamed,
)

SAVE_SECONDS = 0.1
# While the disk is full, this many entries (about 5 MB) wait in memory. Beyond that, the oldest are
# dropped.
MAX_UNWRITTEN_ENTRIES = 50_000


class ConnectionLog:
    _log = Logger()

    def __init__(
        self,
        clock: IReactorTime,
        wall_time: WallTime,
        in_thread: InThread,
        directory: Path,
        part_bytes: int,
        parts: int,
    ) -> None:
        path = self._path = directory / FILE_NAME
        if done := cut_torn_tail(path):
            self._log.warn("{done}", done=done)
        self._wall_time = wall_time
        self._in_thread = in_thread
        self._append = partial(append_entries, path, part_bytes=part_bytes, parts=parts)
        self._unwritten: deque[str] = deque(maxlen=MAX_UNWRITTEN_ENTRIES)
        self.saver = Saver(clock, path, self._write, SAVE_SECONDS)

    def add(self, name: str, event: Literal["CONNECT", "START", "WIN"]) -> None:
        self._unwritten.append(str(Entry(iso_date(int(self._wall_time())), name, event)))
        self.saver.note_change()

    def saved(self) -> Iterator[Entry]:
        """The entries on disk, oldest first. This blocks, so it is only for use at start-up."""
        try:
            yield from map(Entry.parse, read_entries(self._path))
        except Refusal as refusal:
            self._log.warn("{fault}", fault=refusal.message)

    def mentions(self, name: str) -> Deferred[bool]:
        return self._in_thread(partial(names_in_log, self._path, name))

    async def rename(self, old: str, new: str | None) -> None:
        """Change the name in every entry, or drop its entries if `new` is None."""
        await self.saver.flush()
        # If the flush failed, some entries are still in memory and need the change too.
        self._unwritten = deque(renamed(self._unwritten, old, new), MAX_UNWRITTEN_ENTRIES)
        await self._in_thread(partial(rename_in_log, self._path, old, new))

    def _write(self) -> Deferred[None]:
        entries = list(self._unwritten)
        self._unwritten.clear()
        return self._in_thread(partial(self._append, entries)).addErrback(self._keep, entries)

    def _keep(self, failure: Failure, entries: list[str]) -> None:
        self._unwritten = deque([*entries, *self._unwritten], maxlen=MAX_UNWRITTEN_ENTRIES)
        failure.raiseException()
