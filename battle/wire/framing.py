"""Messages preceded by their length as a varint, as Java's `writeDelimitedTo` sends them."""

from typing import cast

from twisted.internet.interfaces import IPushProducer
from twisted.internet.protocol import Protocol

from battle.common.refusal import Refusal
from battle.wire.fields import varint

# Enough for any 32-bit length, which is all that protobuf's own writers produce.
MAX_LENGTH_BYTES = 5


def frame(body: bytes) -> bytes:
    return varint(len(body)) + body


class FramedProtocol(Protocol):
    """Cuts the stream into frames, for server and client alike."""

    max_frame_bytes: int

    _unread = b""
    _holds = 0
    _delivering = False
    _reading_paused = False
    _finished = False

    def frame_received(self, body: bytes) -> None:
        raise NotImplementedError

    def frame_refused(self, refusal: Refusal, onward: bytes) -> bool:
        """Called when `frame_received` raises a Refusal.

        `onward` is everything received, starting at that frame's length. Return True to skip all of
        it, or False to skip only that frame.
        """
        raise refusal

    def framing_failed(self, reason: str) -> None:
        """The stream cannot be followed any further, and nothing more will be delivered."""
        raise NotImplementedError

    def length_refused(self, reason: str, onward: bytes) -> None:
        """Calls `framing_failed`. Override this one instead to see the bytes that caused it."""
        self.framing_failed(reason)

    def between_frames(self) -> None:
        """Called after a frame is delivered, if more bytes arrived right behind it."""

    def frame_incomplete(self, begun: bytes) -> None:
        """Called when the bytes received so far end in the middle of a frame."""

    def hold_frames(self) -> None:
        """Deliver nothing until a matching `release_frames`. Holds nest."""
        self._holds += 1

    def release_frames(self) -> None:
        self._holds -= 1
        if not (self._holds or self._delivering) and (self._unread or self._reading_paused):
            self.dataReceived(b"")

    def discard_frames(self) -> None:
        """Ignore whatever is waiting and whatever else comes."""
        self._finished = True
        self._unread = b""

    def dataReceived(self, data: bytes) -> None:
        if self._unread:
            data = self._unread + data
        start, end = 0, len(data)
        self._delivering = True
        while start < end and not (self._holds or self._finished):
            size, body = data[start], start + 1
            if size >= 0x80:
                size, body = self._long_length(data, start)
            if size > self.max_frame_bytes:
                self._fail(
                    f"A message of {size:,} bytes is over the limit of {self.max_frame_bytes:,}.",
                    data[start:],
                )
            elif body + size > end:
                if not self._finished:
                    self.frame_incomplete(data[start:])
                break
            else:
                after = body + size
                try:
                    self.frame_received(data[body:after])
                except Refusal as refusal:
                    if self.frame_refused(refusal, data[start:]):
                        after = end
                start = after
                if start < end:
                    self.between_frames()
        self._delivering = False
        self._unread = b"" if self._finished else data[start:]
        if self._holds or self._reading_paused:
            self._read_unless_held()

    def _long_length(self, data: bytes, start: int) -> tuple[int, int]:
        """Read a length of several bytes. Returns the size and the offset of the body.

        If the length itself is incomplete, the offset is past the end of `data`.
        """
        size = 0
        prefix = data[start : start + MAX_LENGTH_BYTES]
        for index, byte in enumerate(prefix):
            size |= (byte & 0x7F) << (7 * index)
            if byte < 0x80:
                return size, start + index + 1
        if len(prefix) == MAX_LENGTH_BYTES:
            self._fail(
                f"A message's length must be a varint of at most {MAX_LENGTH_BYTES} bytes.",
                data[start:],
            )
        return 0, len(data) + 1

    def _fail(self, reason: str, onward: bytes) -> None:
        self.discard_frames()
        self.length_refused(reason, onward)

    def _read_unless_held(self) -> None:
        # While frames are held we stop reading, so that further input waits in the kernel's buffer
        # and at the peer, and not in our memory.
        held = self._holds > 0
        if held != self._reading_paused:
            self._reading_paused = held
            source = cast(IPushProducer, self.transport)
            if held:
                source.pauseProducing()
            else:
                source.resumeProducing()
