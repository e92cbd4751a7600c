import json
import shlex
from shutil import which
from unittest import skipUnless

from twisted.trial.unittest import SynchronousTestCase

from battle.arena import process
from battle.cli import bot_arena
from battle.rules.fleet.fleets import RULE_SETS
from tests.arena.samples import DOCS, EXAMPLE, FIRST_FREE, program
from tests.cli.test_gomoku_arena import arena

QUICK = "--games 2 --seed 1 --level easy"


class MeasuringTests(SynchronousTestCase):
    def test_the_example_plays_every_rule_set(self):
        for options in (*(f"{each} {QUICK}" for each in RULE_SETS), "gomoku --games 2"):
            status, lines, errors = arena(f"--rules {options} --bot", EXAMPLE)
            self.assertEqual((status, errors), (0, ""))
            self.assertIn("2 games", "".join(lines))

    @skipUnless(which("javac"), "needs a JDK")
    def test_the_java_example(self):
        self.patch(process, "PATIENCE_SECONDS", 60)
        status, _, errors = arena(f"{QUICK} --bot", shlex.join(["java", str(DOCS / "MyBot.java")]))
        self.assertEqual((status, errors), (0, ""))

    def test_the_levels_meet_the_bots_own_fleets(self):
        self.patch(bot_arena, "FLEETS_COMPARED", 2)
        _, lines, _ = arena("--games 3 --seed 1 --bot", program())
        heading, *rows = lines[-5:]
        self.assertEqual(heading, "Mean shots on the first 2 fleets")
        for row, player in zip(rows, ("yours", "easy", "medium", "hard"), strict=True):
            choice = ("--bot", program()) if player == "yours" else ("--level", player)
            mean = arena("--games 2 --seed 1", *choice)[1][1].split()[1]
            self.assertEqual(row.split()[:2], [player, mean])
        _, lines, _ = arena("--games 3 --level easy --bot", program())
        self.assertEqual(lines[-3], "Mean shots on the same 3 fleets")

    def test_the_comparison(self):
        compare = bot_arena.comparison
        quick, slow, mixed = [40, 60] * 25, [43, 77] * 25, [34, 68] * 25
        self.assertEqual(compare(quick, slow), "yours needs 10.00 ± 1.96 fewer (95%)")
        self.assertEqual(compare(slow, quick), "yours needs 10.00 ± 1.96 more (95%)")
        self.assertEqual(compare(quick, mixed), "too close to call: 1.00 ± 1.96 fewer (95%)")
        self.assertEqual(compare(quick[:29], slow[:29]), "")

    def test_the_interval_spans_two_standard_errors_each_way(self):
        _, lines, _ = arena("--games 30 --seed 1 --level medium --bot", program())
        mean, _, error = lines[1].split()[1:4]
        low, _, high = lines[4].split()[1:4]
        self.assertApproximates(float(low), float(mean) - 1.96 * float(error), 0.03)
        self.assertApproximates(float(high), float(mean) + 1.96 * float(error), 0.03)

    def test_untidy_answers_are_read_as_tidy_ones(self):
        untidy = program(
            f"print(end='\\ufeff\\r\\n  '); {FIRST_FREE[:-1]}, end=' \\r\\n')", "print(' {} \\r')"
        )
        self.assertEqual(*(arena(f"{QUICK} --bot", each)[1][1] for each in (untidy, program())))


class FaultTests(SynchronousTestCase):
    def fault(self, command, options=QUICK):
        """What the bot did, and the position that it was given."""
        status, _, errors = arena(f"{options} --bot", command)
        self.assertEqual(status, 1)
        self.assertNotIn("\x1b", errors)
        return errors.splitlines()[0], json.loads(errors.splitlines()[-1])

    def test_a_crash(self):
        what, position = self.fault(program(f"os._exit(3) if 'x' in marks else {FIRST_FREE}"))
        self.assertIn("In match 1, the bot ended with status 3", what)
        self.assertEqual("".join(position["board"]).count("x"), 1)

    def test_a_hang(self):
        self.patch(process, "PATIENCE_SECONDS", 0.05)
        what, position = self.fault(program(deploy="pass"), "--move-ms 1")
        self.assertIn("gave no answer", what)
        self.assertEqual(position["ask"], "deploy")

    def test_a_stray_print(self):
        what, position = self.fault(program(rf"print('hm\x1b[2J'); {FIRST_FREE}"))
        self.assertRegex(what, 'printed "hm.*to stderr')
        self.assertEqual(position["ask"], "fire")

    def test_a_flood(self):
        self.assertIn('printed "y"', self.fault("yes")[0])

    def test_an_illegal_shot_stone_or_fleet(self):
        stubborn = program("""print('{"row": 0, "column": 1}')""")
        for options in (QUICK, "--rules gomoku --seed 1"):
            what, position = self.fault(stubborn, options)
            self.assertIn("chose row 0, column 1 (A2)", what)
            self.assertNotEqual(position["board"][0][1], ".")
        self.assertIn("0 ships of 5", self.fault(program(deploy="""print('{"ships": []}')"""))[0])
