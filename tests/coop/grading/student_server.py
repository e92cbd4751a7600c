"""A server that meets the whole assignment, with a switch for each fault that a team can show.

As a program, it takes a port and then switches such as `credits=shooter`.
"""

import json
import os
import sys
from dataclasses import dataclass, field
from pathlib import Path

from battle.wire.framing import FramedProtocol, frame
from battle.wire.generated.request_pb2 import Request
from battle.wire.generated.response_pb2 import Entry, Response
from tests.coop.client.fakes import FakeServer, error


@dataclass
class StudentServer(FakeServer):
    pushes: str = "others"  # or "none", "all after" and "all before" the reply, "copies" of it
    tells: str = "at once"  # or "next shot", "never"
    credits: str = "team"  # or "shooter", "nobody", "set to 1", "twice in a race"
    login: str = "keeps"  # or "wipes", "resets", "adds an entry"
    saves: str = "at a win"  # or "never", "on leaving"
    serves: str = "many"  # or "one"
    dies: str = "never"  # or "close", "close in a game", "quit", "off the board", "win", "push"
    drawn: str = "bare"  # or "spaced", "labelled"
    points: int = 1  # or 0, for a point and one more for speed
    codes: dict = field(default_factory=dict)
    scores: list = field(default_factory=list)
    disk: dict = field(default_factory=dict)
    dead: bool = False
    team: list = field(default_factory=list)
    untold: list = field(default_factory=list)
    connected: list = field(default_factory=list)
    last_shot: tuple = ()
    raced: bool = False

    def answer(self, request, wire):
        if wire not in self.connected:
            self.connected.append(wire)
        if self.dead or (self.serves == "one" and wire is not self.connected[0]):
            return []
        replies = super().answer(request, wire)
        return [] if self.dead else replies

    def lost(self, wire):
        said_quit = any(each.operationType == Request.QUIT for each in wire.requests)
        fatal = {"close": not said_quit, "quit": said_quit}
        fatal["close in a game"] = not said_quit and wire in self.team
        if wire in self.connected:
            self.connected.remove(wire)
        if wire in self.team and (said_quit or self.dies != "push"):
            self.team.remove(wire)
        if self.saves == "on leaving" and not self.dead:
            self.save()
        if fatal.get(self.dies):
            self.die()

    def die(self):
        self.dead = True
        for wire in self.connected:
            wire.hung_up = True

    def save(self):
        self.disk["leaderboard"] = json.dumps(self.scores)

    def image(self):
        rows = super().image().splitlines()
        if self.drawn != "bare":
            rows = [" ".join(row) for row in rows]
        if self.drawn == "labelled":
            rows = [f"{chr(97 + at)} | {row}" for at, row in enumerate(rows)]
            rows = ["    " + " ".join(map(str, range(1, self.side + 1))), "  +" + "-" * 14, *rows]
        return "".join(f"{row}\n" for row in rows)

    def _name(self, request, wire):
        if self.codes and request.name not in self.codes:
            return [error(f"{request.name} is not a code.")]
        name = self.codes.get(request.name, request.name)
        self.disk["log"] = self.disk.get("log", "") + f"{name}\n"
        if self.login in ("wipes", "resets"):
            self.scores = [e for e in self.scores if self.login == "resets" and e[0] != name]
        if self.login == "adds an entry" or all(entry[0] != name for entry in self.scores):
            self.scores.append([name, 0])
        return super()._name(Request(name=name), wire)

    def _leader(self, request, wire):
        if self.leader == "image":
            ranked = sorted(self.scores, key=lambda entry: -entry[1])
            lines = [f"{at}. {name}: {wins} wins" for at, (name, wins) in enumerate(ranked, 1)]
            return [Response(responseType=Response.LEADER, image="\n".join(lines))]
        if self.leader not in ("entries", "twice"):
            return super()._leader(request, wire)
        entries = [Entry(name=name, wins=wins) for name, wins in self.scores]
        copies = 2 if self.leader == "twice" else 1
        return [Response(responseType=Response.LEADER, leader=entries * copies)]

    def _new(self, request, wire):
        if wire not in self.team:
            self.team.append(wire)
        return super()._new(request, wire)

    def _rowcol(self, request, wire):
        if wire in self.untold:
            self.untold.remove(wire)
            return [Response(responseType=Response.WON, image=self.image(), hit=False)]
        if wire not in self.team:
            return [error("You are not in a game.")]
        cell = (request.row, request.column)
        self.raced |= self.last_shot[:1] == (cell,) and self.last_shot[1] is not wire
        self.last_shot = (cell, wire)
        replies = super()._rowcol(request, wire)
        kind = replies[0].responseType if replies else None
        if kind == Response.WON:
            return self._won(wire, replies)
        if kind == Response.ERROR and self.dies == "off the board":
            self.die()
        return self._pushed(wire, replies) if kind == Response.TASK else replies

    def _pushed(self, shooter, replies):
        if self.pushes == "none" or self.boards == "separate":
            return replies
        push = replies[0] if self.pushes == "copies" else self._task(image=self.image())
        for wire in self.team:
            if wire.lost:
                self.team.remove(wire)
                shooter.mute = True
            elif wire is not shooter:
                wire.deliver(push)
        echoes = {"all after": [*replies, push], "all before": [push, *replies]}
        return (echoes | {"copies": replies * 2}).get(self.pushes, replies)

    def _won(self, shooter, replies):
        if self.dies == "win":
            self.die()
            return []
        team = [shooter] if self.boards == "separate" else self.team
        self.team = [wire for wire in self.team if wire not in team]
        winners = {"shooter": [shooter], "nobody": []}.get(self.credits, team)
        worth = self.points or 1 + (len(self.opened) < 44)
        worth *= 2 if self.raced and self.credits == "twice in a race" else 1
        for name in {wire.name for wire in winners}:
            if all(entry[0] != name for entry in self.scores):
                self.scores.append([name, 0])
            entry = next(entry for entry in self.scores if entry[0] == name)
            entry[1] = 1 if self.credits == "set to 1" else entry[1] + worth
        self.raced = False
        if self.saves == "at a win":
            self.save()
        for wire in team:
            if wire is not shooter and self.tells == "at once":
                wire.deliver(replies[0])
            elif wire is not shooter and self.tells == "next shot":
                self.untold.append(wire)
        return replies * 2 if self.pushes.startswith(("all", "copies")) else replies


