"""Thousands of WebSocket players on one epoll loop, doing as little as they can."""

import gc
import heapq
import json
import random
import select
import socket
import time
from functools import cache

import msgspec
from google.protobuf import json_format

from battle.wire.envelopes import JSON, PROTOBUF
from battle.wire.generated import rooms_pb2 as pb
from tests.web.frames import BINARY, PING, PONG, TEXT, frame, handshake


def encoded(opcode, message):
    if opcode == BINARY:
        return json_format.ParseDict(message, pb.ClientMessage()).SerializeToString()
    return json.dumps(message).encode()


@cache
def shot_frame(opcode, state, index):
    move = {"state": state, "fire": {"row": index // 10, "column": index % 10}}
    if opcode == BINARY:
        return frame(opcode, pb.ClientMessage(move=move).SerializeToString())
    return frame(opcode, encoded(opcode, {"move": move}))


class Loop:
    def __init__(self):
        self.poller = select.epoll()
        self.peers = {}

    def turn(self, timeout):
        for descriptor, _ in self.poller.poll(timeout):
            self.peers[descriptor].read()

    def close(self):
        for peer in self.peers.values():
            peer.socket.close()
        self.poller.close()


class Peer:
    def __init__(self, loop, port, binary):
        self.opcode = BINARY if binary else TEXT
        self.socket = socket.create_connection(("127.0.0.1", port))
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.socket.sendall(handshake("127.0.0.1", PROTOBUF if binary else JSON))
        assert self.socket.recv(4096).startswith(b"HTTP/1.1 101")
        self._unread = b""
        loop.peers[self.socket.fileno()] = self
        loop.poller.register(self.socket, select.EPOLLIN)

    def write(self, payload):
        self.socket.sendall(frame(self.opcode, payload))

    def send(self, **message):
        self.write(encoded(self.opcode, message))

    def read(self):
        received = self.socket.recv(65536)
        assert received, "The server closed a connection."
        data = self._unread + received
        while len(data) >= 2:
            start, size = (4, int.from_bytes(data[2:4])) if data[1] == 126 else (2, data[1])
            if len(data) < start + size:
                break
            if data[0] & 15 == PING:
                self.socket.sendall(frame(PONG))
            else:
                self.heard(data[start : start + size])
            data = data[start + size :]
        self._unread = data


class Player(Peer):
    """Deploys, fires at random when its table says so, and always wants a rematch."""

    def __init__(self, load, port, binary):
        super().__init__(load.loop, port, binary)
        self.load = load
        self.table = None
        self._asked_to_deploy = False
        self.send(hello={"name": "bench"})
        self.send(quickMatch={})

    def fire(self, state, shots):
        index = shots.find(".", random.randrange(100))
        self.socket.sendall(
            shot_frame(self.opcode, state, index if index >= 0 else shots.find("."))
        )

    def heard(self, payload):
        if self.opcode == BINARY:
            self._read_binary(pb.ServerMessage.FromString(payload))
        else:
            self._read_text(msgspec.json.decode(payload))

    def _read_binary(self, message):
        assert not message.HasField("error"), message
        room, match = message.room, message.room.match
        if message.HasField("suggestion"):
            self.write(pb.ClientMessage(move=message.suggestion).SerializeToString())
        elif match.state:
            self._see(
                room.code,
                match.state,
                match.HasField("result") and not room.seats[room.you].ready,
                match.duel.deploying,
                room.you in match.to_move and match.duel.waters[1 - room.you].shots,
            )

    def _read_text(self, message):
        assert "error" not in message, message
        if "suggestion" in message:
            self.send(move=message["suggestion"])
        elif match := (room := message.get("room", {})).get("match"):
            self._see(
                room["code"],
                match["state"],
                "result" in match and not room["seats"][room["you"]]["ready"],
                match["duel"]["deploying"],
                room["you"] in match["toMove"]
                and match["duel"]["waters"][1 - room["you"]]["shots"],
            )

    def _see(self, code, state, over, deploying, target):
        table = self.table = self.table or self.load.tables.setdefault(code, Table(self.load))
        table.seen(self, state)
        if over:
            self.send(rematch={})
        elif target and not deploying:
            table.offer(self, state, target)
        elif target and not self._asked_to_deploy:
            self.send(suggest={})
        self._asked_to_deploy = deploying


class Table:
    """One room. A move is timed from when it was due until the opponent has seen it."""

    def __init__(self, load):
        self.load = load
        self.next_move = None
        self.due = None
        self.head_start = 0
        self._in_flight = None
        self._answered = 0

    def offer(self, player, state, shots):
        # A player who has just reconnected may be shown a state that they have already answered.
        if state > self._answered:
            self.next_move = player, state, shots
            self.play_if_due()

    def play_if_due(self):
        if self.next_move and self.due is not None and not self._in_flight:
            (player, state, shots), self.next_move = self.next_move, None
            self._in_flight = player, state, self.due
            self.due, self._answered = None, state
            player.fire(state, shots)

    def seen(self, reader, state):
        if self._in_flight and reader is not self._in_flight[0] and state > self._in_flight[1]:
            due, self._in_flight = self._in_flight[2], None
            self.load.move_seen(self, due)


class Load:
    def __init__(self, port, matches, binary):
        self.loop = Loop()
        self.tables = {}
        self.delays = []
        self._period = 0
        self._schedule = []
        for _ in range(2 * matches):
            Player(self, port, binary)
            self.loop.turn(0)
        while sum(bool(table.next_move) for table in self.tables.values()) < matches:
            self.loop.turn(0.1)

    def stagger(self, most_moves):
        """Play some way into each match, so that they do not all end together."""
        for table in self.tables.values():
            table.head_start, table.due = random.randint(1, most_moves), 0
            table.play_if_due()
        while any(table.head_start for table in self.tables.values()):
            self.loop.turn(0.1)

    def move_seen(self, table, due):
        if table.head_start:
            table.head_start -= 1
            table.due = 0 if table.head_start else None
            table.play_if_due()
            return
        now = time.perf_counter()
        self.delays.append(now - due)
        heapq.heappush(
            self._schedule, (due + self._period if self._period else now, id(table), table)
        )

    def play(self, seconds, period):
        """A move every `period` at each table, or with 0 as fast as they are answered."""
        self._period, self.delays = period, []
        # A collection through the players here would be timed as the server's delay.
        gc.freeze()
        start = time.perf_counter()
        self._schedule = sorted(
            (start + period * random.random(), id(table), table) for table in self.tables.values()
        )
        while (now := time.perf_counter()) < start + seconds:
            while self._schedule and self._schedule[0][0] <= now:
                due, _, table = heapq.heappop(self._schedule)
                table.due = due
                table.play_if_due()
            self.loop.turn(0.001)
        return sorted(self.delays)
