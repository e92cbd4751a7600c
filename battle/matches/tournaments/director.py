"""Runs the rounds: looks at each running tournament in the database, and does what is due.

It remembers nothing that matters. After a crash it finds the same things due, and only its waits
begin again, so an outage costs nobody a game. Several directors may run at once: a round is added
only once, and a second room for the same game fails its first write, before anybody sees it.
"""

from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass

from twisted.internet.interfaces import IReactorTime

from battle.common.background import in_background
from battle.common.refusal import Refusal
from battle.common.timer import Timer
from battle.database.store import Store
from battle.database.tournaments import Entrant, Fixture, SavedGame, SavedTournament
from battle.matches.tournaments import views
from battle.matches.tournaments.changes import Changes
from battle.matches.tournaments.limits import MAX_ROOM_FAILURES, SWISS
from battle.matches.tournaments.reader import Reader
from battle.matches.tournaments.scoring import history, missed_last_game
from battle.matches.tournaments.seating import Seating
from battle.rules.tournament.meetings import Pairing
from battle.rules.tournament.round_robin import round_robin_round
from battle.rules.tournament.swiss import swiss_round
from battle.workers.pool import Lane, WorkerPool

LOOK_SECONDS = 0.5


@dataclass
class _Wait:
    """When a round's break began. Its games are due at the end of that."""

    round: int
    since: float


class Director:
    def __init__(
        self,
        clock: IReactorTime,
        store: Store,
        changes: Changes,
        reader: Reader,
        seating: Seating,
        pool: WorkerPool,
    ) -> None:
        # With several nodes: only one that knows who is connected to all the others may direct.
        self.may_direct: Callable[[], bool] = lambda: True
        self._clock = clock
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
        # Skipped even if their work ends during the read, which may then be out of date for them.
        busy = set(self._being_directed)
        try:
            running = await self._store.read(self._store.tournaments.in_phase, ["running"])
            idle = not running
        finally:
            self._looking = False
            if not self._stopped and (self._woken or not idle):
                self._next_look.set(0 if self._woken else LOOK_SECONDS)
        if self._store.failing or self._stopped or not self.may_direct():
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
        if tournament.round == tournament.plan.rounds:
            return []
        if tournament.plan.system != SWISS:
            everybody = [each.number for each in tournament.entrants]
            return round_robin_round(everybody, tournament.round + 1)
        absent = self._absent(tournament)
        seeded = sorted(_playing(tournament), key=lambda each: -each.rating.value)
        present = [each.number for each in seeded if each.number not in absent]
        # In a worker, since the largest round takes a tenth of a second.
        return await self._pool.run(Lane.BACKGROUND, swiss_round, present, history(tournament))

    async def _play(self, tournament: SavedTournament, undecided: list[SavedGame]) -> None:
        store, seating = self._store, self._seating
        if any(game.room and not seating.has_room(game.room) for game in undecided):
            await store.transact(store.tournaments.release_lost_games)
        waiting = [game for game in undecided if not game.match]
        if not waiting:
            self._waits.pop(tournament.id, None)
            return
        overdue = self._seconds_overdue(tournament)
        excuses = self._excuses(tournament, overdue)
        verdicts = {game: _walkover(game, excuses) for game in waiting}
        if awards := [award for award in verdicts.values() if award]:
            await store.transact(self._changes.award, tournament.id, awards)
        players = {each.number: each.player for each in tournament.entrants}
        for game, award in verdicts.items():
            if not award and overdue >= 0 and not self._stopped:
                fixture = Fixture(tournament.id, game.round, game.board)
                with suppress(Refusal):
                    await seating.seat(
                        fixture,
                        views.title(tournament),
                        tournament.plan,
                        [players[n] for n in game.players],
                    )

    def _seconds_overdue(self, tournament: SavedTournament) -> float:
        """Negative during the break, and while none of its players is connected."""
        now, wait = self._clock.seconds(), self._waits.get(tournament.id)
        if not any(self._seating.is_connected(each.player) for each in _playing(tournament)):
            self._waits.pop(tournament.id, None)
            return -1
        if not wait or wait.round != tournament.round:
            wait = self._waits[tournament.id] = _Wait(tournament.round, now)
        return now - wait.since - tournament.plan.break_seconds

    def _excuses(self, tournament: SavedTournament, overdue: float) -> dict[int, str]:
        """Those who are not to be waited for any longer, and why."""
        absent = self._absent(tournament) if overdue >= 0 else ()
        too_late = overdue >= self._seating.limits.away_seconds
        excuses = {}
        for entrant in tournament.entrants:
            if entrant.status != "in":
                excuses[entrant.number] = "withdrawn"
            elif entrant.number in absent:
                excuses[entrant.number] = "absent"
            elif too_late and self._seating.is_busy(entrant.player):
                excuses[entrant.number] = "busy"
        return excuses

    def _absent(self, tournament: SavedTournament) -> Collection[int]:
        """Those who missed their last game, and are still not here."""
        playing = _playing(tournament)
        away = {each.number for each in playing if not self._seating.is_connected(each.player)}
        absent = away & missed_last_game(tournament)
        # If most are absent the network is to blame, and being back first earns no walkover.
        return absent if 2 * len(absent) <= len(playing) else ()


def _playing(tournament: SavedTournament) -> list[Entrant]:
    return [each for each in tournament.entrants if each.status == "in"]


def _walkover(game: SavedGame, excuses: dict[int, str]) -> SavedGame | None:
    """The game as it is decided without being played, if it is."""
    if game.failures >= MAX_ROOM_FAILURES:
        return game._replace(reason="failed")
    reasons = [excuses[number] for number in game.players if number in excuses]
    if not reasons:
        return None
    winner = next((number for number in game.players if number not in excuses), None)
    return game._replace(reason=reasons[0], winner=winner)