class Files(dict):
    def __setitem__(self, name, text):
        super().__setitem__(name, text)
        Path(f"{name}.txt").write_text(text)


class Connection(FramedProtocol):
    max_frame_bytes = 4096
    name, mute, hung_up, lost = "", False, False, False

    def __init__(self, server):
        self.server, self.requests, self.opened = server, [], set()

    def deliver(self, response):
        self.transport.write(frame(response.SerializeToString()))

    def frame_received(self, body):
        self.requests.append(Request.FromString(body))
        for response in self.server.answer(self.requests[-1], self):
            self.deliver(response)
        if self.hung_up:
            self.transport.loseConnection()

    def connectionLost(self, reason):
        self.lost = True
        self.server.lost(self)
        if self.server.dead:
            print("java.lang.NullPointerException\n\tat server.Main.run(Main.java:7)", flush=True)
            os._exit(1)


if __name__ == "__main__":
    from twisted.internet import protocol, reactor

    saved = Path("leaderboard.txt")
    server = StudentServer(
        disk=Files(),
        scores=json.loads(saved.read_text()) if saved.exists() else [],
        **dict(switch.split("=") for switch in sys.argv[2:]),
    )
    factory = protocol.Factory.forProtocol(lambda: Connection(server))
    reactor.listenTCP(int(sys.argv[1]), factory, interface="127.0.0.1")
    reactor.run()
