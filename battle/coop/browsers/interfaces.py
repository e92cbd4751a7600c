"""The co-op game as the web server sees it, whether this process has the game or another node."""

from collections.abc import Callable
from typing import Protocol

from battle.people.identity import Player
from battle.rules.coop.standings import CoopRecord
from battle.wire.envelopes import Envelope
from battle.wire.generated import rooms_pb2 as pb

Tell = Callable[[Envelope], None]


class GuestSession(Protocol):
    closed: bool

    @property
    def player(self) -> Player: ...


class Guest(Protocol):
    """One connection's part in the game."""

    # The name that the leaderboard counts them under. It is empty until they have joined.
    name: str

    @property
    def playing(self) -> bool: ...

    async def join(self, request: pb.JoinCoop) -> None: ...

    async def fire(self, request: pb.CoopShot) -> None: ...

    def leave(self, *, on_purpose: bool = False) -> None: ...

    def follow_rename(self) -> None:
        """Play on under the player's new name, or under the old one if the leaderboard
        refuses it.
        """

    def follow_record(self, name: str) -> None:
        """The operator has moved this guest's record to `name`. Adopt it without
        counting a login.
        """


class GuestTable(Protocol):
    @property
    def players(self) -> int: ...

    @property
    def failing(self) -> bool:
        """Whether this process is unable to save the leaderboard."""

    def new_guest(self, session: GuestSession, tell: Tell, address: str | None) -> Guest: ...

    async def leaders(self, season: int | None) -> list[CoopRecord]: ...

    async def record_of(self, name: str) -> CoopRecord | None: ...
