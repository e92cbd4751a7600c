"""The list of public rooms, and those who are watching it."""

from collections import Counter
from itertools import islice
from typing import NamedTuple, get_args

from twisted.internet.interfaces import IReactorTime

from battle.common.timer import Timer
from battle.matches.matchmaking.connections import Connections
from battle.matches.matchmaking.outbox import Outbox
from battle.matches.rooms.directory import Directory, Summary, terms
from battle.matches.rooms.limits import RoomLimits
from battle.matches.rooms.room import Phase
from battle.wire.envelopes import Envelope, Plain

# This many rooms to join are listed, and as many to watch, which is more than anybody reads.
MAX_LISTED = 50
REFRESH_SECONDS = 1.0
# Any change resends the whole list. Past this much in one refresh, watchers take turns.
REFRESH_BYTES = 1_500_000


class Census(NamedTuple):
    rooms: dict[str, int]
    spectators: int


class Listing:
    def __init__(
        self,
        clock: IReactorTime,
        directory: Directory,
        connections: Connections,
        limits: RoomLimits,
    ) -> None:
        self._turn_seconds = limits.turn_seconds
        self._directory = directory
        self._connections = connections
        # The list that each watcher was last sent. Whoever has waited longest comes first.
        self._watchers: dict[Outbox, Envelope] = {}
        self._latest = Envelope({"lobby": {"rooms": [], "online": 0}})
        self._listed_version = 0
        self._refresh = Timer(clock, self._send_changes)

    def current(self) -> Envelope:
        """The list of public rooms. It is the same object for as long as nothing in it changes."""
        shown = self._latest.message["lobby"]
        rooms, online = shown["rooms"], len(self._connections.online)
        if self._listed_version != self._directory.version:
            self._listed_version, rooms = self._directory.version, self._public_rooms()
        if (lobby := {"rooms": rooms, "online": online}) != shown:
            self._latest = Envelope({"lobby": lobby})
        return self._latest

    def census(self) -> Census:
        """Count the rooms in each phase and their spectators, private rooms included."""
        rooms = self._directory.rooms.values()
        phases = Counter(room.phase for room in rooms)
        return Census(
            {phase.lower(): phases[phase] for phase in get_args(Phase)},
            sum(room.spectators for room in rooms),
        )

    def watch(self, outbox: Outbox) -> None:
        self._send(outbox, self.current())
        self._refresh.keep_set(True, REFRESH_SECONDS)

    def unwatch(self, outbox: Outbox) -> None:
        self._watchers.pop(outbox, None)
        if not self._watchers:
            self.stop()

    def stop(self) -> None:
        self._refresh.cancel()

    def _public_rooms(self) -> list[Plain]:
        rooms = [room for room in reversed(self._directory.rooms.values()) if not room.password]
        joinable = (room for room in rooms if len(room.seats) == 1 and not room.quick)
        watchable = (room for room in rooms if room.phase == "PLAYING")
        return [
            _entry(room, self._turn_seconds)
            for kind in (joinable, watchable)
            for room in islice(kind, MAX_LISTED)
        ]

    def _send(self, outbox: Outbox, listing: Envelope) -> None:
        self._watchers.pop(outbox, None)
        self._watchers[outbox] = listing
        outbox.show(listing)

    def _send_changes(self) -> None:
        self._refresh.set(REFRESH_SECONDS)
        latest = self.current()
        behind = [outbox for outbox, sent in self._watchers.items() if sent is not latest]
        for outbox in behind[: REFRESH_BYTES // len(latest.encoded(binary=False))]:
            self._send(outbox, latest)


def _entry(room: Summary, usual_turn_seconds: int) -> Plain:
    return {
        "code": room.code,
        "rules": room.rules,
        "phase": room.phase,
        "names": [room.names[seat.player] for seat in room.seats],
        "spectators": room.spectators,
        "hostAway": room.phase == "WAITING" and bool(room.away),
        "terms": terms(room, usual_turn_seconds),
    }
