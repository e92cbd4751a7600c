from twisted.internet.defer import Deferred, fail, succeed

from battle.common.refusal import Refusal
from battle.rules.fleet.fleets import RULE_SETS
from tests.matches.rooms.harness import InlinePool, RoomsTestCase


def bot_shots(client):
    return sum(entry["seat"] == 1 and "shot" in entry for entry in client.match["log"])


class BotTests(RoomsTestCase):
    def against_bot(self, world, rules="classic", level="easy"):
        """Until the player's first shot is due."""
        ann = world.player()
        ann.send(playBot={"rules": rules, "level": level})
        ann.play_suggestion()
        while not ann.to_move:
            world.wait(0.5)
        return ann

    def with_brain(self, brain):
        """A match in which `brain` is about to be asked for the bot's shot."""
        world = self.make_world()
        ann = self.against_bot(world)
        world.lobby.games["classic"].bot_move = lambda *_: brain()
        ann.play_suggestion()
        return world, ann

    def test_a_match_is_played_out_in_every_rule_set_and_counted_apart(self):
        for rules, level in zip(RULE_SETS, ("easy", "medium", "hard", " Medium"), strict=True):
            ann = self.against_bot(self.world, rules, level)
            while "result" not in ann.match:
                if ann.to_move:
                    ann.play_suggestion()
                else:
                    before = bot_shots(ann)
                    self.world.wait(0.5)
                    self.assertGreater(bot_shots(ann), before)
            self.assertEqual(ann.match["result"]["reason"], "sunk")
            self.assertEqual(
                [each["againstBots"] for each in ann.latest("profile")["records"]], [True]
            )
            ann.send(rematch={})
            self.assertEqual(ann.room["phase"], "PLAYING")
            ann.send(leave={})

    def test_an_unknown_level_is_refused(self):
        self.assertEqual(self.world.player().refusal(playBot={"level": "x"}), "unknown_level")

    def test_the_match_pauses_while_the_player_is_away_and_goes_when_idle(self):
        ann = self.against_bot(self.world)
        self.world.wait(10)
        left = self.world.resume(ann)
        for tab in (ann, left):
            tab.hang_up()
        self.world.wait(599)
        again = self.world.resume(ann)
        self.assertEqual(again.match["log"], ann.match["log"])
        self.assertAlmostEqual(again.match["timeLeftMs"], left.match["timeLeftMs"], delta=20)
        again.hang_up()
        self.world.wait(601)
        self.assertIsNone(self.world.resume(ann).room)

    def test_an_answer_to_a_position_that_has_gone_is_cancelled(self):
        cancelled = []
        _, ann = self.with_brain(lambda: Deferred(cancelled.append))
        ann.send(resign={})
        self.assertEqual(len(cancelled), 1)

    def test_a_bot_that_fails_or_moves_illegally_is_asked_again(self):
        shots = [{"fire": {"row": row, "column": 0}} for row in (10, 9)]
        answers = [lambda: fail(OSError()), lambda: succeed(shots[0]), lambda: succeed(shots[1])]
        world, ann = self.with_brain(lambda: answers.pop(0)())
        world.wait(1.1)
        self.assertEqual((answers, ann.to_move), ([], True))

    def test_a_bot_that_never_answers_still_moves_when_its_time_is_up(self):
        world, ann = self.with_brain(Deferred)
        before = bot_shots(ann)
        world.wait(30)
        self.assertEqual(bot_shots(ann), before + 1)

    def test_the_hard_bot_answers_in_time_when_the_workers_are_busy_or_stuck(self):
        for answer in (lambda: fail(Refusal("busy", "Busy.")), Deferred):
            self.patch(InlinePool, "run", lambda *_, answer=answer: answer())
            ann = self.against_bot(self.world, level="hard")
            ann.play_suggestion()
            self.world.wait(0.65)
            self.assertTrue(ann.to_move)
