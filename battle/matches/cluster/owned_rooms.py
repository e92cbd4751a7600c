"""The rooms that this node owns. Who is in them follows from who is connected, to any node.

Arrivals and departures are never counted up from messages, any of which could be lost.
"""

from collections.abc import Coroutine, Sequence
from typing import Any

from twisted.logger import Logger

from battle.common.refusal import Refusal
from battle.common.text import counted
from battle.database.interfaces import FIRST_EPOCH, SavedRoom
from battle.database.postgres.nodes import Nodes
from battle.matches.cluster.connections import ClusterConnections
from battle.matches.cluster.mesh import HERE, Mesh, MeshEvent
from battle.matches.cluster.owners import Owners
from battle.matches.lobby.setup import LobbySetup
from battle.matches.rooms import commands as c
from battle.matches.rooms.host import RoomHost
from battle.matches.rooms.link import already_seated, no_such_room
from battle.matches.rooms.room import Room, RoomState
from battle.matches.rooms.transitions import MAX_SPECTATORS, too_many_spectators
from battle.wire.envelopes import Envelope

_Answer = Envelope | None

_log = Logger()


class NotNow(Refusal):
    """Nothing was done, and whoever owns the room can be asked again."""

    CODE = "not_now"

    def __init__(self) -> None:
        super().__init__(self.CODE, "That room is changing hands: try again.")


