from battle.matches.rooms import replay
from battle.service.games import GAME_NAMES
from tests.matches.rooms.harness import RoomsTestCase


class GameListTests(RoomsTestCase):
    def test_every_game_is_among_the_names(self):
        self.assertEqual({game.name for game in self.world.lobby.games.values()}, set(GAME_NAMES))

    def test_every_rule_set_plays_its_bot_through_a_restart_and_can_be_replayed(self):
        for rules in list(self.world.lobby.games):
            ann = self.world.player()
            ann.send(playBot={"rules": rules, "level": "easy"})
            for _ in range(2):
                self.world.wait(2)
                ann.play_suggestion()
            before = ann.match
            self.world.crash()
            ann = self.world.resume(ann)
            self.assertEqual(
                (ann.match["state"], ann.match["log"]), (before["state"], before["log"])
            )
            ann.send(resign={})
            saved = self.world.database.accounts.finished_match(before["id"])
            *_, last = replay.positions(self.world.lobby.games[rules], saved)
            self.assertEqual(last["log"], before["log"][-1:])
