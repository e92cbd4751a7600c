"""Any sequence of requests from several players, against a plain model of the game."""

import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from twisted.trial.unittest import SynchronousTestCase

from battle.wire.framing import frame
from tests.coop.server.rig import SHIPS, WATER, Rig
from tests.coop.server.speaker import LEADER, NEW, QUIT, delimited, kinds, shot

SEATS = 3


@dataclass
class Seat:
    name: str = ""
    pushes: bool = False
    playing: bool = False
    unheard_win: str = ""
    errors: int = 0
    refused: tuple = ()


class Model:
    """The protocol's table once more, with no care for speed. Replies are (type, hit, image)."""

    def __init__(self):
        self.seats = [Seat() for _ in range(SEATS)]
        self.opened = set()
        self.wins, self.logins = Counter(), Counter()

    def image(self):
        def mark(cell):
            return "X" if cell not in self.opened else "x" if cell in SHIPS else " "

        return "".join("".join(mark((r, c)) for c in range(7)) + "\n" for r in range(7))

    def act(self, index, action, *details):
        self.sent = [[] for _ in self.seats]
        seat = self.seats[index]
        earlier, seat.refused = seat.refused, ()
        if action == "fire":
            reply = self.fire(seat, details, earlier)
        elif action == "name" and not seat.name and details[0]:
            seat.name, seat.pushes = details
            self.logins[seat.name] += 1
            reply = "GREETING", None, ""
        elif action == "new" and seat.name:
            seat.playing, seat.unheard_win = True, ""
            reply = "TASK", None, self.image()
        elif action == "leader" and seat.name:
            reply = "LEADER", None, ""
        else:
            reply = "BYE" if action == "quit" else "ERROR", None, ""
        self.sent[index].append(reply)
        seat.errors += not seat.name
        if closed := action == "quit" or seat.errors == 10:
            self.seats[index] = Seat()
        return self.sent, closed

    def fire(self, seat, cell, earlier):
        if seat.unheard_win:
            image, seat.unheard_win = seat.unheard_win, ""
            return "WON", False, image
        if not seat.playing or cell not in [*SHIPS, *WATER]:
            seat.refused = (*earlier, cell) if cell in earlier else (cell,)
            if seat.name and len(seat.refused) >= 3:
                return "TASK", False, self.image() if seat.playing else ""
            return "ERROR", False, ""
        if cell in self.opened:
            return "TASK", False, self.image()
        self.opened.add(cell)
        image, won = self.image(), self.opened >= set(SHIPS)
        for index, other in enumerate(self.seats):
            if other.playing and other is not seat:
                if other.pushes:
                    self.sent[index].append(("WON" if won else "TASK", None, image))
                elif won:
                    other.unheard_win = image
        if won:
            self.wins.update({each.name for each in self.seats if each.playing})
            self.opened = set()
            for each in self.seats:
                each.playing = False
        return "WON" if won else "TASK", cell in SHIPS, image


def encode(action, *details):
    if action == "name":
        return delimited(name=details[0], row=int(details[1]), column=int(details[1]))
    if action == "fire":
        return shot(*details)
    return {"new": NEW, "leader": LEADER, "quit": QUIT, "junk": frame(b"\x08\x05")}[action]


def summary(response):
    [kind] = kinds([response])
    hit = response.hit if response.HasField("hit") else None
    return kind, hit, "" if kind == "LEADER" else response.image


names = st.tuples(st.just("name"), st.sampled_from(["ann", "bob", ""]), st.booleans())
shots = st.tuples(st.just("fire"), st.integers(-1, 7), st.integers(-1, 7))
bursts = st.one_of(
    names.map(lambda name: [name, ("new",)]),
    st.sampled_from(["new", "leader", "quit", "junk"]).map(lambda action: [(action,)]),
    st.builds(lambda one, times: [one] * times, shots | names, st.integers(1, 4)),
    st.integers(0, 11).map(lambda start: [("fire", *cell) for cell in SHIPS[start:]]),
)


class ModelTests(SynchronousTestCase):
    @settings(max_examples=60, phases=[Phase.generate])
    @given(st.lists(st.tuples(st.integers(0, SEATS - 1), bursts), min_size=20, max_size=50))
    def test_the_server_does_what_the_model_does(self, script):
        with tempfile.TemporaryDirectory() as directory:
            rig, model = Rig(Path(directory)), Model()
            clients = [rig.connect() for _ in range(SEATS)]
            for index, action in ((index, each) for index, burst in script for each in burst):
                clients[index].write(encode(*action))
                expected, closed = model.act(index, *action)
                self.assertEqual([list(map(summary, each.heard())) for each in clients], expected)
                self.assertEqual(clients[index].closed, closed)
                if closed:
                    clients[index].vanish()
                    clients[index] = rig.connect()
            rig.clock.advance(1)
            self.assertEqual(
                rig.saved(), {name: (model.wins[name], n) for name, n in model.logins.items()}
            )
