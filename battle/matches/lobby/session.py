"""One connection's requests, answered in the order in which they came."""

from collections import deque
from collections.abc import Callable, Coroutine, Mapping
from typing import Any

from twisted.internet.defer import Deferred
from twisted.logger import Logger

from battle.common.refusal import Refusal
from battle.database.store import storage_failed
from battle.matches.lobby.lobby import Lobby
from battle.matches.lobby.requests import Requests
from battle.matches.matchmaking.outbox import Outbox, Peer
from battle.people.identity import Player
from battle.wire.client_messages import Request, as_plain
from battle.wire.envelopes import Envelope
from battle.wire.generated import rooms_pb2 as pb

# Requests wait only behind a password or a read of the database, and no client needs this many.
MAX_WAITING_REQUESTS = 500

Answering = Coroutine[Any, Any, None]
# A handler returns a coroutine to wait for, or None if it has answered already.
Handler = Callable[[Any], Answering | None]

_PONG = Envelope({"pong": {}})
_log = Logger()


class Session:
    """`address` is the key that limits count under.

    `extras` holds handlers for requests that the lobby does not know, such as the co-op game's.
    """

    def __init__(
        self, lobby: Lobby, peer: Peer, address: str | None, extras: Mapping[str, Handler]
    ) -> None:
        self.outbox = Outbox(peer, lobby.store)
        self._extras = extras
        self._lobby = lobby
        self._peer = peer
        self._address = address
        self._requests: Requests | None = None
        self._waiting: deque[Request | Refusal] = deque()
        self._busy = False
        self.closed = False

    @property
    def player(self) -> Player:
        return self._greeted().player

    @property
    def player_if_any(self) -> Player | None:
        return self._requests.player if self._requests else None

    def receive(self, request: Request | Refusal) -> None:
        """A Refusal stands for a request that could not be read, and is sent back in its turn."""
        if self.closed:
            return
        if not self._busy:
            if answering := self._begin(request):
                self._busy = True
                Deferred.fromCoroutine(self._finish(answering))
        elif len(self._waiting) < MAX_WAITING_REQUESTS:
            self._waiting.append(request)
        else:
            self._peer.drop()

    def close(self) -> None:
        if self.closed:
            return
        self.closed = True
        self._waiting.clear()
        if self._requests:
            self._requests.disconnect()

    def _begin(self, request: Request | Refusal) -> Answering | None:
        try:
            return self._answer(request)
        except Exception as error:
            self._report(error)
            return None

    async def _finish(self, answering: Answering | None) -> None:
        """Wait for this answer, and then answer whatever has come meanwhile."""
        while answering or self._waiting:
            try:
                if answering:
                    await answering
            except Exception as error:
                self._report(error)
            answering = self._begin(self._waiting.popleft()) if self._waiting else None
        self._busy = False

    def _report(self, error: Exception) -> None:
        if not isinstance(error, Refusal):
            _log.failure("While answering a request:")
            error = Refusal("server_error", "The server failed to answer that. It has been logged.")
        self.outbox.refuse(error)

    def _answer(self, request: Request | Refusal) -> Answering | None:
        if isinstance(request, Refusal):
            self.outbox.refuse(request)
            return None
        kind, body = request
        if kind == "move" and self._requests and not self._lobby.store.failing:
            return self._requests.on_move(body)
        if kind == "hello":
            return self._hello(body)
        if kind == "ping":
            self.outbox.tell(_PONG)
            return None
        if kind == "peek_code":
            return self._peek_code(body)
        requests = self._greeted()
        if kind in self._extras:
            return self._extras[kind](body)
        if self._lobby.store.failing:
            raise storage_failed()
        handler: Handler = getattr(requests, f"on_{kind}")
        return handler(body)

    def _greeted(self) -> Requests:
        if self._requests is None:
            raise Refusal("hello_first", "Say hello first, with a name or a token.")
        return self._requests

    async def _peek_code(self, request: pb.Code) -> None:
        asker = self._requests.player.id if self._requests else None
        self.outbox.tell(await self._lobby.players.devices.peek(request.code, self._address, asker))

    async def _hello(self, hello: pb.Hello) -> None:
        if self._requests:
            raise Refusal("already_greeted", "This connection has already said hello.")
        lobby = self._lobby
        if lobby.store.failing:
            raise storage_failed()
        if lobby.membership:
            # A node that has yet to find the others would see none of their rooms, and would not
            # hear if this device were signed out.
            await lobby.membership.wait_until_serving()
        fields = as_plain(hello)
        fields.pop("replaces", None)
        player, token = await lobby.players.greet(self._address, **fields)
        await lobby.rooms.catch_up_on_player(player.id)
        if not self.closed:
            lobby.check_may_connect(player.id)
            self._requests = Requests(lobby, player, self.outbox, self._address)
            # A refused name or code is put right by now, and is no longer their trouble.
            self.outbox.last_error = ""
            self._peer.greeted(player.name)
            await self._requests.welcome(token, hello)
