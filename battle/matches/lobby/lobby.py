"""Puts together the parts that a session works with, and starts and stops them."""

from battle.common.rates import Rates, local_rate
from battle.common.refusal import Refusal
from battle.database.store import storage_failed
from battle.matches.lobby.listing import Listing
from battle.matches.lobby.retention import Retention
from battle.matches.lobby.room_names import RoomNames
from battle.matches.lobby.setup import LobbySetup, Membership
from battle.matches.matchmaking.connections import (
    MAX_CONNECTIONS_PER_PLAYER,
    Connections,
    LocalConnections,
)
from battle.matches.matchmaking.matchmaker import Matchmaker
from battle.matches.matchmaking.passwords import Passwords
from battle.matches.rooms.directory import Directory
from battle.matches.rooms.local import Rooms
from battle.matches.tournaments.desk import TournamentDesk
from battle.matches.tournaments.seating import Seating
from battle.people.identity import Players
from battle.people.renaming import Renaming

# This rate allows a lively conversation, but no flood. Renames count against it too, since they
# also show in the room.
REMARKS, REMARK_SECONDS = 8, 10


class Lobby:
    """`membership` is None on a server that runs alone."""

    def __init__(
        self,
        setup: LobbySetup,
        directory: Directory,
        connections: Connections,
        rooms: Rooms,
        rates: Rates,
        membership: Membership | None,
    ) -> None:
        clock = self.clock = setup.clock
        wall_time = self.wall_time = setup.wall_time
        store = self.store = setup.store
        limits = self.limits = setup.limits
        self.gate, self.games, self.totals = setup.gate, setup.games, setup.totals
        self.has_chat = setup.has_chat
        self.directory = directory
        self.connections = connections
        self.rooms = rooms
        self.membership = membership
        self.passwords = Passwords(clock, setup.hashing, rates, setup.password_cost)
        self.remarks = rates("remarks", REMARKS, REMARK_SECONDS)
        self.players = Players(
            clock, wall_time, store, setup.gate, rates, limits.new_players_per_address
        )
        self.matchmaker = Matchmaker(
            clock,
            wall_time,
            self.games,
            limits,
            self.directory,
            self.rooms,
            self.connections,
            store,
        )
        self.listing = Listing(clock, self.directory, self.connections, limits)
        seating = Seating(limits, self.directory, self.rooms, self.connections, self.matchmaker)
        self.tournaments = TournamentDesk(
            clock,
            wall_time,
            store,
            self.games,
            self.matchmaker,
            seating,
            setup.pool,
            rates,
            self._leads,
        )
        self.room_names = RoomNames(
            store, self.directory, self.rooms, self.connections, self.check_health
        )
        self.renaming = Renaming(clock, store)
        self.renaming.subscribe(self.room_names)
        self._retention = Retention(clock, wall_time, store, limits, self._sweeping)
        store.follow_health(self._health_changed)

    def start(self) -> None:
        self._retention.start()
        self.tournaments.director.wake()
        if self.membership:
            self.membership.start()

    def stop(self) -> None:
        self.rooms.stop()
        self._retention.stop()
        self.listing.stop()
        self.tournaments.stop()
        if self.membership:
            self.membership.stop()

    def check_health(self) -> None:
        if self.store.failing:
            raise storage_failed()
        if self.membership and self.membership.trouble():
            # The cause may name a private host, so only the operator is told it.
            raise Refusal("busy", "This node cannot serve matches: `admin status` says why.")

    def check_may_connect(self, player: str) -> None:
        self.gate.roster.check_player(player)
        self.gate.bans.check_player(player)
        if self.connections.count_of(player) >= MAX_CONNECTIONS_PER_PLAYER:
            raise Refusal(
                "too_many_connections",
                f"You are already connected {MAX_CONNECTIONS_PER_PLAYER} times: close a tab.",
            )

    def _leads(self) -> bool:
        return self.membership is None or self.membership.leads()

    def _sweeping(self) -> list[str]:
        """Called hourly: tidy up, and return the players who are active and so must not expire."""
        self.matchmaker.forget_closed_rooms()
        return list({*self.connections.players, *self.directory.seated})

    def _health_changed(self) -> None:
        self.rooms.halt(self.store.failing)
        if self.store.failing:
            for player, outbox in self.connections:
                if outbox.held or self.directory.room_of(player):
                    outbox.refuse(storage_failed())


def lone_lobby(setup: LobbySetup) -> Lobby:
    """Make the lobby of a server that runs alone.

    This blocks on the database to take up every saved room, so call it before serving anybody.
    """
    directory, connections = Directory(), LocalConnections(setup.store, setup.wall_time)
    rooms = setup.local_rooms(directory, connections)
    setup.totals.matches = setup.store.accounts.matches_played()
    rooms.restore(setup.store.rooms.claim_rooms())
    return Lobby(setup, directory, connections, rooms, local_rate, None)
