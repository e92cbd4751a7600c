"""The rooms that this node owns. Who is in them follows from who is connected, to any node.

Arrivals and departures are never counted up from messages, any of which could be lost.
"""

from collections.abc import Callable, Coroutine, Mapping, Sequence
from typing import Any

from twisted.logger import Logger

from battle.common.refusal import Refusal
from battle.database.interfaces import FIRST_EPOCH, Fenced, SavedRoom
from battle.database.postgres.nodes import Nodes
from battle.matches.cluster.connections import SharedConnections
from battle.matches.cluster.directory import SharedDirectory
from battle.matches.cluster.mesh import HERE, Mesh
from battle.matches.rooms import commands as c
from battle.matches.rooms import views
from battle.matches.rooms.game import Game
from battle.matches.rooms.host import Hosting, RoomHost
from battle.matches.rooms.limits import RoomLimits
from battle.matches.rooms.link import already_seated, no_such_room
from battle.matches.rooms.local import LocalRooms
from battle.matches.rooms.room import Now, Room, RoomState
from battle.matches.rooms.transitions import MAX_SPECTATORS, too_many_spectators
from battle.wire.envelopes import Envelope

_Answer = Envelope | None

_log = Logger()


class NotNow(Refusal):
    """Nothing was done, and whoever owns the room can be asked again."""

    CODE = "not_now"

    def __init__(self) -> None:
        super().__init__(self.CODE, "That room is changing hands: try again.")


class LeasedHost(RoomHost):
    def __init__(
        self,
        hosting: Hosting,
        room: Room,
        epoch: int,
        on_close: Callable[[str], object],
        nodes: Nodes,
        on_fenced: Callable[["LeasedHost"], None],
    ) -> None:
        super().__init__(hosting, room, epoch, on_close)
        self.epoch = epoch
        self._nodes = nodes
        self._on_fenced = on_fenced
        self._seated: list[str] = []

    def snapshot(self, player: str | None) -> Envelope:
        """With None, as spectators see it."""
        seat = self.room.seat_of(player) if player else None
        return self._publisher.seal(views.snapshot(self.room, seat, self._hosting.clock.seconds()))

    def withdraw(self) -> None:
        self._publisher.withdrawn = True

    def write_failed(self, error: Exception) -> None:
        if isinstance(error, Fenced):
            self.withdraw()
            self._on_fenced(self)
        else:
            super().write_failed(error)

    def _happen(self, event: c.Event, now: Now) -> None:
        super()._happen(event, now)
        if not self.room.closed and self.room.people != self._seated:
            self._seated = self.room.people
            self._hosting.store.write(
                self, self._nodes.set_seats, self.room.code, self.epoch, self._seated
            )


