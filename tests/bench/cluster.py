"""The CPU time of a move on several nodes, beside one on SQLite. The set-ups take turns."""

import os
import re
import statistics
import subprocess
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path
from types import SimpleNamespace

import msgspec

from battle.database.interfaces import Appearance, SavedPlayer
from battle.database.sql.statements import as_text
from tests.bench.duel_load import Load, Peer, Player
from tests.bench.duels import MOVES_IN_A_MATCH, running_daemon
from tests.bench.figures import cpu_seconds, report
from tests.cluster.nodes import Cluster
from tests.cluster.servers import PASSWORD, Postgres, Redis, what_is_missing
from tests.database.account_contracts import PENDING
from tests.database.contracts import finished, won
from tests.live.daemon import Daemon

# Few matches that move often cost what many slow ones do, and are ready sooner.
PERIOD = 0.2
BUSY_MATCHES = 200
# Commits cost a node less a move the busier it is, so each is given the same load at every size.
# With eight nodes this is about what two cores can carry.
MATCHES_A_NODE = 20
ROUNDS, ROUND_SECONDS = 5, 2
# A set-up that falls further behind shares each commit among more moves, which flatters it.
CARRIED = 0.95
ENDINGS = 200
# Players wait, unread, while other set-ups have their turn.
OPTIONS = ("--turn-seconds=600", "--silent-seconds=3600")


class Roamer(Player):
    token = None

    def heard(self, payload):
        self.token = self.token or msgspec.json.decode(payload)["welcome"]["token"]
        super().heard(payload)

    def move_to(self, node):
        old = self.socket
        del self.load.loop.peers[old.fileno()]
        old.close()
        Peer.__init__(self, self.load.loop, node.ports["web"], binary=False)
        self.send(hello={"token": self.token})


class SpreadLoad(Load):
    """Each of `owners` has so many `matches`, and that share of their players is on other nodes."""

    def __init__(self, nodes, owners, matches, relayed):
        super().__init__(None, 0, binary=False)
        self.nodes = nodes
        for owner in owners:
            wanted, players = len(self.tables) + matches, []
            for _ in range(2 * matches):
                players.append(Roamer(self, owner.ports["web"], binary=False))
                self.loop.turn(0)
            while sum(bool(table.next_move) for table in self.tables.values()) < wanted:
                self.loop.turn(0.1)
            self._settle()
            others = [node for node in nodes if node is not owner]
            for number, player in enumerate(players):
                if int((number + 1) * relayed) > (moved := int(number * relayed)):
                    player.move_to(others[moved % len(others)])
            self._settle()
        self.stagger(MOVES_IN_A_MATCH)

    def take_turn(self, meters):
        """What each of `meters` rose by for a move, and the moves a second."""
        meters = meters | {"nodes": lambda: sum(cpu_seconds(node.process) for node in self.nodes)}
        before = {name: read() for name, read in meters.items()}
        self.play(ROUND_SECONDS, PERIOD)
        self._settle()
        moves = len(self.delays)
        spent = {name: (read() - before[name]) / moves for name, read in meters.items()}
        rate = moves / ROUND_SECONDS
        return spent | {"rate": rate, "carried": rate * PERIOD / len(self.tables)}

    def _settle(self):
        while self.loop.poller.poll(0.1):
            self.loop.turn(0)


def meters_of(postgres, redis):
    def postgres_seconds():
        pid = postgres.process.pid
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        return sum(cpu_seconds(SimpleNamespace(pid=child)) for child in children)

    def log_bytes():
        query = "SELECT (pg_current_wal_lsn() - '0/0')::bigint"
        return connection.execute(query).fetchone()[0]

    def bus_bytes():
        command = ["redis-cli", "-h", "127.0.0.1", "-p", str(redis.port), "info", "stats"]
        stats = subprocess.check_output(command, env=os.environ | {"REDISCLI_AUTH": PASSWORD})
        return int(re.search(rb"total_net_output_bytes:(\d+)", stats)[1])

    import psycopg

    connection = psycopg.connect(postgres.url("postgres"), autocommit=True)
    return {
        "postgres": postgres_seconds,
        "log": log_bytes,
        "redis": lambda: cpu_seconds(redis.process),
        "bus": bus_bytes,
    }


