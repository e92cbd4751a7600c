"""What the session needs from a terminal, or from a stand-in for one."""

from enum import Enum, auto
from typing import Protocol

from battle.coop.client.known_board import KnownBoard
from battle.coop.client.replies import LeaderEntry, Lines


class Stage(Enum):
    NAME = auto()
    MENU = auto()
    GAME = auto()


class Tone(Enum):
    PLAIN = auto()
    HINT = auto()
    TROUBLE = auto()


class Screen(Protocol):
    def ask(self, stage: Stage) -> None:
        """The next line will be read as an answer at this stage."""

    def echo(self, line: str) -> None:
        """This line is being played now."""

    def say(self, lines: Lines, tone: Tone = Tone.PLAIN) -> None: ...

    def show_game(self, board: KnownBoard, news: Lines, caption: Lines) -> None:
        """`news` adds to the story of the game; `caption` replaces the last one."""

    def leave_game(self) -> None:
        """The game on the screen is out of date."""

    def show_win(self, board: KnownBoard, lines: Lines) -> None: ...

    def show_leaderboard(self, standings: tuple[LeaderEntry, ...], text: Lines) -> None: ...

    def show_farewell(self, lines: Lines) -> None: ...
