"""A bot against the server's messages, in orders that a live test cannot choose."""

import json
import tempfile
from pathlib import Path
from random import Random

from twisted.trial.unittest import SynchronousTestCase

from battle.arena.online import BotPlan, OnlineBot, Setback
from battle.arena.questions import read_fleet
from battle.arena.tokens import TokenFile
from battle.common.refusal import Refusal
from battle.rules.squares import Square

QUEUE = {"quickMatch": {"rules": "gomoku"}}
JOIN = {"tournament": {"id": "T", "withdrawAndJoin": {}}}
STONE = {"move": {"state": 4, "stone": {"row": 2, "column": 3}}}
SHIPS = [{"row": 0, "column": column, "vertical": True} for column in range(4)]


class Recorder:
    def __init__(self):
        self.questions = []

    def square(self, question, seconds):
        self.questions.append(question)
        return Square(2, 3)

    def fleet(self, question, seconds):
        return read_fleet(question, json.dumps({"ships": SHIPS}))


def welcome(seated=False):
    return {"welcome": {"token": "secret", "name": "mine", "seated": seated}}


def room(rules="gomoku", **match):
    usual = {"id": "m", "state": 4, "first": 0, "toMove": [1], "timeLeftMs": 900}
    view = {"gomoku": {"board": "bwb" + "." * 222}} if rules == "gomoku" else {}
    seats = [{"name": "other"}, {"name": "mine"}]
    return {"room": {"you": 1, "rules": rules, "seats": seats, "match": usual | view | match}}


def tournament(phase, status="in"):
    standings = [{"number": 1, "status": status, "rank": 1, "points": 2.5}]
    return {"tournament": {"title": "Cup", "phase": phase, "you": 1, "standings": standings}}


def error(code):
    return {"error": {"code": code, "message": "Why."}}


def left(reason):
    return {"left": {"reason": reason}}


WON = room(toMove=[], result={"winner": 1, "reason": "five"})


class OnlineTests(SynchronousTestCase):
    def start(self, **plan):
        path = Path(self.enterContext(tempfile.TemporaryDirectory())) / "tokens"
        self.program, self.said = Recorder(), []
        self.bot = OnlineBot(
            self.program,
            BotPlan("mine", QUEUE, **plan),
            TokenFile(path, "here"),
            Random(0),
            self.said.append,
        )

    setUp = start

    def replies(self, *messages):
        return [reply for message in messages for reply in self.bot.replies_to(message)]

    def test_it_declares_itself_and_starts_anew_when_forgotten(self):
        first = self.bot.hello()
        self.assertIs(first["hello"]["bot"], True)
        self.replies(welcome())
        self.assertEqual(self.bot.hello()["hello"], first["hello"] | {"token": "secret"})
        self.assertEqual(self.replies(error("unknown_token")), [first])

    def test_a_name_that_was_given_replaces_the_tokens_once(self):
        known = {"welcome": {"token": "secret", "name": "old", "seated": True}}
        self.assertEqual(self.replies(known), [])
        self.start(renames=True)
        self.assertEqual(self.replies(known, known), [{"rename": {"name": "mine"}}])

    def test_its_own_stones_are_x_in_either_colour(self):
        self.replies(room(), room(first=1, state=5))
        self.assertEqual([each.board[0][:4] for each in self.program.questions], ["oxo.", "xox."])

    def test_it_moves_once_a_turn_and_again_on_a_new_connection(self):
        self.assertEqual(self.replies(room(toMove=[0], state=3), room(), room()), [STONE])
        self.assertEqual(self.replies(welcome(seated=True), room()), [STONE])

    def test_its_own_fleet_is_sent_once(self):
        duel = {"deploying": True, "waters": [{}, {"contents": "." * 100}]}
        replies = self.replies(room("skirmish", duel=duel), room("skirmish", duel=duel, state=5))
        self.assertEqual(replies, [{"move": {"state": 4, "deploy": {"ships": SHIPS}}}])

    def test_it_queues_once_after_each_game_until_it_has_played_enough(self):
        self.start(games=2)
        replies = self.replies(welcome(), room(), WON, WON, left("left"))
        self.assertEqual((replies, self.bot.is_done), ([QUEUE, STONE, QUEUE], False))
        replies = self.replies(room(id="n", toMove=[0]), room(id="n", result={"reason": "draw"}))
        self.assertEqual((replies, self.bot.is_done), ([], True))

    def test_only_this_runs_games_count_also_one_that_ended_while_cut_off(self):
        self.start(games=1)
        self.assertEqual(self.replies(welcome(seated=True), WON), [QUEUE])
        self.replies(room(), welcome(seated=True), WON)
        self.assertEqual((self.said[-1], self.bot.is_done), ("Won match m (five).", True))

    def test_it_gives_up_an_earlier_runs_wait_and_renews_its_own(self):
        waiting = {"room": {"you": 0, "snapshot": True}}
        self.assertEqual(self.replies(welcome(seated=True), waiting), [{"leave": {}}])
        self.assertEqual(self.replies(left("left"), waiting, left("idle")), [QUEUE, QUEUE])

    def test_in_a_tournament_it_only_joins_and_moves_and_plays_its_last_game_out(self):
        self.start(tournament="T")
        replies = self.replies(welcome(), tournament("open"), left("summoned"), room())
        self.assertEqual(replies, [JOIN, STONE])
        self.replies(tournament("finished"))
        self.assertIn("Cup is over: place 1 of 1, points 2.5.", self.said)
        self.assertFalse(self.bot.is_done)
        self.assertEqual((self.replies(WON), self.bot.is_done), ([], True))

    def test_being_too_late_or_removed_ends_it(self):
        self.start(tournament="T")
        self.assertRaises(Refusal, self.replies, error("wrong_phase"))
        self.assertEqual(self.replies(tournament("running"), error("wrong_phase")), [])
        self.assertRaises(Refusal, self.replies, tournament("running", "removed"))

    def test_errors_are_passed_over_retried_or_final(self):
        self.assertEqual(self.replies(error("stale_move")), [])
        self.assertRaises(Setback, self.replies, error("storage_failed"))
        self.assertRaises(Refusal, self.replies, error("revoked"))
