"""Lines from a pipe or a file, read only as fast as they are played."""

import codecs
import json
import threading
from collections.abc import Iterator
from typing import Any

from battle.common.refusal import Refusal
from battle.coop.client.play_session import PlaySession

# No name or shot comes near this, so input without line ends is refused before it piles up.
MAX_INPUT_LINE_LENGTH = 4096

_CHUNK_BYTES = 4096
_BYTES_TO_DETECT = 4


def split_lines(chunks: Iterator[bytes]) -> Iterator[str]:
    """Split bytes into lines as editors save them: UTF-8 or UTF-16, any BOM, and any line ends."""
    start = b""
    while len(start) < _BYTES_TO_DETECT and b"\n" not in start[1:] and (chunk := next(chunks, b"")):
        start += chunk
    # Bytes that are not UTF-8 become lone surrogates, which no name or shot accepts.
    encoding = json.detect_encoding(start)
    decoder = codecs.getincrementaldecoder(encoding)(
        "surrogateescape" if encoding.startswith("utf-8") else "replace"
    )
    unfinished, chunk = "", start
    while chunk:
        text = unfinished + decoder.decode(chunk).replace("\ufeff", "").replace("\r", "\n")
        *lines, unfinished = text.split("\n")
        yield from lines
        if len(unfinished) > MAX_INPUT_LINE_LENGTH:
            raise Refusal(
                "long_line", f"A line of input is over {MAX_INPUT_LINE_LENGTH:,} characters."
            )
        chunk = next(chunks, b"")
    yield unfinished + decoder.decode(b"", final=True)


def read_chunks(descriptor: int) -> Iterator[bytes]:
    try:
        # Unlike `os.read`, this gets UTF-8 from a Windows console.
        with open(descriptor, "rb", buffering=0, closefd=False) as source:
            while chunk := source.read(_CHUNK_BYTES):
                yield chunk
    except OSError as error:
        raise Refusal("no_input", f"Cannot read the input: {error.strerror}.") from None


def feed(reactor: Any, lines: Iterator[str], session: PlaySession) -> None:
    """Play `lines` and then the end of input.

    A thread does the reading. Twisted's `stdio` would make standard output non-blocking too, and
    its thread pool would keep the process alive until the next line came.
    """
    played = threading.Semaphore(0)

    def play(line: str) -> None:
        session.line_typed(line)
        session.when_drained().addCallback(lambda _: played.release())

    def read() -> None:
        try:
            for line in lines:
                reactor.callFromThread(play, line)
                played.acquire()
        except Refusal as refusal:
            reactor.callFromThread(session.end, refusal.message)
        else:
            reactor.callFromThread(session.line_typed, None)

    threading.Thread(target=read, daemon=True).start()
