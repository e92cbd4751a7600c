"""Puts together the parts that a session works with, and starts and stops them."""

from collections.abc import Iterable
from random import Random

from twisted.internet.interfaces import IReactorTime

from battle.common.clock import WallTime
from battle.common.rates import RatePerKey
from battle.database.store import Store, storage_failed
from battle.matches.lobby.listing import Listing
from battle.matches.lobby.retention import Retention
from battle.matches.lobby.room_names import RoomNames
from battle.matches.matchmaking.connections import Connections
from battle.matches.matchmaking.matchmaker import Matchmaker
from battle.matches.matchmaking.passwords import Passwords
from battle.matches.rooms.directory import Directory
from battle.matches.rooms.game import Game
from battle.matches.rooms.host import Hosting
from battle.matches.rooms.limits import RoomLimits
from battle.matches.rooms.local import LocalRooms
from battle.matches.tournaments.desk import TournamentDesk
from battle.matches.tournaments.seating import Seating
from battle.people.identity import Players
from battle.people.renaming import Renaming
from battle.workers.pool import WorkerPool

# A lively conversation, but no flood. Renaming shows in the room too, so it draws on the same.
REMARKS, REMARK_SECONDS = 8, 10


class Lobby:
    def __init__(
        self,
        clock: IReactorTime,
        wall_time: WallTime,
        rng: Random,
        store: Store,
        games: Iterable[Game],
        limits: RoomLimits,
        passwords: Passwords,
        pool: WorkerPool,
    ) -> None:
        self.clock = clock
        self.wall_time = wall_time
        self.store = store
        self.games = {game.rules: game for game in games}
        self.limits = limits
        self.passwords = passwords
        self.remarks = RatePerKey(REMARKS, REMARK_SECONDS)
        self.players = Players(clock, wall_time, store, limits.new_players_per_address)
        self._make_directory_and_connections()
        hosting = Hosting(clock, wall_time, rng, store, self.directory, self.connections)
        self.totals = hosting.totals
        self.rooms = self.connections.rooms = self._make_rooms(hosting)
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
            clock, wall_time, store, self.games, self.matchmaker, seating, pool
        )
        self.room_names = RoomNames(
            store, self.directory, self.rooms, self.connections, self.check_health
        )
        self.renaming = Renaming(clock, store)
        self.renaming.holders.append(self.room_names)
        self._retention = Retention(clock, wall_time, store, limits, self._sweeping)
        store.saver.on_health_change = self._health_changed

    def restore(self) -> None:
        """Before `start`, when nothing else uses the database and nobody can be kept waiting."""
        self.totals.matches = self.store.accounts.matches_played()
        self.rooms.restore(self.store.rooms.claim_rooms())

    def start(self) -> None:
        self._retention.start()
        self.tournaments.director.wake()

    def stop(self) -> None:
        self.rooms.stop()
        self._retention.stop()
        self.listing.stop()
        self.tournaments.stop()

    def check_health(self) -> None:
        if self.store.failing:
            raise storage_failed()

    def _make_directory_and_connections(self) -> None:
        self.directory = Directory()
        self.connections = Connections(self.store)

    def _make_rooms(self, hosting: Hosting) -> LocalRooms:
        return LocalRooms(hosting, self.games, self.limits)

    def _sweeping(self) -> list[str]:
        """Tidies up once an hour, and gives the players who must be kept."""
        self.matchmaker.forget_closed_rooms()
        return list({*self.connections.players, *self.directory.seated})

    def _health_changed(self) -> None:
        self.rooms.halt(self.store.failing)
        if self.store.failing:
            for player, outbox in self.connections:
                if outbox.held or self.directory.room_of(player):
                    outbox.refuse(storage_failed())
