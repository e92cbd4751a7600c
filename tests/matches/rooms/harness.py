"""The rooms on a fake clock, with a real database and clients that are only lists of messages."""

import json
import sqlite3
import tempfile
from collections import deque
from pathlib import Path
from random import Random

from google.protobuf import json_format
from twisted.internet.defer import Deferred, execute
from twisted.internet.task import Clock
from twisted.trial.unittest import SynchronousTestCase

from battle.database.sqlite.database import SqliteDatabase
from battle.database.store import COMMIT_SPACING_SECONDS, Store
from battle.matches.lobby.lobby import lone_lobby
from battle.matches.lobby.session import Session
from battle.matches.lobby.setup import LobbySetup
from battle.matches.rooms.limits import RoomLimits
from battle.people.attendance import Attendance
from battle.people.bans import Bans
from battle.people.gate import Gate
from battle.service.games import all_games
from battle.wire.client_messages import as_request
from battle.wire.envelopes import Envelope
from battle.wire.generated import rooms_pb2 as pb
from tests.coop.server.rig import NEW_YEAR_2026


def as_json(message):
    return json_format.MessageToDict(message, always_print_fields_with_no_presence=True)


def read_both_ways(envelope):
    """Views are written by hand, so every one is held to what protobuf makes of its message."""
    message = json.loads(envelope.encoded(binary=False))
    binary = pb.ServerMessage.FromString(envelope.encoded(binary=True))
    assert message == as_json(binary)
    return message


class InlinePool:
    def run(self, lane, function, *arguments):
        return execute(function, *arguments)

    def search(self, function, *arguments, seconds):
        return execute(function, *arguments, lambda: True)


class Thread:
    """Runs its jobs only when told to, so that a test can look between a move and its commit."""

    def __init__(self):
        self.jobs = deque()

    def __call__(self, job):
        self.jobs.append((job, done := Deferred()))
        return done

    def run(self):
        while self.jobs:
            self.run_one()

    def run_one(self):
        job, done = self.jobs.popleft()
        execute(job).chainDeferred(done)


class World:
    """One server. `games` is a function like `all_games`; the rest are RoomLimits."""

    def __init__(self, path=None, games=all_games, seed=1, **limits):
        self._directory = tempfile.TemporaryDirectory()
        self.path = path or Path(self._directory.name) / "matches.db"
        self.limits = RoomLimits(**limits)
        self.rng = Random(seed)
        self.date_error = 0
        self._games = games
        self._boot(NEW_YEAR_2026)

    def _boot(self, now):
        self.clock = Clock()
        self.clock.advance(now)
        self.thread = Thread()
        self.database = SqliteDatabase(self.path)
        self.sql = self.database.connection.execute
        self.sql("PRAGMA synchronous = OFF")
        self.store = Store(self.clock, self.database, self.thread, self.thread)
        self.lobby = lone_lobby(
            self.setup(self.store, lambda: self.clock.seconds() + self.date_error)
        )
        self.lobby.start()
        self.settle()

    def setup(self, store, date):
        clock, pool = self.clock, InlinePool()
        games = self._games(pool, self.rng, lambda group: group(), clock)
        by_rules = {game.rules: game for game in games}
        gate = Gate(Bans(date), Attendance(clock))
        return LobbySetup(
            clock, date, self.rng, store, gate, by_rules, self.limits, pool, self.thread, 2
        )

    def crash(self, down_for=0):
        """As kill -9 and a new start: whatever was not committed is gone."""
        self.database.close()
        self._boot(self.clock.seconds() + down_for)

    def close(self):
        self.database.close()
        self._directory.cleanup()

    def settle(self):
        """Let commits, reads and hashes finish. A commit may take a few milliseconds."""
        while True:
            self.thread.run()
            soon = [
                delay
                for call in self.clock.getDelayedCalls()
                if (delay := call.getTime() - self.clock.seconds()) <= COMMIT_SPACING_SECONDS * 1.01
            ]
            if not soon:
                return
            self.clock.advance(max(0, min(soon)))

    def wait(self, seconds):
        """Each timer fires at its own time."""
        end = self.clock.seconds() + seconds
        while (now := self.clock.seconds()) < end:
            due = min([end, *(call.getTime() for call in self.clock.getDelayedCalls())])
            self.clock.advance(max(0, due - now))
            self.settle()

    def fill_disk(self, full=True):
        def refuse_commit(action, detail, *_):
            committing = action == sqlite3.SQLITE_TRANSACTION and detail == "COMMIT"
            return sqlite3.SQLITE_DENY if committing else sqlite3.SQLITE_OK

        self.database.connection.set_authorizer(refuse_commit if full else None)

    def connect(self, address=None):
        return Client(self, address)

    def player(self, name="ann", address=None, **hello):
        client = self.connect(address)
        client.send(hello={"name": name, **hello})
        return client

    def resume(self, earlier):
        client = self.connect()
        client.send(hello={"token": earlier.token})
        return client

    def pair(self, rules="classic"):
        """A match that has just begun. Whoever is to move first comes first."""
        clients = [self.player("ann"), self.player("bob")]
        for client in clients:
            client.send(quickMatch={"rules": rules})
        return clients if clients[0].match["first"] == clients[0].seat else clients[::-1]

    def battle(self, rules="classic"):
        """A duel with both fleets deployed."""
        clients = self.pair(rules)
        for client in clients:
            client.play_suggestion()
        return clients

    def spectator(self, code):
        client = self.player("eve")
        client.send(watchRoom={"code": code})
        return client


