import tempfile
from pathlib import Path

from twisted.trial.unittest import SynchronousTestCase

from battle.arena.tokens import MAX_FILE_BYTES, TokenFile
from battle.common.refusal import Refusal

VERSION_1 = '{"version":1,"tokens":{"ws://here/ws":"secret"}}\n'


class TokenTests(SynchronousTestCase):
    def setUp(self):
        self.path = Path(self.enterContext(tempfile.TemporaryDirectory())) / "bot.json"

    def test_each_server_has_its_own_in_a_private_file(self):
        path = self.path.parent / "new" / "bot.json"
        here, there = TokenFile(path, "here"), TokenFile(path, "there")
        here.keep("one")
        there.keep("two")
        tokens = [TokenFile(path, server).token for server in ("here", "there", "elsewhere")]
        self.assertEqual(tokens, ["one", "two", ""])
        self.assertEqual(path.stat().st_mode & 0o777, 0o600)

    def test_version_1_as_editors_save_it(self):
        for encoding in ("utf-8", "utf-8-sig", "utf-16"):
            self.path.write_text(VERSION_1, encoding, newline="\r\n")
            self.assertEqual(TokenFile(self.path, "ws://here/ws").token, "secret")

    def test_another_kind_of_file_is_refused_and_kept(self):
        for text in ("notes", VERSION_1.replace("1", "2"), VERSION_1 + " " * MAX_FILE_BYTES):
            self.path.write_text(text)
            refusal = self.assertRaises(Refusal, TokenFile, self.path, "here")
            self.assertIn(str(self.path), refusal.message)
            self.assertEqual(self.path.read_text(), text)
