"""Duels over the WebSocket, every move saved: many at a steady pace, then a few flat out."""

import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path

from tests.bench.duel_load import Echoer, Load, Loop
from tests.bench.figures import peak_megabytes, percentile, report
from tests.live.daemon import Daemon
from tests.live.websocket import get_json

MATCHES = 2_000
# About the length of a match between random players.
MOVES_IN_A_MATCH = 150
OPENING_SECONDS = 30
SUSTAINED_SECONDS = 60
P99_TARGET_MS = 50
MEMORY_TARGET_MB = 300
FLAT_OUT_MATCHES = 200
FLAT_OUT_SECONDS = 6
A_MOVE = b'{"move":{"state":42,"fire":{"row":3,"column":7}}}'


@contextmanager
def running_daemon():
    # The first match must not time out while the last is still connecting.
    with (
        tempfile.TemporaryDirectory() as directory,
        Daemon(Path(directory) / "data", "--turn-seconds=300", listeners=("web",)) as daemon,
    ):
        yield daemon
    assert "Traceback" not in daemon.log, daemon.log


def cpu_seconds(pid):
    threads = Path(f"/proc/{pid}/task").glob("*/schedstat")
    return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9


def matches_played(daemon):
    return get_json(f"{daemon.url}/api/stats")["matchesPlayed"]


def paced_spell(daemon, load, name, seconds):
    cpu_before, played_before = cpu_seconds(daemon.process.pid), matches_played(daemon)
    delays = load.play(seconds, period=1)
    cpu = cpu_seconds(daemon.process.pid) - cpu_before
    note = f"{matches_played(daemon) - played_before} matches ended"
    report(f"{MATCHES:,} matches, {name}: moves/s", len(delays) / seconds, "", note=note)
    report("  from a move to the opponent's view, median", percentile(delays, 50) * 1000, "ms")
    report("  the same, p99", percentile(delays, 99) * 1000, "ms", at_most=P99_TARGET_MS)
    report("  the server's CPU time for a move", cpu / len(delays) * 1e6, "µs")


def paced():
    with running_daemon() as daemon:
        load = Load(daemon.ports["web"], MATCHES, binary=True)
        with closing(load.loop):
            paced_spell(daemon, load, "all just begun", OPENING_SECONDS)
            load.stagger(MOVES_IN_A_MATCH)
            paced_spell(daemon, load, "at every stage", SUSTAINED_SECONDS)
            report("  peak memory", peak_megabytes(daemon.process), "MB", at_most=MEMORY_TARGET_MB)


def most_moves(binary):
    with running_daemon() as daemon:
        load = Load(daemon.ports["web"], FLAT_OUT_MATCHES, binary)
        with closing(load.loop):
            return len(load.play(FLAT_OUT_SECONDS, period=0)) / FLAT_OUT_SECONDS


def most_echoes(binary):
    command = [sys.executable, str(Path(__file__).with_name("websocket_echo.py"))]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server, closing(Loop()) as loop:
        try:
            port = int(server.stdout.readline())
            peers = [Echoer(loop, port, binary) for _ in range(FLAT_OUT_MATCHES)]
            for peer in peers:
                peer.write(A_MOVE)
            end = time.perf_counter() + FLAT_OUT_SECONDS
            while time.perf_counter() < end:
                loop.turn(0.001)
        finally:
            server.kill()
    return sum(peer.echoes for peer in peers) / FLAT_OUT_SECONDS


def main():
    paced()
    for name, binary in (("binary", True), ("JSON", False)):
        moves, echoes = most_moves(binary), most_echoes(binary)
        note = f"{moves / echoes:.2f}× a bare autobahn echo's {echoes:,.0f}"
        report(f"Most moves/s, {FLAT_OUT_MATCHES} matches, {name}", moves, "", note=note)
