"""Who may connect: limits in all and per address."""

from collections import Counter

from battle.coop.limits import CoopLimits
from battle.rules.refusal import Refusal


class Admission:
    def __init__(self, limits: CoopLimits) -> None:
        self._limits = limits
        self._per_address: Counter[str | None] = Counter()
        self.total = 0

    def admit(self, address: str | None) -> None:
        if self.total >= self._limits.max_connections:
            raise Refusal(
                "server_full",
                f"The server is full: its limit is {self._limits.max_connections:,} connections. "
                "Try again later.",
            )
        if address and self._per_address[address] >= self._limits.connections_per_address:
            raise Refusal(
                "too_many_connections",
                "Too many connections from your address: "
                f"the limit is {self._limits.connections_per_address:,}.",
            )
        self.total += 1
        self._per_address[address] += 1

    def release(self, address: str | None) -> None:
        self.total -= 1
        self._per_address[address] -= 1
        if not self._per_address[address]:
            del self._per_address[address]
