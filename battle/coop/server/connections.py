"""All the TCP connections together: how many may come, their deadlines, and closing them."""

from collections.abc import Hashable, Iterator
from typing import Generic, Protocol, TypeVar

from twisted.internet.defer import Deferred
from twisted.logger import Logger

from battle.common.admission import Admission
from battle.coop.server.limits import CoopLimits
from battle.people.attendance import STOPPING


class TimedConnection(Hashable, Protocol):
    deadline: float

    def deadline_passed(self) -> None: ...

    def discard_frames(self) -> None: ...

    def close(self, reason: str) -> None: ...


C = TypeVar("C", bound=TimedConnection)


class OpenConnections(Generic[C]):
    _log = Logger()

    def __init__(self, limits: CoopLimits) -> None:
        self.admission = Admission[C](limits.max_connections, limits.connections_per_address)
        self._open: set[C] = set()
        self._all_closed: Deferred[None] | None = None

    def __len__(self) -> int:
        return len(self._open)

    def __iter__(self) -> Iterator[C]:
        return iter(self._open)

    def add(self, connection: C) -> None:
        self._open.add(connection)

    def remove(self, connection: C) -> None:
        self._open.remove(connection)
        if self._all_closed is not None and not self._open:
            self._all_closed.callback(None)

    def check_deadlines(self, now: float) -> None:
        for connection in [each for each in self._open if each.deadline <= now]:
            with self._log.failuresHandled("While closing an overdue connection:"):
                connection.deadline_passed()

    def take_no_more_requests(self) -> None:
        for connection in self._open:
            connection.discard_frames()

    async def close(self) -> None:
        if self._open:
            self._all_closed = Deferred()
            for connection in list(self._open):
                connection.close(STOPPING)
            await self._all_closed
