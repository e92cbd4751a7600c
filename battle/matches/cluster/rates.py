"""Limits on the rate of a player or a room, which hold however many nodes there are."""

from dataclasses import dataclass
from typing import Any

from twisted.internet.interfaces import IReactorTime

from battle.common.rates import KeyedRate, RatePerKey, Rates
from battle.matches.cluster.frames import Message
from battle.matches.cluster.mesh import Mesh


class Drawn(Message, frozen=True, tag="drawn"):
    name: str
    key: str | tuple[str, ...]


def cluster_rates(clock: IReactorTime, mesh: Mesh) -> Rates:
    """Each node has every bucket, and tells the others whenever it takes from one."""
    buckets: dict[str, RatePerKey] = {}

    def rate(name: str, count: int, seconds: float) -> KeyedRate:
        return _ClusterRate(name, buckets.setdefault(name, RatePerKey(count, seconds)), mesh)

    mesh.on(
        Drawn, lambda _, it: it.name in buckets and buckets[it.name].allows(it.key, clock.seconds())
    )
    return rate


@dataclass
class _ClusterRate:
    name: str
    own: RatePerKey
    mesh: Mesh

    def allows(self, key: Any, now: float, taking: int = 1) -> bool:
        allowed = self.own.allows(key, now, taking)
        if allowed and taking and key is not None:
            self.mesh.tell_all(Drawn(self.name, key))
        return allowed
