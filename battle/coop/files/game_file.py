"""`game.json`: the running co-op game and the latest wins."""

from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path
from typing import Annotated

import msgspec
from twisted.internet.defer import Deferred
from twisted.logger import Logger

from battle.common.refusal import Refusal
from battle.common.side_thread import InThread
from battle.common.text import decode_text, printable
from battle.common.whole_file import blot_out, replace_file
from battle.rules.coop.boards import read_board
from battle.rules.coop.game import CoopGame, Victory
from battle.rules.coop.team import SHARE_SECONDS
from battle.rules.squares import Square

FILE_NAME = "game.json"
VERSION = 1

# The WebSocket protocol carries 32 bits. Accepting only half of that range leaves room to count up.
_GameNumber = Annotated[int, msgspec.Meta(ge=0, lt=2**31)]


@dataclass(frozen=True)
class SavedPlay:
    game: CoopGame | None = None
    shares: dict[str, float] = field(default_factory=dict)  # As `Team.shares` gives them.
    victories: list[Victory] = field(default_factory=list)  # Oldest first.
    last_credited: int = 0  # The wins up to this game are known to be in leaderboard.json.


class _Game(msgspec.Struct):
    number: _GameNumber
    board: list[str]
    shots: list[tuple[str, int, int]]


class _Win(msgspec.Struct):
    game: _Game
    winners: tuple[str, ...]
    untold: set[str]


class _Versioned(msgspec.Struct):
    version: Annotated[int, msgspec.Meta(ge=1)]


class _Document(_Versioned):
    game: _Game | None
    shares: dict[str, Annotated[float, msgspec.Meta(ge=0, le=SHARE_SECONDS)]]
    wins: list[_Win]
    last_credited: _GameNumber


class GameFile:
    _log = Logger()

    def __init__(self, in_thread: InThread, directory: Path) -> None:
        self.path = directory / FILE_NAME
        self._in_thread = in_thread

    def write(self, play: SavedPlay) -> Deferred[None]:
        game = None if play.game is None else _stored(play.game)
        wins = list(map(_stored_win, play.victories))
        data = msgspec.json.encode(_Document(VERSION, game, play.shares, wins, play.last_credited))
        return self._in_thread(partial(replace_file, self.path, [data, b"\n"]))

    def forget_wins(self) -> None:
        """Call this after a name has changed, since the stored form of each win is cached."""
        _stored_win.cache_clear()

    def erase_from_damaged(self, name: str) -> Deferred[None]:
        damaged = self.path.with_name(FILE_NAME + ".damaged")
        return self._in_thread(partial(blot_out, damaged, msgspec.json.encode(name)))

    def read(self) -> SavedPlay:
        """Read the saved game. A damaged file is moved aside, since one lost game is no reason to
        keep everyone out.
        """
        try:
            return self._read_or_move_aside()
        except FileNotFoundError:
            return SavedPlay()
        except OSError as error:
            raise Refusal("bad_game_file", f"Cannot use {self.path}: {error.strerror}.") from None

    def _read_or_move_aside(self) -> SavedPlay:
        try:
            text = decode_text(self.path.read_bytes())
            version = msgspec.json.decode(text, type=_Versioned).version
            if version == VERSION:
                return _restored(msgspec.json.decode(text, type=_Document))
        except (Refusal, msgspec.DecodeError, ValueError, RecursionError) as error:
            aside = self.path.replace(self.path.with_name(FILE_NAME + ".damaged"))
            self._log.warn(
                "{path} is damaged: {reason}. It is now {aside}, and a new co-op game will begin.",
                path=str(self.path),
                reason=printable(str(error)).rstrip("."),
                aside=aside.name,
            )
            return SavedPlay()
        raise Refusal(
            "bad_game_file",
            f"{self.path} has format version {version}, from a newer release; this one reads "
            f"version {VERSION}. Upgrade Battleship, or move the file away to begin a new game.",
        )


def _stored(game: CoopGame) -> _Game:
    shots = [(shooter, row, column) for shooter, (row, column), _ in game.shots]
    return _Game(game.number, game.secret_board().drawing, shots)


@lru_cache(maxsize=64)
def _stored_win(victory: Victory) -> _Win:
    """A win's stored form. It can be cached because only `untold` changes after the win, apart from
    a rename, and that set is shared and not copied.
    """
    return _Win(_stored(victory.game), victory.winners, victory.untold)


def _restored(document: _Document) -> SavedPlay:
    game = None if document.game is None else _replayed(document.game, won=False)
    victories = [
        Victory(_replayed(win.game, won=True), win.winners, win.untold) for win in document.wins
    ]
    numbers = [each.game.number for each in victories] + ([game.number] if game else [])
    if numbers != sorted(set(numbers)):
        raise ValueError("its games are out of order")
    for name in [*document.shares, *(name for each in victories for name in each.winners)]:
        _check_name(name)
    return SavedPlay(game, document.shares, victories, document.last_credited)


def _replayed(stored: _Game, *, won: bool) -> CoopGame:
    game = CoopGame(read_board("\n".join(stored.board).encode()), stored.number)
    for shooter, row, column in stored.shots:
        _check_name(shooter)
        if game.won or game.fire(shooter, Square(row, column)) is None:
            raise ValueError(f"game {game.number} has a shot that opens nothing")
    if game.won != won:
        raise ValueError(f"game {game.number} is {'not' if won else 'already'} won")
    return game


def _check_name(name: str) -> None:
    if not name.strip() or printable(name) != name:
        raise ValueError(f"{name!r} is not a name")
