"""Which node owns each room. Each announces its own rooms, so every directory has them all."""

from collections.abc import Iterable
from typing import NamedTuple

from battle.matches.cluster.connections import ClusterConnections
from battle.matches.cluster.frames import Message
from battle.matches.cluster.mesh import HERE, Mesh, MeshEvent
from battle.matches.rooms import views
from battle.matches.rooms.directory import Directory, Summary
from battle.wire.envelopes import Envelope

_CLOSED = Envelope(views.left("closed"))


class Listed(Message, frozen=True, tag="listed"):
    # Each room's epoch and summary.
    rooms: list[tuple[int, Summary]]
    # Whether these are all of the sender's rooms.
    whole: bool = False


class Unlisted(Message, frozen=True, tag="unlisted"):
    code: str


class Owner(NamedTuple):
    node: int | None
    epoch: int


class Owners:
    """The `Register` of this node's hosts."""

    def __init__(self, directory: Directory, mesh: Mesh, connections: ClusterConnections) -> None:
        self.of: dict[str, Owner] = {}
        # Rooms that have lost their owner. Only the database knows whether they are still open.
        self.in_doubt: set[str] = set()
        self.directory = directory
        self._mesh = mesh
        self._connections = connections
        mesh.on(Listed, self._hear_listed)
        mesh.on(Unlisted, self._hear_unlisted)
        mesh.when(MeshEvent.GREETING, self._greet)
        mesh.when(MeshEvent.PARTED, lambda node: self._hear_listed(node, Listed([], whole=True)))

    def update(self, room: Summary) -> None:
        if room != self.directory.rooms.get(room.code):
            self.directory.update(room)
            self.announce(room.code)

    def remove(self, code: str) -> None:
        self._mesh.tell_all(Unlisted(code))
        self.forget(code)

    def announce(self, code: str) -> None:
        self._mesh.tell_all(Listed([(self.of[code].epoch, self.directory.rooms[code])]))

    def assign(self, code: str, node: int | None, epoch: int) -> None:
        self.of[code] = Owner(node, epoch)
        (self.in_doubt.add if node is None else self.in_doubt.discard)(code)

    def found_closed(self, code: str) -> None:
        """Forget a room whose closing was never announced, and tell those who were in it."""
        if code in self.in_doubt:
            room = self.directory.rooms.get(code)
            self.remove(code)
            self._tell_unseated(room.people if room else ())
            self._connections.show_on(HERE, "spectators", code, _CLOSED)
            self._connections.dismiss_spectators_here(code)

    def forget(self, code: str) -> None:
        self.directory.remove(code)
        self.of.pop(code, None)
        self.in_doubt.discard(code)

    def _owned_by(self, node: int) -> list[str]:
        return [code for code in self.directory.rooms if self.of[code].node == node]

    def _greet(self, node: int) -> None:
        own = [(self.of[code].epoch, self.directory.rooms[code]) for code in self._owned_by(HERE)]
        self._mesh.tell(node, Listed(own, whole=True))

    def _hear_listed(self, node: int, news: Listed) -> None:
        for code in self._owned_by(node) if news.whole else ():
            self.assign(code, None, self.of[code].epoch)
        for epoch, room in news.rooms:
            earlier, owner = self.directory.rooms.get(room.code), self.of.get(room.code)
            if owner and owner.epoch > epoch:
                continue
            self.assign(room.code, node, epoch)
            self.directory.update(room)
            if earlier and (news.whole or owner != (node, epoch)):
                self._tell_unseated(earlier.people)

    def _hear_unlisted(self, node: int, news: Unlisted) -> None:
        if (owner := self.of.get(news.code)) and owner.node == node:
            self.forget(news.code)

    def _tell_unseated(self, people: Iterable[str]) -> None:
        for player in people:
            if not self.directory.room_of(player):
                self._connections.show_on(HERE, "tabs", player, _CLOSED)