class OwnedRooms(LocalRooms):
    hosts: dict[str, LeasedHost]  # type: ignore[assignment]

    def __init__(
        self,
        hosting: Hosting,
        games: Mapping[str, Game],
        limits: RoomLimits,
        nodes: Nodes,
        mesh: Mesh,
        directory: SharedDirectory,
        connections: SharedConnections,
    ) -> None:
        super().__init__(hosting, games, limits)
        self._store = hosting.store
        self._nodes = nodes
        self._mesh = mesh
        self._directory = directory
        self._connections = connections
        connections.tabs.on_change = self._tabs_changed
        connections.spectators.on_change = self._spectators_changed
        mesh.on_greeting.append(self._greet)
        mesh.on_touch = self._attend_all

    async def open(self, state: RoomState, sit: c.Sit) -> None:
        if self._mesh.node is None:
            raise NotNow
        players = [*state.people, sit.player]
        try:
            await self._reserve(state.code, players)
            if self._mesh.node is None or self._stopped:
                raise NotNow
        except Refusal:
            self._store.write(None, self._nodes.free_reserved, state.code, players)
            raise
        self._directory.set_owner(state.code, HERE, FIRST_EPOCH)
        await super().open(state, sit)
        self._attend(self.hosts[state.code])

    async def send(self, code: str, command: c.Command) -> Envelope | None:
        answer = self.run(code, command)
        return await answer if isinstance(answer, Coroutine) else answer

    def run(self, code: str, command: c.Command) -> _Answer | Coroutine[Any, Any, _Answer]:
        """Only sitting down has to wait, and a move should not pay for a Deferred."""
        host = self._host_of(code)
        match command:
            case c.Sit():
                return self._seat(code, command)
            case c.Watch():
                if self._connections.spectators.total(code) >= MAX_SPECTATORS:
                    raise too_many_spectators()
                return host.snapshot(None)
            case c.Close(None) if len(host.room.seats) > 1:
                # Quick match closes a waiting player's room, to move them to another.
                raise Refusal("room_full", "A partner has come to that room meanwhile.")
        return host.handle(command)

    def halt(self, halted: bool) -> None:
        self._halted = halted
        self._attend_all()

    def adopt(self, saved: SavedRoom) -> None:
        self._directory.set_owner(saved.code, HERE, saved.epoch)
        self.restore([saved])
        if host := self.hosts.get(saved.code) or self._load(saved.code):
            assert isinstance(host, LeasedHost)
            room = host.room
            for player in room.people:
                if player in self._connections.online:
                    del room.away[player]
            room.spectators = self._connections.spectators.total(room.code)
            self._directory.announce(room.code)
            self._show_afresh(host, None)
            # Also starts its clock.
            host.handle(c.Halt(self._must_halt(room)))

    def hand_over(self, node: int) -> None:
        """What they have queued is saved and shown first."""
        for host in list(self.hosts.values()):
            self._give_up(host)
            self._store.write(None, self._nodes.release, node, host.room.code, host.epoch)

    def abandon(self) -> None:
        """They are somebody else's by now."""
        for host in list(self.hosts.values()):
            host.withdraw()
            self._give_up(host)

    def _new_host(self, room: Room, epoch: int) -> RoomHost:
        return LeasedHost(self._hosting, room, epoch, self.hosts.pop, self._nodes, self._fenced)

    def _host_of(self, code: str) -> LeasedHost:
        host = self.hosts.get(code)
        if host is None and code not in self._directory.rooms:
            raise no_such_room()
        if host is None or self._stopped or self._store.failing:
            raise NotNow
        return host

    async def _seat(self, code: str, sit: c.Sit) -> Envelope | None:
        try:
            await self._reserve(code, [sit.player])
            host = self._host_of(code)
            if sit.player in host.room.people:
                return host.snapshot(sit.player)
            if host.room.quick and not sit.by_code:
                _check_partner_is_here(host.room)
            host.handle(sit)
        except Refusal:
            self._store.write(None, self._nodes.free_reserved, code, [sit.player])
            raise
        self._attend(host)
        return None

    async def _reserve(self, code: str, players: Sequence[str]) -> None:
        if other := await self._store.transact(self._nodes.reserve_seats, code, players):
            # A mere reservation soon becomes a seat or ends, even if its node has died.
            raise NotNow if other.reserved else already_seated(other.room)

    def _give_up(self, host: LeasedHost) -> None:
        host.stop()
        host.room.closed = True
        del self.hosts[host.room.code]
        self._directory.set_owner(host.room.code, None, host.epoch)

    def _fenced(self, host: LeasedHost) -> None:
        code = host.room.code
        if self.hosts.get(code) is host:
            _log.warn("Room {code} has another owner, so this node lets it go.", code=code)
            self._give_up(host)
            self._store.write(None, self._nodes.free_reserved, code, host.room.people)
            if self._mesh.node is not None:
                self._store.write(None, self._nodes.release, self._mesh.node, code, host.epoch)

    def _tabs_changed(self, player: str, new_on: int | None) -> None:
        room = self._directory.room_of(player)
        if room and (host := self.hosts.get(room.code)):
            # That node may not have known of this seat when it welcomed them.
            if new_on:
                self._connections.show_on(new_on, "tabs", player, host.snapshot(player))
            self._attend(host)

    def _spectators_changed(self, code: str, _: int | None) -> None:
        if host := self.hosts.get(code):
            self._attend(host)

    def _attend_all(self) -> None:
        for host in list(self.hosts.values()):
            self._attend(host)

    def _attend(self, host: LeasedHost) -> None:
        """Bring the room's pause, absences and spectators into line with the connections."""
        room, connections = host.room, self._connections
        if room.closed or self._stopped:
            return
        if (halted := self._must_halt(room)) != room.halted:
            host.handle(c.Halt(halted))
        for player in room.people:
            if (player in connections.online) == (player in room.away):
                host.handle(c.Arrive(player) if player in room.away else c.Depart(player))
        watching = min(connections.spectators.total(room.code), MAX_SPECTATORS)
        for _ in range(abs(watching - room.spectators)):
            host.handle(c.Watch() if watching > room.spectators else c.Unwatch())

    def _must_halt(self, room: Room) -> bool:
        """A player who is on no node in touch may be on one that is not, and trying to move."""
        lost, tabs = self._mesh.out_of_touch, self._connections.tabs.nodes
        out_of_reach = (lost.issuperset(tabs.get(player, ())) for player in room.people)
        return self._halted or (bool(lost) and any(out_of_reach))

    def _greet(self, node: int) -> None:
        for host in self.hosts.values():
            self._show_afresh(host, node)

    def _show_afresh(self, host: LeasedHost, only_on: int | None) -> None:
        connections, code = self._connections, host.room.code
        for player in host.room.people:
            for node in connections.tabs.nodes.get(player, ()):
                if only_on in (None, node):
                    connections.show_on(node, "tabs", player, host.snapshot(player))
        for node in connections.spectators.nodes.get(code, ()):
            if only_on in (None, node):
                connections.show_on(node, "spectators", code, host.snapshot(None))


def _check_partner_is_here(room: Room) -> None:
    """The seeker's node chose this room by older news. The match would never begin."""
    if room.away:
        raise no_such_room()
    if room.halted:
        raise NotNow
