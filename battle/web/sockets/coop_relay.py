"""Browsers in the co-op game of another node.

There each has a `CoopGuest` like any other, whose messages cross the bus. Whenever that node
greets this one, after its start or after messages were lost, the guests join again.
"""

from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import Any

from msgspec import convert, to_builtins
from twisted.internet.defer import Deferred

from battle.common.background import in_background
from battle.common.refusal import Refusal
from battle.common.timer import Timer
from battle.coop.browsers.interfaces import GuestSession, Tell
from battle.coop.browsers.table import CoopGuest, CoopTable
from battle.matches.cluster.frames import Message
from battle.matches.cluster.mesh import Mesh, MeshEvent
from battle.people.identity import Player
from battle.rules.coop.standings import CoopRecord
from battle.wire.envelopes import Envelope, Plain
from battle.wire.generated import rooms_pb2 as pb

# The winning shot is answered only once three files have been written.
ANSWER_SECONDS = 5


def no_coop_node() -> Refusal:
    return Refusal("busy", "The node that has the co-op game is not running just now.")


class CoopIsHere(Message, frozen=True, tag="coop is here"):
    players: int
    afresh: bool


class CoopRequest(Message, frozen=True, tag="coop request"):
    """A guest's join or shot. The answer is the name that the guest plays under."""

    guest: int
    player: str
    name: str
    address: str | None
    # `body` is a serialised CoopShot if this is true, and otherwise a JoinCoop.
    is_shot: bool
    body: bytes


class CoopRename(Message, frozen=True, tag="coop rename"):
    """A guest has a new name. The answer is the name that they now play under.

    `label` is set if the operator has renamed their co-op record, and is that record's new name.
    """

    guest: int
    name: str
    label: str | None


class CoopLeave(Message, frozen=True, tag="coop leave"):
    guest: int
    on_purpose: bool


class CoopGuests(Message, frozen=True, tag="coop guests"):
    """All of the sender's guests, so that any others that it once had are let go."""

    guests: set[int]


class CoopNews(Message, frozen=True, tag="coop news"):
    guests: list[int]
    message: Plain


class CoopLeaders(Message, frozen=True, tag="coop leaders"):
    season: int | None


class CoopRecordOf(Message, frozen=True, tag="coop record of"):
    name: str


@dataclass
class _FarSession:
    player: Player
    closed: bool = False


class CoopReception:
    """Seats the other nodes' browsers in the co-op game, on the node that has it."""

    def __init__(self, table: CoopTable, mesh: Mesh) -> None:
        self._table = table
        self._mesh = mesh
        self._guests: dict[tuple[int, int], tuple[CoopGuest, _FarSession]] = {}
        # What many guests of one node are told crosses the bus once.
        self._news: dict[int, list[tuple[Envelope, list[int]]]] = {}
        self._sending = Timer(table.coop.clock, self._send_news)
        self._players = 0
        mesh.on(CoopRequest, self._request)
        mesh.on(CoopRename, self._rename)
        mesh.on(CoopLeave, lambda node, it: self._leave(node, it.guest, it.on_purpose))
        mesh.on(CoopGuests, lambda node, it: self._keep_only(node, it.guests))
        mesh.on(CoopLeaders, self._leaders)
        mesh.on(CoopRecordOf, self._record_of)
        mesh.when(MeshEvent.GREETING, lambda node: mesh.tell(node, CoopIsHere(self._players, True)))
        mesh.when(MeshEvent.PARTED, lambda node: self._keep_only(node, set()))
        mesh.when(MeshEvent.ROLL, self._tell_headcount)

    def _tell_headcount(self, _: int) -> None:
        if self._players != self._table.players:
            self._players = self._table.players
            self._mesh.tell_all(CoopIsHere(self._players, False))

    async def _request(self, node: int, request: CoopRequest) -> str:
        key = node, request.guest
        if key not in self._guests:
            far = _FarSession(Player(request.player, request.name))
            tell = partial(self._tell, *key)
            self._guests[key] = self._table.new_guest(far, tell, request.address), far
        guest, session = self._guests[key]
        session.player.name = request.name
        try:
            if request.is_shot:
                await guest.fire(pb.CoopShot.FromString(request.body))
            else:
                await guest.join(pb.JoinCoop.FromString(request.body))
        finally:
            self._send_news()
        return guest.name

    def _rename(self, node: int, news: CoopRename) -> str:
        if (node, news.guest) not in self._guests:
            return ""
        guest, session = self._guests[node, news.guest]
        session.player.name = news.name
        if news.label is None:
            guest.follow_rename()
        else:
            heir = self._table.coop.leaderboard.standings.find_alike(news.label)
            with suppress(Refusal):
                guest.follow_record(heir.name if heir else news.label)
        return guest.name

    def _leave(self, node: int, number: int, on_purpose: bool) -> None:
        if (node, number) in self._guests:
            guest, session = self._guests.pop((node, number))
            session.closed = True
            guest.leave(on_purpose=on_purpose)

    def _keep_only(self, node: int, numbers: set[int]) -> None:
        for its_node, number in list(self._guests):
            if its_node == node and number not in numbers:
                self._leave(node, number, on_purpose=False)

    async def _leaders(self, _: int, question: CoopLeaders) -> Any:
        return to_builtins(await self._table.leaders(question.season))

    async def _record_of(self, _: int, question: CoopRecordOf) -> Any:
        return to_builtins(await self._table.record_of(question.name))

    def _tell(self, node: int, number: int, envelope: Envelope) -> None:
        news = self._news.setdefault(node, [])
        if not news or news[-1][0] is not envelope:
            news.append((envelope, []))
        news[-1][1].append(number)
        self._sending.keep_set(True, 0)

    def _send_news(self) -> None:
        while self._news:
            node, news = self._news.popitem()
            for envelope, numbers in news:
                self._mesh.tell(node, CoopNews(numbers, envelope.message))


