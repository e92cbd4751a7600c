"""A session with a fake clock, whose transcript is kept as text."""

from io import StringIO

from rich.console import Console
from twisted.internet.task import Clock

from battle.common.refusal import Refusal
from battle.coop.client.play_session import PlaySession
from battle.coop.client.transcript import Transcript
from battle.rules.squares import Square
from battle.wire.generated.request_pb2 import Request
from tests.coop.client.fakes import SHIPS, Wire

WINNING_SHOTS = [Square(*ship).label for ship in SHIPS]


class Player:
    def __init__(self, server=None, **options):
        self.clock = Clock()
        self._output = StringIO()
        screen = Transcript(Console(file=self._output, width=80, force_terminal=False))
        self.server, self.server_is_down = server, False
        self.session = PlaySession(self.clock, screen, self._connect, server="sea:9099", **options)
        self.finished = self.session.finished
        self.wire = Wire(self.clock, self.session, server)
        self.wire.pump()

    async def _connect(self, observer):
        if self.server_is_down:
            raise Refusal("unreachable", "Nobody is there.")
        self.wire = Wire(self.clock, observer, self.server)

    def type(self, *lines):
        for line in lines:
            self.session.line_typed(line)
        self.wire.pump()
        return self

    def wait(self, seconds):
        self.clock.advance(seconds)
        self.wire.pump()

    def read(self):
        """What has been shown since the last call."""
        text = self._output.getvalue()
        self._output.seek(0)
        self._output.truncate()
        return text

    @property
    def operations(self):
        return [Request.OperationType.Name(each.operationType) for each in self.wire.requests]

    @property
    def shots(self):
        sent = self.wire.requests
        return [(each.row, each.column) for each in sent if each.operationType == Request.ROWCOL]
