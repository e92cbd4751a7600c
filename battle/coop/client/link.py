"""One connection to a co-op server, for the terminal client and the checker alike."""

from collections.abc import Awaitable, Callable
from typing import Protocol, cast

from google.protobuf.message import DecodeError
from twisted.internet.interfaces import IReactorTime, ITCPTransport
from twisted.internet.protocol import connectionDone
from twisted.python.failure import Failure

from battle.common.timer import Timer
from battle.coop.client.replies import Reply, read_reply
from battle.coop.client.strangers import TELLING_BYTES, stranger_fault
from battle.rules.squares import Square
from battle.wire.coop import ASK_FOR_PUSHES
from battle.wire.framing import FramedProtocol, frame
from battle.wire.generated.request_pb2 import Request
from battle.wire.generated.response_pb2 import Response

# This is long enough for a bad mobile link, or for a win to reach a slow disk.
REPLY_SECONDS = 10
# This is several times our own longest reply, a full leaderboard of long names.
MAX_REPLY_BYTES = 1 << 20
# After this many replies in a row, the keyboard and the timers get a turn, even in a flood.
REPLIES_PER_TURN = 64
# A first byte of 0 is either an empty reply or the start of a fixed-size length. We wait this long
# for more bytes to tell which.
FIRST_BYTES_SECONDS = 0.5


class LinkObserver(Protocol):
    def link_made(self, link: "Link") -> None: ...

    def reply_received(self, reply: Reply) -> None: ...

    def link_lost(self, fault: str | None) -> None:
        """`fault` says what the server sent, if that is why the link was cut."""


Connect = Callable[[LinkObserver], Awaitable[None]]


class Link(FramedProtocol):
    max_frame_bytes = MAX_REPLY_BYTES

    def __init__(self, clock: IReactorTime, observer: LinkObserver) -> None:
        self._clock = clock
        self.observer = observer
        self._in_a_row = 0
        self._fault: str | None = None
        self._first_bytes: bytes | None = b""
        self._first_bytes_timer = Timer(clock, self._judge_first_bytes)

    def connectionMade(self) -> None:
        self.observer.link_made(self)

    def send(self, request: Request) -> None:
        cast(ITCPTransport, self.transport).write(frame(request.SerializeToString()))

    def close(self) -> None:
        self.discard_frames()
        cast(ITCPTransport, self.transport).loseConnection()

    def abort(self) -> None:
        self.discard_frames()
        cast(ITCPTransport, self.transport).abortConnection()

    def dataReceived(self, data: bytes) -> None:
        self._in_a_row = 0
        if self._first_bytes is None:
            super().dataReceived(data)
            return
        self._first_bytes += data
        if self._first_bytes.startswith(b"\0") and len(self._first_bytes) < TELLING_BYTES:
            self._first_bytes_timer.set(FIRST_BYTES_SECONDS)
        else:
            self._judge_first_bytes()

    def _judge_first_bytes(self) -> None:
        self._first_bytes_timer.cancel()
        data, self._first_bytes = self._first_bytes or b"", None
        if fault := stranger_fault(data):
            self.framing_failed(fault)
        else:
            super().dataReceived(data)

    def between_frames(self) -> None:
        self._in_a_row += 1
        if self._in_a_row == REPLIES_PER_TURN:
            self.hold_frames()
            self._clock.callLater(0, self.release_frames)

    def frame_received(self, body: bytes) -> None:
        try:
            response = Response.FromString(body)
        except DecodeError:
            self.framing_failed("It sent bytes that are not a Response.")
        except UnicodeDecodeError:
            # Only protobuf's pure-Python back end checks this.
            self.framing_failed("It sent text that is not UTF-8.")
        else:
            self.observer.reply_received(read_reply(response))

    def framing_failed(self, reason: str) -> None:
        self._fault = reason
        self.abort()

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        if self._first_bytes:
            self._judge_first_bytes()
        self.observer.link_lost(self._fault)


def name_request(name: str) -> Request:
    """Asks for live updates, in a way that servers without them ignore."""
    row, column = ASK_FOR_PUSHES
    return Request(operationType=Request.NAME, name=name, row=row, column=column)


def shot_request(square: Square, origin: int) -> Request:
    """Both numbers are always set: some servers refuse a 0 that is left out."""
    return Request(
        operationType=Request.ROWCOL, row=square.row + origin, column=square.column + origin
    )
