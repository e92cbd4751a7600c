"""Addresses, shots and scripts, as people write them."""

from twisted.trial.unittest import SynchronousTestCase

from battle.common.refusal import Refusal
from battle.coop.client.address import parse_address
from battle.coop.client.known_board import KnownBoard
from battle.coop.client.script import MAX_INPUT_LINE_LENGTH, split_lines
from battle.coop.client.typed import parse_shot


class AddressTests(SynchronousTestCase):
    def test_forms(self):
        forms = {
            "sea.example": "sea.example:9099",
            " sea.example:80 ": "sea.example:80",
            ":80": "localhost:80",
            "80": "localhost:80",
            "::1": "[::1]:9099",
            "[::1]": "[::1]:9099",
            "[::1]:80": "[::1]:80",
        }
        self.assertEqual({typed: str(parse_address(typed)) for typed in forms}, forms)

    def test_refusals(self):
        for typed in ("sea:0", "sea:65536", "sea:http", "sea:²", "a b", "http://sea", "[sea]:1"):
            self.assertIn(typed, self.assertRaises(Refusal, parse_address, typed).message)


class ShotTests(SynchronousTestCase):
    def test_forms(self):
        for typed in ("B3", "b 3", "2,3", "2 3", " 2 , 3 ", "b,3", "(2, 3)", "2\t3", "Ｂ３", "B03"):
            self.assertEqual(parse_shot(typed, KnownBoard()), (1, 2), typed)

    def test_typos(self):
        for typed in ("B", "23", "3B", "BB3", "B3 B4", "2 3 4", "-1 2", "B" + "9" * 5000):
            self.assertEqual(
                self.assertRaises(Refusal, parse_shot, typed, KnownBoard()).code, "bad_shot"
            )

    def test_the_edges_of_an_oblong_board(self):
        board = KnownBoard()
        board.begin(("X" * 26,) * 2)
        self.assertEqual(parse_shot("b26", board), (1, 25))
        for typed in ("C1", "A27", "A0", "0 1"):
            self.assertEqual(self.assertRaises(Refusal, parse_shot, typed, board).code, "off_board")


class ScriptTests(SynchronousTestCase):
    def test_any_encoding_and_line_end_in_any_pieces(self):
        for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"):
            for end in ("\n", "\r\n", "\r"):
                data = end.join(["Zoë", "2", "B3"]).encode(encoding)
                for pieces in ([data], [bytes([byte]) for byte in data]):
                    lines = list(filter(None, split_lines(iter(pieces))))
                    self.assertEqual(lines, ["Zoë", "2", "B3"], (encoding, end))

    def test_a_line_is_played_before_the_next_is_read(self):
        pieces = iter([b"ann\n", b"2\n"])
        self.assertEqual(next(split_lines(pieces)), "ann")
        self.assertEqual(list(pieces), [b"2\n"])

    def test_an_endless_line(self):
        lines = split_lines(iter(lambda: b"a" * MAX_INPUT_LINE_LENGTH, None))
        self.assertEqual(self.assertRaises(Refusal, next, lines).code, "long_line")
