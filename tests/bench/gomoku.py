"""Co-op shots on an idle server, and while the hard Gomoku bot plays 20 matches."""

import itertools
import multiprocessing
import tempfile
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path
from random import Random

from battle.bots.gomoku.levels import choose_move
from battle.rules.gomoku.board import POINTS
from battle.wire.envelopes import PROTOBUF
from tests.bench.figures import percentile, report
from tests.coop.server.speaker import NEW
from tests.live.daemon import Daemon
from tests.live.tcp_player import TcpPlayer
from tests.live.websocket import player
from tests.matches.games.test_gomoku import stone

MATCHES = 20
IDLE_SECONDS = 10
BUSY_SECONDS = 30
SHOT_PERIOD = 0.01
P99_TARGET_MS = 20


def shoot(port, seconds):
    """Each shot's delay, from when it was due. A win waits for the disk, and is not a shot."""
    with TcpPlayer.playing(port, "bench") as shooter:
        delays, due = [], time.perf_counter()
        squares = itertools.cycle(itertools.product(range(7), repeat=2))
        while len(delays) < seconds / SHOT_PERIOD:
            due += SHOT_PERIOD
            time.sleep(max(0, due - time.perf_counter()))
            reply = shooter.fire(*next(squares))
            assert reply.responseType != reply.ERROR, reply
            if reply.responseType == reply.WON:
                shooter.ask(NEW)
                due = time.perf_counter()
            else:
                delays.append(time.perf_counter() - due)
    return delays


def oppose(port, seed, finished):
    """Answer at once with medium's moves, so that it is always the bot's turn. Gives its delays."""
    client, rng, delays = player(port, "bench", PROTOBUF), Random(seed), []
    client.send(playBot={"rules": "gomoku", "level": "hard"})
    while not finished.is_set():
        if "result" in client.match:
            assert client.match["result"]["reason"] != "timeout"
            client.send(rematch={})
        elif client.to_move:
            marks = "bw" if client.match["first"] == client.seat else "wb"
            board = dict(zip(POINTS, client.match["gomoku"]["board"], strict=True))
            own, enemy = ([point for point in board if board[point] == mark] for mark in marks)
            client.send(move=stone(client, *choose_move("medium", own, enemy, rng)))
        else:
            began = time.perf_counter()
            client.wait_until(lambda: client.to_move or "result" in client.match)
            delays.append(time.perf_counter() - began)
    client.hang_up()
    return delays


def main():
    finished = threading.Event()
    with (
        tempfile.TemporaryDirectory() as directory,
        Daemon(Path(directory) / "data") as daemon,
        # In a process of its own, the shooter never waits for the opponents' GIL.
        ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as shooter,
        ThreadPoolExecutor(MATCHES) as opponents,
    ):
        idle = shooter.submit(shoot, daemon.ports["listen"], IDLE_SECONDS).result()
        matches = [
            opponents.submit(oppose, daemon.ports["web"], seed, finished) for seed in range(MATCHES)
        ]
        try:
            busy = shooter.submit(shoot, daemon.ports["listen"], BUSY_SECONDS).result()
        finally:
            finished.set()
        answers = [delay for match in matches for delay in match.result()]
    assert "Traceback" not in daemon.log, daemon.log
    load = f"{MATCHES} hard matches"
    report("Co-op shots' p99, idle", 1000 * percentile(idle, 99), "ms")
    report(f"Co-op shots' p99, {load}", 1000 * percentile(busy, 99), "ms", at_most=P99_TARGET_MS)
    report(f"The bot's median move, {load}", percentile(answers, 50), "s")
    report("Its slowest", max(answers), "s", note=f"of {len(answers):,}; none lost on time")


if __name__ == "__main__":
    main()
