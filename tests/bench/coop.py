"""The co-op game beside two limits, a C loop and plain Twisted, in short alternating rounds."""

import json
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from statistics import median
from urllib.request import urlopen

from tests.bench.figures import peak_megabytes, percentile, report
from tests.coop.server.speaker import NEW, shot
from tests.live.daemon import Daemon, reserved_port
from tests.live.tcp_player import TcpPlayer

HERE = Path(__file__).parent
# load.c fires along the rows from the top, and must not end the game.
DRAWING = ".......\n" * 5 + "xxxxxx.\n" * 2
SHIPS = [(row, column) for row in (5, 6) for column in range(6)]


def build(name, scratch):
    subprocess.run(["gcc", "-O2", "-o", scratch / name, HERE / f"{name}.c"], check=True)
    return scratch / name


def one_board(scratch):
    (scratch / "boards").mkdir()
    (scratch / "boards" / "only.txt").write_text(DRAWING)
    return f"--boards={scratch / 'boards'}"


@contextmanager
def floor(command, *options):
    with reserved_port() as port, subprocess.Popen([*command, str(port), *options]) as process:
        try:
            for _ in range(200):
                with suppress(ConnectionRefusedError), TcpPlayer(port):
                    break
                time.sleep(0.05)
            yield port
        finally:
            process.kill()


def alternate(load, rounds, ports, *job, after_round=lambda: None):
    """Each server's results, a round at a time, with who goes first swapped every round."""
    results = {port: [] for port in ports}
    for number in range(rounds):
        for port in ports[:: -1 if number % 2 else 1]:
            done = subprocess.run([load, *map(str, (port, *job))], capture_output=True)
            assert done.returncode == 0, done.stdout
            results[port].append(json.loads(done.stdout))
        after_round()
    return list(results.values())


def compare(work, ours, theirs, key, **target):
    ratio = median(our[key] / their[key] for our, their in zip(ours, theirs, strict=True))
    figures = " against ".join(f"{median(r[key] for r in side):,g}" for side in (ours, theirs))
    report(work, ratio, "x", note=f"{figures} {key}", **target)


def finish_game(port):
    with TcpPlayer.playing(port, "finisher") as player:
        player.fire_at(SHIPS)


def requests_and_logins(load, port, twisted_port, c_port):
    ours, twisted, c_loop = alternate(load, 15, [port, twisted_port, c_port], "shots", 50, 0.5)
    compare("Requests, 50 players, to plain Twisted", ours, twisted, "per_s", at_least=0.9)
    compare("  their p99", ours, twisted, "p99_ms", at_most=2)
    compare("  to the C loop", ours, c_loop, "per_s")
    ours, twisted = alternate(load, 11, [port, twisted_port], "logins", 1000, 0.5)
    compare("Logins, to plain Twisted", ours, twisted, "per_s", at_least=0.7)


def whole_games(port, games=300):
    waits, start = [], time.perf_counter()
    with TcpPlayer.playing(port, "serial winner") as player:
        for _ in range(games):
            player.fire_at(SHIPS[:-1])
            fired = time.perf_counter()
            assert "You won" in player.fire(*SHIPS[-1]).message
            waits.append(time.perf_counter() - fired)
            player.ask(NEW)
    report("Whole games, wins saved", games / (time.perf_counter() - start), "/s")
    report("  last shot to WON, median", median(waits) * 1000, "ms")


def split_writes(port):
    waits = []
    with TcpPlayer.playing(port, "java") as player:
        for _ in range(200):
            start = time.perf_counter()
            player.write(shot(1, 1)[:1])
            player.ask(shot(1, 1)[1:])
            waits.append(time.perf_counter() - start)
    report("Length and body written apart, p99", percentile(waits, 99) * 1000, "ms", at_most=10)


def flood(ports, players=1000):
    """One client pipelines the costliest request, new cells, at a game in which all listen."""
    cells = b"".join(shot(*divmod(cell, 7)) for cell in range(35))
    waits = []
    with ExitStack() as stack:
        for number in range(players - 2):
            stack.enter_context(TcpPlayer.playing(ports["broadcast"], f"p{number}"))
        flooder = stack.enter_context(TcpPlayer.playing(ports["listen"], "flooder"))
        bystander = stack.enter_context(TcpPlayer.playing(ports["listen"], "bystander"))
        flooder.write(cells + NEW * 5000)
        for _ in range(200):
            start = time.perf_counter()
            bystander.ask(NEW)
            waits.append(time.perf_counter() - start)
    report("A bystander's worst wait in a flood, 1,000 players", max(waits) * 1e3, "ms", at_most=50)


def fan_out(load, daemon, c_port):
    ports = [daemon.ports["broadcast"], c_port]

    def new_game():
        finish_game(daemon.ports["listen"])

    for players, rounds in [(1000, 9), (10_000, 5)]:
        ours, c_loop = alternate(load, rounds, ports, "fanout", players, 15, after_round=new_game)
        compare(
            f"One shot to {players:,} players, to the C loop", ours, c_loop, "p50_ms", at_most=1.4
        )
    report("Peak memory with 10,000 players", peak_megabytes(daemon.process), "MB", at_most=120)


def main():
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        load, c_loop = build("load", scratch), [build("floor", scratch)]
        with Daemon(scratch / "data", one_board(scratch)) as daemon:
            port = daemon.ports["listen"]
            # The web side loads its libraries on first use, and they count towards memory.
            for route in ("/", "/generate", "/generate/image", "/metrics"):
                urlopen(daemon.url + route).close()
            with floor([sys.executable, HERE / "twisted_floor.py"]) as plain, floor(c_loop) as c:
                requests_and_logins(load, port, plain, c)
            whole_games(port)
            split_writes(port)
            flood(daemon.ports)
            finish_game(port)
            with floor(c_loop, "fanout") as c:
                fan_out(load, daemon, c)
