import subprocess
import sys
from contextlib import redirect_stdout
from io import BytesIO, StringIO, TextIOWrapper
from itertools import count
from random import Random

from twisted.trial.unittest import SynchronousTestCase

from battle.arena.gomocup.brain import Brain
from battle.arena.lines import LONGEST_LINE, read_lines
from battle.cli import gomocup
from tests.bots.gomoku.plain import drawn_game
from tests.live.daemon import BATTLESHIP

# Our four along the top row, closed on the left: only 5,0 wins.
WIN_IN_ONE = "BOARD\n0,0,2\n1,0,1\n2,0,1\n3,0,1\n4,0,1\nDONE\n"
QUIET = "BOARD\n7,7,2\n8,8,1\n6,8,2\nDONE\n"


class Trickle(BytesIO):
    def read1(self):
        return self.read(1)


def answers(text, level="medium", clock=lambda: 0, stream=BytesIO):
    return list(Brain(level, Random(0), clock).converse(read_lines(stream(text.encode()))))


def kinds(text):
    return [answer.split()[0] for answer in answers(text)]


class ProtocolTests(SynchronousTestCase):
    def test_a_game_begins_in_the_centre_and_again_after_restart(self):
        self.assertEqual(answers("START 15\nBEGIN\nRESTART\nBEGIN\n"), ["OK", "7,7", "OK", "7,7"])

    def test_x_is_the_column_and_turn_is_the_enemys_stone(self):
        text = "START 15\nBOARD\n0,9,1\n1,9,2\n2,9,2\n9,1,1\n10,1,1\n11,1,1\n12,1,1\n8,1,2\nDONE\n"
        self.assertEqual(answers(text)[1], "13,1")
        text = (
            "START 15\nBOARD\n0,9,2\n1,9,2\n2,9,2\n14,0,2\n14,1,2\n14,2,2\n14,3,2\nDONE\nTURN 3,9"
        )
        self.assertEqual(answers(text), ["OK", "14,4", "4,9"])

    def test_text_as_managers_and_people_send_it(self):
        clean = f"START 15\nINFO timeout_turn 100\n{WIN_IN_ONE}"
        for text in (
            clean.replace("\n", "\r\n"),
            clean.replace("\n", "\r"),
            clean.replace("\n", " \n\n\t"),
            clean.replace(",", " , ").replace(" ", "\t "),
            clean.lower(),
            clean.rstrip(),
            f"\ufeff{clean}",
        ):
            for stream in (BytesIO, Trickle):
                self.assertEqual(answers(text, stream=stream), ["OK", "5,0"], repr(text))

    def test_other_sizes_are_errors(self):
        for start in ("START 27", "START 4", "START", "START x", "RECTSTART 15,20"):
            self.assertEqual(kinds(f"{start}\nBEGIN\nRESTART\n"), ["ERROR"] * 3)
        self.assertEqual(answers("START 99\nRECTSTART 15,15\nBEGIN")[1:], ["OK", "7,7"])

    def test_gomocups_board_has_20_points_a_side(self):
        self.assertEqual(answers("START 20\nBEGIN\nRESTART\nBEGIN")[1::2], ["10,10", "10,10"])
        self.assertEqual(kinds("START 20\nTURN 20,0\nSTART 15\nTURN 19,0"), ["OK", "ERROR"] * 2)

    def test_a_win_in_the_far_corner_of_each_size(self):
        for size in (5, 15, 20, 26):
            edge = size - 1
            for line in ("{0},{1}", "{1},{0}", "{0},{0}"):
                four = [f"{line.format(at, edge)},1" for at in range(edge - 4, edge)]
                closed = [f"{line.format(edge - 5, edge)},2"] if size > 5 else []
                text = "\n".join([f"START {size}", "BOARD", *four, *closed, "DONE"])
                self.assertEqual(answers(text), ["OK", f"{edge},{edge}"])

    def test_a_dead_stone_is_not_played_on_and_helps_nobody(self):
        enemy_four = "0,9,2\n1,9,2\n2,9,2\n3,9,2"
        for ours in ("0,0,1\n1,0,1\n2,0,1\n3,0,3", "0,0,1\n1,0,1\n2,0,1\n3,0,1\n4,0,3"):
            text = f"START 20\nINFO rule 2\nBOARD\n{ours}\n{enemy_four}\nDONE\nTURN 3,0"
            self.assertEqual(kinds(text), ["OK", "4,9", "ERROR"])
        open_three = "5,5,1\n6,5,1\n7,5,1\n3,5,2"
        text = f"START 20\nBOARD\n{open_three}\n{enemy_four[:-1]}3\nDONE"
        self.assertEqual(answers(text), ["OK", "8,5"])

    def test_a_board_that_never_ends_gets_one_error(self):
        self.assertEqual(kinds("START 5\nBOARD\n" + "1,1,1\n" * 2000 + "DONE"), ["OK", "ERROR"])

    def test_a_bad_turn_changes_nothing(self):
        for turn in ("15,0", "-1,3", "7", "a,b", "1,2,3", "", "1_0,2", "9" * 5000 + ",1"):
            self.assertEqual(kinds(f"START 15\nTURN {turn}\nBEGIN"), ["OK", "ERROR", "7,7"])
        self.assertIn("7,7", answers("START 15\nBEGIN\nTURN 7,7")[2])

    def test_a_bad_board_gets_one_error_and_changes_nothing(self):
        for line in ("1,1,2", "15,1,1", "2,2,4", "2,2", "what"):
            text = f"START 15\nBOARD\n1,1,1\n{line}\n3,3,2\nDONE\nBEGIN"
            self.assertEqual(kinds(text), ["OK", "ERROR", "7,7"])

    def test_a_board_replaces_the_game(self):
        self.assertEqual(answers("START 15\nTURN 7,7\nBOARD\nDONE")[2], "7,7")

    def test_a_full_board_is_an_error(self):
        stones = [f"{x},{y},{1 + turn % 2}" for turn, (y, x) in enumerate(drawn_game())]
        self.assertEqual(kinds("\n".join(["START 15", "BOARD", *stones, "DONE"])), ["OK", "ERROR"])

    def test_takeback(self):
        text = "START 15\nBEGIN\nTAKEBACK 7,7\nTAKEBACK 7,7\nBEGIN"
        self.assertEqual(kinds(text), ["OK", "7,7", "OK", "ERROR", "7,7"])

    def test_info_is_never_answered(self):
        text = "INFO\nINFO folder C:\\a b\nINFO timeout_turn soon\nINFO max_memory 1\nINFO rule 0\n"
        self.assertEqual(answers(f"{text}START 15\nBEGIN"), ["OK", "7,7"])

    def test_another_rule_gets_one_warning(self):
        text = f"START 15\nINFO rule 4\n{WIN_IN_ONE}{WIN_IN_ONE}"
        self.assertEqual(kinds(text), ["OK", "MESSAGE", "5,0", "5,0"])

    def test_unknown_commands(self):
        self.assertEqual(kinds("SWAP2BOARD\nSTART 15"), ["UNKNOWN", "OK"])
        self.assertNotIn("\x1b", answers("\x1b[2J")[0])

    def test_about(self):
        self.assertRegex(answers("ABOUT")[0], r'^name="battleship-medium", version="\d[^"]*"$')

    def test_end_is_silent_even_within_a_board(self):
        self.assertEqual(answers("START 15\nBOARD\n1,1,1\nend\nDONE\nBEGIN"), ["OK"])

    def test_an_endless_line_is_cut(self):
        lines = read_lines(BytesIO(b"x" * 100_000 + b"\nEND"))
        self.assertEqual(list(map(len, lines)), [LONGEST_LINE, 3])

    def test_the_command_itself(self):
        engine = subprocess.run(
            [BATTLESHIP, "gomocup", "--level", "Hard"],
            input=f"START 15\r\n\xff\r\n{WIN_IN_ONE}END\r\n".encode("latin-1"),
            capture_output=True,
            check=True,
        )
        self.assertRegex(engine.stdout, rb"^OK\nUNKNOWN .*\n5,0\n$")

    def test_as_pbrain_battleship_it_needs_no_subcommand(self):
        self.patch(sys, "argv", ["pbrain-battleship", "--level", "medium"])
        self.patch(sys, "stdin", TextIOWrapper(BytesIO(b"START 20\r\nBEGIN\r\nEND\r\n")))
        with redirect_stdout(StringIO()) as output:
            self.assertEqual(gomocup.main(), 0)
        self.assertEqual(output.getvalue(), "OK\n10,10\n")


