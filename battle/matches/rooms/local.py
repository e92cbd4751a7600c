"""The rooms that this process runs: the RoomLink that is a direct call."""

from collections.abc import Iterable, Mapping
from typing import Protocol

from twisted.logger import Logger

from battle.common.timer import Timer
from battle.database.interfaces import FIRST_EPOCH, SavedRoom
from battle.matches.rooms.commands import Command, Halt, Sit
from battle.matches.rooms.directory import summarize
from battle.matches.rooms.game import Game
from battle.matches.rooms.host import Hosting, RoomHost
from battle.matches.rooms.limits import RoomLimits
from battle.matches.rooms.link import RoomLink, no_such_room
from battle.matches.rooms.match import Match
from battle.matches.rooms.room import RoomState, read_state, take_up
from battle.wire.envelopes import Envelope

# Playing a saved match through takes a millisecond or two. After a start, a room is loaded when
# it is needed, and the rest follow a few at a time, so that their deadlines run too.
LOADED_AT_ONCE = 4
LOADING_PAUSE_SECONDS = 0.01

_log = Logger()


class Rooms(RoomLink, Protocol):
    # The rooms that this process runs, by code.
    hosts: dict[str, RoomHost]

    def halt(self, halted: bool) -> None:
        """The storage has begun or ceased to fail."""

    def stop(self) -> None:
        """Freeze every room, so that nobody forfeits as the server closes its connections."""


class LocalRooms:
    def __init__(self, hosting: Hosting, games: Mapping[str, Game], limits: RoomLimits) -> None:
        self.hosts: dict[str, RoomHost] = {}
        self._hosting = hosting
        self._games = games
        self._limits = limits
        self._unloaded: dict[str, SavedRoom] = {}
        self._loading = Timer(hosting.clock, self._load_some)
        self._halted = self.stopped = False

    def restore(self, rooms: Iterable[SavedRoom]) -> None:
        for saved in rooms:
            try:
                state = read_state(saved.state)
                summary = summarize(state, state.names_from(saved.names), state.people, 0)
            except Exception:
                self.discard(saved)
            else:
                self._unloaded[saved.code] = saved
                self._hosting.register.update(summary)
        self._loading.keep_set(bool(self._unloaded), LOADING_PAUSE_SECONDS)

    def host_saved(self, saved: SavedRoom) -> RoomHost:
        hosting, state, match = self._hosting, read_state(saved.state), None
        if saved.match:
            age = hosting.wall_time() - saved.match.setup["startedAt"]
            match = Match(self._games[state.rules], saved.match, hosting.clock.seconds() - age)
        return self._host(state, saved.names, match, saved.epoch)

    def discard(self, saved: SavedRoom) -> None:
        """Log and delete a saved room that cannot be read. Call it while handling that error."""
        _log.failure("Room {code} cannot be loaded, and is closed.", code=saved.code)
        if host := self.hosts.get(saved.code):
            host.give_up()
        hosting = self._hosting
        hosting.totals.failures += 1
        hosting.store.write(None, hosting.store.rooms.delete, saved.code, saved.epoch)

    def may_join(self, code: str) -> bool:
        return True

    async def catch_up_on_room(self, code: str) -> None:
        """One process's directory is never behind."""

    async def catch_up_on_player(self, player: str) -> None:
        pass

    async def open(self, state: RoomState, sit: Sit) -> None:
        host = self._host(state, sit.names, None, FIRST_EPOCH)
        store = self._hosting.store
        store.write(host, store.rooms.create, state.code, host.room.saved_state())
        host.handle(sit)

    async def send(self, code: str, command: Command) -> Envelope | None:
        if self.stopped:
            return None
        host = self.hosts.get(code) or self._load(code)
        if host is None:
            raise no_such_room()
        return host.handle(command)

    def halt(self, halted: bool) -> None:
        self._halted = halted
        for host in list(self.hosts.values()):
            host.handle(Halt(halted))

    def stop(self) -> None:
        self.stopped = True
        self._loading.cancel()
        for host in self.hosts.values():
            host.stop()

    def _host(
        self, state: RoomState, names: Mapping[str, str], match: Match | None, epoch: int
    ) -> RoomHost:
        hosting = self._hosting
        room = take_up(
            state, names, self._games[state.rules], self._limits, match, hosting.clock.seconds()
        )
        room.halted = self._halted
        host = self.hosts[state.code] = RoomHost(hosting, room, epoch, self.hosts.pop)
        return host

    def _load(self, code: str) -> RoomHost | None:
        if (saved := self._unloaded.pop(code, None)) is None:
            return None
        try:
            return self.host_saved(saved)
        except Exception:
            self.discard(saved)
            self._hosting.register.remove(code)
            return None

    def _load_some(self) -> None:
        for _ in range(min(LOADED_AT_ONCE, len(self._unloaded))):
            self._load(next(iter(self._unloaded)))
        self._loading.keep_set(bool(self._unloaded), LOADING_PAUSE_SECONDS)
