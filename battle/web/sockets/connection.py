"""One WebSocket's messages, into and out of a session, within the limits on their rate."""

from collections.abc import Callable
from dataclasses import dataclass

from twisted.internet.error import ConnectionDone
from twisted.internet.protocol import connectionDone
from twisted.python.failure import Failure
from websockets.frames import CloseCode

from battle.common.addresses import Endpoint, address_key
from battle.common.allowance import Allowance
from battle.common.rates import Rate
from battle.common.refusal import Refusal
from battle.coop.browsers.interfaces import GuestTable
from battle.matches.lobby.lobby import Lobby
from battle.matches.lobby.session import Handler, Session
from battle.people.attendance import HUNG_UP, LINE_LOST, STOPPING
from battle.web.sockets.limits import BURST_SECONDS, MAX_MESSAGE_BYTES, MAX_TOO_FAST, SocketLimits
from battle.web.sockets.protocol import WebSocketProtocol
from battle.wire.client_messages import read_request
from battle.wire.envelopes import JSON, PROTOBUF, Envelope

_TOO_LARGE = Refusal(
    "too_large", f"The message is too large: the most is {MAX_MESSAGE_BYTES:,} bytes."
)


@dataclass
class SocketContext:
    """What all the WebSockets share."""

    lobby: Lobby
    coop_table: GuestTable
    limits: SocketLimits
    rate_by_address: Allowance
    on_close: Callable[["SocketConnection"], None]
    messages_received: int = 0


_CLOSING_REASONS = {
    CloseCode.GOING_AWAY: STOPPING,
    CloseCode.POLICY_VIOLATION: "it sent too fast",
    CloseCode.MESSAGE_TOO_BIG: "it sent too large a message",
    CloseCode.INVALID_DATA: "it sent text that is not UTF-8",
}


class SocketConnection(WebSocketProtocol):
    over = "web"
    # Why the server closed the connection, for the log. It stays empty if the peer closed it.
    closing_reason = ""

    def __init__(
        self,
        context: SocketContext,
        peer: Endpoint,
        binary: bool,
        handshake_reply: bytes,
        is_browser: bool,
    ) -> None:
        super().__init__(context.lobby.clock, context.limits.silent_seconds, handshake_reply)
        self.peer = peer
        address = self.address = address_key(peer.host)
        self.opened_at = self.heard_at
        self._attendance = context.lobby.gate.attendance
        self.number = next(self._attendance.numbers)
        self._context = context
        self._binary = binary
        self._is_browser = is_browser
        coop_requests: dict[str, Handler] = {
            "join_coop": lambda request: self.guest.join(request),
            "fire_coop": lambda request: self.guest.fire(request),
        }
        self.session = Session(context.lobby, self, address, coop_requests)
        self.guest = context.coop_table.new_guest(self.session, self.session.outbox.tell, address)
        self._rate = Rate(context.limits.messages_per_second * BURST_SECONDS, BURST_SECONDS)
        self._patience = Rate(MAX_TOO_FAST, 10)

    @property
    def name(self) -> str:
        player = self.session.player_if_any
        return player.name if player else ""

    @property
    def player_id(self) -> str | None:
        player = self.session.player_if_any
        return player.id if player else None

    @property
    def last_error(self) -> str:
        return self.session.outbox.last_error

    def connectionMade(self) -> None:
        super().connectionMade()
        # A banned address is told so after the handshake, since a page cannot read why a handshake
        # was refused.
        try:
            self._context.lobby.gate.bans.check_address(self.peer.host)
        except Refusal as refusal:
            self.dismiss(refusal)

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        super().connectionLost(reason)
        why = self.closing_reason or (HUNG_UP if reason.type is ConnectionDone else LINE_LOST)
        self._attendance.left(self.name, self.player_id, self.peer, self.over, why, self.last_error)
        self.guest.leave()
        self.session.close()
        # Both refer back to this connection, and the cycle would last until a full garbage
        # collection.
        del self.guest, self.session
        self._context.on_close(self)

    def message_received(self, payload: bytes, binary: bool) -> None:
        self._context.messages_received += 1
        try:
            if not self.count_frame():
                raise Refusal("too_fast", "Too many messages at once: that one was ignored.")
            if binary != self._binary:
                kind, name = ("binary", PROTOBUF) if self._binary else ("text", JSON)
                raise Refusal("malformed", f"This connection speaks {name}, in {kind} frames.")
            request = read_request(payload, binary)
        except Refusal as refusal:
            self.session.receive(refusal)
        else:
            self.session.receive(request)

    def message_too_large(self) -> None:
        self.deliver(self.encode(Envelope.refusing(_TOO_LARGE)))

    def is_awaited(self) -> bool:
        """Whether an opponent waits for this browser.

        A program may answer no ping while it thinks.
        """
        player = self.session.player_if_any
        if player is None or not self._is_browser:
            return False
        room = self._context.lobby.directory.room_of(player.id)
        return room is not None and room.phase == "PLAYING" and len(room.people) == 2

    def count_frame(self) -> bool:
        """Count a frame, and say whether it is within the rate.

        Too many over it close the socket.
        """
        now = self.heard_at
        if self._rate.allows(now) and (self.address is None or self._address_allows(now)):
            return True
        if not self._patience.allows(now):
            self.close(CloseCode.POLICY_VIOLATION)
        return False

    def _address_allows(self, now: float) -> bool:
        """All of an address's connections that have yet to say hello count as one client."""
        player = self.session.player_if_any
        return self._context.rate_by_address.allows(self.address, player and player.id, now)

    def dismiss(self, refusal: Refusal) -> None:
        # A request that was waiting for the database may get here after the peer has hung up.
        if not self.connected or self.session.closed:
            return
        self.closing_reason = refusal.message
        self.guest.leave(on_purpose=True)
        self.session.close()

        def say_why() -> None:
            self.deliver(self.encode(Envelope.refusing(refusal)))
            self.close(CloseCode.POLICY_VIOLATION)

        store = self._context.lobby.store
        if store.failing:
            say_why()
        else:
            store.when_saved(say_why)

    def close(self, code: CloseCode) -> None:
        self.closing_reason = self.closing_reason or _CLOSING_REASONS.get(code, code.name)
        super().close(code)

    def drop(self) -> None:
        self.closing_reason = self.closing_reason or "it fell silent, or too far behind"
        super().drop()

    def greeted(self, name: str) -> None:
        self._attendance.logged_in(name, self.peer, self.over)

    def renamed(self) -> None:
        self.guest.follow_rename()

    def encode(self, envelope: Envelope) -> bytes:
        return envelope.encoded(self._binary)

    def deliver(self, message: bytes) -> None:
        self.send_message(message, self._binary)
