"""What a database must offer. Every method blocks, so callers go through `Store`.

A write may be repeated, since a commit that was reported as failed may have reached the disk.
Dates are seconds since the epoch.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any, NamedTuple, Protocol

from msgspec import Struct

from battle.database.attendance import AttendanceRecords
from battle.database.devices import Devices, SavedDevice
from battle.database.moderation import Moderation, Seasons
from battle.database.ratings import RatingHistory, Ratings
from battle.database.students import Students
from battle.database.teachers import Teachers
from battle.database.tournaments import Tournaments

# How long a write waits for another node's lock before it counts as a conflict.
LOCK_WAIT_SECONDS = 0.1


class Fenced(Exception):
    """The room has had another owner since the writer took it up."""


class SavedMatch(NamedTuple):
    id: str
    setup: dict[str, Any]
    # The JSON of a list of [seat, event]. It is left as text until somebody plays it through.
    moves: str = "[]"
    result: dict[str, Any] | None = None
    ended_at: float = 0.0
    # The current name of each seat's player, looked up when a finished match is read. It is None
    # for a built-in bot, and for a player who has been deleted.
    names: tuple[str | None, ...] = ()


class SavedRoom(NamedTuple):
    code: str
    epoch: int
    state: str  # JSON
    match: SavedMatch | None
    # The names of its players and the title of its tournament, by id. They are not stored with the
    # room, but looked up when it is read.
    names: Mapping[str, str] = {}


class SavedMove(Struct, frozen=True, array_like=True, gc=False):
    room: str
    epoch: int
    match: str
    # The match's state number just before this move.
    state: int
    seat: int
    event: Any


class RoomLog(Protocol):
    """A room is its latest state, and the moves of its match.

    Each owner of a room has a higher epoch than the last. A write under an old one raises Fenced.
    """

    def claim_rooms(self) -> list[SavedRoom]:
        """Take over every room, oldest first."""

    def create(self, code: str, state: str) -> None:
        """Add a new room, whose epoch is FIRST_EPOCH."""

    def save(self, code: str, epoch: int, state: str, match: SavedMatch | None) -> None:
        """Save the room with its match's id and set-up. `Accounts.record_match` saves results."""

    def append(self, moves: Sequence[SavedMove]) -> None: ...

    def delete(self, code: str, epoch: int) -> None: ...


FIRST_EPOCH = 1


class SavedPlayer(NamedTuple):
    id: str
    name: str
    seen_at: float
    declared_bot: bool = False


class Record(NamedTuple):
    """A player's totals in one game, or what one match adds to them."""

    game: str
    against_bots: bool
    wins: int
    losses: int
    draws: int
    score: int
    captures: int


TOTALS = Record._fields[2:]


class Appearance(NamedTuple):
    """A person's part in a finished match. `record` is None if the match does not count."""

    player: str
    seat: int
    record: Record | None


class Career(NamedTuple):
    records: list[Record]
    # The latest matches, newest first and without their moves, each with the player's seat.
    matches: list[tuple[int, SavedMatch]]
    ratings: list[RatingHistory]


class Span(NamedTuple):
    """A stretch of time in which a server ran."""

    began_at: float
    ended_at: float


class Expiry(NamedTuple):
    """Dates before which things have expired. A visitor is a player who has no record."""

    matches: float
    players: float
    visitors: float


class Accounts(Protocol):
    """Players, their devices, and what they have played. A device is known by its token's hash."""

    @property
    def devices(self) -> Devices: ...

    @property
    def ratings(self) -> Ratings: ...

    @property
    def students(self) -> Students: ...

    @property
    def teachers(self) -> Teachers: ...

    def add_player(self, player: SavedPlayer, token_hash: str, label: str = "") -> None: ...

    def find_player(self, token_hash: str) -> tuple[SavedPlayer, SavedDevice] | None: ...

    def declare_bot(self, player: str) -> None: ...

    def mark_seen(self, players: Sequence[str], date: float) -> None: ...

    def record_match(
        self, match: SavedMatch, appearances: Sequence[Appearance], rated_game: str = ""
    ) -> dict[str, Any]:
        """Keep a finished match and add it to its players' records, once however often asked.

        With `rated_game`, their ratings in that game change too, and the result's "rating" is
        filled in. Returns the result as it was stored.
        """

    def finished_match(self, match_id: str) -> SavedMatch | None: ...

    def matches_played(self) -> int:
        """How many matches have ever ended, including those that have since been purged."""

    def career(self, player: str, latest: int) -> Career: ...

    def leaders(self, game: str, against_bots: bool, count: int) -> list[tuple[str, Record]]:
        """Names and records, by wins and then by score, without the declared bots."""

    def note_uptime(self, span: Span) -> None:
        """Save the span, in place of any that began at the same date."""

    def uptime(self) -> list[Span]:
        """Every span in which a server ran, the latest first."""

    def purge(self, expiry: Expiry) -> Counter[str]:
        """Delete a little of what has expired, and count the "matches" and "players", if any.

        A match stays while a room holds it, and a player's name while a past season shows it.
        """


class Database(Protocol):
    @property
    def name(self) -> str:
        """What the log calls this database. It holds no password."""

    @property
    def rooms(self) -> RoomLog: ...

    @property
    def accounts(self) -> Accounts: ...

    @property
    def tournaments(self) -> Tournaments: ...

    @property
    def moderation(self) -> Moderation: ...

    @property
    def seasons(self) -> Seasons: ...

    @property
    def attendance(self) -> AttendanceRecords: ...

    def transaction(self) -> AbstractContextManager[object]:
        """Commit the block's writes to disk at its end, or none of them if it raises.

        Inside another transaction, a failure undoes only the inner block.
        """

    def reading(self) -> AbstractContextManager[object]:
        """Make this thread see one moment of the database, on a connection that only reads.

        One thread may be reading while another is in a transaction, and neither waits.
        """

    def scrub(self) -> None:
        """Clear deleted names out of the data directory's files. Call it outside a transaction."""

    def is_transient(self, error: Exception) -> bool:
        """Whether the storage is at fault, and not the write, so that trying again may help."""

    def is_conflict(self, error: Exception) -> bool:
        """Whether another node's transaction was in the way, so a retry need not wait."""

    def close(self) -> None: ...
