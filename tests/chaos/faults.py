"""Each fault, and a seeded plan of them. A fault mends what it broke before it returns."""

import signal
import threading
import time
from collections.abc import Callable
from contextlib import contextmanager
from random import Random
from typing import NamedTuple

from tests.chaos.stage import NODES
from tests.cluster.nodes import is_healthy
from tests.cluster.servers import Redis, eventually
from tests.live.daemon import Daemon
from tests.live.websocket import get_json

# Most outages of a node outlast its lease of 6 s. The rest end before it does, or just as it does.
LONG_SECONDS, SHORT_SECONDS = (7.5, 10), (0.5, 7.5)
OVERLAP_SECONDS = 6
LATE_NEWS_SECONDS = 0.5


class Fault(NamedTuple):
    kind: Callable
    node: int
    delay: float
    seconds: float
    seed: float

    def __str__(self):
        where = "" if self.kind in OF_SERVERS else f" of node{self.node}"
        return f"{self.kind.__name__}{where} at +{self.delay:.1f} s for {self.seconds:.1f} s"

    def strike(self, stage, alone):
        """Gives how long the node's rooms had no owner, where that is promised and was timed."""
        time.sleep(self.delay)
        node = stage.nodes[self.node]
        stopwatch = _stopwatch(stage, node) if alone and self.kind in PROMISED_SECONDS else None
        return self.kind(stage, node, self.seconds, Random(self.seed), stopwatch or (lambda: None))


def _stopwatch(stage, node):
    lease = node.lease
    codes = [code for (code,) in stage.query("SELECT code FROM rooms WHERE node = %s", lease)]
    began = time.monotonic()

    def until_taken_over():
        query = "SELECT 1 FROM rooms WHERE code = ANY(%s) AND coalesce(node = %s, true)"
        while stage.query(query, codes, lease):
            assert time.monotonic() - began < 60, f"Nobody took over {codes}."
            time.sleep(0.1)
        return time.monotonic() - began

    return until_taken_over if codes else None


@contextmanager
def _meddling(line, meddle):
    line.meddle = meddle
    try:
        yield
    finally:
        line.mend()


def kill(stage, node, seconds, rng, until_taken_over):
    node.kill()
    if (took := until_taken_over()) is None:
        time.sleep(seconds)
    node.start_again()
    return took


def upgrade(stage, node, seconds, rng, until_taken_over):
    node.process.terminate()
    took = until_taken_over()
    eventually(lambda: not is_healthy(node))
    node.process.wait(60)
    node.stop()
    node.start_again()
    return took


@contextmanager
def _holding(lines):
    """As in a real partition, what was sent meanwhile arrives late."""
    mended = threading.Event()
    for line in lines:
        line.meddle = lambda data, to_server: mended.wait() and data
    try:
        yield
    finally:
        for line in lines:
            line.mend()
        mended.set()


def freeze(stage, node, seconds, rng, _):
    """It wakes to its players' moves before any news from Redis, so only the fence can stop it."""
    node.process.send_signal(signal.SIGSTOP)
    with _holding([node.bus_line]):
        time.sleep(seconds)
        node.process.send_signal(signal.SIGCONT)
        time.sleep(LATE_NEWS_SECONDS)


def freeze_at_rest(stage, node, seconds, rng, _):
    """A freeze that begins just after a renewal, and in no transaction.

    Otherwise it would wake to a lost connection or to its next roll, and never try to write.
    """
    renewed = "SELECT 1 FROM nodes WHERE id = %s AND renewed_at > now() - interval '0.2 s'"
    caught = "SELECT 1 FROM pg_stat_activity WHERE xact_start < now() - interval '0.2 s'"
    # A busy machine may never offer the moment, and any other freeze is still worth having.
    for _attempt in range(10):
        node.process.send_signal(signal.SIGSTOP)
        if stage.query(renewed, node.lease):
            time.sleep(0.25)
            if not stage.query(caught):
                break
        node.process.send_signal(signal.SIGCONT)
        time.sleep(rng.uniform(0.2, 0.7))
    freeze(stage, node, seconds, rng, _)


def cut_off(stage, node, seconds, rng, _):
    both = [node.database_line, node.bus_line]
    with _holding(rng.choice([both, both[:1], both[1:]])):
        time.sleep(seconds)


