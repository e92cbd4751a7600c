"""The rooms under crowds, a long history and a frozen server."""

import json
import os
import signal
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from statistics import median
from threading import Event

from battle.common.clock import DAY
from battle.matches.rooms.transitions import MAX_SPECTATORS
from tests.bench.duel_load import Load, Loop, Peer
from tests.bench.duels import running_daemon
from tests.bench.figures import cpu_seconds, paced, percentile, report
from tests.live.websocket import begin_battle, get_json, player
from tests.web.frames import CLOSE, frame

FROZEN_SECONDS = 100
HISTORY = 200_000


class Idler(Peer):
    """Says hello, and counts what it is sent."""

    def __init__(self, loop, port):
        super().__init__(loop, port, binary=False)
        self.received = 0
        self.send(hello={"name": "idler"})

    def read(self):
        self.received += len(self.socket.recv(1 << 20))


def drain(loop, seconds):
    end = time.perf_counter() + seconds
    while time.perf_counter() < end:
        loop.turn(0.01)


@contextmanager
def bystander(port, work, at_most):
    """Reports the longest wait for a pong meanwhile."""

    def ping(client):
        worst = 0
        while not done.wait(0.015):
            sent = time.perf_counter()
            client.catch_up()
            worst = max(worst, time.perf_counter() - sent)
        return worst

    done = Event()
    with ThreadPoolExecutor() as thread:
        worst = thread.submit(ping, player(port, "bystander"))
        try:
            yield
        finally:
            done.set()
    report(f"{work}: a bystander waits", worst.result() * 1000, "ms", at_most=at_most)


def megabytes_a_second(idlers, work, seconds):
    before = sum(idler.received for idler in idlers)
    work()
    return (sum(idler.received for idler in idlers) - before) / seconds / 1e6


def frozen():
    """The players move a second into it. It takes no CPU, so it runs beside the rest."""
    with running_daemon("--turn-seconds=30") as daemon:
        port = daemon.ports["web"]
        first, second = begin_battle(player(port, "ann"), player(port, "bob"))
        daemon.process.send_signal(signal.SIGSTOP)
        time.sleep(1)
        first.post(move=first.shot(0, 0))
        time.sleep(FROZEN_SECONDS - 1)
        daemon.process.send_signal(signal.SIGCONT)
        second.wait_until(lambda: second.to_move)
        return sum("passed" in entry for entry in second.match["log"])


def closings():
    with running_daemon() as daemon, closing(Loop()) as loop:
        port = daemon.ports["web"]
        idlers = [Idler(loop, port) for _ in range(5_000)]
        drain(loop, 1)
        with bystander(port, "1,000 of 5,000 close", at_most=100):
            for idler in idlers[:1000]:
                idler.socket.sendall(frame(CLOSE, (1000).to_bytes(2)))
            time.sleep(1)
        for idler in idlers[:1000]:
            idler.socket.close()
        idlers += [Idler(loop, port) for _ in range(5_999)]
        drain(loop, 1)
        began = time.perf_counter()
        daemon.stop()
        report("SIGTERM with 10,000 WebSockets", time.perf_counter() - began, "s", at_most=2)


def watchers():
    with running_daemon() as daemon, closing(Loop()) as loop:
        port = daemon.ports["web"]
        with closing(Load(port, 50, binary=False).loop):
            idlers = [Idler(loop, port) for _ in range(3_050)]
            for host in idlers[3_000:]:
                host.send(createRoom={})
            drain(loop, 1)
            with bystander(port, "3,000 watch the list at once", at_most=200):
                for idler in idlers[:3_000]:
                    idler.send(watchLobby={})
                time.sleep(1)
            drain(loop, 1)

            def visit():
                for _ in range(10):
                    Idler(loop, port).send(watchLobby={})
                    drain(loop, 1)

            sent = megabytes_a_second(idlers, visit, 10)
            report("  then one visitor a second", sent, "MB/s", at_most=2)


