"""The arena's end of the Gomocup protocol, against small programs that break it."""

import os
import select
import shlex
import sys
import tempfile
from pathlib import Path

from twisted.trial.unittest import SynchronousTestCase

from battle.arena import process
from battle.arena.gomocup import engine
from battle.common.refusal import Refusal
from battle.rules.gomoku.board import GomokuBoard
from battle.rules.squares import Square

OPENING = [Square(7, 7), Square(1, 2), Square(3, 4)]


def program(on_move, on_start="print('OK')"):
    source = f"""
import os, sys
for line in sys.stdin:
    if line.startswith("START"): {on_start}
    if line.startswith(("DONE", "TURN")): {on_move}
"""
    return shlex.join([sys.executable, "-uSc", source])


class EngineTests(SynchronousTestCase):
    def first_move(self, command):
        with engine.running_engine(command, 1) as move:
            return move(GomokuBoard(OPENING))

    def complaint(self, command):
        return self.assertRaises(Refusal, self.first_move, command).message

    def test_what_an_engine_is_told(self):
        heard = Path(self.enterContext(tempfile.TemporaryDirectory())) / "heard"
        script = f"tee {heard} | {program('print(len(line), 0, sep=chr(44))')}"
        board = GomokuBoard(OPENING)
        with engine.running_engine(shlex.join(["sh", "-c", script]), 250) as move:
            board.place(move(board))
            board.place(Square(9, 12))
            move(board)
        self.assertEqual(
            heard.read_bytes().decode().split("\r\n"),
            [
                *("START 15", "INFO timeout_turn 250", "INFO timeout_match 0", "INFO rule 0"),
                *("BOARD", "7,7,2", "2,1,1", "4,3,2", "DONE", "TURN 12,9", "END", ""),
            ],
        )

    def test_remarks_and_untidy_text_are_passed_over(self):
        command = program(r"print('MESSAGE hi\r\n\r\ndebug 1,1\r\n 5, 6 \r')", "print('ok')")
        self.assertEqual(self.first_move(command), (6, 5))

    def test_a_suggestion_is_taken(self):
        script = "read a; echo OK; grep -qm1 DONE; echo SUGGEST 5,6; read a b; echo $b"
        self.assertEqual(self.first_move(shlex.join(["sh", "-c", script])), (6, 5))

    def test_a_command_that_cannot_run(self):
        self.assertIn("No such file", self.complaint("/nonexistent/engine"))
        self.assertIn("empty", self.complaint(" "))
        self.assertIn("No closing quotation", self.complaint("'engine"))

    def test_an_engine_that_refuses_the_size(self):
        command = program("pass", "print('ERROR 20 only')")
        self.assertIn('answered START 15 with "ERROR 20 only"', self.complaint(command))

    def test_a_crash(self):
        self.assertIn("status 3 before it answered BOARD", self.complaint(program("os._exit(3)")))

    def test_silence(self):
        self.patch(process, "PATIENCE_SECONDS", 0.05)
        self.assertIn("did not answer START 15", self.complaint(program("pass", "pass")))

    def test_cheating(self):
        self.assertIn("2,1. There is a stone on B3", self.complaint(program("print('2,1')")))
        self.assertIn("15,0. There is no point", self.complaint(program("print('15,0')")))

    def test_nonsense_is_quoted_harmlessly(self):
        complaint = self.complaint(program(r"print('\x1b[2J' * 5000)"))
        self.assertIn("when a move was due", complaint)
        self.assertNotIn("\x1b", complaint)
        self.assertLess(len(complaint), 150)

    def test_what_an_engine_started_ends_with_it(self):
        pipe = Path(self.enterContext(tempfile.TemporaryDirectory())) / "pipe"
        os.mkfifo(pipe)
        reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
        self.addCleanup(os.close, reader)
        script = f"exec 3>{pipe}; sleep 60 & exec {program('print(0, 0, sep=chr(44))')}"
        self.first_move(shlex.join(["sh", "-c", script]))
        # The pipe reads as ended only once `sleep` has let go of it too.
        self.assertEqual(select.select([reader], [], [], 30)[0], [reader])
