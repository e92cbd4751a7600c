"""One run of a submission's command: what it prints, what it is told, and how it ends."""

import re
import sys
import time
from contextlib import suppress
from io import BufferedReader
from threading import Lock, Thread
from typing import IO, cast

from battle.common.processes import ProcessTree

# More output than this is a flood. A correct client prints a hundredth of it in all.
FLOOD_BYTES = 1 << 20
_KEPT_BYTES = 1 << 18
# During a flood we pause after each read, which holds the program back and costs us little.
_FLOOD_PAUSE_SECONDS = 0.02

_TERMINAL_CODE = re.compile(r"\x1b(\[[0-?]*[ -/]*[@-~]|c)")
# Matches the start of a stack trace from Java, Python, Node, Go or Rust.
_STACK_TRACE = re.compile(
    r"^(.{0,300}\n[ \t]+at \S.{0,300}(\.\w+:\d+|Source|Method)(:\d+)?\)?$"
    r"|.{0,300}(Exception in thread \"|Traceback \(most recent call last\)|' panicked at )"
    r"|panic: )",
    re.MULTILINE,
)
# A JVM lives on after this for as long as any other thread does, such as one that reads replies.
_DEAD_MAIN_THREAD = b'Exception in thread "main"'


class CommandRun:
    def __init__(self, tree: ProcessTree) -> None:
        self.tree = tree
        self.printed = 0
        self.has_crashed = False
        self._input = cast(IO[bytes], tree.process.stdin)
        self._kept = b""
        self._lock = Lock()
        self._reader = Thread(target=self._read, daemon=True)
        self._reader.start()

    @property
    def status(self) -> int | None:
        """The exit status, or None while the command runs."""
        status = self.tree.process.poll()
        if status is not None:
            # Give the reader a moment, since the last output may still be in the pipe.
            self._reader.join(_FLOOD_PAUSE_SECONDS)
        return status

    @property
    def ending(self) -> str:
        status = self.status or 0
        return f"was killed by signal {-status}" if status < 0 else f"ended with status {status}"

    @property
    def has_unread_input(self) -> bool:
        """Whether typed input is still in the pipe. Only Linux can tell, so elsewhere
        it is False.
        """
        if sys.platform == "linux":
            from fcntl import ioctl
            from termios import FIONREAD

            return any(ioctl(self._input, FIONREAD, bytes(4)))
        return False

    def type(self, line: str) -> None:
        # All that we ever type fits in the pipe, so this cannot block.
        with suppress(OSError):
            self._input.write(f"{line}\n".encode())
            self._input.flush()

    def output(self, since: int = 0) -> str:
        """The output after the first `since` bytes, or as much of its end as has been kept."""
        with self._lock:
            data = self._kept[max(0, len(self._kept) - (self.printed - since)) :]
        return _TERMINAL_CODE.sub("", data.decode(errors="replace")).replace("\r\n", "\n")

    def stack_trace(self, since: int = 0) -> list[str]:
        """The most useful lines of the first stack trace in the output, if there is one."""
        output = self.output(since)
        if not (found := _STACK_TRACE.search(output)):
            return []
        lines = output[found.start() :].splitlines()[:40]
        if "Traceback" in lines[0]:
            end = next((at for at, line in enumerate(lines) if at and line[:1] != " "), len(lines))
            return lines[max(0, end - 3) : end + 1]
        frames = [line for line in lines if re.match(r"\s+at (?!java\.|com\.google\.)", line)]
        return [lines[0], *frames[:2]]

    def close(self) -> None:
        with suppress(OSError):
            self._input.close()

    def _read(self) -> None:
        with cast(BufferedReader, self.tree.process.stdout) as output:
            while chunk := output.read1(1 << 16):
                with self._lock:
                    self._kept = (self._kept + chunk)[-_KEPT_BYTES:]
                    self.printed += len(chunk)
                    self.has_crashed |= _DEAD_MAIN_THREAD in self._kept[-len(chunk) - 100 :]
                if self.printed > FLOOD_BYTES and len(chunk) > 1 << 12:
                    time.sleep(_FLOOD_PAUSE_SECONDS)
