"""A small co-op server with a switch for each habit seen in other implementations."""

from collections.abc import Callable
from dataclasses import dataclass, field

from twisted.internet.testing import StringTransport

from battle.coop.client.link import Link
from battle.wire.framing import FramedProtocol, frame
from battle.wire.generated.request_pb2 import Request
from battle.wire.generated.response_pb2 import Entry, Response

SHIPS = [
    (0, 0),
    (0, 1),
    (0, 2),
    (0, 3),
    (2, 2),
    (3, 2),
    (4, 2),
    (6, 0),
    (6, 1),
    (6, 2),
    (3, 5),
    (4, 5),
]


@dataclass
class FakeServer:
    """With no switch thrown, it keeps to the protocol."""

    marks: str = "Xx "
    side: int = 7
    origin: int = 0
    hit: str = "true"  # or "unset", "always", "never", "again" (true for a repeated ship cell)
    off_board: str = "error"  # or "silence", "miss"
    crashes_at: tuple | None = None
    repeat: str = "task"  # or "error", "counted", "redrawn"
    second_game: str = "fresh"  # or "silence", "error", "old marks", "old misses"
    boards: str = "shared"  # or "separate", "wiped" (by every NEW)
    new_after_leader: bool = True
    framing: Callable = frame
    prompt_in: str = "task"  # or "message"
    image_on_new: bool = True
    image_on_won: bool = True
    won_after: int | None = 12
    stray_error: bool = False
    leader: str = "entries"  # or "image", "twice", "invented", "silence", "close"
    quit: str = "bye"  # or "close", "silence"
    opened: set = field(default_factory=set)
    redrawn: set = field(default_factory=set)
    recounted: int = 0
    over: bool = False
    wins: int = 0
    welcome: str = ""
    others: list = field(default_factory=list)

    def answer(self, request, wire):
        """The responses to `request`."""
        operation = Request.OperationType.Name(request.operationType).lower()
        if self.boards == "separate":
            self.opened = wire.opened
        return getattr(self, f"_{operation}")(request, wire)

    def image(self):
        hidden, hit, miss = self.marks
        mark = {cell: hit if cell in SHIPS else miss for cell in self.opened}
        mark |= dict.fromkeys(self.redrawn, miss)
        lines = range(self.side)
        return "".join("".join(mark.get((r, c), hidden) for c in lines) + "\n" for r in lines)

    def _name(self, request, wire):
        if wire.name:
            return []
        wire.name = request.name
        return [
            Response(responseType=Response.GREETING, message=f"Hello {wire.name}{self.welcome}")
        ]

    def _leader(self, request, wire):
        mine = Entry(name=wire.name, wins=self.wins, logins=1)
        fields = {
            "entries": {"leader": [mine, *self.others]},
            "twice": {"leader": [mine, mine]},
            "invented": {"leader": [Entry(name="nobody", wins=1)]},
            "image": {"image": f"{wire.name} {self.wins}\n"},
        }
        wire.hung_up = self.leader == "close"
        if self.leader not in fields:
            return []
        return [Response(responseType=Response.LEADER, **fields[self.leader])]

    def _new(self, request, wire):
        asked_for = [each.operationType for each in wire.requests]
        if Request.LEADER in asked_for and not self.new_after_leader:
            return []
        if self.over and self.second_game in ("silence", "error"):
            return [error("The game is over.")] if self.second_game == "error" else []
        if self.over or self.boards == "wiped":
            kept = {"old marks": self.opened, "old misses": self.opened.difference(SHIPS)}
            self.opened.intersection_update(kept.get(self.second_game, ()))
            self.over, self.recounted, self.redrawn = False, 0, set()
        return [self._task(image=self.image() if self.image_on_new else None)]

    def _rowcol(self, request, wire):
        if not (request.HasField("row") and request.HasField("column")):
            return [error("Row and column must be set.")]
        if (request.row, request.column) == self.crashes_at:
            wire.hung_up = True
            return []
        cell = (request.row - self.origin, request.column - self.origin)
        if not all(0 <= number < self.side for number in cell):
            wire.mute = self.off_board == "silence"
            miss = self._task(image=self.image(), hit=False)
            return [miss if self.off_board == "miss" else error("Out of range.")]
        repeated, ship = cell in self.opened, cell in SHIPS
        if repeated and self.repeat == "error":
            return [error("Used already.")]
        self.opened.add(cell)
        if repeated and self.repeat == "redrawn":
            self.redrawn.add(cell)
        self.recounted += repeated and ship and self.repeat == "counted"
        if len(self.opened.intersection(SHIPS)) + self.recounted == self.won_after:
            self.wins += 1
            self.over = True
            image = self.image() if self.image_on_won else None
            won = Response(responseType=Response.WON, image=image, message="All sunk.")
            return [won, error("Something broke.")] if self.stray_error else [won]
        claims = {"true": ship and not repeated, "again": ship, "always": True, "never": False}
        return [self._task(image=self.image(), hit=claims.get(self.hit))]

    def _quit(self, request, wire):
        wire.hung_up = self.quit != "silence"
        return [Response(responseType=Response.BYE, message="Bye.")] if self.quit == "bye" else []

    def _task(self, **fields):
        return Response(responseType=Response.TASK, **{self.prompt_in: "Pick a cell."}, **fields)


def error(message):
    return Response(responseType=Response.ERROR, message=message)


class Wire(FramedProtocol):
    """The far end of a real `Link`. Without a server, the test sends the replies itself."""

    max_frame_bytes = 4096

    def __init__(self, clock, observer, server=None):
        self.requests = []
        self.name = ""
        self.opened = set()
        self.mute = self.hung_up = self.lost = False
        self.server = server
        self.outgoing = StringTransport()
        self.link = Link(clock, observer)
        self.link.makeConnection(self.outgoing)

    def send(self, *responses):
        for response in responses:
            self.link.dataReceived(frame(response.SerializeToString()))
        self.pump()

    def pump(self):
        while data := self.outgoing.value():
            self.outgoing.clear()
            self.dataReceived(data)
        if (self.hung_up or self.outgoing.disconnecting) and not self.lost:
            self.lost = True
            self.link.connectionLost()

    def hang_up(self):
        self.hung_up = True
        self.pump()

    def frame_received(self, body):
        self.requests.append(Request.FromString(body))
        responses = self.server.answer(self.requests[-1], self) if self.server else []
        for response in () if self.mute else responses:
            self.link.dataReceived(self.server.framing(response.SerializeToString()))
