"""What players, the operator and the HTTP routes can ask about tournaments."""

from collections.abc import Callable, Collection, Mapping

from twisted.internet.interfaces import IReactorTime

from battle.common.allowance import Allowance
from battle.common.clock import DAY, WallTime
from battle.common.codes import clean_code
from battle.common.names import clean_name
from battle.common.rates import Rates
from battle.common.refusal import ExpectedRefusal, Refusal
from battle.database.store import Store
from battle.database.tournaments import UNFINISHED, Plan
from battle.matches.matchmaking.matchmaker import Matchmaker
from battle.matches.rooms.game import Game
from battle.matches.tournaments import limits, views
from battle.matches.tournaments.changes import OPERATOR, Changes, entrant_of
from battle.matches.tournaments.director import Director
from battle.matches.tournaments.feed import Feed
from battle.matches.tournaments.reader import Reader, Reading
from battle.matches.tournaments.seating import Seating
from battle.people.identity import Player
from battle.wire.envelopes import Plain
from battle.wire.generated import rooms_pb2 as pb
from battle.workers.pool import WorkerPool

_OPEN_TO = ("people", "bots", "both")


class TournamentDesk:
    def __init__(
        self,
        clock: IReactorTime,
        wall_time: WallTime,
        store: Store,
        games: Mapping[str, Game],
        matchmaker: Matchmaker,
        seating: Seating,
        pool: WorkerPool,
        rates: Rates,
        may_direct: Callable[[], bool],
    ) -> None:
        self._clock = clock
        self._store = store
        self._games = games
        self._matchmaker = matchmaker
        self._turn_seconds = seating.limits.turn_seconds
        self._changes = Changes(store.tournaments, wall_time)
        self._reader = Reader(clock, wall_time, store, seating.is_connected)
        self.director = Director(
            clock, wall_time, store, self._changes, self._reader, seating, pool, may_direct
        )
        self.feed = Feed(clock, self._reader)
        self._requests = rates("tournaments", limits.REQUESTS, limits.REQUEST_SECONDS)
        self._created = Allowance(limits.NEW_PER_ADDRESS, DAY)

    def stop(self) -> None:
        self.director.stop()
        self.feed.stop()

    async def answer(
        self, request: pb.TournamentRequest, player: Player, address: str | None
    ) -> Reading | None:
        """Gives the tournament that the asker is to follow from now on."""
        kind, changes, transact = request.WhichOneof("kind"), self._changes, self._store.transact
        if kind == "watch" and request.watch.off:
            return None
        if not self._requests.allows(player.id, self._clock.seconds()):
            raise Refusal("too_fast", "That is too much at once: wait a moment.")
        if kind == "create":
            return await self._reader.latest(await self._create(request.create, player, address))
        code = clean_code(request.id) or await self._own_latest(player)
        match kind:
            case "join" | "withdraw_and_join":
                # After a restart every client joins again at once, so those who are in already are
                # spared a transaction.
                entrant = entrant_of((await self._reader.latest(code)).tournament, player.id)
                if not (entrant and entrant.status == "in"):
                    leave_other = kind == "withdraw_and_join"
                    await transact(changes.join, code, player.id, player.declared_bot, leave_other)
            case "withdraw":
                await transact(changes.withdraw, code, player.id)
            case "start":
                await transact(changes.start, code, player.id)
                self.director.wake()
            case "skip_break":
                await transact(changes.skip_break, code, player.id)
                self.director.wake()
            case "finish":
                await transact(changes.finish, code, player.id)
            case "cancel":
                await transact(changes.cancel, code, player.id)
            case "remove":
                await transact(changes.remove, code, player.id, request.remove)
        return await self._reader.latest(code)

    async def whole(self, typed_id: str) -> Plain:
        """The tournament as anybody may see it, with the games of every round."""
        reading = await self._reader.latest(clean_code(typed_id))
        return (
            self._reader.shared_view(reading)
            | self._reader.own_part(reading, "")
            | {"games": reading.all_games}
        )

    async def unfinished(self) -> list[Plain]:
        """List the unfinished tournaments for the operator, oldest first."""
        listed = []
        versions = await self._store.read(self._store.tournaments.in_phase, UNFINISHED)
        for code, version in versions.items():
            tournament = (await self._reader.at_least(code, version)).tournament
            listed.append(views.heading(tournament) | {"entrants": len(tournament.entrants)})
        return listed

    async def finish(self, typed_id: str) -> Plain:
        """Finish a tournament for the operator. It stays "running" while games are under way."""
        await self._store.transact(self._changes.finish, clean_code(typed_id), OPERATOR)
        return views.heading((await self._reader.latest(clean_code(typed_id))).tournament)

    async def cancel(self, typed_id: str, erase: bool = False) -> None:
        """Cancel a tournament for the operator, who may also erase its title."""
        if erase:
            await self._store.transact(self._changes.erase, clean_code(typed_id))
        else:
            await self._store.transact(self._changes.cancel, clean_code(typed_id), OPERATOR)

    async def _create(self, wish: pb.NewTournament, player: Player, address: str | None) -> str:
        plan = self._plan(wish)
        too_many = Refusal(
            "too_many_tournaments", "You or your address made too many tournaments: try later."
        )
        with self._created.spending(address, player.id, self._clock.seconds(), too_many):
            return await self._store.transact(self._changes.create, player.id, plan)

    def _plan(self, wish: pb.NewTournament) -> Plan:
        system = _choice("system", wish.system, limits.MAX_ENTRANTS)
        open_to = _choice("openTo", wish.open_to, _OPEN_TO)
        if wish.rounds and system != limits.SWISS:
            raise Refusal("bad_tournament", "A round robin's rounds follow from its players.")
        if wish.rounds > limits.MAX_SWISS_ROUNDS:
            raise Refusal("bad_tournament", f"The most rounds are {limits.MAX_SWISS_ROUNDS}.")
        if wish.break_seconds > limits.MAX_BREAK_SECONDS:
            raise Refusal(
                "bad_tournament", f"The longest break is {limits.MAX_BREAK_SECONDS} seconds."
            )
        rules = self._matchmaker.rules(wish.rules)
        asked_seconds = wish.turn_seconds and self._matchmaker.turn_seconds(wish.turn_seconds)
        as_given = wish.HasField("break_seconds") or open_to == "bots"
        return Plan(
            _clean_title(wish.title),
            rules,
            self._games[rules].name,
            asked_seconds or self._turn_seconds,
            system,
            open_to,
            wish.break_seconds if as_given else limits.DEFAULT_BREAK_SECONDS,
            wish.rounds,
        )

    async def _own_latest(self, player: Player) -> str:
        store = self._store
        if entered := await store.read(store.tournaments.entered_by, player.id):
            return entered
        if organised := await store.read(store.tournaments.organised_by, player.id):
            return organised[0]
        raise ExpectedRefusal("not_found", "You are in no tournament: give the id of one.")


def _clean_title(typed: str) -> str:
    try:
        return typed.strip() and clean_name(typed)
    except Refusal as refusal:
        raise Refusal(refusal.code, refusal.message.replace("The name", "The title")) from None


def _choice(field: str, typed: str, choices: Collection[str]) -> str:
    """Read one of the choices, in any case and spelling of hyphens. The first is the default."""
    choice = "-".join(typed.lower().replace("_", " ").split()) or next(iter(choices))
    if choice not in choices:
        raise Refusal("bad_tournament", f"For {field}, choose from {', '.join(choices)}.")
    return choice
