"""On a closed server, a stranger tries every route and every message of the real service.

The lists come from the application and the protos, so whatever is added is tried too.
"""

import json
import re

import msgspec
from google.protobuf.descriptor import FieldDescriptor
from twisted.internet.defer import execute
from twisted.internet.testing import MemoryReactorClock, StringTransport
from twisted.trial.unittest import SynchronousTestCase

from battle.admin import requests as r
from battle.common.side_thread import SideThread
from battle.people.classes.listed import ListedStudent
from battle.people.guesses import SLOW_ANSWER_SECONDS
from battle.service import web
from battle.service.daemon import BattleshipService
from battle.service.options import read_settings
from battle.web.assets import client_app
from battle.wire.generated import rooms_pb2 as pb
from battle.wire.generated.request_pb2 import Request
from tests.coop.server.rig import FakeClient, scratch_directory
from tests.coop.server.speaker import NEW, delimited, kinds
from tests.web.frames import handshake
from tests.web.peer import Peer
from tests.web.rooms_rig import Socket

NAMES = ("Quilliam", "Xiomara")
TITLE, REMARK = "Zeppelin Cup", "my address is"
# Think twice before adding to this: anybody in the world can read what is listed.
PUBLIC = re.compile(
    r"/(coop|profile|link|teacher|(room|watch|review|tournament|projector)/<_key>)?/?|/static/.*"
    r"|/ws|/metrics|/api/(health|config|device)|/generate(/grid|/image)?|/validate|/replay"
)


class StrangerTests(SynchronousTestCase):
    def setUp(self):
        self.start_service()
        self.former_player = self.socket(hello={"name": "Outsider"})
        students = self.admin(r.LoadRoster([ListedStudent(name) for name in NAMES]))["students"]
        self.ann, self.bob = (self.socket(hello={"code": each["code"]}) for each in students)
        self.tcp = FakeClient(self.reactor, self.coop_port, "127.0.0.1")
        self.tcp.name(students[0]["code"])
        self.tcp.ask(NEW)
        for player in (self.ann, self.bob):
            player.send(quickMatch={"rules": "gomoku"})
        self.ann.catch_up()
        match = self.ann.match["id"]
        self.ann.send(resign={})
        self.ann.send(createRoom={})
        self.ann.send(say={"text": REMARK})
        self.bob.send(tournament={"create": {"title": TITLE, "rules": "gomoku"}})
        self.keys = [self.ann.code, match, self.bob.latest("tournament")["id"]]

    def start_service(self):
        def keep_app(guard):
            self.app = client_app(guard)
            return self.app

        self.reactor, self.world = MemoryReactorClock(), self
        self.patch(web, "client_app", keep_app)
        self.patch(SideThread, "run", lambda _, work: execute(work))
        given = {"data-dir": [str(scratch_directory(self))], "listen": ["1"], "web": ["2"]}
        service = BattleshipService(self.reactor, read_settings(given, {}))
        service.startService()
        self.addCleanup(self.settle)
        self.addCleanup(service.stopService)
        self.coop_port, self.site = (factory for _, factory, *_ in self.reactor.tcpServers)

    def settle(self):
        self.reactor.pump([0.01] * 10)

    def socket(self, **first):
        socket = Socket(self, "127.0.0.1", handshake("example.test"))
        self.addCleanup(socket.peer.leave)
        if first:
            socket.send(**first)
        return socket

    def admin(self, request):
        connection = self.reactor.unixServers[0][1].buildProtocol(None)
        connection.makeConnection(transport := StringTransport())
        connection.dataReceived(msgspec.json.encode(request) + b"\n")
        self.reactor.pump([0.01] * 100)
        return json.loads(transport.value().splitlines()[-1])["result"]

    def walk_routes(self, token):
        """Each rule with each reply that it gives, for every key that could fit it."""
        for rule in self.app.url_map.iter_rules():
            pattern = re.sub(r"<any\((\w+).*?>", r"\1", rule.rule)
            paths = {re.sub("<.*?>", key, pattern) for key in [*self.keys, "coop", "gomoku"]}
            for path in paths:
                for method in rule.methods - {"HEAD"}:
                    peer = Peer(self.site)
                    reply = peer.ask(method, f"{path}?name={NAMES[0]}", "{}", Device_Token=token)
                    self.settle()
                    yield rule.rule, reply or peer.reply()
                    peer.leave()

    def secrets_in(self, text):
        return {each for each in (*NAMES, TITLE, REMARK, *self.keys) if each in text}

    def test_a_student_finds_by_the_routes_what_a_stranger_must_not(self):
        bodies = "".join(reply.text for _, reply in self.walk_routes(self.ann.token))
        self.assertEqual(self.secrets_in(bodies), {*NAMES, TITLE, *self.keys})

    def test_no_route_tells_a_stranger_anything(self):
        for token, status in (("", 401), ("guess", 401), (self.former_player.token, 403)):
            for rule, reply in self.walk_routes(token):
                self.assertEqual(self.secrets_in(reply.text), set(), rule)
                self.assertIn("noindex", reply.headers["X-Robots-Tag"])
                if not PUBLIC.fullmatch(rule):
                    self.assertEqual(reply.status, status, rule)

    def test_no_message_tells_a_stranger_anything(self):
        for kind in pb.ClientMessage.DESCRIPTOR.fields:
            for key in (*self.keys, NAMES[0], self.former_player.token):
                fields = kind.message_type.fields
                texts = [
                    each.json_name for each in fields if each.type == FieldDescriptor.TYPE_STRING
                ]
                for body in ({}, *({field: key} for field in texts)):
                    socket = self.socket(**{kind.json_name: body})
                    self.reactor.advance(SLOW_ANSWER_SECONDS)
                    (reply,) = socket.heard or socket.catch_up()
                    self.assertIn(*reply, ["pong" if kind.name == "ping" else "error"])
                    self.assertEqual(self.secrets_in(json.dumps(reply)), set())

    def test_a_stranger_who_lingers_hears_nothing_of_what_goes_on(self):
        socket = self.socket(hello={"name": NAMES[0]})
        client = FakeClient(self.reactor, self.coop_port, "127.0.0.1")
        client.name(NAMES[0], pushes=True)
        self.tcp.fire(0, 0)
        self.admin(r.Announce(f"Well done, {NAMES[0]}"))
        self.admin(r.RenamePerson(NAMES[1], f"{NAMES[1]} B"))
        self.admin(r.EndSeason("Autumn"))
        self.assertEqual(socket.catch_up(), [])
        for operation in Request.OperationType.values():
            client.write(delimited(operationType=operation, name=NAMES[1], row=0, column=0))
        heard = client.heard()
        self.assertEqual(
            (set(kinds(heard)), self.secrets_in(str(heard))), ({"ERROR", "BYE"}, set())
        )
