"""The co-op game on the real daemon: what fake transports and a fake disk cannot show."""

import json
import re
import resource
import signal
import socket
import ssl
import subprocess
import time
from collections import Counter
from contextlib import ExitStack
from urllib.request import urlopen

import pytest
import pytest_twisted
import trustme
from twisted.internet.defer import DeferredQueue
from twisted.internet.endpoints import TCP4ClientEndpoint, connectProtocol

from battle.wire.coop import WON_WHILE_AWAY
from battle.wire.framing import FramedProtocol, frame
from battle.wire.generated.request_pb2 import Logs
from battle.wire.generated.response_pb2 import Response
from tests.coop.server.broken import SAMPLES
from tests.coop.server.rig import DRAWING, HIDDEN_IMAGE, SHIPS
from tests.coop.server.speaker import LEADER, NEW, QUIT, delimited, kinds, shot
from tests.live.daemon import BATTLESHIP, PATIENCE_SECONDS
from tests.live.tcp_player import TcpPlayer


@pytest.fixture
def one_board(tmp_path):
    (tmp_path / "boards").mkdir()
    (tmp_path / "boards" / "only.txt").write_bytes(DRAWING)
    return f"--boards={tmp_path / 'boards'}"


def saved(daemon):
    players = json.loads((daemon.data_dir / "leaderboard.json").read_bytes())["players"]
    return {player["name"]: (player["wins"], player["logins"]) for player in players}


def battleship(*words):
    return subprocess.run([BATTLESHIP, *words], capture_output=True, text=True, check=True).stdout


class TwistedPlayer(FramedProtocol):
    max_frame_bytes = 1_000_000

    def connectionMade(self):
        self.responses = DeferredQueue()

    def frame_received(self, body):
        self.responses.put(Response.FromString(body))

    async def hear(self, count):
        return [await self.responses.get() for _ in range(count)]

    @classmethod
    async def playing(cls, port, name):
        from twisted.internet import reactor

        player = await connectProtocol(TCP4ClientEndpoint(reactor, "127.0.0.1", port), cls())
        player.transport.write(delimited(name=name) + NEW)
        player.greeting, _ = await player.hear(2)
        return player


@pytest_twisted.ensureDeferred
async def test_both_ports_win_one_game_and_the_win_survives_kill_9(start_daemon, one_board):
    daemon = start_daemon(one_board)
    ann = await TwistedPlayer.playing(daemon.ports["listen"], "ann")
    bob = await TwistedPlayer.playing(daemon.ports["broadcast"], "bob")
    assert f"port {daemon.ports['broadcast']} has them" in ann.greeting.message
    ann.transport.write(b"".join(shot(*cell) for cell in SHIPS))
    for player in (ann, bob):
        assert kinds(await player.hear(12)) == ["TASK"] * 11 + ["WON"]
    daemon.kill()

    logged = Logs.FromString((daemon.data_dir / "logs.txt").read_bytes()).log
    assert [entry.split(": ")[1] for entry in logged[-2:]] == ["ann - WIN", "bob - WIN"]
    daemon.start()
    with TcpPlayer.playing(daemon.ports["listen"], "ann") as again:
        entries = [(each.name, each.wins, each.logins) for each in again.ask(LEADER).leader]
    assert entries == [("ann", 1, 2), ("bob", 1, 1)]
    data_dir = f"--data-dir={daemon.data_dir}"
    assert battleship("log", data_dir).splitlines()[:6] == list(logged)
    assert battleship("leaderboard", data_dir).splitlines()[2].split() == [
        "1",
        "123",
        "1",
        "1",
        "bob",
    ]


def test_plain_clients_go_on_through_kill_9_and_each_wins_once(start_daemon):
    daemon = start_daemon("--generate=7", listeners=["listen"])
    port, game_file = daemon.ports["listen"], daemon.data_dir / "game.json"
    for column, name in enumerate(["ann", "bob", "late"]):
        with TcpPlayer.playing(port, name) as player:
            image = player.fire(0, column).image
    give_up = time.monotonic() + PATIENCE_SECONDS
    while not (game_file.exists() and '["late",0,2]' in game_file.read_text()):
        assert time.monotonic() < give_up
        time.sleep(0.05)
    daemon.kill()

    daemon.start()
    with TcpPlayer.playing(port, "ann") as ann, TcpPlayer.playing(port, "bob") as bob:
        assert ann.ask(NEW).image == image
        ann.win()
        assert kinds([bob.fire(0, 0)]) == ["WON"]
    daemon.kill()

    daemon.start()
    with TcpPlayer(port) as late:
        assert WON_WHILE_AWAY in late.name("late").message
        assert late.ask(NEW).image == HIDDEN_IMAGE
        assert {each.name: each.wins for each in late.ask(LEADER).leader} == dict.fromkeys(
            ["ann", "bob", "late"], 1
        )