def lose_messages(stage, node, seconds, rng, _):
    def drop_some(data, to_server):
        # Redis never drops a part of a message, and a long one may come in parts.
        whole = data.startswith(b"*3\r\n$7\r\nPUBLISH") and len(data) < 8192
        return b"" if whole and b"SUBSCRIBE" not in data and rng.random() < 0.3 else data

    with _meddling(node.bus_line, drop_some):
        time.sleep(seconds)


def lose_commit_answers(stage, node, seconds, rng, _):
    def hang_up_on_some(data, to_server):
        return None if not to_server and b"COMMIT" in data and rng.random() < 0.2 else data

    with _meddling(node.database_line, hang_up_on_some):
        time.sleep(seconds)


def skew_clock(stage, node, seconds, rng, _):
    """It stays wrong, through the faults that follow."""
    node.set_date_error(rng.choice((-60, 60)))


def stray_redis(stage, node, seconds, rng, _):
    """The node gets a Redis of its own, which half the time is then made a replica."""
    line = node.bus_line
    with Redis() as other:
        line.lead_to(other.port)
        with _meddling(line, lambda data, to_server: None):
            time.sleep(LATE_NEWS_SECONDS * 2)
        time.sleep(seconds / 2)
        if rng.random() < 0.5:
            other.follow(stage.redis)
        time.sleep(seconds / 2)
        line.lead_to(stage.redis.port)


def restored_copy(stage, node, seconds, rng, _):
    """A stranger runs on a copy of the database and on the same Redis."""
    postgres, url = stage.postgres, stage.postgres.new_database()
    postgres.restore(url, postgres.dump(stage.database_url))
    options = "--database", url, "--bus", stage.redis.url, "--drain-seconds=0"
    with Daemon(node.data_dir.with_name("copy"), *options, listeners=("web",)) as stranger:
        time.sleep(seconds)
        assert get_json(f"{stranger.url}/api/stats")["online"] == 0, "It sees the live players."
    postgres.drop_database(url)


def read_only(stage, node, seconds, rng, _):
    def set_to(value):
        stage.query(f"ALTER SYSTEM SET default_transaction_read_only = {value}")
        stage.query("SELECT pg_reload_conf()")

    set_to("on")
    time.sleep(seconds)
    set_to("off")


def restart_redis(stage, node, seconds, rng, _):
    _restart(stage.redis, seconds)


def restart_postgres(stage, node, seconds, rng, _):
    _restart(stage.postgres, seconds)


def _restart(server, seconds):
    server.stop()
    time.sleep(seconds)
    server.start()


# Each with the server that it needs to itself.
OF_SERVERS = {
    restart_redis: "Redis",
    **dict.fromkeys((restart_postgres, read_only, restored_copy), "PostgreSQL"),
}
KINDS = (
    kill,
    upgrade,
    freeze,
    cut_off,
    lose_messages,
    lose_commit_answers,
    skew_clock,
    stray_redis,
    *OF_SERVERS,
)
PROMISED_SECONDS = {kill: 10, upgrade: 2}


def plan(rng, count, at_once):
    """Rounds of faults, each on a node or a server of its own, with every kind in turn.

    The first is always a freeze past the lease, alone. Other faults can keep a frozen node's rooms
    from being taken over, and a short run would then never try the fence.
    """
    yield [Fault(freeze_at_rest, 0, 2, LONG_SECONDS[0], 0)]
    count, kinds = count - 1, []
    while len(kinds) < count:
        kinds += rng.sample(KINDS, len(KINDS))
    del kinds[count:]
    while kinds:
        faults = []
        for node in rng.sample(range(NODES), min(len(kinds), rng.choice(at_once))):
            server = OF_SERVERS.get(kinds[-1])
            if server and server in [OF_SERVERS.get(fault.kind) for fault in faults]:
                break
            kind = kinds.pop()
            long = kind in (freeze, cut_off, stray_redis, restored_copy) and rng.random() < 0.75
            seconds = rng.uniform(*LONG_SECONDS if long else SHORT_SECONDS)
            delay = rng.uniform(0, OVERLAP_SECONDS if faults else 1)
            faults.append(Fault(kind, node, delay, seconds, rng.random()))
        yield faults
