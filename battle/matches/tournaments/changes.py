"""Every way in which a tournament changes, apart from its games' results.

Each method blocks, and is one transaction: it locks the tournament, checks it as it then is, and
writes or refuses. So requests that cross, on one node or on several, cannot break a rule.
"""

from collections.abc import Sequence

from battle.common.clock import WallTime
from battle.common.refusal import Refusal
from battle.database.tournaments import (
    UNFINISHED,
    Entrant,
    Plan,
    SavedGame,
    SavedTournament,
    Tournaments,
    shown_title,
)
from battle.matches.matchmaking.codes import new_code
from battle.matches.tournaments import limits, progress, scoring
from battle.matches.tournaments.limits import SWISS
from battle.rules.tournament.meetings import Pairing
from battle.rules.tournament.round_robin import round_robin_length
from battle.rules.tournament.swiss import usual_swiss_length

# Given in place of an organiser's id, this may do whatever the organiser may.
OPERATOR = None


def no_such_tournament() -> Refusal:
    return Refusal("not_found", "There is no tournament with that id. It may have expired.")


def title_of(tournament: SavedTournament) -> str:
    return shown_title(tournament.plan.title, tournament.organiser_name)


def entrant_of(tournament: SavedTournament, player: str) -> Entrant | None:
    return next((each for each in tournament.entrants if each.player == player), None)


def was_removed(tournament: SavedTournament, player: str) -> bool:
    entrant = entrant_of(tournament, player)
    return entrant.status == "removed" if entrant else player in tournament.barred


def refusal_of_newcomers(tournament: SavedTournament) -> Refusal | None:
    plan = tournament.plan
    if tournament.phase not in UNFINISHED:
        return _over()
    if tournament.phase == "running" and plan.system != SWISS:
        return Refusal("wrong_phase", "This round robin has begun, but you can watch it.")
    if tournament.phase == "running" and tournament.round == plan.rounds:
        return Refusal("wrong_phase", "The last round has been paired, but you can watch it.")
    if len(tournament.entrants) >= (most := limits.MAX_ENTRANTS[plan.system]):
        return Refusal("tournament_full", f"This tournament is full: it has {most} players.")
    return None


