"""The operator's commands on a crowded server, and a backup beside live matches."""

import json
import socket
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path

from tests.bench.duel_load import Load
from tests.bench.duels import MATCHES, running_daemon
from tests.bench.figures import percentile, report
from tests.bench.leaderboard import write_leaderboard
from tests.coop.server.speaker import NEW, delimited
from tests.live.daemon import BATTLESHIP, Daemon

CONNECTIONS = 10_000
QUICK = (
    ["who"],
    ["who", "--json"],
    ["status"],
    ["announce", "Five minutes left"],
    ["kick", "player 1"],
    ["ban", "player 2"],
    ["ban", "--address", "192.0.2.0/24"],
    ["bans"],
    ["unban", "player 2"],
    ["rename", "player 3", "player 4"],
    ["new-game"],
    ["reload"],
)
SLOW = (["remove", "player 5", "--yes"], ["season", "Spring"])
SECONDS = 10


def admin(daemon, *words):
    """The seconds that the whole command takes, Python's start included, and its output."""
    began = time.perf_counter()
    command = [BATTLESHIP, "admin", f"--data-dir={daemon.data_dir}", *words]
    output = subprocess.run(command, check=True, capture_output=True).stdout
    return time.perf_counter() - began, output


def crowded():
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        write_leaderboard(data := Path(folder) / "data")
        daemon = stack.enter_context(Daemon(data))
        for number in range(CONNECTIONS):
            client = socket.create_connection(("127.0.0.1", daemon.ports["broadcast"]))
            stack.enter_context(client)
            client.sendall(delimited(name=f"player {number}") + NEW)
        while json.loads(admin(daemon, "status", "--json")[1])["connections"] < CONNECTIONS:
            pass
        print(f"{CONNECTIONS:,} players in the co-op game, and 100,000 names:")
        for words in QUICK:
            report(f"  {' '.join(words)}", admin(daemon, *words)[0], "s", at_most=1)
        for words in SLOW:
            report(f"  {' '.join(words)}", admin(daemon, *words)[0], "s")
        seconds, _ = admin(daemon, "rename", "player 77777", "player 6")
        report("  rename, in that past season", seconds, "s", at_most=1)


def backup():
    with running_daemon() as daemon, ThreadPoolExecutor() as threads:
        load = Load(daemon.ports["web"], MATCHES, binary=False)
        with closing(load.loop):
            load.stagger(50)
            alone = load.play(SECONDS, period=1)
            copying = threads.submit(admin, daemon, "backup", daemon.data_dir.parent / "backup")
            beside = load.play(SECONDS, period=1)
        report(f"Backup under {MATCHES:,} matches", copying.result()[0], "s", at_most=SECONDS)
        for work, wait, usual in (
            ("p99", percentile(beside, 99), percentile(alone, 99)),
            ("worst", beside[-1], alone[-1]),
        ):
            note = f"{usual * 1000:.1f} ms with no backup"
            report(f"  a move to the opponent's view, {work}", wait * 1000, "ms", note=note)
        report("  added to the worst wait", (beside[-1] - alone[-1]) * 1000, "ms", at_most=50)


def main():
    crowded()
    backup()
