import re
from itertools import product

from rich.console import Console
from rich.text import Text
from twisted.trial.unittest import SynchronousTestCase

from battle.coop.client.known_board import OUR_MARKS, KnownBoard
from battle.coop.client.panel import Panel


def panel_for(height, width):
    """Every cell is a miss, but for a hit just made in the far corner."""
    board = KnownBoard()
    board.meanings = dict(OUR_MARKS)
    rows = (" " * width,) * (height - 1)
    board.begin((*rows, " " * (width - 1) + "X"))
    board.update((*rows, " " * (width - 1) + "x"))
    panel = Panel(board)
    panel.tell(("An older line.",) * 40)
    panel.tell(("BEN FIRED.",))
    return panel


def drawn(panel, width=80, height=23):
    return [line.plain for line in panel.draw(Console(), width, height)]


class PanelTests(SynchronousTestCase):
    def test_the_story_stands_beside_a_small_board(self):
        lines = drawn(panel_for(7, 7))
        self.assertEqual(lines[1], "   1  2  3  4  5  6  7     Hits 1 of 12   Latest [G7]")
        self.assertEqual(lines[8], "G  o  o  o  o  o  o [X]    BEN FIRED.")

    def test_every_board_fits_80_by_24_whole_with_the_news_and_a_hint(self):
        for height in (1, 7, 19, 20, 21, 26):
            for width in (1, 7, 11, 12, 13, 26):
                panel = panel_for(height, width)
                panel.notice = [Text("A HINT.")]
                lines = drawn(panel)
                shown = "\n".join(lines).replace("An older line.", "")
                self.assertLessEqual(len(lines), 23)
                self.assertLessEqual(max(map(len, lines)), 80)
                # The legend's o makes up for the one cell that is a hit.
                self.assertEqual(shown.count("o") - shown.count(" of "), height * width, shown)
                self.assertRegex(shown, r"(?s)  1.*\nA .*BEN FIRED.*A HINT")

    def test_the_latest_shot_on_a_dense_board_is_marked_without_colour(self):
        lines = panel_for(26, 26).draw(Console(), 80, 23)
        marked = [
            line.plain[span.start : span.end]
            for line in lines
            for span in line.spans
            if "reverse" in span.style
        ]
        self.assertEqual(marked, ["X"])

    def test_40_by_12_cuts_neither_the_board_nor_a_message(self):
        for length, is_notice in product(range(1, 20), (True, False)):
            panel, words = panel_for(7, 7), [f"WORD{number}" for number in range(length)]
            if is_notice:
                panel.notice = [Text(" ".join(words))]
            else:
                panel.tell((" ".join(words),))
            lines = drawn(panel, 40, 11)
            shown = "\n".join(lines)
            self.assertEqual(re.findall(r"WORD\d+", shown), words)
            self.assertEqual(set(re.findall(r"\b[A-G] ", shown)), {f"{row} " for row in "ABCDEFG"})
            self.assertLessEqual(len(lines), 11)

    def test_a_small_window_says_so(self):
        self.assertIn("Enlarge the window to see it all.", drawn(panel_for(26, 26), 50, 14))
        for width, height in ((1, 1), (10, 3), (200, 2)):
            lines = drawn(panel_for(26, 26), width, height)
            self.assertLessEqual(len(lines), height)
            self.assertLessEqual(max(map(len, lines)), width)
