"""Runs the rounds: looks at each running tournament in the database, and does what is due.

It remembers nothing that matters. After a crash it finds the same things due, and waits for the
players to come back, so an outage costs nobody a game. Several directors may run at once: a round
is added only once, and a second room for one game fails its first write, before anybody sees it.
"""

from collections.abc import Callable, Set
from contextlib import suppress
from dataclasses import dataclass

from twisted.internet.interfaces import IReactorTime

from battle.common.background import in_background
from battle.common.clock import WallTime
from battle.common.refusal import Refusal
from battle.common.timer import Timer
from battle.database.store import Store
from battle.database.tournaments import Fixture, SavedGame, SavedTournament
from battle.matches.tournaments import limits, progress
from battle.matches.tournaments.changes import OPERATOR, Changes, title_of
from battle.matches.tournaments.reader import Reader
from battle.matches.tournaments.scoring import history
from battle.matches.tournaments.seating import Seating
from battle.rules.tournament.meetings import Pairing
from battle.rules.tournament.round_robin import round_robin_round
from battle.rules.tournament.swiss import swiss_round
from battle.workers.pool import Lane, WorkerPool

LOOK_SECONDS = 0.5


@dataclass
class _Wait:
    """Since when a round has been on hold or, if not `held`, been due to begin."""

    round: int
    held: bool
    since: float