class Seated:
    """Keeps `room` as the protocol asks of a client, and every message in `heard`, as JSON.

    A subclass has `send`, which gives what came back, and `catch_up`.
    """

    def __init__(self):
        self.heard = []
        self.room = self.token = None

    def hear(self, message):
        self.heard.append(message)
        ((kind, body),) = message.items()
        if kind == "welcome":
            self.token = body["token"]
        elif kind == "left":
            self.room = None
        elif kind == "room":
            room = dict(body)
            if not room["snapshot"]:
                room["terms"] = self.room["terms"]
                room["chat"] = self.room["chat"] + room["chat"]
                if "match" in room:
                    room["match"] = room["match"] | {
                        "log": self.match["log"] + room["match"]["log"]
                    }
            self.room = room

    def refusal(self, **message):
        (reply,) = self.send(**message)
        return reply["error"]["code"]

    def latest(self, kind):
        return next(message[kind] for message in reversed(self.heard) if kind in message)

    @property
    def code(self):
        return self.room["code"]

    @property
    def seat(self):
        return self.room["you"]

    @property
    def match(self):
        return self.room["match"]

    @property
    def to_move(self):
        return self.seat in self.match["toMove"]

    @property
    def opponent(self):
        return self.room["seats"][1 - self.seat]

    def shot(self, row, column):
        return {"state": self.match["state"], "fire": {"row": row, "column": column}}

    def fire(self, row, column):
        return self.send(move=self.shot(row, column))

    def play_suggestion(self):
        self.send(suggest={})
        return self.send(move=self.latest("suggestion"))

    def own_squares(self, marks):
        """Unopened squares of its own board, by what it knows to lie there."""
        waters = self.match["duel"]["waters"][self.seat]
        return [
            divmod(index, 10)
            for index, mark in enumerate(waters["contents"])
            if mark in marks and waters["shots"][index] == "."
        ]

    def miss(self, other):
        return self.fire(*other.own_squares(".")[0])

    def hit(self, other):
        return self.fire(*other.own_squares("abcdefghij")[0])


class Client(Seated):
    def __init__(self, world, address):
        super().__init__()
        self.world = world
        self.dropped = False
        self.session = Session(world.lobby, self, address, {})

    def encode(self, envelope):
        read_both_ways(envelope)
        return envelope.encoded(binary=False)

    def deliver(self, message):
        self.hear(json.loads(message))

    def greeted(self, name):
        pass

    def renamed(self):
        pass

    def drop(self):
        self.dropped = True

    def dismiss(self, refusal):
        self.dropped = True
        self.session.close()
        self.session.outbox.show(Envelope.refusing(refusal))

    def post(self, **message):
        """Send, and let nothing else happen."""
        self.session.receive(as_request(json_format.ParseDict(message, pb.ClientMessage())))

    def send(self, **message):
        before = len(self.heard)
        self.post(**message)
        self.catch_up()
        return self.heard[before:]

    def catch_up(self):
        self.world.settle()

    def hang_up(self):
        self.session.close()
        self.world.settle()


def play_out(winner, loser):
    while "result" not in winner.match:
        if winner.to_move:
            winner.hit(loser)
            loser.catch_up()
        else:
            loser.miss(winner)
            winner.catch_up()


def trade_misses(first, second, rounds):
    for _ in range(rounds):
        for shooter, target in ((first, second), (second, first)):
            shooter.miss(target)
            target.catch_up()


class RoomsTestCase(SynchronousTestCase):
    def setUp(self):
        self.world = self.make_world()

    def make_world(self, **options):
        world = World(**options)
        self.addCleanup(world.close)
        return world