def test_every_broken_client_gets_its_diagnosis(start_daemon):
    daemon = start_daemon("--trace")
    port = daemon.ports["listen"]
    with ExitStack() as stack:
        clients = [(cause, stack.enter_context(TcpPlayer(port)), data) for cause, data in SAMPLES]
        for _, client, data in clients:
            client.write(data)
        piped = stack.enter_context(TcpPlayer(port))
        piped.write(b"ann\n")
        piped.socket.shutdown(socket.SHUT_WR)
        daemon.wait_for(": silent.")
        for cause, client, _ in [*clients, ("text", piped, b"")]:
            if cause == "http":
                answer = client.read_to_end().decode()
                assert answer.startswith("HTTP/1.1 400 ")
                assert f"web port is {daemon.ports['web']}." in answer
            elif cause == "text":
                assert client.read_to_end().startswith(b"The Battleship server cannot read")
            elif cause == "tls":
                assert client.read_to_end() == b""
            elif cause != "silent":
                assert "writeDelimitedTo" in client.read().message
    with urlopen(daemon.url + "/metrics") as reply:
        metrics = reply.read().decode()
    daemon.stop()
    for cause, count in Counter([cause for cause, _ in SAMPLES] + ["text"]).items():
        assert f'battleship_coop_diagnoses_total{{cause="{cause}"}} {count}.0' in metrics
        assert len(re.findall(rf"Co-op client 127.0.0.1:\d+: {cause}\.", daemon.log)) == count
    assert "sent 7 bytes: 08 00 12 03 61 6e 6e" in daemon.log
    assert "Traceback" not in daemon.log


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGINT, signal.SIGHUP])
def test_everything_is_saved_on_a_signal(start_daemon, how):
    # Under nohup, or in a script's background, the daemon would inherit an ignored signal.
    inherited = signal.signal(how, signal.SIG_DFL)
    try:
        daemon = start_daemon(listeners=["listen"])
    finally:
        signal.signal(how, inherited)
    with TcpPlayer.playing(daemon.ports["listen"], "ann") as ann:
        daemon.stop(how)
        assert ann.read() is None
    assert saved(daemon) == {"ann": (0, 1)}


def test_last_words_arrive_before_a_clean_close(start_daemon):
    port = start_daemon().ports["listen"]
    for request, expected in [(QUIT, "BYE"), (frame(bytes(300_000)), "ERROR")]:
        with TcpPlayer(port) as player:
            assert kinds([player.ask(request)]) == [expected]
            assert player.read() is None


def test_a_client_that_sends_all_and_half_closes_hears_all(start_daemon, one_board):
    with TcpPlayer(start_daemon(one_board).ports["listen"]) as ann:
        ann.write(delimited(name="ann") + NEW + b"".join(shot(*cell) for cell in SHIPS))
        ann.socket.shutdown(socket.SHUT_WR)
        assert kinds(iter(ann.read, None)) == ["GREETING", *["TASK"] * 12, "WON"]


def test_a_slow_reader_holds_nobody_up_and_loses_nothing(start_daemon):
    port = start_daemon("--generate=26").ports["listen"]
    cells = [(0, column % 26) for column in range(5000)]
    with TcpPlayer.playing(port, "slow") as slow, TcpPlayer.playing(port, "bystander") as other:
        slow.write(b"".join(shot(*cell) for cell in cells))
        for _ in range(500):
            assert kinds([other.ask(LEADER)]) == ["LEADER"]
        for _, column in cells:
            assert f"row 0, column {column}" in slow.read().task


def test_a_full_disk_keeps_the_old_file_and_the_win_arrives_later(start_daemon):
    daemon = start_daemon(listeners=["listen"])
    unlimited = resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE)
    with TcpPlayer.playing(daemon.ports["listen"], "ann") as ann:
        assert "not saved" not in ann.win().message
        resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (10, unlimited[1]))
        ann.ask(NEW)
        assert "not saved yet" in ann.win().message
    assert saved(daemon) == {"ann": (1, 1)}
    resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, unlimited)
    daemon.wait_for("leaderboard.json is up to date again")
    assert saved(daemon) == {"ann": (2, 1)}


def test_tls_plays_the_same_game(start_daemon, tmp_path):
    authority, context = trustme.CA(), ssl.create_default_context()
    authority.configure_trust(context)
    authority.issue_cert("localhost").private_key_and_cert_chain_pem.write_to_path(tmp_path / "pem")
    secure = f"--broadcast=ssl:0:interface=127.0.0.1:privateKey={tmp_path / 'pem'}"
    daemon = start_daemon(secure, listeners=["listen"])
    with (
        TcpPlayer(
            daemon.ports["broadcast"],
            lambda plain: context.wrap_socket(plain, server_hostname="localhost"),
        ) as ann,
        TcpPlayer.playing(daemon.ports["listen"], "bob") as bob,
    ):
        ann.name("ann")
        ann.write(NEW * 3000)
        assert kinds(ann.read() for _ in range(3000)) == ["TASK"] * 3000
        bob.fire(0, 0)
        assert "bob fired" in ann.read().task
        assert ann.win().hit
        assert kinds([ann.ask(QUIT)]) == ["BYE"]


def test_behind_haproxy_limits_apply_to_the_real_address(start_daemon):
    daemon = start_daemon(
        "--listen=haproxy:tcp:0:interface=127.0.0.1", "--connections-per-address=1", listeners=[]
    )
    with TcpPlayer(port := daemon.ports["listen"]) as ann, TcpPlayer(port) as bob:
        # The address is one set aside for documentation, and is only claimed, never dialled.
        hello = b"PROXY TCP4 192.0.2.1 127.0.0.1 1 2\r\n" + delimited(name="ann")
        assert kinds([ann.ask(hello)]) == ["GREETING"]
        assert "from your address" in bob.ask(hello).message