def in_turns(loads, meters):
    """For each load, its figures in each round."""
    with ExitStack() as connected:
        for load in loads:
            connected.enter_context(closing(load.loop))
        rounds = [[load.take_turn(meters) for load in loads] for _ in range(ROUNDS)]
    return zip(*rounds, strict=True)


def median(rounds, figure):
    return statistics.median(each[figure] for each in rounds)


def compare(work, rounds, reference, at_most):
    ratios = [ours["nodes"] / its["nodes"] for ours, its in zip(rounds, reference, strict=True)]
    note = (
        f"{min(ratios):.2f} to {max(ratios):.2f}; {median(rounds, 'nodes') * 1e6:.0f} µs against "
        f"{median(reference, 'nodes') * 1e6:.0f}, at {median(rounds, 'rate'):.0f} moves/s"
    )
    if (carried := min(median(each, "carried") for each in (rounds, reference))) < CARRIED:
        at_most, note = None, f"NO VERDICT: the machine carried {carried:.0%} of the load; {note}"
    report(work, statistics.median(ratios), "×", at_most=at_most, note=note)


def beside_sqlite(start_nodes, meters):
    with running_daemon(*OPTIONS) as alone, ExitStack() as running:
        two = start_nodes(running, 2)
        sqlite, local, relayed = in_turns(
            [
                SpreadLoad(nodes, nodes[:1], BUSY_MATCHES, share)
                for nodes, share in (([alone], 0), (two, 0), (two, 1))
            ],
            meters,
        )
    compare("Players on the room's node, against SQLite", local, sqlite, 1.5)
    compare("Both players relayed, against SQLite", relayed, sqlite, 2.5)
    report("  for such a move, the nodes' CPU time", median(relayed, "nodes") * 1e6, "µs")
    report("  PostgreSQL's CPU time", median(relayed, "postgres") * 1e6, "µs")
    report("  its write-ahead log", median(relayed, "log"), "B")
    report("  Redis's CPU time", median(relayed, "redis") * 1e6, "µs")
    report("  what it sends", median(relayed, "bus"), "B")


def beside_two_nodes(start_nodes, count):
    """Two nodes are given the share of relayed players that a balancer gives this many."""
    share = 1 - 1 / count
    with ExitStack() as running:
        clusters = [start_nodes(running, size) for size in (count, 2)]
        many, two = in_turns(
            [SpreadLoad(each, each, MATCHES_A_NODE, share) for each in clusters], {}
        )
    compare(f"{count} nodes against 2, {share:.1%} relayed in both", many, two, 1)


def ending_a_match(url):
    """The moves that share its commit wait for this, but other nodes do not."""
    from battle.database.postgres.database import PostgresDatabase

    with closing(PostgresDatabase(url)) as database:
        accounts, seconds = database.accounts, []
        for number in range(ENDINGS):
            seats = [Appearance(f"{number}.{seat}", seat, won(1)) for seat in (0, 1)]
            for seat in seats:
                accounts.add_player(SavedPlayer(seat.player, "bench", 0.0), seat.player)
            match = finished(str(number))._replace(
                result={"winner": 0, "rating": PENDING},
                moves=as_text([[move % 2, ["fire", move]] for move in range(MOVES_IN_A_MATCH)]),
            )
            began = time.perf_counter()
            with database.transaction():
                accounts.record_match(match, seats, "battleship")
            seconds.append(time.perf_counter() - began)
    report("A rated match's end, on PostgreSQL", statistics.median(seconds) * 1e3, "ms")


def main():
    if missing := what_is_missing():
        print(f"Skipped: it {missing}.")
        return
    with Postgres(fsync=True) as postgres, Redis() as redis:

        def start_nodes(running, count):
            def start_daemon(*options, data_dir, **settings):
                return running.enter_context(Daemon(data_dir, *options, **settings))

            folder = Path(running.enter_context(tempfile.TemporaryDirectory()))
            cluster = Cluster(start_daemon, folder, postgres.new_database(), redis.url)
            nodes = [cluster.add(*OPTIONS) for _ in range(count)]
            for node in nodes:
                running.callback(node.kill)
            return nodes

        beside_sqlite(start_nodes, meters_of(postgres, redis))
        ending_a_match(postgres.new_database())
        for count in (4, 8):
            beside_two_nodes(start_nodes, count)
