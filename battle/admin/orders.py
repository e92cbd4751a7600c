"""What the console has each node do to its own connections, listeners and co-op game.

Orders and their answers are plain data, so that they can cross a bus. See `Node.obey`.
"""

from collections.abc import Awaitable, Callable
from typing import Any

from msgspec import Struct


class Order(Struct, frozen=True, tag=True):
    pass


# Gives every node's answer, or raises the Refusal of any.
Broadcast = Callable[[Order], Awaitable[list[Any]]]


class ListConnections(Order, frozen=True):
    """All of them, or those of which `who` is the id, the player's id or, in any case, the name."""

    who: str | None = None


class ListVisits(Order, frozen=True):
    """Answered with the open and lately ended connections, which `lesson.lesson_table` takes."""


class ShowGame(Order, frozen=True):
    """Answered with the co-op game as a projector shows it, or with None by any other node."""


class Report(Order, frozen=True):
    pass


class TellEveryone(Order, frozen=True):
    """Answered with the number of connections."""

    text: str


class Disconnect(Order, frozen=True):
    ids: list[str]
    message: str


class ReadBans(Order, frozen=True):
    """Read the bans from the database, and disconnect whoever is banned. Answered with how many."""


class ReadRoster(Order, frozen=True):
    """Read the roster, and disconnect whoever it shuts out or whose code has been replaced.

    Answered with the number of connections that were closed.
    """


# Only the node that has the co-op game answers the next three with anything but None.


class FindCoopName(Order, frozen=True):
    """Look a name up in the co-op game's records.

    Answered with its `name` as stored and its `onlyPlayer` or, if it is not found, with the
    `similar` names that differ only in letter case.
    """

    name: str
    # Searching the log and suggesting names take too long for a question that any player may ask.
    leaderboards_only: bool = False


class FindOwnCoopNames(Order, frozen=True):
    """Answered with the names that this browser player alone has ever played under."""

    player: str


class RenameInCoop(Order, frozen=True):
    """Rename a co-op name, or erase it if `new` is None.

    `player` is the browser player who is being changed with it, and `number` is that of the note
    which `people.renaming` keeps of the change.
    """

    old: str
    new: str | None
    player: str | None
    number: int


class RenamePlayer(Order, frozen=True):
    """Give the player's connections, and the roster, the name that the database has."""

    player: str


class RefreshPages(Order, frozen=True):
    """Tell browsers that a name has changed, or that the season of this name has ended."""

    season: str = ""


class ReplaceGame(Order, frozen=True):
    board: str
    drawing: str


class RereadFiles(Order, frozen=True):
    pass


class Save(Order, frozen=True):
    """Write everything to disk. Answered with the last ended season that the co-op
    files know of.
    """


class FollowSeasons(Order, frozen=True):
    ended: int