class FarTable:
    """The `GuestTable` of a node that has no co-op game."""

    failing = False

    def __init__(self, mesh: Mesh) -> None:
        # The guests who have sent a request, by number.
        self.far_guests: dict[int, FarGuest] = {}
        self._mesh = mesh
        self._numbers = count(1)
        self._node: int | None = None
        self._players = 0
        mesh.on(CoopIsHere, self._found)
        mesh.on(CoopNews, self._pass_on)
        mesh.when(MeshEvent.GREETING, self._greet)

    @property
    def players(self) -> int:
        return self._players if self.node else 0

    @property
    def node(self) -> int | None:
        return self._node if self._node in self._mesh.peers else None

    def new_guest(self, session: GuestSession, tell: Tell, address: str | None) -> "FarGuest":
        return FarGuest(self, session, tell, address, next(self._numbers))

    async def leaders(self, season: int | None) -> list[CoopRecord]:
        return convert(await self.ask(CoopLeaders(season)), list[CoopRecord])

    async def record_of(self, name: str) -> CoopRecord | None:
        record = await self.ask(CoopRecordOf(name))
        return convert(record, CoopRecord) if record else None

    def ask(self, question: Message) -> Deferred[Any]:
        if self.node is None:
            raise no_coop_node()
        return self._mesh.ask(self.node, question, ANSWER_SECONDS)

    def see_off(self, guest: int, on_purpose: bool) -> None:
        if self.far_guests.pop(guest, None) and self._node is not None:
            self._mesh.tell(self._node, CoopLeave(guest, on_purpose))

    def _greet(self, node: int) -> None:
        if node == self._node:
            self._mesh.tell(node, CoopGuests(set(self.far_guests)))

    def _found(self, node: int, news: CoopIsHere) -> None:
        self._node, self._players = node, news.players
        for guest in list(self.far_guests.values()) if news.afresh else ():
            in_background(guest.rejoin())

    def _pass_on(self, _: int, news: CoopNews) -> None:
        envelope = Envelope(news.message)
        for guest in filter(None, map(self.far_guests.get, news.guests)):
            guest.hear(envelope)


class FarGuest:
    def __init__(
        self, table: FarTable, session: GuestSession, tell: Tell, address: str | None, number: int
    ) -> None:
        self.name = ""
        self._session = session
        self._tell = tell
        self._address = address
        self._far = table
        self._number = number
        # The number of the game that the guest is in, or 0 for none.
        self._game = 0

    @property
    def playing(self) -> bool:
        return bool(self._game)

    def hear(self, news: Envelope) -> None:
        view = news.message["coop"]
        self._game = 0 if "win" in view else view["game"]
        self._tell(news)

    def leave(self, *, on_purpose: bool = False) -> None:
        self._game = 0
        self._far.see_off(self._number, on_purpose)

    def follow_rename(self) -> None:
        if self.name:
            in_background(self._ask(CoopRename(self._number, self._session.player.name, None)))

    def follow_record(self, name: str) -> None:
        in_background(self._ask(CoopRename(self._number, self._session.player.name, name)))

    async def rejoin(self) -> None:
        if self.playing:
            await self.join(pb.JoinCoop(last_game=self._game))

    async def join(self, request: pb.JoinCoop) -> None:
        await self._forward(request)
        if request.off:
            self._game = 0

    async def fire(self, request: pb.CoopShot) -> None:
        await self._forward(request)

    async def _forward(self, request: pb.JoinCoop | pb.CoopShot) -> None:
        self._far.far_guests[self._number] = self
        player, is_shot = self._session.player, isinstance(request, pb.CoopShot)
        body = request.SerializeToString()
        await self._ask(
            CoopRequest(self._number, player.id, player.name, self._address, is_shot, body)
        )

    async def _ask(self, question: Message) -> None:
        self.name = await self._far.ask(question)