def spectators():
    with running_daemon() as daemon, closing(Loop()) as loop:
        port = daemon.ports["web"]
        first, _ = begin_battle(player(port, "ann"), player(port, "bob"))
        idlers = [Idler(loop, port) for _ in range(MAX_SPECTATORS)]
        for idler in idlers:
            idler.send(watchRoom={"code": first.code})
        drain(loop, 1)

        def repeat():
            for _ in paced(0.011, 5):
                idlers[0].send(watchRoom={"code": first.code})
                loop.turn(0)

        cpu = cpu_seconds(daemon.process)
        report(
            "One of 200 spectators repeats watchRoom", megabytes_a_second(idlers, repeat, 5), "MB/s"
        )
        report("  share of a core", (cpu_seconds(daemon.process) - cpu) / 5 * 100, "%")


def write_history(path):
    """Matches of 4 KB from 60 days ago, each with a player who has a record."""
    with closing(sqlite3.connect(path)) as database, database:
        moves, then = json.dumps([[0, ["fire", 3, 7]]] * 190), time.time() - 60 * DAY
        numbers = f"WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {HISTORY})"
        database.executescript(f"""
            PRAGMA synchronous = OFF; PRAGMA cache_size = -500000;
            {numbers} INSERT INTO players (id, name, seen_at, visitor)
                SELECT hex(randomblob(8)), 'player ' || i, {then}, 0 FROM n;
            INSERT INTO season_records
                SELECT id, 0, 'battleship', 0, 0, 1, 0, 0, 3000, 5 FROM players;
            INSERT INTO appearances
                SELECT id, row_number() OVER (ORDER BY random()), 0 FROM players;
            {numbers} INSERT INTO matches (number, id, setup, result, ended_at, moves)
                SELECT i, hex(randomblob(12)), '{{}}', '{{}}', {then} + i, '{moves}' FROM n;
        """)
    # A real history is on disk already. Otherwise the server's first sync would write it all out.
    with path.open("rb") as file:
        os.fsync(file.fileno())


def timed_start(daemon):
    """The median of five. It is left running."""
    seconds = []
    for number in range(5):
        if number:
            daemon.stop()
        began = time.perf_counter()
        daemon.start()
        get_json(f"{daemon.url}/api/health")
        seconds.append(time.perf_counter() - began)
    return median(seconds)


def history():
    with running_daemon() as daemon:
        daemon.stop()
        empty, path = timed_start(daemon), daemon.data_dir / "matches.db"
        with bystander(daemon.ports["web"], "The first russian deal", at_most=50):
            ann = player(daemon.ports["web"], "ann")
            ann.send(playBot={"rules": "russian"})
            ann.play_suggestion()
            time.sleep(0.2)
        daemon.stop()
        write_history(path)
        daemon.options.append("--keep-match-days=30")
        size = path.stat().st_size / 1e6
        report(
            f"Start on {size:.0f} MB",
            timed_start(daemon) / empty,
            "×",
            note=f"of {empty:.2f} s empty",
        )
        load = Load(daemon.ports["web"], 20, binary=False)
        with closing(load.loop):
            delays = load.play(10, period=0.5)
        daemon.stop()
        with closing(sqlite3.connect(path)) as database:
            (left,) = database.execute("SELECT count(*) FROM matches").fetchone()
        note = f"{HISTORY - left:,} purged so far"
        report("  a move during its purge, median", percentile(delays, 50) * 1000, "ms", note=note)
        report("  the same, p99", percentile(delays, 99) * 1000, "ms", at_most=20)


def main():
    with ThreadPoolExecutor() as thread:
        turns_lost = thread.submit(frozen)
        time.sleep(3)
        for case in (closings, watchers, spectators, history):
            case()
    report(f"Turns lost to a freeze of {FROZEN_SECONDS} s", turns_lost.result(), "", at_most=0)
