"""The route /ws: who may open a WebSocket, and all of those that are open."""

from collections.abc import Collection, Sequence
from typing import Any

from klein import Klein
from twisted.internet.defer import Deferred
from twisted.web.iweb import IRequest
from twisted.web.resource import Resource
from twisted.web.server import NOT_DONE_YET
from websockets import Headers, Request, ServerProtocol, Subprotocol
from websockets.frames import CloseCode

from battle.common.addresses import Endpoint
from battle.common.admission import Admission
from battle.common.allowance import Allowance
from battle.common.refusal import Refusal
from battle.common.text import printable
from battle.coop.browsers.interfaces import GuestTable
from battle.matches.lobby.lobby import Lobby
from battle.web.site import client_address
from battle.web.sockets.connection import SocketConnection, SocketContext
from battle.web.sockets.limits import BURST_SECONDS, SocketLimits
from battle.wire.envelopes import JSON, PROTOBUF


class SocketFactory:
    def __init__(
        self,
        lobby: Lobby,
        coop_table: GuestTable,
        limits: SocketLimits,
        origins: Collection[str],
    ) -> None:
        self.lobby = lobby
        self.connections: set[SocketConnection] = set()
        by_address = Allowance(limits.messages_per_address * BURST_SECONDS, BURST_SECONDS)
        self.context = SocketContext(lobby, coop_table, limits, by_address, self._forget)
        self._origins = origins
        self._admission = Admission[SocketConnection](
            limits.max_websockets, limits.websockets_per_address
        )
        self._all_closed: Deferred[None] | None = None

    def add_route(self, app: Klein) -> None:
        app.route("/ws", methods=["GET"])(self._upgrade)

    async def close_connections(self) -> None:
        if self.connections:
            self._all_closed = Deferred()
            self.send_all_away()
            await self._all_closed

    def send_all_away(self) -> None:
        for connection in list(self.connections):
            connection.close(CloseCode.GOING_AWAY)

    def _forget(self, connection: SocketConnection) -> None:
        self.connections.remove(connection)
        self._admission.release(connection.address, connection)
        if self._all_closed is not None and not self.connections:
            self._all_closed.callback(None)

    def _upgrade(self, request: Any) -> Any:
        self._check_origin(request)
        if b"websocket" not in (request.getHeader(b"Upgrade") or b"").lower():
            raise Refusal(
                "bad_request",
                "This is a WebSocket. A proxy must pass on the Upgrade and Connection headers.",
            )
        reply, subprotocol = _shake_hands(request)
        peer = Endpoint.of(request.getClientAddress())
        if (host := (client_address(request) or "").removeprefix("::ffff:")) != (peer.host or ""):
            peer = Endpoint(host, None)
        is_browser = (request.getHeader(b"User-Agent") or b"").startswith(b"Mozilla/")
        connection = SocketConnection(
            self.context, peer, subprotocol == PROTOBUF, reply, is_browser
        )
        if hoarded := self._admission.hoarded(connection.address, lambda each: each.name):
            self._admission.release(hoarded.address, hoarded)
            hoarded.closing_reason = "its address was full, and its name had more than its share"
            hoarded.drop()
        self._admission.admit(connection.address, connection)
        self.connections.add(connection)
        return _HandOver(connection)

    def _check_origin(self, request: IRequest) -> None:
        """A page may connect to the site that served it. Only browsers send an Origin."""
        if (header := request.getHeader(b"Origin")) is None:
            return
        origin = header.decode("latin-1").strip().lower()
        host = (request.getHeader(b"Host") or b"").decode("latin-1").lower()
        own = (f"http://{host.removesuffix(':80')}", f"https://{host.removesuffix(':443')}")
        if origin not in own and origin not in self._origins:
            raise Refusal(
                "forbidden",
                "Pages from other sites may not connect here. The operator can allow one with "
                "--origin; a proxy must pass on the Host header, port included.",
            )


def _shake_hands(request: IRequest) -> tuple[bytes, str | None]:
    """The reply to a valid handshake, and the subprotocol that it chose."""
    headers = Headers(
        (name.decode("latin-1"), value.decode("latin-1"))
        for name, values in request.requestHeaders.getAllRawHeaders()
        for value in values
        if name.lower().startswith((b"sec-websocket", b"upgrade", b"connection"))
    )
    server = ServerProtocol(select_subprotocol=_first_known)
    reply = server.accept(Request("/ws", headers))
    server.parser.close()
    if server.handshake_exc:
        cause = printable(str(server.handshake_exc))
        raise Refusal("bad_request", f"This is not a valid WebSocket handshake: {cause}.")
    return reply.serialize(), server.subprotocol


def _first_known(_: ServerProtocol, offered: Sequence[Subprotocol]) -> Subprotocol | None:
    return next((name for name in offered if name in (JSON, PROTOBUF)), None)


class _HandOver(Resource):
    """Hands the connection to a WebSocket. Klein would finish the request of any other answer."""

    isLeaf = True

    def __init__(self, connection: SocketConnection) -> None:
        Resource.__init__(self)
        self._connection = connection

    def render(self, request: Any) -> int:
        request.channel.hand_over(self._connection)
        return NOT_DONE_YET
