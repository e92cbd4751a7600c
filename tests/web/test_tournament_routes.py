import csv
from io import BytesIO

from openpyxl import load_workbook

from tests.matches.tournaments.rig import TournamentTestCase
from tests.web.rooms_rig import WebTestCase


class RouteTests(WebTestCase, TournamentTestCase):
    def setUp(self):
        super().setUp()
        self.open(2, rounds=2)
        self.players.append(self.enter("=1,2"))
        self.start()
        self.finish_round()

    def lines(self, path):
        reply = self.web.get(f"/api/tournaments/{self.code}{path}")
        return ["|".join(row) for row in csv.reader(reply.body.decode("utf-8-sig").splitlines())]

    def test_the_json_is_the_message_with_every_round(self):
        served = self.web.get(f"/api/tournaments/{self.code.lower()}").json()
        self.assertEqual([game["round"] for game in served["games"]], [1, 1, 2, 2])
        self.assertEqual(served | {"games": served["games"][2:], "yours": True}, self.shown)

    def test_names_stay_text_in_a_spreadsheet(self):
        self.assertEqual(
            self.lines(".csv"),
            [
                "rank|name|points|buchholz|sonnebornBerger|wins|draws|losses|status",
                "1|1|1|1|1|1|0|0|in",
                "2|2|1|2|1|0|0|1|in",
                "3|'=1,2|1|1|1|0|0|0|in",
            ],
        )

    def test_games_are_listed_with_byes_and_those_still_running(self):
        match = self.web.get(f"/api/tournaments/{self.code}").json()["games"][0]["match"]
        self.assertEqual(
            self.lines("/games.csv")[1:4],
            [
                f"1|1|1|2|1|0|resigned|{match}",
                "1|2|'=1,2||1||bye|",
                "2|1|'=1,2|1||||",
            ],
        )

    def test_a_workbook_has_numbers_as_numbers_and_names_as_text(self):
        for path, row in [(".xlsx", (1, "1", 1)), ("/games.xlsx", (1, 1, "1"))]:
            body = self.web.get(f"/api/tournaments/{self.code}{path}").body
            rows = load_workbook(BytesIO(body)).active.iter_rows(max_col=3, values_only=True)
            self.assertEqual(list(rows)[1], row)

    def test_a_stored_id_that_begins_with_a_minus_sign_leads_to_its_replay(self):
        execute = self.world.database.accounts._execute
        execute("UPDATE matches SET id = '-' || id")
        execute("UPDATE tournament_games SET match = '-' || match WHERE reason IS NOT NULL")
        execute("UPDATE tournaments SET version = version + 1")
        self.world.wait(5)
        cell = self.lines("/games.csv")[1].rpartition("|")[2]
        self.assertEqual(cell[:3], "%2D")
        for copied in (cell, f"'-{cell[3:]}"):
            self.assertEqual(self.web.get(f"/api/matches/{copied}").json()["id"], f"-{cell[3:]}")

    def test_an_unknown_id_is_not_found(self):
        for path in ("NOSUCH", "NOSUCH.csv", "NOSUCH/games.csv", "%00"):
            self.assertEqual(self.web.get(f"/api/tournaments/{path}").status, 404)
