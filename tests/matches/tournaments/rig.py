from twisted.internet.defer import Deferred

from tests.matches.rooms.harness import RoomsTestCase

# Enough for the director to look twice, and the feed to follow.
MOMENT = 1.6
AWAY = 30


def ask(client, code, **request):
    """The tournament that comes back."""
    client.send(tournament={"id": code, **request})
    return client.latest("tournament")


def refused(client, code, **request):
    return client.refusal(tournament={"id": code, **request})


def create(client, **plan):
    return ask(client, "", create={"rules": "gomoku", "breakSeconds": 0} | plan)["id"]


def playing(client):
    return bool(client.room) and client.room["phase"] == "PLAYING"


class TournamentTestCase(RoomsTestCase):
    def open(self, count, **plan):
        """`players` are called 1, 2, 3 and so on, which are their numbers too."""
        self.organiser = self.world.player("olga")
        self.code = create(self.organiser, **{"turnSeconds": 600} | plan)
        self.players = [self.enter(str(number + 1)) for number in range(count)]
        return self.players

    def enter(self, name):
        client = self.world.player(name)
        ask(client, self.code, join={})
        return client

    def start(self):
        ask(self.organiser, self.code, start={})
        self.world.wait(MOMENT)

    def begin(self, count, **plan):
        self.open(count, **plan)
        self.start()
        return self.players

    def finish_round(self):
        """The lower number wins."""
        losers = [
            client
            for client in self.players
            if playing(client) and client.opponent["name"] < client.latest("welcome")["name"]
        ]
        for client in losers:
            client.send(resign={})
        self.world.wait(MOMENT)

    def leave(self, *numbers):
        for number in numbers:
            self.players[number - 1].hang_up()
            self.players[number - 1].room = None

    def come_back(self, *numbers):
        for number in numbers:
            self.players[number - 1] = self.world.resume(self.players[number - 1])

    def crash(self, down_for=0):
        self.world.crash(down_for)
        self.organiser = self.world.resume(self.organiser)
        self.players = [self.world.resume(client) for client in self.players]
        ask(self.organiser, self.code, watch={})

    def answer(self, work):
        done = Deferred.fromCoroutine(work)
        self.world.settle()
        return self.successResultOf(done)

    @property
    def shown(self):
        return self.organiser.latest("tournament")

    def column(self, field):
        """By entrant's number."""
        return [each[field] for each in sorted(self.shown["standings"], key=lambda e: e["number"])]

    def games(self):
        query = "SELECT reason, winner FROM tournament_games ORDER BY round, board"
        return self.world.sql(query).fetchall()
