"""Duels over the WebSocket, every move saved: many at a steady pace, then a few flat out."""

import re
import resource
import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path

from tests.bench.duel_load import Echoer, Load, Loop
from tests.live.daemon import Daemon

MATCHES = 2_000
PACED_SECONDS = 30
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


def peak_megabytes(pid):
    return int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


def cpu_seconds(pid):
    threads = Path(f"/proc/{pid}/task").glob("*/schedstat")
    return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9


def verdict(figure, target):
    return f"target under {target}: {'met' if figure < target else 'MISSED'}"


def paced():
    with running_daemon() as daemon:
        load = Load(daemon.ports["web"], MATCHES, binary=True)
        with closing(load.loop):
            cpu_before = cpu_seconds(daemon.process.pid)
            delays = load.play(PACED_SECONDS, period=1)
            cpu = cpu_seconds(daemon.process.pid) - cpu_before
            memory = peak_megabytes(daemon.process.pid)
    median, p99 = (1000 * delays[int(len(delays) * share)] for share in (0.5, 0.99))
    print(f"{MATCHES:,} matches at a move a second, binary, for {PACED_SECONDS} s")
    print(f"  moves a second          {len(delays) / PACED_SECONDS:8,.0f}")
    print(f"  server CPU for a move   {cpu / len(delays) * 1e6:8,.0f} µs")
    print(f"  to the opponent, median {median:8.1f} ms")
    print(f"  to the opponent, p99    {p99:8.1f} ms  ({verdict(p99, P99_TARGET_MS)})")
    print(f"  peak memory             {memory:8.0f} MB  ({verdict(memory, MEMORY_TARGET_MB)})")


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
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    paced()
    print(f"{FLAT_OUT_MATCHES} matches flat out, beside as many peers of a bare autobahn echo")
    for name, binary in (("binary", True), ("JSON", False)):
        moves, echoes = most_moves(binary), most_echoes(binary)
        print(f"  {name:7}{moves:7,.0f} moves/s {echoes:7,.0f} echoes/s  {moves / echoes:.2f}×")


if __name__ == "__main__":
    main()
