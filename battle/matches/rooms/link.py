"""The only ways between the lobby and a room: commands in, views out."""

from collections.abc import Sequence
from typing import Protocol

from battle.common.refusal import Refusal
from battle.matches.rooms.commands import Command, Sit
from battle.matches.rooms.room import RoomState
from battle.wire.envelopes import Envelope


class RoomLink(Protocol):
    async def open(self, state: RoomState, sit: Sit) -> None:
        """Make a room, and seat its host."""

    async def send(self, code: str, command: Command) -> Envelope | None:
        """Gives the answer that is for the asker alone, if there is one, or raises a Refusal."""

    def may_join(self, code: str) -> bool:
        """False while the room is out of reach, or somebody else here is on their way to it."""

    async def catch_up_on_room(self, code: str) -> None:
        """Wait until the directory has this room, if it exists. Another node's news may lag."""

    async def catch_up_on_player(self, player: str) -> None:
        """Wait until the directory has this player's seat, if they have one."""


class Audience(Protocol):
    """Those who are connected. It holds each view back until what that shows has been saved."""

    def show(self, player: str, envelope: Envelope) -> None: ...

    def show_spectators(self, code: str, envelope: Envelope) -> None: ...

    def dismiss_spectators(self, code: str) -> None: ...

    def seated(self, player: str) -> None:
        """The player has taken a seat. This is called before their first view of the room."""

    def match_ended(self, players: Sequence[str]) -> None: ...


def already_seated(code: str) -> Refusal:
    return Refusal("already_seated", f"You already have a seat in room {code}: leave it.")


def no_such_room() -> Refusal:
    return Refusal("no_such_room", "There is no room with that code. It may have closed.")