class TimeTests(SynchronousTestCase):
    def ms_taken(self, info, moves=1):
        """On a clock that moves 50 ms whenever it is read."""
        readings = count()
        answers(f"START 15\n{info}\n{QUIET * moves}", "hard", lambda: next(readings) * 0.05)
        return (next(readings) - 1) * 50

    def test_a_second_by_default(self):
        self.assertTrue(800 <= self.ms_taken("") < 1000)

    def test_the_time_for_a_turn_is_used_and_kept_to(self):
        self.assertTrue(1700 <= self.ms_taken("INFO timeout_turn 2000") < 2000)

    def test_no_time_means_at_once(self):
        self.assertLessEqual(self.ms_taken("INFO timeout_turn 0"), 50)

    def test_no_match_time_means_no_limit(self):
        self.assertEqual(self.ms_taken("INFO timeout_match 0"), self.ms_taken(""))

    def test_what_is_left_of_the_match_is_shared_out(self):
        for key in ("time_left", "timeout_match"):
            self.assertTrue(
                300 <= self.ms_taken(f"INFO timeout_turn 30000\nINFO {key} 8000") <= 400
            )

    def test_it_counts_the_match_time_down_by_itself(self):
        info = "INFO timeout_match 8000"
        self.assertLess(self.ms_taken(info, moves=12), 11 * self.ms_taken(info))
