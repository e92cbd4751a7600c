"""Real nodes that have another database, another Redis or another release than the rest."""

import pytest

from tests.cluster.nodes import Cluster, is_healthy
from tests.cluster.playing import come_back, finish, take_turns
from tests.cluster.servers import PASSWORD, PASSWORD_IN_URL, Redis, eventually
from tests.cluster.test_faults import two_nodes_and_a_duel
from tests.cluster.test_features import admin
from tests.cluster.test_one_node import refusal_of
from tests.database.test_samples import SAMPLES
from tests.live.daemon import Daemon
from tests.live.websocket import get_json

pytest.importorskip("psycopg", reason="needs the drivers (pip install -e '.[cluster]')")

import psycopg

from battle.database.postgres.connection import Lock


def test_a_dump_restored_beside_the_cluster_and_then_over_it(cluster, postgres):
    owner, other, ann, bob = two_nodes_and_a_duel(cluster)
    dump, dumped = postgres.dump(cluster.database_url), ann.match["log"]
    postgres.restore(copy := postgres.new_database(), dump)
    stranger = cluster.add("--database", copy)
    stranger.wait_for("Took over 1 room.")
    take_turns(ann, bob, 2)
    assert get_json(f"{stranger.url}/api/stats")["online"] == 0
    assert "Node 3" not in owner.log + other.log
    assert cluster.owner_of(ann.code) is owner

    postgres.restore(cluster.database_url, dump)
    for node, client in ((owner, ann), (other, bob)):
        while "closed" not in client.read():
            pass
        eventually(lambda node=node: node.log.count("Joined") == 2 and is_healthy(node))
    ann, bob = come_back(owner, ann), come_back(other, bob)
    assert ann.match["log"] == bob.match["log"] == dumped
    finish(other, ann, bob)
    assert "Traceback" not in owner.log + other.log
    stranger.stop()
    postgres.drop_database(copy)


def test_a_node_leaves_the_old_primary_after_a_failover(line_to, redis, cluster):
    with Redis() as old:
        lines = line_to(old), line_to(old)
        cluster.bus_url = lines[1].into(old.url)
        owner, other, ann, bob = two_nodes_and_a_duel(cluster, "--bus", lines[0].into(old.url))
        lines[1].lead_to(redis.port)
        old.follow(redis)
        owner.wait_for("it is a replica")
        assert not is_healthy(owner)
        assert "it is a replica" in admin(owner, "status")
        lines[0].lead_to(redis.port)
        eventually(lambda: is_healthy(owner) and is_healthy(other))
        finish(other, come_back(owner, ann), come_back(other, bob))


def test_a_node_with_the_wrong_redis_says_so_and_disturbs_nobody(cluster):
    right = cluster.add()
    with Redis() as wrong:
        stray = cluster.add("--bus", wrong.url, healthy=False)
        stray.wait_for("Node 1 is silent")
        assert (is_healthy(right), is_healthy(stray)) == (True, False)
        assert "CANNOT SERVE MATCHES: it is not in touch" in admin(stray, "status")
        assert "Out of touch with node 2" in admin(right, "status")
        assert "paused" not in right.log


def test_it_refuses_to_migrate_beside_a_node_of_the_previous_release(
    postgres, cluster, database_url, tmp_path
):
    postgres.query(database_url, (SAMPLES / "postgresql-v1.sql").read_text())
    with psycopg.connect(database_url, autocommit=True) as older:
        older.execute("SELECT pg_advisory_lock_shared(%s)", [Lock.SERVING_VERSION_1.value])
        node = Daemon(tmp_path / "new", "--database", database_url, "--bus", cluster.bus_url)
        assert "Stop every node" in refusal_of(node)
        assert cluster.query("SELECT version FROM migrations") == [(1,)]
    cluster.add()
    with pytest.raises(psycopg.IntegrityError):
        cluster.query("INSERT INTO nodes DEFAULT VALUES")


def test_the_documented_privileges_are_enough(postgres, start_daemon, tmp_path):
    for statement in (
        f"CREATE ROLE plain LOGIN PASSWORD '{PASSWORD}'",
        "CREATE DATABASE plain OWNER plain",
    ):
        postgres.query(postgres.url("postgres"), statement)
    url = postgres.url("plain").replace("//battleship:", "//plain:")
    with Redis() as redis:
        rights = "&battleship:*", "+subscribe", "+publish"
        redis.tell("ACL", "SETUSER", "plain", "on", f">{PASSWORD}", "resetchannels", *rights)
        bus = f"redis://plain:{PASSWORD_IN_URL}@127.0.0.1:{redis.port}"
        owner, other, ann, bob = two_nodes_and_a_duel(Cluster(start_daemon, tmp_path, url, bus))
        finish(other, ann, bob)
        redis.tell("ACL", "SETUSER", "plain", "-publish")
        assert "NOPERM" in owner.wait_for("Cannot use redis://")
        assert not is_healthy(owner)
