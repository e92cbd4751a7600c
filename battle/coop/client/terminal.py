"""The screen for a person: a prompt that survives redraws, under a board drawn in place."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from prompt_toolkit import ANSI, PromptSession
from prompt_toolkit.filters import Condition
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.output import ColorDepth, create_output
from prompt_toolkit.output.vt100 import Vt100_Output
from rich.console import Console, RenderableType
from rich.text import Text

from battle.common.text import printable
from battle.coop.client.known_board import KnownBoard
from battle.coop.client.panel import Panel
from battle.coop.client.replies import LeaderEntry, Lines
from battle.coop.client.screen import Stage, Tone
from battle.coop.client.transcript import MENU, PROMPTS, TONES, Transcript

# However fast a big team fires, drawing leaves time to read the keyboard.
SECONDS_PER_REDRAW = 1 / 30


class Terminal(Transcript):
    """Greetings, leaderboards and won games scroll away above the prompt, as in a transcript."""

    def __init__(self, console: Console) -> None:
        super().__init__(console)
        self._stage: Stage | None = None
        self._panel: Panel | None = None
        self._panel_put_away = False
        self._drawn: tuple[tuple[int, int], ANSI] | None = None
        output = create_output()
        if isinstance(output, Vt100_Output):
            # Nothing here needs the cursor's position, and some terminals never tell it.
            output.enable_cpr = False
        self._prompt: PromptSession[None] = PromptSession(
            self._message, output=output, erase_when_done=True, color_depth=ColorDepth.DEPTH_8_BIT
        )
        self._app = self._prompt.app
        self._app.min_redraw_interval = SECONDS_PER_REDRAW

    async def read_keys(
        self, typed: Callable[[str | None], None], stop: Callable[[], None]
    ) -> None:
        """Runs on the asyncio loop until it is cancelled or the terminal goes away."""
        keys = KeyBindings()

        @keys.add("enter")
        def _(event: KeyPressEvent) -> None:
            text = event.current_buffer.text
            event.current_buffer.reset(append_to_history=True)
            event.current_buffer.load_history_if_not_yet_loaded()
            self._show_panel()
            for line in text.splitlines():
                typed(line)

        keys.add("c-c")(lambda _: stop())
        empty = Condition(lambda: not self._prompt.default_buffer.text)
        keys.add("c-d", filter=empty)(lambda _: typed(None))
        with suppress(asyncio.CancelledError, EOFError):
            await self._prompt.prompt_async(
                key_bindings=keys, handle_sigint=False, enable_suspend=True
            )

    def ask(self, stage: Stage) -> None:
        self._stage = stage
        self._redraw()

    def echo(self, line: str) -> None:
        if self._panel is not None:
            self._panel.notice = []
            self._show_panel()
        elif self._stage is not None:
            self._print(Text(PROMPTS[self._stage] + printable(line), "dim"))

    def say(self, lines: Lines, tone: Tone = Tone.PLAIN) -> None:
        if self._panel is None:
            super().say(lines, tone)
        else:
            self._panel.notice = [*self._panel.notice[-1:], Text(" ".join(lines), TONES[tone])]
            self._show_panel()

    def show_game(self, board: KnownBoard, news: Lines, caption: Lines) -> None:
        self._panel, self._stage = self._panel or Panel(board), Stage.GAME
        self._panel.tell(news + caption)
        self._redraw()

    def leave_game(self) -> None:
        self._panel, self._panel_put_away, self._stage = None, False, Stage.MENU

    def show_win(self, board: KnownBoard, lines: Lines) -> None:
        self.leave_game()
        super().show_win(board, lines)

    def show_leaderboard(self, standings: tuple[LeaderEntry, ...], text: Lines) -> None:
        super().show_leaderboard(standings, text)
        size = self._app.output.get_size()
        table_height = sum(len(Text(line).wrap(self._console, size.columns)) for line in text)
        table_height += len(standings) + 1
        if self._panel and table_height + len(self._lines(size.columns, size.rows)) > size.rows:
            # The board is hidden for now, or it would push the leaderboard off the top of the
            # window.
            self._panel_put_away = True

    def show_farewell(self, lines: Lines) -> None:
        self._panel = self._stage = None
        super().show_farewell(lines)

    def close(self) -> None:
        # The panel has just been erased, so print again any reason that the server gave for
        # leaving.
        notice = self._panel.notice if self._panel else []
        self._write(*(line for line in notice if line.style == TONES[Tone.TROUBLE]))

    def _print(self, *parts: RenderableType) -> None:
        if self._app.is_running:
            self._app.renderer.erase()
        for part in parts:
            # Unlike a transcript's, these lines are broken between words to fit the window.
            self._console.print(part)
        self._redraw()

    def _show_panel(self) -> None:
        self._panel_put_away = False
        self._redraw()

    def _redraw(self) -> None:
        self._drawn = None
        self._app.invalidate()

    def _message(self) -> ANSI:
        # The drawing is cached, since prompt_toolkit asks for it several times for each key
        # pressed.
        size = self._app.output.get_size()
        if self._drawn is None or self._drawn[0] != size:
            with self._console.capture() as captured:
                text = Text("\n").join(self._lines(size.columns, size.rows))
                self._console.print(text, end="", soft_wrap=True)
            self._drawn = size, ANSI(captured.get())
        return self._drawn[1]

    def _lines(self, width: int, height: int) -> list[Text]:
        if self._stage is None:
            return []
        prompt = Text(PROMPTS[self._stage], "bold")
        if self._panel_put_away:
            return [Text("Press Enter to see the board.", "dim"), prompt]
        if self._panel is not None:
            return [*self._panel.draw(self._console, width, max(height - 1, 1)), prompt]
        return [Text(), MENU, prompt] if self._stage is Stage.MENU else [prompt]
