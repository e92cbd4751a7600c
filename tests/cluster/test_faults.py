"""Real nodes, PostgreSQL and Redis, and each way in which one of them can fail."""

import signal
import sys
import textwrap
import time

import pytest

from tests.cluster.nodes import Cluster, is_healthy
from tests.cluster.playing import come_back, duel, finish, join, level, take_turns
from tests.cluster.servers import Postgres, Redis, eventually
from tests.live.websocket import get_json


def errors(client):
    return [message["error"]["code"] for message in client.heard if "error" in message]


def two_nodes_and_a_duel(cluster, *owners_options):
    """Ann is on the node that owns the room, and Bob on the other."""
    owner, other = cluster.add(*owners_options), cluster.add()
    ann, bob = duel(join(owner, "ann"), join(other, "bob"))
    take_turns(ann, bob, 3)
    assert cluster.owner_of(ann.code) is owner
    return owner, other, ann, bob


def test_a_killed_nodes_match_goes_on_elsewhere(cluster):
    owner, other, ann, bob = two_nodes_and_a_duel(cluster)
    seen = ann.match["log"]
    owner.kill()
    ann = come_back(other, ann)
    assert ann.match["log"] == seen
    finish(other, ann, bob)


def test_a_stopping_node_hands_over_and_fails_its_health_but_still_relays(cluster):
    owner, other, ann, bob = two_nodes_and_a_duel(cluster, "--drain-seconds=600")
    owner.process.terminate()
    other.wait_for("Took over 1 room.")
    assert not is_healthy(owner)
    finish(owner, ann, bob)
    assert errors(ann) == errors(bob) == []
    owner.kill()


def test_a_node_frozen_past_its_lease_is_fenced(line_to, redis, cluster):
    line = line_to(redis)
    owner, other, ann, bob = two_nodes_and_a_duel(cluster, "--bus", line.into(cluster.bus_url))
    take_turns(ann, bob, int(not ann.to_move))
    frozen, seen = ann, ann.match["log"]
    owner.process.send_signal(signal.SIGSTOP)
    # Or it would wake to the news that its lease has ended, and never try to write.
    line.cut()
    try:
        frozen.post(move=frozen.shot(*bob.own_squares("a")[0]))
        ann = come_back(other, frozen)
        take_turns(ann, bob, 1)
    finally:
        owner.process.send_signal(signal.SIGCONT)
    while "closed" not in frozen.read():
        pass
    assert frozen.match["log"] == seen
    line.mend()
    eventually(lambda: is_healthy(owner))
    finish(owner, come_back(owner, ann), bob)


@pytest.mark.parametrize("bus_too", [False, True])
def test_a_node_cut_off_from_the_database_is_fenced(line_to, postgres, redis, cluster, bus_too):
    to_database, to_bus = line_to(postgres), line_to(redis)
    urls = to_database.into(cluster.database_url), to_bus.into(cluster.bus_url)
    owner, other, ann, bob = two_nodes_and_a_duel(cluster, "--database", urls[0], "--bus", urls[1])
    take_turns(ann, bob, int(not ann.to_move))
    cut_off, seen = ann, ann.match["log"]
    to_database.cut()
    if bus_too:
        to_bus.cut()
    cut_off.post(move=cut_off.shot(*bob.own_squares("a")[0]))
    while "closed" not in cut_off.read():
        pass
    assert cut_off.match["log"] == seen
    ann = come_back(other, cut_off)
    take_turns(ann, bob, 1)
    to_database.mend()
    to_bus.mend()
    eventually(lambda: owner.log.count("Joined the cluster") == 2)
    finish(owner, ann, bob)


def test_a_node_cut_off_from_the_bus_loses_its_rooms_to_one_that_is_not(line_to, redis, cluster):
    line = line_to(redis)
    owner, other, ann, bob = two_nodes_and_a_duel(cluster, "--bus", line.into(cluster.bus_url))
    line.cut()
    other.wait_for("Took over 1 room.")
    assert not is_healthy(owner)
    line.mend()
    eventually(lambda: owner.log.count("Joined the cluster") == 2)
    finish(owner, come_back(owner, ann), bob)


