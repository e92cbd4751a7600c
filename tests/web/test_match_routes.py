import shutil

from prometheus_client.parser import text_string_to_metric_families

from battle.web import match_routes
from tests.matches.rooms.harness import play_out, trade_misses
from tests.web.rooms_rig import WebTestCase


class RouteTests(WebTestCase):
    def test_health_follows_the_disk(self):
        self.assertEqual(self.web.get("/api/health").json(), {"status": "ok"})
        self.world.fill_disk()
        self.world.player()
        reply = self.web.get("/api/health")
        self.assertEqual((reply.status, reply.json()["error"]["code"]), (503, "storage_failed"))

    def test_a_deleted_data_directory_is_failed_storage(self):
        shutil.rmtree(self.world.path.parent)
        self.world.store.probe()
        self.world.settle()
        self.assertEqual(self.web.get("/api/health").status, 503)

    def test_the_coop_leaderboard_can_leave_out_mere_visitors(self):
        self.web.rig.playing("tom")
        entries = [
            self.web.get(f"/api/leaderboards/coop{query}").json()["entries"]
            for query in ("", "?played=true")
        ]
        self.assertEqual([len(each) for each in entries], [1, 0])

    def test_config_describes_every_rule_set(self):
        config = self.web.get("/api/config").json()
        rules = {each["name"]: each for each in config["rules"]}
        self.assertEqual(set(rules), {"classic", "skirmish", "arctic", "russian", "gomoku"})
        self.assertEqual(rules["arctic"]["ships"][-1], {"name": "Destroyer", "length": 1})
        self.assertEqual((config["defaultRules"], config["turnSeconds"]), ("arctic", 30))

    def test_lobbies_stats_and_metrics_count_what_is_going_on(self):
        ann, _ = self.world.battle()
        self.world.spectator(ann.code)
        self.world.player().send(createRoom={"password": "unlisted"})
        self.web.rig.playing("tom").fire(0, 0)
        (listed,) = self.web.get("/api/lobbies").json()["rooms"]
        self.assertEqual((listed["code"], listed["spectators"]), (ann.code, 1))
        self.assertEqual(
            self.web.get("/api/stats").json(),
            {
                "online": 4,
                "rooms": {"waiting": 1, "playing": 1, "finished": 0},
                "spectators": 1,
                "matchesPlayed": 0,
                "coopPlayers": 1,
            },
        )
        samples = {
            (sample.name.removeprefix("battleship_"), *sample.labels.values()): sample.value
            for family in text_string_to_metric_families(self.web.get("/metrics").text)
            for sample in family.samples
        }
        for key, value in (
            (("rooms", "playing"), 1),
            (("moves_total",), 2),
            (("coop_shots_total",), 1),
        ):
            self.assertEqual(samples[key], value)

    def test_leaderboards_rank_by_wins_and_keep_bots_apart(self):
        ann, bob = self.world.battle()
        play_out(bob, ann)
        bob.send(rename={"name": "<b>'; --</b>"})
        entries = self.web.get("/api/leaderboards/battleship").json()["entries"]
        self.assertEqual([entry["wins"] for entry in entries], [1, 0])
        self.assertEqual(entries[0]["name"], "<b>'; --</b>")
        for path in ("battleship?against=bots", "gomoku"):
            self.assertEqual(self.web.get(f"/api/leaderboards/{path}").json(), {"entries": []})
        self.assertEqual(self.web.get("/api/leaderboards/chess").status, 404)
        self.assertEqual(self.web.get("/api/leaderboards/gomoku?against=cats").status, 400)


class ReplayTests(WebTestCase):
    def setUp(self):
        super().setUp()
        self.ann, self.bob = self.world.battle()
        self.path = f"/api/matches/{self.ann.match['id']}"

    def test_a_running_match_is_as_unknown_as_a_made_up_one(self):
        running, made_up = self.web.get(self.path), self.web.get("/api/matches/x")
        self.assertEqual((running.status, running.body), (404, made_up.body))

    def test_a_match_of_a_game_that_has_been_taken_away_is_unknown(self):
        self.ann.send(resign={})
        del self.world.lobby.games["classic"]
        self.assertEqual(self.web.get(self.path).status, 404)

    def test_there_is_a_position_for_each_entry_of_the_log(self):
        hull, water = self.bob.own_squares("e"), self.bob.own_squares(".")[0]
        trade_misses(self.ann, self.bob, 1)
        for square in hull:
            self.ann.fire(*square)
            self.world.wait(30)
        self.bob.send(resign={})
        replay = self.web.get(self.path).json()
        positions = replay["positions"]
        self.assertEqual(
            [each["log"] for each in positions], [[], *([e] for e in self.ann.match["log"])]
        )
        self.assertEqual(positions[-1]["duel"], self.ann.match["duel"])
        self.assertEqual(replay["result"], self.ann.match["result"])
        self.assertEqual(["advice" in each for each in positions[:3]], [False, False, True])
        self.assertEqual(positions[-3]["advice"]["hits"], [list(hull[0])])
        self.assertEqual(positions[-1]["toMove"], [])
        self.assertEqual(
            positions[-1]["advice"],
            {
                "rules": "classic",
                "misses": [list(water)],
                "hits": [],
                "sunk": [[list(square) for square in hull]],
                "icebergs": [],
                "mines": [],
            },
        )

    def test_too_many_at_once_are_refused(self):
        self.patch(match_routes, "MAX_WAITING_REPLAYS", 0)
        self.ann.send(resign={})
        self.assertEqual(self.web.get(self.path).status, 503)
