"""Talks to another program in lines, over its stdin and stdout. It shares our stderr."""

import subprocess
from collections.abc import Callable
from contextlib import suppress
from io import BufferedReader
from queue import Empty, SimpleQueue
from threading import Thread
from typing import IO, cast

from battle.arena.lines import read_lines
from battle.common.processes import ProcessTree

# Time for a program to start, or to be compiled, on a busy machine.
PATIENCE_SECONDS = 10.0
_SECONDS_TO_LEAVE = 1
# A program that is this many lines ahead of our questions has gone wrong. Further lines are
# dropped, so that it cannot fill our memory.
MOST_UNREAD_LINES = 1000


def patience_for(move_ms: int) -> float:
    """The seconds after which the arena calls a program hung. Being merely slow is allowed."""
    return PATIENCE_SECONDS + 10 * move_ms / 1000


class NoAnswer(Exception):
    """Its text says what the program did instead, such as "ended with status 1"."""


class Silent(NoAnswer):
    """The program still runs, and its time is up."""


class Program:
    def __init__(self, command: str, is_remark: Callable[[str], bool] = lambda line: False) -> None:
        self._tree = ProcessTree(command)
        self._process = self._tree.process
        self._input = cast(IO[bytes], self._process.stdin)
        self._lines: SimpleQueue[str | None] = SimpleQueue()
        Thread(target=self._listen, args=[is_remark], daemon=True).start()

    @property
    def has_spoken(self) -> bool:
        """Whether `next_line` would return or raise without waiting."""
        return not self._lines.empty()

    def tell(self, text: bytes) -> None:
        # A program that has gone is reported when its answer is due.
        with suppress(OSError):
            self._input.write(text)
            self._input.flush()

    def next_line(self, seconds: float) -> str:
        try:
            line = self._lines.get(timeout=seconds)
        except Empty:
            raise Silent from None
        if line is None:
            status = self._exit_status()
            raise NoAnswer("closed its output" if status is None else f"ended with status {status}")
        return line

    def close(self) -> None:
        with suppress(OSError):
            self._input.close()
        try:
            self._exit_status()
        finally:
            self._tree.kill()

    def _exit_status(self) -> int | None:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_SECONDS_TO_LEAVE)
        return self._process.returncode

    def _listen(self, is_remark: Callable[[str], bool]) -> None:
        with cast(BufferedReader, self._process.stdout) as output:
            for line in read_lines(output):
                if not is_remark(line) and self._lines.qsize() < MOST_UNREAD_LINES:
                    self._lines.put(line)
        self._lines.put(None)
