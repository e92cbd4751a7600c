import io
import json
import sys
import tempfile
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

from twisted.trial.unittest import SynchronousTestCase

from battle.cli.layout import MAX_FILE_BYTES
from battle.cli.main import main
from tests.web.test_layouts import GRID, LIST, SEEDED_RUSSIAN, SHOTS


class Layout(SynchronousTestCase):
    def layout(self, *words, stdin=""):
        self.patch(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        out, errors = io.TextIOWrapper(io.BytesIO()), io.StringIO()
        with redirect_stdout(out), redirect_stderr(errors):
            status = main(["layout", *words])
        return status, out.buffer.getvalue().decode("latin-1"), errors.getvalue()

    def test_generate_deals_as_the_server_does(self):
        self.assertEqual(self.layout("generate", "--seed", "1"), (0, SEEDED_RUSSIAN, ""))
        self.assertTrue(self.layout("generate", "--format", "image")[1].startswith("\x89PNG"))
        _, printed, _ = self.layout("generate", "--rules=Classic", "--format=grid", "--json")
        self.assertEqual("".join(json.loads(printed)["grid"]).count("#"), 17)

    def test_validate_gives_a_status_and_reasons(self):
        self.assertEqual(self.layout("validate", stdin=GRID), (0, "true\n", ""))
        reason = "line 9: The fleet lacks 1 ship of length 1 (Submarine).\n"
        self.assertEqual(self.layout("validate", "-", stdin=LIST[14:]), (1, "false\n", reason))

    def test_replay_reads_a_file(self):
        path = Path(self.enterContext(tempfile.TemporaryDirectory()), "game.txt")
        self.assertIn("No such file", self.layout("replay", str(path))[2])
        path.write_text(LIST + SHOTS)
        self.assertIn("Damaged:\n{{9 0} {9 1}}\n", self.layout("replay", str(path))[1])

    def test_too_much_input(self):
        status, _, errors = self.layout("validate", stdin=LIST + " " * MAX_FILE_BYTES)
        self.assertEqual((status, "too large" in errors), (1, True))
