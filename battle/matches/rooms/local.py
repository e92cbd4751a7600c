"""The rooms that this process runs: the RoomLink that is a direct call."""

from collections.abc import Iterable, Mapping

from twisted.logger import Logger

from battle.common.timer import Timer
from battle.database.interfaces import FIRST_EPOCH, SavedRoom
from battle.matches.rooms.commands import Command, Halt, Sit
from battle.matches.rooms.directory import summarize
from battle.matches.rooms.game import Game
from battle.matches.rooms.host import Hosting, RoomHost
from battle.matches.rooms.limits import RoomLimits
from battle.matches.rooms.link import no_such_room
from battle.matches.rooms.match import Match
from battle.matches.rooms.room import Room, RoomState, read_state, take_up
from battle.wire.envelopes import Envelope

# Playing a saved match through takes a millisecond or two. After a start, a room is loaded when
# it is needed, and the rest follow a few at a time, so that their deadlines run too.
LOADED_AT_ONCE = 4
LOADING_PAUSE_SECONDS = 0.01

_log = Logger()


class LocalRooms:
    def __init__(self, hosting: Hosting, games: Mapping[str, Game], limits: RoomLimits) -> None:
        self.hosts: dict[str, RoomHost] = {}
        self._hosting = hosting
        self._games = games
        self._limits = limits
        self._unloaded: dict[str, tuple[RoomState, SavedRoom]] = {}
        self._loading = Timer(hosting.clock, self._load_some)
        self._halted = self._stopped = False

    def restore(self, rooms: Iterable[SavedRoom]) -> None:
        for saved in rooms:
            state = read_state(saved.state)
            self._unloaded[saved.code] = state, saved
            self._hosting.directory.update(
                summarize(state, state.names_from(saved.names), state.people, 0)
            )
        self._loading.keep_set(bool(self._unloaded), LOADING_PAUSE_SECONDS)

    async def open(self, state: RoomState, sit: Sit) -> None:
        host = self._host(state, sit.names, None, FIRST_EPOCH)
        store = self._hosting.store
        store.write(host, store.rooms.create, state.code, host.room.saved_state())
        host.handle(sit)

    async def send(self, code: str, command: Command) -> Envelope | None:
        if self._stopped:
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
        """Nothing happens after this, so the connections that close cost nobody a match."""
        self._stopped = True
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
        host = self.hosts[state.code] = self._new_host(room, epoch)
        return host

    def _new_host(self, room: Room, epoch: int) -> RoomHost:
        return RoomHost(self._hosting, room, epoch, self.hosts.pop)

    def _load(self, code: str) -> RoomHost | None:
        if code not in self._unloaded:
            return None
        hosting, (state, saved), match = self._hosting, self._unloaded.pop(code), None
        try:
            if saved.match:
                age = hosting.wall_time() - saved.match.setup["startedAt"]
                began_at = hosting.clock.seconds() - age
                match = Match(self._games[state.rules], saved.match, began_at)
            return self._host(state, saved.names, match, saved.epoch)
        except Exception:
            _log.failure("Room {code} cannot be loaded, and is closed.", code=code)
            hosting.totals.failures += 1
            hosting.directory.remove(code)
            hosting.store.write(None, hosting.store.rooms.delete, code, saved.epoch)
            return None

    def _load_some(self) -> None:
        for _ in range(min(LOADED_AT_ONCE, len(self._unloaded))):
            self._load(next(iter(self._unloaded)))
        self._loading.keep_set(bool(self._unloaded), LOADING_PAUSE_SECONDS)
