import json

from twisted.trial.unittest import SynchronousTestCase

from battle.arena.questions import duel_question, gomoku_question, read_fleet, read_square
from battle.common.refusal import Refusal
from battle.rules.fleet.fleets import RULE_SETS

FIRE = duel_question("fire", RULE_SETS["classic"], ".o##" + "." * 96, [4], "m", 900)
DEPLOY = duel_question("deploy", RULE_SETS["arctic"], "." * 99 + "^", (), "m", 900)
ROWS = [{"row": row, "column": 0} for row in range(5)]


class QuestionTests(SynchronousTestCase):
    def test_version_1_of_the_line(self):
        self.assertEqual(
            FIRE.line(),
            b'{"version":1,"ask":"fire","rules":"classic","match":"m","timeLeftMs":900,'
            b'"ships":[5,4,3,3],"board":[".o##......"' + b',".........."' * 9 + b"]}\n",
        )

    def test_a_square(self):
        self.assertEqual(read_square(FIRE, '{ "column": 9, "row": 0, "why": "edge" }'), (0, 9))
        stone = gomoku_question("." * 225, "m", 900)
        self.assertEqual(read_square(stone, '{"row": 14, "column": 13}'), (14, 13))

    def test_each_bad_square_names_its_cause(self):
        for line, cause in {
            '{"row": 0, "column": 1}': '(A2), which holds "o" already',
            '{"row": -1, "column": 0}': "from 0 to 9",
            '{"row": 0, "column": 10}': "from 0 to 9",
            '{"row": 0, "col": 0}': "`column`",
            '{"row": true, "column": 0}': "got `bool`",
            "{'row': 0, 'column': 0}": "malformed",
            '{"row": 0, "x": ' + "[" * 4000: "was due",
            "thinking": "print anything else to stderr",
            "42": "print anything else to stderr",
        }.items():
            self.assertIn(cause, self.assertRaises(Refusal, read_square, FIRE, line).message)

    def test_a_fleet_is_optional(self):
        for line in ("{}", '{"row": 3, "column": 4}'):
            self.assertIsNone(read_fleet(DEPLOY, line))

    def test_a_fleet(self):
        ships = [{"row": 2, "column": 7, "vertical": True}, *ROWS[1:]]
        fleet = read_fleet(DEPLOY, json.dumps({"ships": ships}))
        self.assertEqual(fleet[:2], (((2, 7), (6, 7)), ((1, 0), (1, 3))))

    def test_each_bad_fleet_names_its_cause(self):
        for cause, answer in {
            "4 ships of 5": {"ships": ROWS[1:]},
            "overlaps": {"ships": [ROWS[1], *ROWS[1:]]},
            "iceberg at J10": {"ships": [*ROWS[:4], {"row": 9, "column": 9}]},
            "leaves the board": {"ships": [{"row": 10**30, "column": 0}, *ROWS[1:]]},
            "`fleet`": {"fleet": ROWS},
            "`down`": {"ships": [each | {"down": True} for each in ROWS]},
        }.items():
            refusal = self.assertRaises(Refusal, read_fleet, DEPLOY, json.dumps(answer))
            self.assertIn(cause, refusal.message)
