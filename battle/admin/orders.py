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


class Report(Order, frozen=True):
    pass


class TellEveryone(Order, frozen=True):
    """Answered with the number of connections."""

    text: str


class Disconnect(Order, frozen=True):
    ids: list[str]
    message: str


class ReadBans(Order, frozen=True):
    """From the database, and dismiss those whom they keep out. Answered with how many."""


class FindCoopName(Order, frozen=True):
    """Answered with its spelling, if the co-op game knows it, and with those in other cases."""

    name: str


class RelabelCoop(Order, frozen=True):
    """With no `new` name, erase it. `player` is being given the same name in the rooms."""

    old: str
    new: str | None
    player: str | None = None


class RenamePlayer(Order, frozen=True):
    """The database has the name already."""

    player: str
    name: str


class ReplaceGame(Order, frozen=True):
    board: str
    drawing: str


class RereadFiles(Order, frozen=True):
    pass


class Save(Order, frozen=True):
    """Answered with the number of the last season that the co-op files know to have ended."""


class FollowSeasons(Order, frozen=True):
    ended: int
