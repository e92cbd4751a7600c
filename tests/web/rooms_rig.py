"""The rooms and the co-op game behind the web site, on fake clocks and fake transports."""

import io
import json
from ipaddress import ip_network

from battle.coop.browsers.table import CoopTable
from battle.web.app import new_app
from battle.web.device_routes import add_device_routes
from battle.web.door import Door
from battle.web.limits import WebLimits
from battle.web.match_routes import MatchRoutes
from battle.web.metrics import Metrics
from battle.web.site import GuardedSite
from battle.web.sockets.factory import SocketFactory
from battle.web.sockets.limits import SocketLimits
from battle.web.tournament_routes import TournamentRoutes
from tests.coop.server.rig import Rig, scratch_directory
from tests.matches.rooms.harness import InlinePool, RoomsTestCase, Seated
from tests.web.frames import CLOSE, PING, TEXT, frame, handshake, read_frame
from tests.web.peer import Peer

PROXY = "10.0.0.1"
FRIENDLY_ORIGIN = "https://friend.example"


class Web:
    def __init__(self, case, world, **limits):
        self.world = world
        self.rig = Rig(scratch_directory(case), world=world)
        world.settle()
        app, coop = new_app(Door(world.lobby.gate.roster, world.lobby.players).check), self.rig.coop
        self.sockets = SocketFactory(
            world.lobby, CoopTable(coop), SocketLimits(**limits), [FRIENDLY_ORIGIN]
        )
        self.sockets.add_route(app)
        MatchRoutes(world.lobby, self.sockets.context.coop_table).add_to(app)
        TournamentRoutes(world.lobby.tournaments, InlinePool()).add_to(app)
        add_device_routes(app, world.lobby.players)
        Metrics(self.sockets, coop).add_route(app)
        self.app = app
        self.site = GuardedSite(world.clock, app.resource(), WebLimits(), [ip_network(PROXY)])

    def get(self, path):
        peer = Peer(self.site)
        reply = peer.ask("GET", path)
        self.world.settle()
        reply = reply or peer.reply()
        peer.leave()
        return reply

    def open(self, host="127.0.0.1", subprotocol=None, **headers):
        return Socket(self, host, handshake("example.test", subprotocol, **headers))

    def player(self, name="ann", **options):
        socket = self.open(**options)
        socket.send(hello={"name": name})
        return socket


class Socket(Seated):
    """A message in `heard` is JSON, {"binary": bytes} or {"closed": code}."""

    def __init__(self, web, host, opening):
        super().__init__()
        self.world = web.world
        self.pings = 0
        self.peer = Peer(web.site, host)
        self.transport = self.peer.transport
        self.peer.send(opening)
        self.opening = self.transport.value()
        self.head = self.opening.decode("latin-1")
        self.status = int(self.head.split()[1])
        self.transport.clear()

    def send(self, **message):
        return self.write(frame(TEXT, json.dumps(message).encode()))

    def write(self, data):
        self.peer.send(data)
        return self.catch_up()

    def catch_up(self):
        self.world.settle()
        before, data = len(self.heard), self.transport.value()
        self.transport.clear()
        stream = io.BytesIO(data)
        while stream.tell() < len(data):
            opcode, payload = read_frame(stream)
            if opcode == PING:
                self.pings += 1
            elif opcode == CLOSE:
                self.hear({"closed": int.from_bytes(payload[:2])})
            else:
                self.hear(json.loads(payload) if opcode == TEXT else {"binary": payload})
        return self.heard[before:]


class WebTestCase(RoomsTestCase):
    def setUp(self):
        super().setUp()
        self.web = Web(self, self.world)
