"""Which rooms there are, who sits where, and who waits for a quick match."""

from collections.abc import Collection, Iterable, Set
from typing import Protocol

from msgspec import Struct

from battle.database.tournaments import Fixture
from battle.matches.rooms.room import Phase, RoomState, Seat
from battle.wire.envelopes import Plain


class Summary(Struct, frozen=True):
    """All that the lobby knows of a room."""

    code: str
    rules: str
    password: str
    quick: bool
    phase: Phase
    seats: tuple[Seat, ...]
    people: tuple[str, ...]
    away: tuple[str, ...]
    # The names of everybody with a seat or a part in the chat, and the tournament's title, by id.
    names: dict[str, str]
    spectators: int
    turn_seconds: int
    rated: bool
    unrated: str
    mixed: bool
    fixture: Fixture | None

    @property
    def seeks_partner(self) -> bool:
        return self.quick and len(self.seats) == 1

    @property
    def deserted(self) -> bool:
        return len(self.away) == len(self.people)


def summarize(
    room: RoomState, names: dict[str, str], away: Collection[str], spectators: int
) -> Summary:
    return Summary(
        room.code,
        room.rules,
        room.password,
        room.quick,
        room.phase,
        room.seats,
        tuple(room.people),
        tuple(away),
        names,
        spectators,
        room.turn_seconds,
        room.rated,
        room.unrated,
        room.mixed,
        room.fixture,
    )


def terms(room: RoomState | Summary, usual_turn_seconds: int) -> Plain:
    return {
        "turnSeconds": room.turn_seconds or usual_turn_seconds,
        "rated": room.rated and not room.unrated,
        "badges": [seat.badge for seat in room.seats],
    }


class Register(Protocol):
    """Where hosts report their rooms: the Directory, or whatever also tells the other nodes."""

    def update(self, room: Summary) -> None: ...

    def remove(self, code: str) -> None: ...


class Directory:
    def __init__(self) -> None:
        # Oldest first.
        self.rooms: dict[str, Summary] = {}
        # Rises with every change.
        self.version = 0
        # Each player's rooms, the latest last. There can be two for a moment, since news of their
        # next room can overtake another node's news that they have left the last.
        self._seats: dict[str, list[str]] = {}
        self._queue: dict[str, Summary] = {}

    @property
    def seated(self) -> Iterable[str]:
        return self._seats

    def room_of(self, player: str) -> Summary | None:
        codes = self._seats.get(player)
        return self.rooms[codes[-1]] if codes else None

    def showing(self, ids: Set[str]) -> list[Summary]:
        """The rooms that show the name of any of these players or tournaments."""
        return [room for room in self.rooms.values() if not ids.isdisjoint(room.names)]

    def waiting_for(self, rules: str) -> list[Summary]:
        """The quick matches whose player is here, those who have waited longest first."""
        return [room for room in self._queue.values() if room.rules == rules and not room.away]

    def update(self, room: Summary) -> None:
        self._reseat(room.code, room.people)
        self.rooms[room.code] = room
        if room.seeks_partner:
            self._queue[room.code] = room
        else:
            self._queue.pop(room.code, None)

    def remove(self, code: str) -> None:
        self._reseat(code, ())
        self.rooms.pop(code, None)
        self._queue.pop(code, None)

    def _reseat(self, code: str, people: tuple[str, ...]) -> None:
        self.version += 1
        earlier = self.rooms[code].people if code in self.rooms else ()
        for player in {*people}.difference(earlier):
            self._seats.setdefault(player, []).append(code)
        for player in {*earlier}.difference(people):
            self._seats[player].remove(code)
            if not self._seats[player]:
                del self._seats[player]
