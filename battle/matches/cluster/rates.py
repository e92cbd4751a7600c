"""Limits on the rate of a player or a room, which hold however many nodes there are."""

from typing import Any

from twisted.internet.interfaces import IReactorTime

from battle.common.rates import RatePerKey
from battle.matches.cluster.mesh import Mesh, Message


class Drawn(Message, frozen=True):
    name: str
    key: str | tuple[str, ...]


class SharedRates:
    """Each node has every bucket, and tells the others whenever it takes from one."""

    def __init__(self, clock: IReactorTime, mesh: Mesh) -> None:
        self._mesh = mesh
        self._rates: dict[str, RatePerKey] = {}
        mesh.on(Drawn, lambda _, it: self._rates[it.name].allows(it.key, clock.seconds()))

    def share(self, name: str, rate: RatePerKey) -> RatePerKey:
        self._rates[name] = rate
        return _Shared(name, rate, self._mesh)


class _Shared(RatePerKey):
    def __init__(self, name: str, own: RatePerKey, mesh: Mesh) -> None:
        self._name = name
        self._own = own
        self._mesh = mesh

    def allows(self, key: Any, now: float, taking: int = 1) -> bool:
        allowed = self._own.allows(key, now, taking)
        if allowed and taking and key is not None:
            self._mesh.tell_all(Drawn(self._name, key))
        return allowed
