"""A room as a value: player ids, never a socket or a timer. transitions.py changes it."""

from collections.abc import Mapping
from typing import Literal

import msgspec
from msgspec import Struct

from battle.common.names import ERASED_NAME
from battle.database.tournaments import Fixture
from battle.matches.rooms.chat import ChatLine
from battle.matches.rooms.game import Game
from battle.matches.rooms.limits import RoomLimits
from battle.matches.rooms.match import Match
from battle.people.reserved_names import bot_name
from battle.wire.envelopes import Plain

Phase = Literal["WAITING", "PLAYING", "FINISHED"]

# A built-in bot's seat has this in place of a player's id.
BOT = "bot"
# While the second seat is empty, this stands for whoever takes it next.
NEXT_GUEST = ""


class Now(Struct, frozen=True, gc=False):
    seconds: float  # On the server's own clock, for measuring durations.
    date: float


class Seat(Struct, frozen=True):
    player: str
    bot: str = ""
    ready: bool = False
    # Its person has left a finished room.
    left: bool = False
    # What shows beside the name: a Badge of rooms.proto.
    badge: Plain = msgspec.field(default_factory=lambda: {"declaredBot": False})
    # The opponents with whom they had no rated match left that day, as they sat down.
    capped_opponents: tuple[str, ...] = ()

    @property
    def declared_bot(self) -> bool:
        return bool(self.badge["declaredBot"])

    @property
    def has_person(self) -> bool:
        return not (self.bot or self.left)

    @property
    def willing(self) -> bool:
        return self.ready or bool(self.bot)


class RoomState(Struct):
    """What is saved of a room, apart from its match."""

    code: str
    rules: str
    password: str = ""  # Hashed.
    quick: bool = False
    phase: Phase = "WAITING"
    seats: tuple[Seat, ...] = ()
    chat: tuple[ChatLine, ...] = ()
    # Who has muted whom. This is kept with the room, so that it holds even if one of them leaves
    # and returns.
    mutes: tuple[tuple[str, str], ...] = ()
    # Guests whom the host has sent away.
    removed: tuple[str, ...] = ()
    # 0 means the server's usual turn time.
    turn_seconds: int = 0
    rated: bool = False
    # Why the latest match of a rated room is not rated, if that was known as it began.
    unrated: str = ""
    # Its host is willing to meet the other kind: a person a declared bot, or the reverse.
    mixed: bool = False
    fixture: Fixture | None = None

    @property
    def people(self) -> list[str]:
        return [seat.player for seat in self.seats if seat.has_person]

    def names_from(self, known: Mapping[str, str]) -> dict[str, str]:
        """A name for each id in the room's seats, chat and fixture, and for no other."""
        ids = [seat.player for seat in self.seats]
        ids += [each for line in self.chat for each in (line.author, line.to) if each]
        if self.fixture:
            ids.append(self.fixture.tournament)
        bots = {seat.player: bot_name(seat.bot) for seat in self.seats if seat.bot}
        return {each: known.get(each, ERASED_NAME) for each in ids} | bots


class Room(RoomState, kw_only=True):
    """A running room: its saved state, its match, and whatever a restart may forget."""

    game: Game
    limits: RoomLimits
    # When a player last did something, from which an idle room's time is counted.
    active_at: float
    # The names that `names_from` gives. They are never saved with the room, only in `players`.
    names: dict[str, str]
    match: Match | None = None
    # The people who have no connection, and since when.
    away: dict[str, float] = {}
    drafts: dict[int, Plain] = {}
    spectators: int = 0
    halted: bool = False
    # How many starts and moves wait for the disk. Until they are shown, no clock runs.
    unsaved: int = 0
    closed: bool = False

    @property
    def running(self) -> Match | None:
        return self.match if self.phase == "PLAYING" else None

    @property
    def has_bot(self) -> bool:
        return bool(self.seats[-1].bot)

    @property
    def attended(self) -> bool:
        return not self.away or len(self.away) < len(self.people)

    @property
    def paused(self) -> bool:
        return self.halted or not self.attended

    def seat_of(self, player: str) -> int | None:
        for index, seat in enumerate(self.seats):
            if seat.player == player and not seat.left:
                return index
        return None

    def opponent_of(self, seat: int) -> str:
        return self.seats[1 - seat].player if len(self.seats) == 2 else NEXT_GUEST

    def saved_state(self) -> str:
        state = {name: getattr(self, name) for name in RoomState.__struct_fields__}
        return msgspec.json.encode(state).decode()


def take_up(
    state: RoomState,
    names: Mapping[str, str],
    game: Game,
    limits: RoomLimits,
    match: Match | None,
    now: float,
) -> Room:
    """Make a running room from a new or saved state. Its players are away until they arrive."""
    away = dict.fromkeys(state.people, now)
    fields = msgspec.structs.asdict(state) | {"names": state.names_from(names)}
    return Room(**fields, game=game, limits=limits, match=match, away=away, active_at=now)


read_state = msgspec.json.Decoder(RoomState).decode
