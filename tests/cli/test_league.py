import json
from pathlib import Path

from twisted.trial.unittest import SynchronousTestCase

from battle.arena import league, process
from battle.arena.league import League, LeagueGame
from battle.cli import arena as command
from battle.cli.intervals import is_clear_lead
from tests.arena.samples import FIRST_FREE, program
from tests.cli.test_gomoku_arena import arena


def huddled(top):
    """Fires from the top left, and keeps its ships in five rows from `top` down."""
    ships = [{"row": top + ship, "column": 0} for ship in range(5)]
    return program(deploy=f"print({json.dumps({'ships': ships})!r})")


def sitting(*entrants, rules="classic", games=4, seed="1", move_ms=1000):
    return league._sit(League(entrants, rules, games, move_ms, seed), 0, range(games))


class GameTests(SynchronousTestCase):
    def test_the_fleet_that_a_bot_places_is_the_one_fired_at(self):
        self.assertEqual([each.winner for each in sitting(huddled(0), huddled(5))], [1] * 4)

    def test_each_side_begins_equally_often(self):
        self.assertEqual([each.winner for each in sitting(huddled(0), huddled(0))], [0, 1, 0, 1])

    def test_a_seed_repeats_every_rule_set(self):
        for rules in ("arctic", "russian", "skirmish"):
            runs = [sitting("easy", "easy", rules=rules, games=12, seed=seed) for seed in "112"]
            self.assertEqual(runs[0], runs[1])
            self.assertNotEqual(runs[0], runs[2])

    def test_gomoku(self):
        outcomes = sitting(program(), "medium", rules="gomoku", games=2)
        self.assertEqual(outcomes, [LeagueGame(1, (0, 1), 1), LeagueGame(2, (1, 0), 1)])

    def test_a_fault_loses_that_game_alone(self):
        for wrong, report in [
            ("os._exit(3)", "ended with status 3"),
            ("""print('{"row": 10, "column": 0}')""", "chose row 10"),
        ]:
            ships = [{"row": 5 + ship, "column": 0} for ship in range(5)]
            faulty = program(
                f"{wrong} if position['match'] == '2' else {FIRST_FREE}",
                f"print({json.dumps({'ships': ships})!r})",
            )
            outcomes = sitting(faulty, huddled(0))
            self.assertEqual([each.winner for each in outcomes], [0, 1, 0, 0])
            self.assertRegex(outcomes[1].fault, rf'(?s)In match 2, the bot {report}.*"ask":"fire"')

    def test_a_hang_loses(self):
        self.patch(process, "PATIENCE_SECONDS", 0.05)
        (outcome,) = sitting("easy", program(deploy="pass"), games=1, move_ms=1)
        self.assertEqual(outcome.winner, 0)
        self.assertIn("gave no answer", outcome.fault)


class ReportTests(SynchronousTestCase):
    def test_standings_crosstable_and_faults(self):
        low, broken = huddled(5), program("os._exit(3)")
        bots = (word for each in (broken, low, huddled(0), low) for word in ("--bot", each))
        status, lines, _ = arena("--games 2 --json", *bots)
        report = json.loads(lines[0])
        self.assertEqual(
            [(row["rank"], row["name"], row["wins"], row["faults"]) for row in report["standings"]],
            [
                (1, f"{low} (1)", 5, 0),
                (1, f"{low} (2)", 5, 0),
                (3, huddled(0), 2, 0),
                (4, broken, 0, 6),
            ],
        )
        self.assertEqual(report["crosstable"][0], [None, 1, 2, 2])
        self.assertEqual((status, len(report["notSignificant"]), len(report["faults"])), (0, 3, 6))

    def test_levels_are_entrants(self):
        _, lines, _ = arena("--games 8 --seed 1 --level easy --bot Medium --bot medium")
        self.assertRegex(lines[5], r"^3 +0 +0 +16 +0 +0.0% +0.0% to 19.4% +easy$")
        self.assertIn("not significant", lines[-2])
        self.assertNotIn("easy", lines[-1])

    def test_what_cannot_be_played_is_refused(self):
        for options, cause in [
            ("--bot no-such-program --bot easy", "Cannot run"),
            ("--bot baseline --bot easy", "only --rules gomoku"),
            ("--level easy --json", "two entrants"),
        ]:
            status, _, errors = arena(options)
            self.assertEqual(status, 1)
            self.assertIn(cause, errors)

    def test_a_workbook_that_cannot_be_written_is_refused_before_any_game(self):
        self.patch(command, "play", lambda league: self.fail("The games were played."))
        folder = Path(self.mktemp(), "scores.xlsx")
        folder.mkdir(parents=True)
        status, _, errors = arena(f"--level easy --level medium --xlsx {folder}")
        self.assertEqual((status, errors), (1, f"battleship: Cannot write {folder}.\n"))

    def test_a_lead_is_clear_when_the_sign_test_says_so(self):
        """The exact two-sided p of 6-0 is 0.031, of 5-0 0.063, of 15-5 0.041 and of 14-6 0.115."""
        scores = (6, 0), (5, 0), (15, 5), (14, 6)
        clear = [is_clear_lead(won - lost, won + lost, 2) for won, lost in scores]
        self.assertEqual(clear, [True, False, True, False])
