"""Getting a player a seat: opening rooms within their limits, joining them, and quick match."""

from collections.abc import Container, Mapping, Sequence
from contextlib import AbstractContextManager
from math import inf

from msgspec.structs import replace
from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import deferLater

from battle.bots import LEVELS
from battle.common.allowance import Allowance
from battle.common.background import in_background
from battle.common.clock import HOUR, WallTime
from battle.common.codes import clean_code
from battle.common.refusal import Refusal
from battle.database.store import Store
from battle.database.tournaments import Fixture
from battle.matches.matchmaking import partners
from battle.matches.matchmaking.codes import new_code
from battle.matches.rooms import views
from battle.matches.rooms.commands import Close, Leave, Sit
from battle.matches.rooms.directory import Directory, Summary
from battle.matches.rooms.game import Game
from battle.matches.rooms.limits import MAX_TURN_SECONDS, MIN_TURN_SECONDS, RoomLimits
from battle.matches.rooms.link import Audience, RoomLink, already_seated, no_such_room
from battle.matches.rooms.room import RoomState, Seat
from battle.matches.rooms.transitions import check_free_seat
from battle.wire.envelopes import Envelope

DEFAULT_RULES = "arctic"
DEFAULT_LEVEL = "medium"


class Matchmaker:
    """An `address` is the key that limits count under."""

    def __init__(
        self,
        clock: IReactorTime,
        wall_time: WallTime,
        games: Mapping[str, Game],
        limits: RoomLimits,
        directory: Directory,
        rooms: RoomLink,
        audience: Audience,
        store: Store,
    ) -> None:
        self._clock = clock
        self._wall_time = wall_time
        self._games = games
        self._limits = limits
        self._directory = directory
        self._rooms = rooms
        self._audience = audience
        self._store = store
        # The players who are being moved from one quick match's room to another, each with their
        # requests that wait for the move to end.
        self._moving: dict[str, list[Deferred[None]]] = {}
        # The codes of the rooms that each address has opened, oldest first. Some may have closed
        # since.
        self._opened_from: dict[str, list[str]] = {}
        self._matches_by_address = Allowance(limits.matches_per_address, HOUR)

    def rules(self, typed: str) -> str:
        rules = typed.strip().lower() or DEFAULT_RULES
        if rules not in self._games:
            raise Refusal(
                "unknown_rules", f"There is no such rule set: choose from {', '.join(self._games)}."
            )
        return rules

    def level(self, typed: str) -> str:
        level = typed.strip().lower() or DEFAULT_LEVEL
        if level not in LEVELS:
            raise Refusal(
                "unknown_level", f"There is no such level: choose from {', '.join(LEVELS)}."
            )
        return level

    def turn_seconds(self, asked: int) -> int:
        if not MIN_TURN_SECONDS <= asked <= MAX_TURN_SECONDS:
            raise Refusal(
                "bad_turn_seconds",
                f"A turn lasts {MIN_TURN_SECONDS} to {MAX_TURN_SECONDS} seconds, not {asked}.",
            )
        return asked

    def find(self, code: str) -> Summary:
        if room := self._directory.rooms.get(clean_code(code)):
            return room
        raise no_such_room()

    def check_free(self, player: str) -> None:
        room = self._directory.room_of(player)
        if room and room.phase != "FINISHED":
            raise already_seated(room.code)

    async def free(self, player: str) -> None:
        self.check_free(player)
        if room := self._directory.room_of(player):
            await self._rooms.send(room.code, Leave(player))

    def counting_match(self, address: str | None, player: str) -> AbstractContextManager[None]:
        """Count the block as one match against the address's limit, unless it is refused."""
        too_many = Refusal("too_many_rooms", "You or your address began too many matches: wait.")
        return self._matches_by_address.spending(address, player, self._clock.seconds(), too_many)

    async def seat_for(self, player: str, rules: str) -> Sit:
        store, game = self._store, self._games[rules].name
        rated = await store.read(
            store.accounts.ratings.rated_player, player, game, self._wall_time()
        )
        if rated is None:
            raise Refusal("unknown_player", "That player has been erased.")
        badge = {"rating": rated.rating.shown, "declaredBot": rated.declared_bot}
        return Sit(player, {player: rated.name}, badge, rated.capped_opponents)

    async def quick_match(
        self, seat: Sit, address: str | None, rules: str, mixed: bool, widen: bool = True
    ) -> None:
        others = self._candidates(seat, rules, mixed)
        partner = partners.choose(self._directory, seat, others, partners.REACHES[0])
        if partner and await self._join_if_free(seat, partner):
            return
        await self.open(seat, address, RoomState("", rules, quick=True, rated=True, mixed=mixed))
        # If others are waiting, accept a wider gap in rating every second. If nobody is, the next
        # player to come does that.
        if others and widen:
            in_background(self._widen(seat.player))

    async def pair_waiting(self, player: str, reach: float = inf, one_way: bool = False) -> None:
        """Move somebody who waits for a quick match to another who does.

        With `one_way` they move only to a lower room code, so that two nodes which do this at the
        same moment do not swap their players.
        """
        own = self._directory.room_of(player)
        if not (own and own.seeks_partner) or own.away or player in self._moving:
            return
        seat = _sit_elsewhere(own)
        others = self._candidates(seat, own.rules, own.mixed)
        others = [room for room in others if not one_way or room.code < own.code]
        if partner := partners.choose(self._directory, seat, others, reach):
            self._moving[player] = []
            try:
                await self._move(own, partner)
            finally:
                for waiting in self._moving.pop(player):
                    waiting.callback(None)

    async def settled(self, player: str) -> None:
        """Wait for any move of the player between rooms, which takes time across nodes."""
        if player in self._moving:
            self._moving[player].append(moved := Deferred[None]())
            await moved

    async def join(self, seat: Sit, room: Summary, by_code: bool = False) -> None:
        check_free_seat(room.seats)
        await self.free(seat.player)
        await self._rooms.send(room.code, replace(seat, by_code=by_code))

    async def open(self, seat: Sit, address: str | None, room: RoomState, bot: str = "") -> None:
        """Give `room` its code, open it and seat the player, with a bot of this level if any."""
        self.check_free(seat.player)
        if len(self._directory.rooms) >= self._limits.max_rooms:
            raise Refusal("server_full", "The server has no space for another room: try later.")
        if address:
            await self._make_space(address)
        await self.free(seat.player)
        room.code = new_code(self._directory.rooms)
        if address:
            self._opened_from.setdefault(address, []).append(room.code)
        await self._rooms.open(room, replace(seat, bot=bot))

    async def open_fixture(
        self,
        fixture: Fixture,
        title: str,
        rules: str,
        turn_seconds: int,
        seats: Sequence[Sit],
        present: Container[str],
    ) -> str:
        """Begin a tournament's game, in which the first seat moves first. Gives the room's code."""
        held = [(seat.player, self._directory.room_of(seat.player)) for seat in seats]
        if any(room and room.phase == "PLAYING" for _, room in held):
            raise Refusal("already_seated", "One of the players is in another match.")
        for player, room in held:
            if room:
                await self._rooms.send(room.code, Leave(player, "summoned"))
        first, second = seats
        code = new_code(self._directory.rooms)
        seated = Seat(first.player, badge=first.badge, capped_opponents=first.capped_opponents)
        state = RoomState(
            code, rules, seats=(seated,), turn_seconds=turn_seconds, rated=True, fixture=fixture
        )
        absent = tuple(seat.player for seat in seats if seat.player not in present)
        names = first.names | second.names | {fixture.tournament: title}
        await self._rooms.open(state, replace(second, names=names, absent=absent))
        return code

    def forget_closed_rooms(self) -> None:
        rooms = self._directory.rooms
        self._opened_from = {
            address: codes
            for address, codes in self._opened_from.items()
            if any(code in rooms for code in codes)
        }

    def _candidates(self, seat: Sit, rules: str, mixed: bool) -> list[Summary]:
        rooms = partners.candidates(self._directory, seat, rules, mixed)
        return [room for room in rooms if self._rooms.may_join(room.code)]

    async def _move(self, own: Summary, partner: Summary) -> None:
        """Move a waiting player from their own room to the partner's.

        Their room closes silently, so they must end up with either a new room or word that they
        have none.
        """
        seat = _sit_elsewhere(own)
        await self._rooms.send(own.code, Close(None))
        try:
            if not await self._join_if_free(seat, partner):
                # The partner has gone, so the player seeks again. They do not widen, or two who had
                # swapped rooms across nodes would widen in step and swap for ever. Their nodes pair
                # them one way instead.
                await self.quick_match(seat, None, own.rules, own.mixed, widen=False)
        except Refusal as refusal:
            if refusal.code != "already_seated":
                self._audience.show(seat.player, Envelope.refusing(refusal))
                self._audience.show(seat.player, Envelope(views.left("closed")))

    async def _join_if_free(self, seat: Sit, room: Summary) -> bool:
        """Join the room.

        False if it is on another node and has filled, closed or gone out of reach.
        """
        try:
            await self.join(seat, room)
        except Refusal as refusal:
            if refusal.code not in ("room_full", "no_such_room", "busy"):
                raise
            return False
        return True

    async def _widen(self, player: str) -> None:
        for reach in partners.REACHES[1:]:
            await deferLater(self._clock, partners.WIDENING_SECONDS)
            await self.pair_waiting(player, reach)

    async def _make_space(self, address: str) -> None:
        """At its limit, an address loses its oldest deserted room, such as last lesson's."""
        codes = self._opened_from.get(address, [])
        if len(codes) < self._limits.rooms_per_address:
            return
        rooms = [room for code in codes if (room := self._directory.rooms.get(code))]
        codes[:] = [room.code for room in rooms]
        if len(codes) < self._limits.rooms_per_address:
            return
        for room in rooms:
            between_people = room.phase == "PLAYING" and len(room.people) == 2
            if room.deserted and not between_people:
                await self._rooms.send(room.code, Close("idle"))
                return
        raise Refusal("too_many_rooms", "Your address has too many rooms open: try later.")


def _sit_elsewhere(waiting: Summary) -> Sit:
    (seat,) = waiting.seats
    names = {seat.player: waiting.names[seat.player]}
    return Sit(seat.player, names, seat.badge, seat.capped_opponents)
