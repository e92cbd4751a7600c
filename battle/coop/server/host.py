"""The one running co-op game and its players, over whatever they are connected."""

import secrets
from collections import Counter, deque
from collections.abc import Callable
from dataclasses import dataclass, field

from twisted.internet.defer import Deferred, gatherResults
from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger

from battle.common.allowance import Allowance, newcomer
from battle.common.codes import could_be_student_code
from battle.common.names import ERASED_NAME
from battle.common.refusal import Refusal
from battle.common.saver import Saver
from battle.common.text import counted
from battle.coop.files.connection_log import ConnectionLog
from battle.coop.files.game_file import GameFile, SavedPlay
from battle.coop.files.leaderboard import Leaderboard
from battle.coop.server import replies
from battle.coop.server.limits import NEW_NAMES_SECONDS, CoopLimits
from battle.coop.server.player import CoopAudience, CoopPlayer
from battle.coop.server.pushes import Pushes
from battle.coop.server.victories import KEPT_VICTORIES, Victories
from battle.people.gate import Gate
from battle.people.guesses import Guesses
from battle.people.tally import AttendanceTally
from battle.rules.coop.boards import Board
from battle.rules.coop.game import CoopGame, CoopShot, Victory
from battle.rules.coop.team import Team
from battle.rules.squares import Square

# A shot is promised to be on disk within a second. This leaves half of that for the write.
GAME_SAVE_SECONDS = 0.5
# At start-up, a random count of up to this many game numbers is skipped. A game that was begun but
# never saved is then unlikely to have its number reused.
MAX_SKIPPED_NUMBERS = 2**12


@dataclass
class Totals:
    """Counts since the server started."""

    logins: int = 0
    shots: int = 0
    games_won: int = 0
    diagnoses: Counter[str] = field(default_factory=Counter)  # By cause.


