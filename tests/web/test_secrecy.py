"""The same shots at two set-ups that differ only where nobody fires must look the same."""

import json
import re

from twisted.internet.defer import succeed

from battle.matches.games.duel import DuelGame
from battle.rules.fleet.fleets import RULE_SETS, SQUARES
from tests.matches.rooms.harness import RoomsTestCase
from tests.web.rooms_rig import Web

# Side by side. The shots find a ship that stays afloat (and lies differently in each), an iceberg,
# water, a ship that sinks, and two mines whose blast sinks another.
DRAWINGS = """
    aaaaa.*e..  a.....*e..
    ......*...  a.....*...
    ...^....dd  a..^....dd
    ..........  a.........
    ..........  a...ccc...
    ..*..^....  .........b
    ......^...  *........b
    .......ccc  ..^....*.b
    .*......*.  .........b
    bbbb......  .^.......*
"""
BOARDS = ["".join(DRAWINGS.split()[side::2]) for side in (0, 1)]
SHOTS = [(0, 0), (2, 3), (3, 3), (2, 8), (2, 9), (0, 6), (3, 7)]
ROUTES = ("health", "config", "lobbies", "stats", "leaderboards/battleship")


def marked(board, mark):
    return [square for square, drawn in zip(SQUARES, board, strict=True) if drawn == mark]


def deployment(board):
    hulls = [marked(board, letter) for letter in "abcde"]
    return {
        "ships": [
            {"row": hull[0].row, "column": hull[0].column, "vertical": hull[0].row != hull[-1].row}
            for hull in hulls
        ]
    }


class FixedGame(DuelGame):
    """Seat `observer` has the first board, but for its mines, which it may not see either."""

    def __init__(self, hidden, observer):
        super().__init__(RULE_SETS["arctic"], None, None, None)
        self.boards = [BOARDS[0] if seat == observer else hidden for seat in (0, 1)]
        self.mines = [marked(hidden, "*")] * 2
        self.mines[observer] = [
            *marked(hidden, "*")[:2],
            *((4, n + BOARDS.index(hidden)) for n in (0, 2, 4)),
        ]
        self.given_to_bot = []

    def set_up(self, rng):
        return [marked(board, "^") for board in self.boards]

    def begin(self, setup, first):
        play = super().begin(setup, first)
        for waters, mines in zip(play._duel.waters, self.mines, strict=True):
            waters.draw_mines = lambda *_, mines=mines: mines
        return play

    def bot_move(self, match, seat, level):
        self.given_to_bot.append(match)
        if match["duel"]["deploying"]:
            return succeed({"deploy": deployment(self.boards[seat])})
        unopened = marked(match["duel"]["waters"][1 - seat]["shots"], ".")
        row, column = next(square for square in [*SHOTS, (3, 9)] if square in unopened)
        return succeed({"fire": {"row": row, "column": column}})


def without_ids_and_times(given):
    text = json.dumps(given, sort_keys=True)
    text = re.sub(r'"(id|token|device|timeLeftMs|forfeitInMs)": [^,}]+', r'"\1": 0', text)
    return json.loads(re.sub(r'"code": "[A-Z\d]{6}"', '"code": 0', text))


class SecrecyTests(RoomsTestCase):
    def play(self, hidden, against_bot):
        """All that the observer, a spectator and the routes are given; and the hidden seat's."""
        observer = 1 if against_bot else 0
        game = FixedGame(hidden, observer)
        world = self.make_world(games=lambda *_: [game])
        people = [world.player(name) for name in (["ann"] if against_bot else ["ann", "bob"])]
        for person in people:
            person.send(**{"playBot" if against_bot else "quickMatch": {}})
        code, given = people[0].code, {"bot": game.given_to_bot, "clients": [], "http": []}

        def look():
            web = Web(self, world)
            for route in (*ROUTES, f"matches/{people[0].match['id']}"):
                given["http"].append(web.get(f"/api/{route}").json())
            given["clients"].append(world.spectator(code).heard)
            if not against_bot:
                tab = world.resume(people[observer])
                tab.send(suggest={})
                tab.send(getProfile={})
                given["clients"].append(tab.heard)

        look()
        for person in people:
            fleet = deployment(game.boards[person.seat])
            person.send(move={"state": person.match["state"], "deploy": fleet})
        for number, square in enumerate(SHOTS):
            self.fire_in_turn(world, people, square)
            look()
            if number == 3:
                world.crash()
                people = [world.resume(person) for person in people]
        self.assertEqual(people[0].match["duel"]["waters"][1 - observer]["sunk"], [3, 4])
        self.assertEqual(people[0].room["phase"], "PLAYING")
        return without_ids_and_times(given), people[1 - observer].match["duel"]

    def fire_in_turn(self, world, people, square):
        for person in people:
            while not person.to_move:
                # For the bot's shot or, after an iceberg, for the other's turn to pass.
                world.wait(1)
            self.assertIn("room", person.fire(*square)[0])
            self.assertIn("error", person.fire(*square)[0])

    def assert_indistinguishable(self, against_bot):
        (one, secrets), (other, other_secrets) = (self.play(each, against_bot) for each in BOARDS)
        self.assertNotEqual(secrets, other_secrets)
        self.assertEqual(bool(one["bot"]), against_bot)
        for audience in one:
            self.assertEqual(one[audience], other[audience], audience)

    def test_the_opponent_a_spectator_and_the_routes_learn_nothing(self):
        self.assert_indistinguishable(against_bot=False)

    def test_a_bot_learns_nothing(self):
        self.assert_indistinguishable(against_bot=True)
