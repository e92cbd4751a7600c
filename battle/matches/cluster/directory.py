"""This node's copy of the whole directory. Each node tells the others of the rooms that it owns."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import deferLater

from battle.database.postgres.nodes import LEASE_SECONDS, Nodes
from battle.database.store import Store
from battle.matches.cluster.connections import SharedConnections
from battle.matches.cluster.mesh import HERE, Mesh, Message
from battle.matches.rooms import views
from battle.matches.rooms.directory import Directory, Summary
from battle.wire.envelopes import Envelope

# A request waits this long for a room's owner, which is time for a takeover.
PATIENCE_SECONDS = 2 * LEASE_SECONDS
LOOK_AGAIN_SECONDS = 0.05


class Listed(Message, frozen=True):
    # Each with its epoch.
    rooms: list[tuple[int, Summary]]
    # The sender has no others.
    whole: bool = False


class Unlisted(Message, frozen=True):
    code: str


class Owner(NamedTuple):
    node: int | None
    epoch: int


class SharedDirectory(Directory):
    def __init__(
        self,
        clock: IReactorTime,
        store: Store,
        nodes: Nodes,
        mesh: Mesh,
        connections: SharedConnections,
    ) -> None:
        super().__init__()
        self.owners: dict[str, Owner] = {}
        # Rooms that have lost their owner. Only the database knows whether they are still open.
        self.in_doubt: set[str] = set()
        # By this node's players, whose sitting down is under way.
        self.being_joined: list[str] = []
        self._clock = clock
        self._store = store
        self._nodes = nodes
        self._mesh = mesh
        self._connections = connections
        # News of a player's next room can overtake that of their leaving the last.
        self._rooms_of: dict[str, list[str]] = {}
        mesh.on(Listed, self._hear_listed)
        mesh.on(Unlisted, self._hear_unlisted)
        mesh.on_greeting.append(self._greet)
        mesh.on_parting.append(lambda node: self._hear_listed(node, Listed([], whole=True)))

    def room_of(self, player: str) -> Summary | None:
        codes = self._rooms_of.get(player)
        return self.rooms[codes[-1]] if codes else None

    def waiting_for(self, rules: str) -> list[Summary]:
        taken = self.in_doubt.union(self.being_joined)
        return [
            room
            for room in super().waiting_for(rules)
            if room.code not in taken and self.owners[room.code].node not in self._mesh.out_of_touch
        ]

    @contextmanager
    def joining(self, code: str) -> Iterator[None]:
        self.being_joined.append(code)
        try:
            yield
        finally:
            self.being_joined.remove(code)

    async def catch_up_on_room(self, code: str) -> None:
        if code not in self.rooms and await self._store.read(self._nodes.rooms.exists, code):
            await self._wait_until(lambda: code in self.rooms)

    async def catch_up_on_player(self, player: str) -> None:
        if code := await self._store.read(self._nodes.room_of, player):
            await self._wait_until(lambda: code in self._rooms_of.get(player, ()))

    def update(self, room: Summary) -> None:
        """One of this node's own, like `remove`."""
        if room != self.rooms.get(room.code):
            self._put(room)
            self.announce(room.code)

    def remove(self, code: str) -> None:
        self._mesh.tell_all(Unlisted(code))
        self._forget(code)

    def announce(self, code: str) -> None:
        self._mesh.tell_all(Listed([(self.owners[code].epoch, self.rooms[code])]))

    def set_owner(self, code: str, node: int | None, epoch: int) -> None:
        self.owners[code] = Owner(node, epoch)
        (self.in_doubt.add if node is None else self.in_doubt.discard)(code)

    def found_closed(self, code: str) -> None:
        """The news of it was lost, and so was the farewell to those who were in it."""
        if code in self.in_doubt:
            people = self.rooms[code].people
            self.remove(code)
            self._tell_unseated(people)
            self._connections.show_on(HERE, "spectators", code, _CLOSED)
            self._connections.dismiss_spectators_here(code)

    async def _wait_until(self, caught_up: Callable[[], bool]) -> None:
        deadline = self._clock.seconds() + PATIENCE_SECONDS
        while not caught_up() and self._clock.seconds() < deadline:
            await deferLater(self._clock, LOOK_AGAIN_SECONDS)

    def _owned_by(self, node: int) -> list[str]:
        return [code for code in self.rooms if self.owners[code].node == node]

    def _greet(self, node: int) -> None:
        own = [(self.owners[code].epoch, self.rooms[code]) for code in self._owned_by(HERE)]
        self._mesh.tell(node, Listed(own, whole=True))

    def _hear_listed(self, node: int, news: Listed) -> None:
        for code in self._owned_by(node) if news.whole else ():
            self.set_owner(code, None, self.owners[code].epoch)
        for epoch, room in news.rooms:
            earlier, owner = self.rooms.get(room.code), self.owners.get(room.code)
            if owner and owner.epoch > epoch:
                continue
            self.set_owner(room.code, node, epoch)
            self._put(room)
            if earlier and (news.whole or owner != (node, epoch)):
                self._tell_unseated(earlier.people)

    def _hear_unlisted(self, node: int, news: Unlisted) -> None:
        if (owner := self.owners.get(news.code)) and owner.node == node:
            self._forget(news.code)

    def _tell_unseated(self, people: tuple[str, ...]) -> None:
        for player in people:
            if player not in self._rooms_of:
                self._connections.show_on(HERE, "tabs", player, _CLOSED)

    def _put(self, room: Summary) -> None:
        self._reseat(room.code, room.people)
        super().update(room)

    def _forget(self, code: str) -> None:
        self._reseat(code, ())
        super().remove(code)
        self.owners.pop(code, None)
        self.in_doubt.discard(code)

    def _reseat(self, code: str, people: tuple[str, ...]) -> None:
        earlier = self.rooms[code].people if code in self.rooms else ()
        for player in {*people} - {*earlier}:
            self._rooms_of.setdefault(player, []).append(code)
        for player in {*earlier} - {*people}:
            self._rooms_of[player].remove(code)
            if not self._rooms_of[player]:
                del self._rooms_of[player]


_CLOSED = Envelope(views.left("closed"))