class CoopHost:
    _log = Logger()

    def __init__(
        self,
        clock: IReactorTime,
        next_board: Callable[[], Board],
        leaderboard: Leaderboard,
        connection_log: ConnectionLog,
        game_file: GameFile,
        gate: Gate,
        tally: AttendanceTally,
        limits: CoopLimits,
    ) -> None:
        self.clock = clock
        self.leaderboard = leaderboard
        self.gate = gate
        self.tally = tally
        self.limits = limits
        self.guesses = Guesses(clock)
        self.game: CoopGame | None = None
        # The players in the game, each with the name that it has in the team.
        self.players: dict[CoopPlayer, str] = {}
        self.team = Team()
        self.totals = Totals()
        # The numbers of the games that the operator cancelled most recently.
        self.cancelled: deque[int] = deque(maxlen=KEPT_VICTORIES)
        self.broadcast_port: int | None = None
        self.web_port: int | None = None
        self.pushes = {lettered: Pushes(lettered=lettered) for lettered in (False, True)}
        self.audiences: list[CoopAudience] = [*self.pushes.values()]
        self._next_board = next_board
        self.connection_log = connection_log
        self._game_file = game_file
        self._saver = Saver(clock, game_file.path, self._write_game, GAME_SAVE_SECONDS)
        self._new_names = Allowance(limits.names_per_address, NEW_NAMES_SECONDS)

        saved = game_file.read()
        self.victories = Victories(saved, leaderboard, connection_log)
        numbers = [self.victories.last_credited, *(each.game.number for each in saved.victories)]
        if saved.game is not None and saved.game.number > max(numbers):
            self.game = saved.game
            self.team = Team(shot.shooter for shot in saved.game.shots)
            self.team.resume(saved.shares, clock.seconds())
            numbers.append(saved.game.number)
        self._last_number = max(numbers) + secrets.randbelow(MAX_SKIPPED_NUMBERS)

    def identify(self, typed: str | bytes, address: str | None) -> tuple[str | bytes, str]:
        """The name that a NAME request stands for and, if it is a student's code, their id."""
        roster = self.gate.roster
        if not roster.has_codes:
            return typed, ""
        student = roster.owner_of(typed)
        if student is None and could_be_student_code(typed):
            self.guesses.note_wrong(address)
        roster.check_player(student and student.player)
        if student is None:
            roster.check_no_code_in(typed)
            return typed, ""
        self.gate.bans.check_player(student.player)
        return student.name, student.player

    def log_in(self, given_name: str | bytes, address: str | None, player: str = "") -> str:
        """Count a login from `address`, an `address_key`, and return the name as it is counted."""
        name = self.leaderboard.spelling_of(given_name)
        self.gate.bans.check_name(name, chosen=not self.gate.roster.is_student(player))
        is_new = self.leaderboard.standings.find(name) is None
        if is_new and address and not self.gate.roster.is_student(player):
            too_many = Refusal(
                "too_many_names",
                "Too many new names from your address: the limit is "
                f"{self.limits.names_per_address:,} an hour, and fewer if only a number differs. "
                "Use a known name, or try later.",
            )
            with self._new_names.spending(address, newcomer(name), self.clock.seconds(), too_many):
                name = self.leaderboard.count_login(name, player)
        else:
            name = self.leaderboard.count_login(name, player)
        self.connection_log.add(name, "CONNECT")
        self.tally.count_login(name)
        self.totals.logins += 1
        return name

    def join(self, player: CoopPlayer) -> CoopGame:
        """Join the running game, or start one. Joining again only takes up a change of name."""
        game = self.game or self._begin(self._next_board())
        name, earlier_name = player.name, self.players.get(player)
        if name != earlier_name:
            self.players[player] = name
            if earlier_name is None:
                self.team.arrive(name)
            else:
                self.team.switch(earlier_name, name)
            self.connection_log.add(name, "START")
            self._team_changed(name)
        return game

    def leave(self, player: CoopPlayer, *, on_purpose: bool = False) -> None:
        name = self.players.pop(player, None)
        if name is None:
            return
        if on_purpose:
            self.team.leave(name)
        else:
            self.team.drop(name, self.clock.seconds())
        self._team_changed(name)

    def fire(self, player: CoopPlayer, square: Square) -> CoopShot | None:
        """Open a cell, or return None if it is open already.

        The caller does not answer the winning shot: `CoopPlayer.game_won` does, once it is saved.
        """
        game = self.game
        if game is None or player not in self.players:
            raise Refusal("not_in_game", "You are not in the co-op game: join it first.")
        shot = game.fire(player.name, square)
        if shot is None:
            return None
        self.tally.count_shot(shot.shooter, shot.hit)
        self.totals.shots += 1
        self.team.openers.add(shot.shooter)
        self._saver.note_change()
        if game.won:
            self._end(game)
        else:
            for audience in self.audiences:
                audience.cell_opened(game, shot, player)
        return shot

    def note_told(self, victory: Victory, name: str) -> None:
        if name in victory.untold:
            victory.untold.remove(name)
            self._saver.note_change()

    def news_for(self, name: str) -> Victory | None:
        """A win that `name` shares and has not heard of. It now counts as told, so tell them."""
        victory = self.victories.untold(name)
        if victory is not None:
            self.note_told(victory, name)
        return victory

    def replace_game(self, board: Board | None) -> CoopGame:
        """End any game with no winner. Its players go on in the new one, so none is left out."""
        cancelled = self.game and self.game.number
        game = self._begin(board or self._next_board())
        self.team = Team()
        for player, name in list(self.players.items()):
            self.team.arrive(name)
            player.game_replaced(game)
        for name in self.team.present:
            self.connection_log.add(name, "START")
        if cancelled:
            self.cancelled.append(cancelled)
            self._rewritten(cancelled)
        return game

    def rename(self, old: str, new: str | None) -> None:
        """Change a name in all that is held in memory, and so in its files. None erases
        the name.
        """
        self.leaderboard.rename(old, new)
        self.players = {
            player: new if name == old and new else name for player, name in self.players.items()
        }
        self.team.rename(old, new)
        self.tally.rename(old, new)
        if self.game is not None:
            self.game.rename(old, new or ERASED_NAME)
        for victory in self.victories.latest:
            victory.rename(old, new)
        replies.won.cache_clear()
        self._game_file.forget_wins()
        self._saver.note_change()
        self._rewritten(None)

    async def rename_in_history(self, old: str, new: str | None) -> None:
        """Change or erase a name in the files that are not held in memory."""
        try:
            await self.leaderboard.past.rename(old, new)
            await self.connection_log.rename(old, new)
            await self._game_file.erase_from_damaged(old)
        except OSError as error:
            raise Refusal(
                "storage_failed", f"Cannot rewrite the log or a past season: {error.strerror}."
            ) from None

    @property
    def savers(self) -> tuple[Saver, ...]:
        return self._saver, self.leaderboard.saver, self.connection_log.saver

    def _begin(self, board: Board) -> CoopGame:
        self._last_number += 1
        self.game = CoopGame(board, self._last_number)
        self._saver.note_change()
        return self.game

    def _rewritten(self, cancelled: int | None) -> None:
        for audience in self.audiences:
            audience.game_rewritten(cancelled)

    def _end(self, game: CoopGame) -> None:
        names = self.team.winners(self.clock.seconds())
        victory = Victory(game, names, untold=set(names))
        present = list(self.players)
        self.game, self.players, self.team = None, {}, Team()
        self.totals.games_won += 1
        self.victories.latest.append(victory)
        for player in present:
            player.game_ended()
        # The tally counts the win only after the files have it. Before that, a crash would let the
        # same game be won again, and counted twice.
        self._settle(victory, present).addCallback(lambda _: self._tally_win(victory))
        self._players_changed()

    def _settle_interrupted_wins(self) -> None:
        """Finish each win that a crash kept out of the leaderboard or the tally."""
        tallied = self.tally.resume(self.victories.last_credited, self.connection_log.saved())
        for victory in list(self.victories.latest):
            if victory.game.number > tallied:
                self._tally_win(victory)
            if not self.victories.is_saved(victory):
                self._settle(victory, [])

    def _settle(self, victory: Victory, present: list[CoopPlayer]) -> Deferred[None]:
        self.victories.credit(victory)
        return self.flush().addCallback(lambda _: self._announce(victory, present))

    def _tally_win(self, victory: Victory) -> None:
        """The leaderboard credits all who were there, but marks go only to those who fired."""
        shooters = {shot.shooter for shot in victory.game.shots}
        self.tally.count_win(shooters.intersection(victory.winners), victory.game.number)

    def flush(self) -> Deferred[list[bool]]:
        """Write the three files, the game's first, and hand the tally to the database."""
        self.tally.save()
        others = self.leaderboard.saver, self.connection_log.saver
        return self._saver.flush().addCallback(
            lambda _: gatherResults([saver.flush() for saver in others])
        )

    def _announce(self, victory: Victory, present: list[CoopPlayer]) -> None:
        self.victories.note_announced(victory)
        self._saver.note_change()
        self._log.info(
            "Co-op game won by {team} in {shots} shots.",
            team=counted(len(victory.winners), "player"),
            shots=len(victory.game.shots),
        )
        for player in present:
            # `game_won` also serves the winner's waiting requests. An error in one of those must
            # not keep the other winners from being told.
            with self._log.failuresHandled("While announcing a win:"):
                player.game_won(victory)

    def _count_down_shares(self) -> None:
        """Keep saving while any share is running out.

        The file holds the seconds that each share has left, so none runs out while the server is
        down.
        """
        if self.team.away_until:
            self._saver.note_change()

    def _write_game(self) -> Deferred[None]:
        shares, victories = self.team.shares(self.clock.seconds()), self.victories
        return self._game_file.write(
            SavedPlay(self.game, shares, list(victories.latest), victories.last_credited)
        )

    def _team_changed(self, name: str) -> None:
        if name in self.team.openers:
            self._saver.note_change()
        self._players_changed()

    def _players_changed(self) -> None:
        for audience in self.audiences:
            audience.players_changed()