class Changes:
    def __init__(self, tournaments: Tournaments, wall_time: WallTime) -> None:
        self._tournaments = tournaments
        self._wall_time = wall_time

    def create(self, organiser: str, plan: Plan) -> str:
        tournaments = self._tournaments
        tournaments.lock_player(organiser)
        if len(own := tournaments.organised_by(organiser)) >= limits.MAX_UNFINISHED_PER_ORGANISER:
            raise Refusal(
                "too_many_tournaments",
                f"You have {len(own)} unfinished tournaments: cancel one of {', '.join(own)}.",
            )
        if len(tournaments.in_phase(UNFINISHED)) >= limits.MAX_UNFINISHED:
            raise Refusal("server_full", "The server has no space for a tournament: try later.")
        while not tournaments.create(code := new_code(()), organiser, plan, self._wall_time()):
            pass
        return code

    def join(self, code: str, player: str, bot: bool, leave_other: bool) -> None:
        self._tournaments.lock_player(player)
        tournament = self._unfinished(code)
        entrant, open_to = entrant_of(tournament, player), tournament.plan.open_to
        if was_removed(tournament, player):
            raise Refusal("removed", "The organiser has removed you from this tournament.")
        if open_to == ("people" if bot else "bots"):
            raise Refusal("not_eligible", f"This tournament is only for {open_to}.")
        if not entrant and (refusal := refusal_of_newcomers(tournament)):
            raise refusal
        if (other := self._tournaments.entered_by(player)) not in (None, code):
            if not leave_other:
                title = title_of(self._lock(other))
                raise Refusal(
                    "already_entered", f"You are still in {title} ({other}): withdraw from it."
                )
            self.withdraw(other, player)
        self._tournaments.enter(code, player)

    def withdraw(self, code: str, player: str) -> None:
        entrant = entrant_of(self._unfinished(code), player)
        if entrant and entrant.status == "in":
            self._tournaments.set_status(code, entrant.number, "withdrawn")

    def remove(self, code: str, organiser: str, number: int) -> None:
        tournament = self._organised(code, organiser)
        if all(each.number != number for each in tournament.entrants):
            raise Refusal("no_such_entrant", f"Nobody in this tournament has the number {number}.")
        if tournament.phase == "open" and len(tournament.barred) >= limits.MAX_BARRED:
            raise Refusal(
                "too_many_removed", f"You have removed {limits.MAX_BARRED}: make a new tournament."
            )
        self._tournaments.set_status(code, number, "removed")
        if tournament.plan.system == SWISS and not progress.has_begun(tournament):
            games = progress.current_games(tournament)
            if any(number in game.players for game in games):
                # The director pairs the round again, so the removal gives nobody a walkover.
                self._tournaments.drop_games(code, games)

    def start(self, code: str, organiser: str) -> None:
        tournament = self._organised(code, organiser)
        if tournament.phase == "running":
            # The organiser has clicked twice, which is no error.
            return
        count, plan = 0, tournament.plan
        for entrant in tournament.entrants:
            if entrant.status == "in":
                count += 1
            else:
                self._tournaments.set_status(code, entrant.number, "withdrawn")
        if count < 2:
            raise Refusal("too_few_players", "A tournament needs two players: share its link.")
        rounds = round_robin_length(count)
        if plan.system == SWISS:
            rounds = plan.rounds or min(rounds, usual_swiss_length(count))
        self._tournaments.set_phase(code, "running", rounds)

    def skip_break(self, code: str, organiser: str) -> None:
        """End the break now. This also resumes a tournament that waits for its organiser."""
        tournament = self._started(code, organiser)
        self._tournaments.set_paired_at(code, self._wall_time() - tournament.plan.break_seconds)

    def leave_time(self, code: str, seconds: float) -> None:
        """Make the break end in so many seconds."""
        break_seconds = self._lock(code).plan.break_seconds
        self._tournaments.set_paired_at(code, self._wall_time() + seconds - break_seconds)

    def finish(self, code: str, organiser: str | None) -> None:
        """Finish early: no more games begin, and any that are under way form the last round."""
        tournament = self._lock(code)
        if tournament.phase == "finished":
            # The organiser has clicked twice, or the last game ended first. Neither is an error.
            return
        games = progress.current_games(self._started(code, organiser))
        if progress.has_begun(tournament):
            games = [game for game in games if not (game.reason or game.match)]
        self._tournaments.drop_games(code, games)
        tournament = self._lock(code)
        self._tournaments.set_phase(code, "running", tournament.round)
        if all(game.reason for game in tournament.games):
            self._conclude(tournament)

    def cancel(self, code: str, organiser: str | None) -> None:
        tournament = self._organised(code, organiser)
        self._tournaments.set_phase(code, "cancelled", tournament.plan.rounds)

    def erase(self, code: str) -> None:
        """Erase an offensive title, and cancel the tournament unless it is already over."""
        if self._lock(code).phase in UNFINISHED:
            self.cancel(code, OPERATOR)
        self._tournaments.set_title(code, "")

    def follow_round(self, code: str, last_round: int, pairings: Sequence[Pairing]) -> None:
        """Add the round after `last_round` or, with no pairings, finish the tournament.

        This does nothing if another director has done it first.
        """
        tournament = self._lock(code)
        if (tournament.phase, tournament.round) != ("running", last_round):
            return
        if not pairings:
            self._conclude(tournament)
            return
        games = []
        for board, (first, *others) in enumerate(pairings, start=1):
            if others:
                games.append(SavedGame(last_round + 1, board, first, others[0]))
            else:
                # In a round robin everybody has a bye, so it is worth nothing.
                winner = first if tournament.plan.system == SWISS else None
                games.append(SavedGame(last_round + 1, board, first, None, "bye", winner))
        self._tournaments.add_round(code, games, self._wall_time())

    def award(self, code: str, games: Sequence[SavedGame]) -> None:
        if self._lock(code).phase == "running":
            for game in games:
                self._tournaments.award(code, game)

    def _conclude(self, tournament: SavedTournament) -> None:
        tournaments, code = self._tournaments, tournament.id
        tournaments.drop_games(code, scoring.games_of_deserted_rounds(tournament))
        tournament = self._lock(code)._replace(phase="finished")
        tournaments.set_phase(code, "finished", tournament.round)
        tournaments.save_standings(code, scoring.standings_of(tournament))

    def _lock(self, code: str) -> SavedTournament:
        if tournament := self._tournaments.lock(code, self._wall_time()):
            return tournament
        raise no_such_tournament()

    def _unfinished(self, code: str) -> SavedTournament:
        tournament = self._lock(code)
        if tournament.phase not in UNFINISHED:
            raise _over()
        return tournament

    def _organised(self, code: str, organiser: str | None) -> SavedTournament:
        tournament = self._unfinished(code)
        if organiser not in (OPERATOR, tournament.organiser):
            raise Refusal("not_organiser", "Only the tournament's organiser can do that.")
        return tournament

    def _started(self, code: str, organiser: str | None) -> SavedTournament:
        tournament = self._organised(code, organiser)
        if tournament.phase == "open":
            raise Refusal("wrong_phase", "This tournament has not started. It can be cancelled.")
        return tournament


def _over() -> Refusal:
    return Refusal("wrong_phase", "This tournament is over.")
