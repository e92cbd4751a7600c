"""A leaderboard of 100,000 names, while games are being won."""

import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random
from statistics import median

from battle.coop.files.leaderboard_file import FILE_NAME, encode_record, write_records
from battle.rules.coop.standings import CoopRecord
from tests.bench.coop import SHIPS, one_board
from tests.bench.figures import paced, peak_megabytes, percentile, report
from tests.coop.server.speaker import LEADER, NEW
from tests.live.daemon import Daemon
from tests.live.tcp_player import TcpPlayer

NAMES = 100_000
SECONDS = 20


def write_leaderboard(directory, seasons=0):
    rng = Random(1)
    records = [
        CoopRecord(
            f"player {number}", wins, wins * rng.randrange(49, 124), 1, "2026-01-01T00:00:00Z"
        )
        for number in range(NAMES)
        for wins in [rng.randrange(5)]
    ]
    directory.mkdir(exist_ok=True)
    write_records(directory / FILE_NAME, [encode_record(record) for record in records], 0, seasons)


def shots(port):
    """Each shot's wait, and whether it fell due while this player's own win was being saved.

    Whoever is in the game wins with it, and the protocol holds their requests until that is saved.
    """
    waits, heard_win_at = [], 0
    with TcpPlayer.playing(port, "steady") as player:
        for due in paced(0.01, SECONDS):
            reply = player.fire(0, 0)
            answered = time.perf_counter()
            if reply.responseType == reply.WON:
                heard_win_at = answered
                player.ask(NEW)
            waits.append((answered - due, due < heard_win_at))
    return waits


def leaders(port):
    with TcpPlayer.playing(port, "player 77777") as player:
        return [
            time.perf_counter() - due for due in paced(0.1, SECONDS) if player.ask(LEADER).leader
        ]


def wins(port):
    waits = []
    for number, _ in enumerate(paced(1, SECONDS)):
        with TcpPlayer.playing(port, f"player {number * 4999}") as player:
            player.fire_at(SHIPS[:-1])
            fired = time.perf_counter()
            assert "You won" in player.fire(*SHIPS[-1]).message
            waits.append(time.perf_counter() - fired)
    return waits


def main():
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor() as threads:
        scratch = Path(folder)
        write_leaderboard(scratch / "data")
        launched = time.perf_counter()
        with Daemon(scratch / "data", one_board(scratch)) as daemon:
            report("Start with 100,000 names", time.perf_counter() - launched, "s", at_most=3)
            jobs = [threads.submit(job, daemon.ports["listen"]) for job in (shots, leaders, wins)]
            shot, leader, won = (job.result() for job in jobs)
            free = [wait * 1000 for wait, held in shot if not held]
            report("Shots, p99 from when each was due", percentile(free, 99), "ms", at_most=20)
            every = [wait * 1000 for wait, _ in shot]
            report("  with those held for the shooter's own win", percentile(every, 99), "ms")
            report("LEADER, median", median(leader) * 1000, "ms", at_most=10)
            report("Last shot to WON, median", median(won) * 1000, "ms")
            report("  worst", max(won) * 1000, "ms", at_most=500)
            report("Peak memory", peak_megabytes(daemon.process), "MB")