def test_play_resumes_when_redis_has_restarted(database_url, start_daemon, tmp_path):
    with Redis() as redis:
        cluster = Cluster(start_daemon, tmp_path, database_url, redis.url)
        owner, other, ann, bob = two_nodes_and_a_duel(cluster)
        take_turns(ann, bob, int(not ann.to_move))
        redis.stop()
        ann.miss(bob)
        owner.wait_for("is silent")
        assert ann.send(joinRoom={"code": ann.code})[-1]["room"]["match"]["paused"]
        redis.start()
        level(ann, bob)
        finish(other, ann, bob)
        assert errors(ann) == errors(bob) == []
        assert "hunter" not in owner.log


def test_views_catch_up_when_redis_drops_messages(line_to, redis, cluster):
    line = line_to(redis)
    owner, _, ann, bob = two_nodes_and_a_duel(cluster, "--bus", line.into(cluster.bus_url))
    take_turns(ann, bob, int(not bob.to_move))
    # Bob's move, then the view of the same, then the view of Ann's.
    for lost in (b"\xa3run", b"\xa4show", b"\xa4show"):
        dropped = []

        def drop_one(data, to_server, lost=lost, dropped=dropped):
            if lost in data and not dropped:
                dropped.append(data)
                return b""
            return data

        line.meddle = drop_one
        take_turns(ann, bob, 1)
        assert dropped
    finish(owner, ann, bob)
    assert errors(ann) == errors(bob) == []


def test_rooms_pause_and_say_so_while_postgresql_restarts(redis, start_daemon, tmp_path):
    with Postgres() as postgres:
        cluster = Cluster(start_daemon, tmp_path, postgres.new_database(), redis.url)
        owner, other, ann, bob = two_nodes_and_a_duel(cluster)
        postgres.stop()
        for client in (ann, bob):
            client.wait_until(lambda client=client: errors(client) == ["storage_failed"])
        assert not is_healthy(owner)
        postgres.start()
        eventually(lambda: is_healthy(owner) and is_healthy(other))
        finish(other, ann, bob)
        assert cluster.owner_of(ann.code) is owner


def test_a_commit_whose_answer_is_lost_is_applied_once(line_to, postgres, cluster):
    line = line_to(postgres)
    owner, other, ann, bob = two_nodes_and_a_duel(
        cluster, "--database", line.into(cluster.database_url)
    )
    take_turns(ann, bob, 8)

    def lose_the_answer_after(marker):
        def armed(data, to_server):
            if to_server and marker in data:
                line.meddle = lose
            return data

        def lose(data, to_server):
            if to_server or b"COMMIT" not in data:
                return data
            line.mend()
            return None

        line.meddle = armed

    lose_the_answer_after(ann.match["id"].encode())
    take_turns(ann, bob, 1)
    owner.wait_for("is up to date again")
    lose_the_answer_after(b"resigned")
    bob.send(resign={})
    owner.wait_for("is up to date again")
    level(ann, bob)
    ann.send(getProfile={})
    assert [record["wins"] for record in ann.latest("profile")["records"]] == [1]
    replay = get_json(f"{other.url}/api/matches/{ann.match['id']}")
    assert [entry for each in replay["positions"] for entry in each["log"]] == bob.match["log"]
    assert cluster.query("SELECT matches_played FROM totals") == [(1,)]


def test_a_node_whose_clock_is_a_minute_ahead_changes_nothing(cluster, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        textwrap.dedent("""
            import time
            time.time = lambda real=time.time: real() + 60
        """)
    )
    began = time.time()
    owner = cluster.add()
    ahead = cluster.add(env={"PYTHONPATH": f"{tmp_path}:{':'.join(sys.path)}"})
    ann, bob = duel(join(owner, "ann"), join(ahead, "bob"))
    take_turns(ann, bob, 3)
    assert cluster.owner_of(ann.code) is owner
    owner.stop()
    ann = come_back(ahead, ann)
    finish(ahead, ann, bob)
    ((ended_at,),) = cluster.query("SELECT ended_at FROM matches")
    assert began < ended_at < time.time()
    assert ann.match["result"]["durationMs"] < (time.time() - began) * 1000
