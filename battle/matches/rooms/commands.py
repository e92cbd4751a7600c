"""What a room can be asked, and what can happen in it. All are plain data.

`player` is a player's id. A command that needs no more than checking is its own event.
"""

from typing import Any

from msgspec import Struct

from battle.wire.envelopes import Plain


class Command(Struct, frozen=True, tag=True):
    pass


class ByPlayer(Command, frozen=True):
    """A command from somebody who has a seat."""

    player: str


class Sit(Command, frozen=True):
    player: str
    # The player's name by their id. A tournament's room gets both players' names and its title.
    names: dict[str, str]
    # These two are as in `Seat`.
    badge: Plain
    capped_opponents: tuple[str, ...]
    # The level of a bot that sits down with them.
    bot: str = ""
    # They chose this room themselves, so it is not rated.
    by_code: bool = False
    # Of a tournament's two players, those who have no connection.
    absent: tuple[str, ...] = ()


class Rename(Command, frozen=True):
    """The database has a new name for this player or tournament.

    None says that the player has been erased, so the chat that they had a part in goes too.
    """

    id: str
    name: str | None


class Arrive(ByPlayer, frozen=True):
    """The player has a new connection, or asks for the room again. The answer is a snapshot."""


class Depart(ByPlayer, frozen=True):
    """Their last connection has gone."""


class SetReady(ByPlayer, frozen=True):
    ready: bool
    for_rematch: bool


class Move(ByPlayer, frozen=True):
    move: Plain


class Draft(ByPlayer, frozen=True):
    """The move to make for them if time runs out."""

    move: Plain


class Suggest(ByPlayer, frozen=True):
    """Asks for a random legal move."""


class Resign(ByPlayer, frozen=True):
    pass


class Say(ByPlayer, frozen=True):
    text: str


class Mute(ByPlayer, frozen=True):
    muting: bool


class RemoveGuest(ByPlayer, frozen=True):
    pass


class Leave(ByPlayer, frozen=True):
    reason: str = "left"


class Watch(Command, frozen=True):
    """Adds a spectator, who is answered with a snapshot."""


class Unwatch(Command, frozen=True):
    pass


class Halt(Command, frozen=True):
    """While the server cannot save, nobody can move, so no time may count against anybody."""

    halted: bool


class TakeOver(Command, frozen=True):
    """The room has a new owner, which tells it who is connected. Everybody gets a snapshot."""

    present: tuple[str, ...]
    spectators: int
    halted: bool


class Tick(Command, frozen=True):
    """A deadline may have passed."""


class Close(Command, frozen=True):
    """Closes the room. If `reason` is None, its players and spectators are not told."""

    reason: str | None


class Began(Struct, frozen=True):
    match_id: str
    setup: Plain


# A running match keeps each of its moves, and the garbage collector need not visit them.
class Played(Struct, frozen=True, array_like=True, gc=False):
    seat: int
    event: Any


class Ended(Struct, frozen=True):
    result: Plain


class Saved(Struct, frozen=True, gc=False):
    """A `Began` or a `Played` has reached the disk, so the players are now shown it."""

    happened_at: float


Event = Command | Began | Played | Ended | Saved
