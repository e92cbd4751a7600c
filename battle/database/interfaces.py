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
    # Looked up when a finished match is read: today's name for each seat, or None for a built-in
    # bot and for a player who is gone.
    names: tuple[str | None, ...] = ()


class SavedRoom(NamedTuple):
    code: str
    epoch: int
    state: str  # JSON
    match: SavedMatch | None
    # Looked up when it is read: the names of its players and the title of its tournament, by id.
    names: Mapping[str, str] = {}


class SavedMove(Struct, frozen=True, array_like=True, gc=False):
    room: str
    epoch: int
    match: str
    # The state of the match that it follows.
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
        """Under FIRST_EPOCH."""

    def save(self, code: str, epoch: int, state: str, match: SavedMatch | None) -> None:
        """Only the match's id and set-up are kept here. `Accounts.record_match` has its end."""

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
    """A person's part in a finished match. One that does not count has no record."""

    player: str
    seat: int
    record: Record | None


class Career(NamedTuple):
    records: list[Record]
    # Newest first, each with the player's seat and without its moves.
    matches: list[tuple[int, SavedMatch]]
    ratings: list[RatingHistory]


class Span(NamedTuple):
    """A stretch of time in which a server ran."""

    began_at: float
    ended_at: float


class Expiry(NamedTuple):
    """What is older than these dates may go. A visitor is a player with no record."""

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
        filled in. Gives the result as it is kept.
        """

    def finished_match(self, match_id: str) -> SavedMatch | None: ...

    def matches_played(self) -> int:
        """Those that have expired too."""

    def career(self, player: str, latest: int) -> Career: ...

    def leaders(self, game: str, against_bots: bool, count: int) -> list[tuple[str, Record]]:
        """Names and records, by wins and then by score, without the declared bots."""

    def note_uptime(self, span: Span) -> None:
        """It replaces one that began at the same date."""

    def uptime(self) -> list[Span]:
        """The one that ended last comes first."""

    def purge(self, expiry: Expiry) -> Counter[str]:
        """Delete a little of what has expired, and count the "matches" and "players", if any.

        A match stays while a room holds it, and a player's name while a past season shows it.
        """


class Database(Protocol):
    @property
    def name(self) -> str:
        """For the log."""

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
        """All or nothing, and on disk at its end. Inside another, it undoes only its own part."""

    def reading(self) -> AbstractContextManager[object]:
        """Inside it, this thread sees one moment of the database, on a connection for reads.

        One thread may be reading while another is in a transaction, and neither waits.
        """

    def scrub(self) -> None:
        """Leave no deleted name in any file of the data directory. Not inside a transaction."""

    def is_transient(self, error: Exception) -> bool:
        """Whether the storage is at fault, and not the write, so that trying again may help."""

    def is_conflict(self, error: Exception) -> bool:
        """Whether another node's transaction was in the way, so that it may be tried at once."""

    def close(self) -> None: ...
