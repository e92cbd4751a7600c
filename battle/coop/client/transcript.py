"""The screen that only ever adds lines: for pipes, files and terminals that cannot redraw."""

import sys
from collections.abc import Callable
from typing import Any

from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from battle.common.text import printable
from battle.coop.client.drawing import DENSE, ROOMY, draw_board, draw_legend, draw_score
from battle.coop.client.known_board import KnownBoard
from battle.coop.client.replies import LeaderEntry, Lines
from battle.coop.client.screen import Stage, Tone

TONES = {Tone.PLAIN: "", Tone.HINT: "yellow", Tone.TROUBLE: "red"}
KEY = "bold cyan"
MENU = Text.assemble(("1", KEY), " Leaderboard   ", ("2", KEY), " Play   ", ("3", KEY), " Quit")
PROMPTS = {
    Stage.NAME: "Your name: ",
    Stage.MENU: "Choose: ",
    Stage.GAME: "Fire at (like B3, or exit): ",
}


class Output(Console):
    """Goes quiet when it cannot write: raising inside the reactor would skip the goodbye."""

    gone_quiet: Callable[[], object] | None = None
    _fault: OSError | None = None

    def print(self, *parts: Any, **options: Any) -> None:
        try:
            super().print(*parts, **options)
        except OSError as error:
            self._fault = error
            self.on_broken_pipe()

    def on_broken_pipe(self) -> None:
        """Stop printing because the reader has gone, as after `| head`. That is not an error."""
        self.quiet = True
        if self.gone_quiet is not None:
            self.gone_quiet()

    def raise_any_fault(self) -> None:
        if self._fault is not None:
            raise self._fault


def open_console() -> Output:
    """Standard output, with no escape code unless it is a terminal, and no markup ever."""
    return Output(force_terminal=sys.stdout.isatty(), markup=False, emoji=False, highlight=False)


class Transcript:
    def __init__(self, console: Console, *, typed_visibly: bool = False) -> None:
        """`typed_visibly` means that the terminal itself echoes what a person types."""
        self._console = console
        self._typed_visibly = typed_visibly
        self._prompt_open = False

    def ask(self, stage: Stage) -> None:
        if stage is Stage.MENU:
            self._print(Text(), MENU)
        self.close()
        self._console.print(Text(PROMPTS[stage], "bold"), end="", soft_wrap=True)
        self._prompt_open = True

    def echo(self, line: str) -> None:
        if not self._typed_visibly:
            self._write(Text(printable(line)))
        self._prompt_open = False

    def say(self, lines: Lines, tone: Tone = Tone.PLAIN) -> None:
        self._print(*(Text(line, TONES[tone]) for line in lines))

    def show_game(self, board: KnownBoard, news: Lines, caption: Lines) -> None:
        summary = Text("   ").join(part for part in (draw_score(board), draw_legend(board)) if part)
        self._print(*map(Text, news), Text(), *self._picture(board), summary, *map(Text, caption))

    def leave_game(self) -> None:
        """Nothing to do: a transcript cannot take back what it has printed."""

    def show_win(self, board: KnownBoard, lines: Lines) -> None:
        picture = [Text(), *self._picture(board)] if board.rows else []
        self._print(*picture, Text(), Text("Victory!", "bold green"), *map(Text, lines))

    def show_leaderboard(self, standings: tuple[LeaderEntry, ...], text: Lines) -> None:
        if standings:
            self._print(Text(), _table(standings), *map(Text, text))
        else:
            self._print(Text(), *map(Text, text or ["The leaderboard is empty."]))

    def show_farewell(self, lines: Lines) -> None:
        self.say(lines)

    def close(self) -> None:
        """Finish the line that a prompt has left open."""
        if self._prompt_open:
            self._prompt_open = False
            self._console.print()

    def _picture(self, board: KnownBoard) -> list[Text]:
        too_wide = self._console.is_terminal and ROOMY.width(board) > self._console.width
        return draw_board(board, DENSE if too_wide else ROOMY)

    def _print(self, *parts: RenderableType) -> None:
        self.close()
        self._write(*parts)

    def _write(self, *parts: RenderableType) -> None:
        for part in parts:
            self._console.print(part, soft_wrap=isinstance(part, Text))


def _table(standings: tuple[LeaderEntry, ...]) -> Table:
    table = Table(box=None, pad_edge=False)
    table.add_column("Name", overflow="fold")
    table.add_column("Wins", justify="right", no_wrap=True)
    table.add_column("Logins", justify="right", no_wrap=True)
    for name, wins, logins in standings:
        table.add_row(Text(name), str(wins), "-" if logins is None else str(logins))
    return table