class Director:
    def __init__(
        self,
        clock: IReactorTime,
        wall_time: WallTime,
        store: Store,
        changes: Changes,
        reader: Reader,
        seating: Seating,
        pool: WorkerPool,
        may_direct: Callable[[], bool],
    ) -> None:
        # In a cluster, a node may direct only while it knows who is connected to every other node.
        self._may_direct = may_direct
        self._clock = clock
        self._wall_time = wall_time
        self._store = store
        self._changes = changes
        self._reader = reader
        self._seating = seating
        self._pool = pool
        self._waits: dict[str, _Wait] = {}
        self._being_directed: set[str] = set()
        self._next_look = Timer(clock, lambda: in_background(self._look()))
        self._looking = self._woken = self._stopped = False

    def wake(self) -> None:
        """Look now, and go on looking for as long as any tournament is running."""
        self._woken = True
        if not (self._looking or self._stopped):
            self._next_look.set(0)

    def stop(self) -> None:
        self._stopped = True
        self._next_look.cancel()

    async def _look(self) -> None:
        self._looking, self._woken, idle = True, False, False
        # Tournaments that are being directed now are skipped, even if that ends during the read
        # below, since the read may then be out of date for them.
        busy = set(self._being_directed)
        try:
            running = await self._store.read(self._store.tournaments.in_phase, ["running"])
            idle = not running
        finally:
            self._looking = False
            if not self._stopped and (self._woken or not idle):
                self._next_look.set(0 if self._woken else LOOK_SECONDS)
        if self._store.failing or self._stopped or not self._may_direct():
            running = {}
        self._waits = {code: wait for code, wait in self._waits.items() if code in running}
        for code in running.keys() - busy:
            in_background(self._direct(code, running[code]))

    async def _direct(self, code: str, version: int) -> None:
        """If a step is refused, as by a failing disk, the next look tries it again."""
        self._being_directed.add(code)
        try:
            tournament = (await self._reader.at_least(code, version)).tournament
            if undecided := [game for game in tournament.games if not game.reason]:
                await self._play(tournament, undecided)
            else:
                pairings = await self._pair(tournament)
                await self._store.transact(
                    self._changes.follow_round, code, tournament.round, pairings
                )
                self.wake()
        finally:
            self._being_directed.remove(code)

    async def _pair(self, tournament: SavedTournament) -> list[Pairing]:
        rounds_left = progress.last_round(tournament) - tournament.round
        if not rounds_left:
            return []
        if tournament.plan.system != limits.SWISS:
            everybody = [each.number for each in tournament.entrants]
            return round_robin_round(everybody, tournament.round + 1)
        by_rating = sorted(progress.playing(tournament), key=lambda each: -each.rating.value)
        seeded, meetings = [each.number for each in by_rating], history(tournament)
        absent = progress.absent(tournament, self._away(tournament))

        async def pair(players: list[int]) -> list[Pairing]:
            # This runs in a worker, since pairing the largest round takes a tenth of a second.
            pool = self._pool
            return await pool.run(Lane.BACKGROUND, swiss_round, players, meetings, rounds_left)

        # If those who are here have all met, the absent are paired too, and the round waits.
        return await pair([each for each in seeded if each not in absent]) or await pair(seeded)

    async def _play(self, tournament: SavedTournament, undecided: list[SavedGame]) -> None:
        store, seating = self._store, self._seating
        if any(game.room and not seating.has_room(game.room) for game in undecided):
            await store.transact(store.tournaments.release_lost_games)
        waiting = [game for game in undecided if not game.match]
        if not waiting:
            self._waits.pop(tournament.id, None)
            return
        away = self._away(tournament)
        wait = await self._wait_for_round(tournament, away)
        if not wait or wait.held:
            return
        excuses = self._excuses(tournament, away, self._clock.seconds() - wait.since)
        verdicts = {game: _walkover(game, excuses) for game in waiting}
        if awards := [award for award in verdicts.values() if award]:
            await store.transact(self._changes.award, tournament.id, awards)
        players = {each.number: each.player for each in tournament.entrants}
        for game, award in verdicts.items():
            if not award and not self._stopped:
                fixture = Fixture(tournament.id, game.round, game.board)
                seats = [players[number] for number in game.players]
                with suppress(Refusal):
                    await seating.seat(fixture, title_of(tournament), tournament.plan, seats)

    async def _wait_for_round(self, tournament: SavedTournament, away: Set[int]) -> _Wait | None:
        """Track how long the round has waited.

        None during its break, or if it was just given up.
        """
        code, date, now = tournament.id, self._wall_time(), self._clock.seconds()
        held = bool(progress.hold(tournament, away, date))
        overdue = progress.seconds_overdue(tournament, date)
        wait = self._waits.pop(code, None)
        if not (held or progress.has_begun(tournament)):
            whole = tournament.plan.break_seconds
            notice = min(whole, limits.NOTICE_SECONDS)
            date_was_set_back = -overdue > whole + 1
            if date_was_set_back or (wait and wait.held and -overdue < notice):
                await self._store.transact(self._changes.leave_time, code, notice)
                return None
            if overdue < 0:
                return None
        if not wait or (wait.round, wait.held) != (tournament.round, held):
            wait = _Wait(tournament.round, held, now)
        self._waits[code] = wait
        # The wait must also have been seen on this server's own clock, or a jump of the date or a
        # long outage would finish the tournament at once.
        if overdue >= limits.ABANDONED_SECONDS and now - wait.since >= limits.PAUSE_SECONDS:
            await self._store.transact(self._changes.finish, code, OPERATOR)
            return None
        return wait

    def _excuses(
        self, tournament: SavedTournament, away: Set[int], waited: float
    ) -> dict[int, str]:
        """The entrants who are no longer waited for, by number, each with the reason."""
        absent = progress.absent(tournament, away)
        too_late = waited >= self._seating.limits.away_seconds
        excuses = {}
        for entrant in tournament.entrants:
            if entrant.status == "removed" and tournament.plan.system != limits.SWISS:
                excuses[entrant.number] = "removed"
            elif entrant.status != "in":
                excuses[entrant.number] = "withdrawn"
            elif entrant.number in absent:
                excuses[entrant.number] = "absent"
            elif too_late and self._seating.is_busy(entrant.player):
                excuses[entrant.number] = "busy"
        return excuses

    def _away(self, tournament: SavedTournament) -> set[int]:
        return progress.away_from(tournament, self._seating.is_connected)


def _walkover(game: SavedGame, excuses: dict[int, str]) -> SavedGame | None:
    """The game with its result if it is decided without being played, and otherwise None."""
    if game.failures >= limits.MAX_ROOM_FAILURES:
        return game._replace(reason="failed")
    reasons = [excuses[number] for number in game.players if number in excuses]
    if not reasons:
        return None
    if "removed" in reasons:
        return game._replace(reason="removed")
    winner = next((number for number in game.players if number not in excuses), None)
    return game._replace(reason=reasons[0], winner=winner)
