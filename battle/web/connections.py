"""The open HTTP connections: which of them have a place, and which could give theirs up."""

from collections.abc import Hashable
from typing import Protocol

from twisted.internet.interfaces import IReactorTime

from battle.common.addresses import address_key
from battle.common.admission import Admission
from battle.web.forwarding import Networks, is_trusted
from battle.web.limits import MAX_LINGERING, WebLimits


class HttpConnection(Hashable, Protocol):
    def close(self) -> None: ...

    def abort(self) -> None: ...


class HttpConnections:
    def __init__(self, clock: IReactorTime, limits: WebLimits, trusted_proxies: Networks) -> None:
        self._clock = clock
        self._trusted_proxies = trusted_proxies
        self._admission = Admission[HttpConnection](
            limits.max_http_connections, limits.http_connections_per_address
        )
        self._open: set[HttpConnection] = set()
        self._addresses: dict[HttpConnection, str | None] = {}
        # The time from which each idle connection may be closed to make room, the longest idle
        # first.
        self._idle: dict[HttpConnection, float] = {}

    def admit(self, connection: HttpConnection, peer: str | None) -> None:
        """Count the connection under `peer`, closing an idle one if need be, or raise a Refusal."""
        self.forget(connection)
        self._open.add(connection)
        # A trusted proxy carries many people's requests, so no limit for one address applies to it.
        address = None if is_trusted(peer, self._trusted_proxies) else address_key(peer)
        if self._admission.is_full_for(address):
            self._close_an_idle_one(address)
        elif self._admission.is_full:
            self._close_an_idle_one()
        self._admission.admit(address, connection)
        self._addresses[connection] = address

    def mark_idle(self, connection: HttpConnection, *, after: float = 0) -> None:
        if connection in self._addresses:
            self._idle[connection] = self._clock.seconds() + after

    def mark_busy(self, connection: HttpConnection) -> None:
        self._idle.pop(connection, None)

    def forget(self, connection: HttpConnection) -> None:
        self._open.discard(connection)
        self._free_place(connection)

    @property
    def too_many_linger(self) -> bool:
        return len(self._open) - len(self._addresses) > MAX_LINGERING

    def abort_all(self) -> None:
        for connection in list(self._open):
            connection.abort()

    def _close_an_idle_one(self, of_address: str | None = None) -> None:
        now = self._clock.seconds()
        for connection, idle_from in self._idle.items():
            if idle_from <= now and of_address in (None, self._addresses[connection]):
                self._free_place(connection)
                connection.close()
                return

    def _free_place(self, connection: HttpConnection) -> None:
        self.mark_busy(connection)
        if connection in self._addresses:
            self._admission.release(self._addresses.pop(connection), connection)
