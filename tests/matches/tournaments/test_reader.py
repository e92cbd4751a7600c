from battle.matches.tournaments.reader import KEPT_SECONDS
from tests.matches.tournaments.rig import TournamentTestCase, ask


class ReaderTests(TournamentTestCase):
    def test_all_who_ask_at_once_share_one_load(self):
        players = self.open(8)
        for client in (self.organiser, *players):
            ask(client, self.code, watch={"off": True})
            client.heard.clear()
        self.world.wait(KEPT_SECONDS)
        saved, loads = self.world.store.tournaments, []
        load = saved.load
        self.patch(saved, "load", lambda code: loads.append(code) or load(code))
        for client in players:
            client.post(tournament={"id": self.code, "join": {}})
        self.world.settle()
        self.assertEqual(loads, [self.code])
        self.assertEqual([each.latest("tournament")["you"] for each in players], [*range(1, 9)])
