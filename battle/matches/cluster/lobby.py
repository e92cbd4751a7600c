"""The lobby of one of several nodes."""

from collections.abc import Callable
from math import inf
from typing import Any

from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import deferLater

from battle.common.background import in_background
from battle.common.refusal import Refusal
from battle.database.postgres.database import PostgresDatabase
from battle.database.postgres.nodes import Roll
from battle.database.store import Store
from battle.matches.cluster.bus import Bus
from battle.matches.cluster.connections import SharedConnections
from battle.matches.cluster.dates import DatabaseDate
from battle.matches.cluster.directory import SharedDirectory
from battle.matches.cluster.lease import Lease
from battle.matches.cluster.mesh import Mesh
from battle.matches.cluster.rates import SharedRates
from battle.matches.cluster.relay import RelayedRooms
from battle.matches.lobby.lobby import Lobby
from battle.matches.matchmaking import partners
from battle.matches.rooms.host import Hosting


class SharedLobby(Lobby):
    """`rest` are the arguments of a Lobby after its store. Making one waits for the database."""

    connections: SharedConnections
    directory: SharedDirectory
    rooms: RelayedRooms

    def __init__(
        self,
        database: PostgresDatabase,
        bus: Bus,
        clock: IReactorTime,
        rng: Any,
        store: Store,
        *rest: Any,
    ) -> None:
        self._nodes, self._bus = database.nodes, bus
        self.mesh = Mesh(clock, bus, store, self._nodes.cluster_id())
        date = DatabaseDate(self._nodes.date)
        super().__init__(clock, date, rng, store, *rest)
        rates = SharedRates(clock, self.mesh)
        passwords, devices, tournaments = self.passwords, self.players.devices, self.tournaments
        self.remarks = rates.share("remarks", self.remarks)
        passwords.by_player = rates.share("guesses by player", passwords.by_player)
        passwords.by_room = rates.share("guesses by room", passwords.by_room)
        devices.codes_by_player = rates.share("codes", devices.codes_by_player)
        tournaments.requests = rates.share("tournaments", tournaments.requests)
        self.on_roll: list[Callable[[], object]] = [self._pair_waiting, self._wake_director]
        self.tournaments.director.may_direct = self._leads
        # This node's id at the latest roll call. After joining afresh it knows of no peers yet.
        self._roll_of: int | None = None
        self.lease = Lease(
            clock, date, store, self._nodes, bus, self.mesh, self.directory, self.rooms
        )
        self.lease.on_roll = self._heard_roll
        self._waiting_since: dict[str, float] = {}

    def restore(self) -> None:
        """Rooms come with the lease."""

    def start(self) -> None:
        super().start()
        self.lease.start()

    async def drain(self, seconds: float) -> None:
        self.lease.drain()
        if self.mesh.peers:
            await deferLater(self.clock, seconds)

    def stop(self) -> None:
        super().stop()
        self.lease.stop()

    def check_health(self) -> None:
        super().check_health()
        if self.lease.draining:
            raise Refusal("busy", "This node is stopping.")
        if self.mesh.node is None or not self._bus.connected:
            raise Refusal("busy", "This node cannot reach the others just now.")

    def _make_directory_and_connections(self) -> None:
        clock, store = self.clock, self.store
        self.connections = SharedConnections(clock, store, self.mesh)
        self.directory = SharedDirectory(clock, store, self._nodes, self.mesh, self.connections)

    def _make_rooms(self, hosting: Hosting) -> RelayedRooms:
        parts = self._nodes, self.mesh, self.directory, self.connections
        return RelayedRooms(hosting, self.games, self.limits, *parts)

    def _heard_roll(self, roll: Roll) -> None:
        self.totals.matches = max(self.totals.matches, roll.matches_played)
        self._roll_of = self.mesh.node
        for then in self.on_roll:
            then()

    def _leads(self) -> bool:
        """The oldest node runs the tournaments. Two at once would only waste work."""
        mesh, node = self.mesh, self._roll_of
        if node is None or node != mesh.node:
            return False
        return mesh.in_step and node < min(mesh.peers, default=inf)

    def _wake_director(self) -> None:
        if self._leads():
            self.tournaments.director.wake()

    def _pair_waiting(self) -> None:
        """Two who ask for a quick match at one moment each open a room, unseen by the other.

        A player is moved by the node that has their socket. If it dies half way, they reconnect,
        and so learn that they have no room.
        """
        now, earlier = self.clock.seconds(), self._waiting_since
        own = [
            room
            for rules in self.games
            for room in self.directory.waiting_for(rules)
            if room.people[0] in self.connections.players
        ]
        self._waiting_since = {room.code: earlier.get(room.code, now) for room in own}
        for room in own:
            widenings = int((now - self._waiting_since[room.code]) // partners.WIDENING_SECONDS)
            reach = partners.REACHES[min(widenings, len(partners.REACHES) - 1)]
            if room.code not in self.directory.being_joined:
                in_background(self.matchmaker.pair_waiting(room.people[0], reach, one_way=True))
