"""A WebSocket after its handshake, as a Twisted protocol: frames, pings, silence and closing."""

from contextlib import suppress

from twisted.internet.interfaces import IReactorTime, ITCPTransport
from twisted.internet.protocol import Protocol, connectionDone
from twisted.python.failure import Failure
from websockets import protocol as rfc
from websockets.frames import CloseCode, Frame, Opcode

from battle.common.timer import Timer
from battle.web.sockets.frames import FINAL_BINARY, measure, whole_frame, whole_message
from battle.web.sockets.limits import (
    AWAITED_ANSWER_SECONDS,
    AWAITED_CHECK_SECONDS,
    CLOSING_SECONDS,
    MAX_MESSAGE_BYTES,
    PINGS_PER_SILENCE,
)
from battle.wire.sender import Sender


class WebSocketProtocol(Protocol):
    def __init__(self, clock: IReactorTime, silent_seconds: int, handshake_reply: bytes) -> None:
        self.heard_at = clock.seconds()
        self._clock = clock
        self._silent_seconds = silent_seconds
        self._handshake_reply = handshake_reply
        # The library's parser is given only whole frames, so the fast path can take over between
        # any two.
        self._rfc = rfc.Protocol(rfc.Side.SERVER, max_size=None)
        self._open = True
        self._unread = b""
        self._fragments: bytearray | None = None
        self._fragments_are_binary = False
        self._watchdog = Timer(clock, self._check_silence)
        self._checks_soon = False
        # When the first ping that is still unanswered was sent, if that is after `heard_at`.
        self._pinged_at = self.heard_at

    def message_received(self, payload: bytes, binary: bool) -> None:
        raise NotImplementedError

    def message_too_large(self) -> None:
        """Called when a message is too large. The connection closes after whatever this sends."""
        raise NotImplementedError

    def count_frame(self) -> object:
        """Called for each frame that ends no message, since those could flood the server too."""
        raise NotImplementedError

    def is_awaited(self) -> bool:
        """Whether somebody waits for this peer, and should hear soon if it has gone."""
        raise NotImplementedError

    def connectionMade(self) -> None:
        # With Nagle's algorithm, a pong would wait for the peer to acknowledge the view before it.
        if tcp := ITCPTransport(self.transport, None):
            with suppress(OSError):
                tcp.setTcpNoDelay(True)
        self._sender = Sender(self.transport, self)
        self._sender.send(self._handshake_reply)
        del self._handshake_reply
        self._watchdog.set(self._silent_seconds / PINGS_PER_SILENCE)

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        self._open = self.connected = False
        self._sender.stopProducing()
        # Each is part of a cycle, which would keep everything until a full garbage collection.
        self._watchdog.close()
        self._rfc.parser.close()
        del self._sender

    def dataReceived(self, data: bytes) -> None:
        self.heard_at = self._clock.seconds()
        if self._unread:
            data = self._unread + data
        start = 0
        while self._open and (bounds := measure(data, start)):
            payload, end = bounds
            if end - payload > MAX_MESSAGE_BYTES:
                self._refuse_size()
            elif end > len(data):
                break
            elif self._fragments is None and (
                (message := whole_message(data, start, payload, end)) is not None
            ):
                self._message_ended(message, data[start] == FINAL_BINARY)
            else:
                self._other_frame_received(data[start:end])
            start = end
        self._unread = data[start:] if self._open else b""

    def send_message(self, payload: bytes, binary: bool) -> None:
        if self._open:
            self._sender.send(whole_frame(payload, binary))
            if not self._checks_soon:
                # This message may be the start of a match, in which the peer is awaited.
                self._checks_soon = True
                self._watchdog.set(min(self._watchdog.seconds_left, AWAITED_CHECK_SECONDS))

    def close(self, code: CloseCode) -> None:
        """Say why, and read no more. The watchdog cuts a peer that will not take even that."""
        if self._open:
            self._rfc.fail(code)
            self._send_replies()

    def drop(self) -> None:
        self._open = False
        if self.connected:
            self._sender.abort()

    def peer_stalled(self) -> None:
        """Nothing is needed here, since the Sender cuts a connection whose backlog is too long."""

    peer_caught_up = peer_stalled

    def _other_frame_received(self, data: bytes) -> None:
        self._rfc.receive_data(data)
        for frame in self._rfc.events_received():
            assert isinstance(frame, Frame)
            is_data = frame.opcode in (Opcode.TEXT, Opcode.BINARY, Opcode.CONT)
            if frame.opcode is not Opcode.CLOSE and not (is_data and frame.fin):
                self.count_frame()
            if is_data and self._open:
                self._fragment_received(frame)
        self._send_replies()

    def _fragment_received(self, frame: Frame) -> None:
        if self._fragments is None:
            self._fragments, self._fragments_are_binary = bytearray(), frame.opcode is Opcode.BINARY
        self._fragments += frame.data
        if len(self._fragments) > MAX_MESSAGE_BYTES:
            self._refuse_size()
        elif frame.fin:
            message, self._fragments = bytes(self._fragments), None
            self._message_ended(message, self._fragments_are_binary)

    def _message_ended(self, message: bytes, binary: bool) -> None:
        if not (binary or message.isascii()):
            try:
                message.decode()
            except UnicodeDecodeError:
                self.close(CloseCode.INVALID_DATA)
                return
        self.message_received(message, binary)

    def _refuse_size(self) -> None:
        self.message_too_large()
        self.close(CloseCode.MESSAGE_TOO_BIG)

    def _send_replies(self) -> None:
        for data in self._rfc.data_to_send():
            if data:
                self._sender.send(data)
            else:
                self._open = False
                # A peer that is at fault may still be sending, so the connection lingers until it
                # can read why it was closed.
                goodbye = self._rfc.close_sent
                orderly = self._rfc.close_rcvd or (goodbye and goodbye.code == CloseCode.GOING_AWAY)
                self._sender.close(linger=not orderly)
                self._watchdog.set(CLOSING_SECONDS)

    def _check_silence(self) -> None:
        now, allowed = self._clock.seconds(), self._silent_seconds
        silence, period = now - self.heard_at, allowed / PINGS_PER_SILENCE
        unanswered = self._pinged_at > self.heard_at
        awaited = self._checks_soon = self._open and self.is_awaited()
        overdue = awaited and unanswered and now - self._pinged_at >= AWAITED_ANSWER_SECONDS
        if overdue or silence >= allowed or not self._open:
            self.drop()
            return
        if awaited:
            period = min(period, AWAITED_CHECK_SECONDS)
        # A ping and its pong cost as much as a move, and a peer who is playing needs none.
        if silence > period / 2:
            self._rfc.send_ping(b"")
            self._send_replies()
            if not unanswered:
                self._pinged_at = now
        self._watchdog.set(min(allowed - silence, period))
