"""Who may connect: a limit in all, and one for each `address_key`."""

from collections import Counter
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

from battle.common.allowance import SHARES
from battle.common.refusal import Refusal

# One name may always have this many connections, however low the limit for an address is set.
MIN_SHARE = 16

C = TypeVar("C", bound=Hashable)


class Admission(Generic[C]):
    def __init__(self, most: int, most_per_address: int) -> None:
        self._most = most
        self._most_per_address = most_per_address
        # Each address's connections, oldest first.
        self._admitted: dict[str | None, dict[C, None]] = {}
        self.total = 0

    @property
    def is_full(self) -> bool:
        return self.total >= self._most

    def is_full_for(self, address: str | None) -> bool:
        return bool(address) and len(self._admitted.get(address, ())) >= self._most_per_address

    def hoarded(self, address: str | None, name_of: Callable[[C], str]) -> C | None:
        """The connection to close to make room at a full address, or None if there is none.

        It is the oldest one of a name that has more than its share. Otherwise one program that
        leaks connections would lock out its whole school.
        """
        if not self.is_full_for(address):
            return None
        names = {connection: name_of(connection) for connection in self._admitted[address]}
        ((commonest, count),) = Counter(names.values()).most_common(1)
        if count <= max(MIN_SHARE, self._most_per_address // SHARES):
            return None
        return next(connection for connection, name in names.items() if name == commonest)

    def admit(self, address: str | None, connection: C) -> None:
        if self.is_full:
            raise Refusal(
                "server_full",
                f"The server is full: its limit on connections is {self._most:,}. Try again later.",
            )
        if self.is_full_for(address):
            raise Refusal(
                "too_many_connections",
                f"Too many connections from your address: the limit is {self._most_per_address:,}.",
            )
        self.total += 1
        self._admitted.setdefault(address, {})[connection] = None

    def release(self, address: str | None, connection: C) -> None:
        """Free a connection's place. It is safe to call this for one that was never admitted."""
        admitted = self._admitted.get(address, {})
        if connection in admitted:
            self.total -= 1
            del admitted[connection]
            if not admitted:
                del self._admitted[address]
