import io
from contextlib import redirect_stderr, redirect_stdout

from twisted.trial.unittest import SynchronousTestCase

from battle.cli.fleet_arena import histogram, summary
from battle.cli.main import main


def arena(*words):
    with redirect_stdout(io.StringIO()) as out:
        main(["arena", *words])
    return [line for line in out.getvalue().splitlines() if not line.startswith("time")]


class Arena(SynchronousTestCase):
    def test_the_figures(self):
        self.assertEqual(
            list(summary([40, 42, 44, 54])),
            ["mean    45.00 ± 3.11 shots (standard error)", "median  43", "range   40 to 54"],
        )
        self.assertEqual(next(summary([40])), "mean    40.00 shots")

    def test_the_histogram(self):
        self.assertEqual(
            [line.split() for line in histogram([40, 41, 45, 54])],
            [
                ["36-40", "1", "#" * 25],
                ["41-45", "2", "#" * 50],
                ["46-50", "0"],
                ["51-55", "1", "#" * 25],
            ],
        )

    def test_a_seed_repeats_a_run(self):
        options = ("--rules", "arctic", "--level", "medium", "--games", "5")
        first = arena(*options, "--seed", "1")
        self.assertEqual(first[0], "medium on arctic, 5 games, seed 1")
        self.assertEqual(arena(*options, "--seed", "1"), first)
        self.assertNotEqual(arena(*options, "--seed", "2")[1:], first[1:])

    def test_no_games(self):
        with redirect_stderr(io.StringIO()) as errors:
            self.assertRaises(SystemExit, arena, "--games", "0")
        self.assertIn("--games", errors.getvalue())
