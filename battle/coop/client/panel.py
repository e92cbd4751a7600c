"""The part of the terminal that is redrawn during a game, fitted to the window."""

from collections import deque

from rich.console import Console
from rich.text import Text

from battle.coop.client.drawing import (
    ARRANGEMENTS,
    DENSE,
    GUTTER,
    draw_board,
    draw_legend,
    draw_score,
    side_by_side,
    width_of,
)
from battle.coop.client.known_board import KnownBoard

STORY_LINES = 30
_NOTICE_LINES = 5
_STORY_LINES_BELOW = 4
_SIDE_WIDTH = 40
_SIDE_LINES = 8
# Lines kept free under the board, for the score, a line of news and a notice.
_LEAST_LINES_BELOW = 3


class Panel:
    def __init__(self, board: KnownBoard) -> None:
        self.board = board
        self.story: deque[str] = deque(maxlen=STORY_LINES)
        self.fresh = 0
        self.notice: list[Text] = []

    def tell(self, news: tuple[str, ...]) -> None:
        self.story.extend(news)
        self.fresh = min(len(news), STORY_LINES)

    def draw(self, console: Console, width: int, height: int) -> list[Text]:
        """At most `height` lines, none wider than `width`."""
        notice = _wrapped(console, self.notice, width)[:_NOTICE_LINES]
        news = _wrapped(console, self._told()[len(self.story) - self.fresh :], width)
        # In a small window, everything else gives way to the latest words.
        words = len(notice) or min(len(news), _STORY_LINES_BELOW)
        picture = self._picture(width, height - max(words, _LEAST_LINES_BELOW))
        score, legend = draw_score(self.board), draw_legend(self.board)
        side_width = width - width_of(picture) - GUTTER
        if side_width >= _SIDE_WIDTH:
            room = max(len(picture), _SIDE_LINES) - 3
            side = [score, legend, Text(), *self._story(console, side_width, room)]
            lines = [*side_by_side(picture, side), *(notice or [Text()])]
        else:
            summary = Text("   ").join(part for part in (score, legend) if part)
            lines = picture
            if height > len(picture) + words:
                lines.append(summary if summary.cell_len <= width else score or legend)
            room = height - len(lines)
            if not notice and room > words:
                notice = [Text()]
            room = min(room - len(notice), _STORY_LINES_BELOW)
            lines += [*self._story(console, width, room), *notice]
        lines = [Text(), *lines][-height:]
        for line in lines:
            line.truncate(width)
        return lines

    def _picture(self, width: int, height: int) -> list[Text]:
        board = self.board
        narrow_enough = [
            arrangement for arrangement in ARRANGEMENTS if arrangement.width(board) <= width
        ] or [DENSE]
        for arrangement in narrow_enough:
            if arrangement.height(board) <= height:
                return draw_board(board, arrangement)
        picture = draw_board(
            board, min(narrow_enough, key=lambda arrangement: arrangement.height(board))
        )
        return [*picture[: max(height - 1, 0)], Text("Enlarge the window to see it all.", "yellow")]

    def _story(self, console: Console, width: int, height: int) -> list[Text]:
        """Always `height` lines, so that the prompt below stays where it is."""
        lines: list[Text] = []
        for told in reversed(self._told()):
            wrapped = list(told.wrap(console, width))
            if len(lines) + len(wrapped) > height:
                # Part of a sentence is shown only when there is nothing else to read.
                lines = lines or ([] if self.notice else wrapped[: max(height, 0)])
                break
            lines = wrapped + lines
        return lines + [Text() for _ in range(height - len(lines))]

    def _told(self) -> list[Text]:
        stale = len(self.story) - self.fresh
        return [Text(line, "dim" if index < stale else "") for index, line in enumerate(self.story)]


def _wrapped(console: Console, texts: list[Text], width: int) -> list[Text]:
    return [line for text in texts for line in text.wrap(console, width)]
