"""What a lobby is made from, whether it is the only one or that of one of several nodes."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from random import Random
from typing import Protocol

from twisted.internet.interfaces import IReactorTime

from battle.common.clock import WallTime
from battle.common.side_thread import InThread
from battle.database.store import Store
from battle.matches.matchmaking.passwords import COST
from battle.matches.rooms.directory import Register
from battle.matches.rooms.game import Game
from battle.matches.rooms.host import Hosting, RoomTotals, Tenure
from battle.matches.rooms.limits import RoomLimits
from battle.matches.rooms.link import Audience
from battle.matches.rooms.local import LocalRooms
from battle.people.gate import Gate
from battle.wire.envelopes import Plain
from battle.workers.pool import WorkerPool


@dataclass(frozen=True)
class LobbySetup:
    clock: IReactorTime
    wall_time: WallTime
    rng: Random
    store: Store
    gate: Gate
    # By the name of their rules.
    games: Mapping[str, Game]
    limits: RoomLimits
    pool: WorkerPool
    hashing: InThread
    password_cost: int = COST
    has_chat: bool = True
    totals: RoomTotals = field(default_factory=RoomTotals)

    def local_rooms(
        self, register: Register, audience: Audience, tenure: Tenure | None = None
    ) -> LocalRooms:
        hosting = Hosting(
            self.clock,
            self.wall_time,
            self.rng,
            self.store,
            register,
            audience,
            tenure,
            self.totals,
        )
        return LocalRooms(hosting, self.games, self.limits)


class Membership(Protocol):
    """A node's standing among the others."""

    def start(self) -> None: ...

    def stop(self) -> None: ...

    async def wait_until_serving(self) -> None:
        """Raises a Refusal if this node does not soon find the others."""

    def leads(self) -> bool:
        """Whether it is this node that runs the tournaments."""

    def trouble(self) -> str:
        """Why this node cannot serve a match with the others, for the operator. Empty if it can."""

    def report(self) -> Plain:
        """This node's part of `admin status`."""