class OwnedRooms:
    """The `Tenure` of this node's hosts."""

    def __init__(
        self,
        setup: LobbySetup,
        nodes: Nodes,
        mesh: Mesh,
        owners: Owners,
        connections: ClusterConnections,
    ) -> None:
        self.local = setup.local_rooms(owners, connections, self)
        self._hosts, self._store = self.local.hosts, setup.store
        self._nodes = nodes
        self._mesh = mesh
        self._owners = owners
        self._connections = connections
        connections.tabs.follow(self._tabs_changed)
        connections.spectators.follow(lambda code, _: self._attend(code))
        mesh.when(MeshEvent.GREETING, self._show_afresh)
        mesh.when(MeshEvent.TOUCH, lambda _: self.attend_all())
        mesh.when(MeshEvent.EVICTED, lambda _: self._abandon())

    async def open(self, state: RoomState, sit: c.Sit) -> None:
        players = [*state.people, sit.player]
        try:
            self._check_serving()
            await self._reserve(state.code, players)
            self._check_serving()
        except Refusal:
            self._store.write(None, self._nodes.free_reserved, state.code, players)
            raise
        self._owners.assign(state.code, HERE, FIRST_EPOCH)
        await self.local.open(state, sit)
        self._attend(state.code)

    def run(self, code: str, command: c.Command) -> _Answer | Coroutine[Any, Any, _Answer]:
        """Run a command in a room of this node.

        Only Sit returns a coroutine, because it waits for the database. A move is spared that cost.
        """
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

    def attend_all(self) -> None:
        for code in list(self._hosts):
            self._attend(code)

    def adopt(self, claimed: Sequence[SavedRoom]) -> None:
        for saved in claimed:
            self._owners.assign(saved.code, HERE, saved.epoch)
            try:
                host = self.local.host_saved(saved)
                here = tuple(each for each in host.room.people if each in self._connections.online)
                watching = self._connections.spectators.total(saved.code)
                host.handle(c.TakeOver(here, watching, self._must_halt(host.room)))
                self._owners.announce(saved.code)
            except Exception:
                self.local.discard(saved)
                # The next roll finds it closed, and then every node tells its own players.
                self._owners.assign(saved.code, None, saved.epoch)
        if claimed:
            _log.info("Took over {rooms}.", rooms=counted(len(claimed), "room"))

    def hand_over(self) -> None:
        """Release every room to the other nodes. What each has queued is still saved and shown."""
        if self._hosts:
            _log.info("Handing over {rooms}.", rooms=counted(len(self._hosts), "room"))
        for host in list(self._hosts.values()):
            self._release(host)

    def reseated(self, host: RoomHost) -> None:
        self._store.write(host, self._nodes.set_seats, host.room.code, host.epoch, host.room.people)

    def fenced(self, host: RoomHost) -> None:
        self._store.write(None, self._nodes.free_reserved, host.room.code, host.room.people)
        self._release(host)

    def _release(self, host: RoomHost) -> None:
        host.give_up()
        self._owners.assign(host.room.code, None, host.epoch)
        self._store.write(None, self._nodes.release, host.room.code, host.epoch)

    def _abandon(self) -> None:
        """Drop every room and all that is known of owners, after this node has been evicted.

        The epochs are forgotten too, since a restored database has lower ones.
        """
        for host in list(self._hosts.values()):
            host.withdraw()
            host.give_up()
        for code in list(self._owners.of):
            self._owners.forget(code)

    def _check_serving(self) -> None:
        if self.local.stopped or not self._mesh.serving:
            raise NotNow

    def _host_of(self, code: str) -> RoomHost:
        host = self._hosts.get(code)
        if host is None and code not in self._owners.of:
            raise no_such_room()
        if host is None or self.local.stopped or self._store.failing:
            raise NotNow
        return host

    async def _seat(self, code: str, sit: c.Sit) -> Envelope | None:
        try:
            await self._reserve(code, [sit.player])
            host = self._host_of(code)
            if sit.player in host.room.people:
                return host.snapshot(sit.player)
            if host.room.quick and not sit.by_code and (host.room.away or host.room.halted):
                # The seeker's node chose this room from outdated news: its player is away or it is
                # halted, so the match would not begin.
                raise no_such_room() if host.room.away else NotNow
            host.handle(sit)
        except Refusal:
            self._store.write(None, self._nodes.free_reserved, code, [sit.player])
            raise
        self._attend(code)
        return None

    async def _reserve(self, code: str, players: Sequence[str]) -> None:
        if other := await self._store.transact(self._nodes.reserve_seats, code, players):
            # A reservation is worth waiting for: it soon becomes a seat or expires, even if its
            # node has died.
            raise NotNow if other.reserved else already_seated(other.room)

    def _tabs_changed(self, player: str, new_on: int | None) -> None:
        room = self._owners.directory.room_of(player)
        if room and (host := self._hosts.get(room.code)):
            # The player's new node may not have known of this seat when it welcomed them.
            if new_on:
                self._connections.show_on(new_on, "tabs", player, host.snapshot(player))
            self._attend(room.code)

    def _attend(self, code: str) -> None:
        """Bring the room's pause, absences and spectators into line with the connections."""
        host, connections = self._hosts.get(code), self._connections
        if host is None or (room := host.room).closed or self.local.stopped:
            return
        if (halted := self._must_halt(room)) != room.halted:
            host.handle(c.Halt(halted))
        for player in room.people:
            if (player in connections.online) == (player in room.away):
                host.handle(c.Arrive(player) if player in room.away else c.Depart(player))
        watching = min(connections.spectators.total(code), MAX_SPECTATORS)
        for _ in range(abs(watching - room.spectators)):
            host.handle(c.Watch() if watching > room.spectators else c.Unwatch())

    def _must_halt(self, room: Room) -> bool:
        """Whether the room must pause, because nothing can be saved or a player may be cut off.

        A player who is on no node that we can reach may be on one that we cannot, and trying to
        move.
        """
        lost, tabs = self._mesh.out_of_touch, self._connections.tabs.nodes
        out_of_reach = (lost.issuperset(tabs.get(player, ())) for player in room.people)
        return self._store.failing or (bool(lost) and any(out_of_reach))

    def _show_afresh(self, node: int) -> None:
        connections = self._connections
        for code, host in self._hosts.items():
            for player in host.room.people:
                if node in connections.tabs.nodes.get(player, ()):
                    connections.show_on(node, "tabs", player, host.snapshot(player))
            if node in connections.spectators.nodes.get(code, ()):
                connections.show_on(node, "spectators", code, host.snapshot(None))
