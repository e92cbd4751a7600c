"""Two browsers behind nginx, while every node in turn is killed or upgraded."""

import urllib.request
from contextlib import suppress

import pytest
from playwright.sync_api import Error, expect

from tests.browser.visitor import CONNECTION_FAILED, Visitor, in_turn_order
from tests.cluster.front import nginx_before
from tests.cluster.nodes import Cluster, is_healthy
from tests.cluster.servers import Postgres, Redis, eventually, what_is_missing
from tests.live.nginx import needs_nginx

pytestmark = [
    needs_nginx,
    pytest.mark.skipif(bool(what_is_missing()), reason=f"{what_is_missing()}"),
]


@pytest.fixture
def servers(chromium):
    with Postgres() as postgres, Redis() as redis:
        yield postgres.new_database(), redis.url


def has_a_player(node):
    with urllib.request.urlopen(f"{node.url}/metrics") as reply:
        return b"\nbattleship_websockets 0" not in reply.read()


def fire(visitor, square):
    """As a person does, who presses again if the page was reconnecting."""
    cell, unexplored = visitor.cell("Enemy waters", square), f"{square}, unexplored"

    def fired():
        with suppress(AssertionError, Error):
            if cell.get_attribute("aria-label") == unexplored:
                cell.click(timeout=1000)
            expect(cell).not_to_have_attribute("aria-label", unexplored, timeout=1000)
            return True

    visitor.sees("Your turn")
    eventually(fired)


def test_a_duel_outlives_its_node_and_an_upgrade_of_the_rest(
    chromium, servers, start_daemon, tmp_path
):
    cluster = Cluster(start_daemon, tmp_path, *servers)
    nodes = [cluster.add("--turn-seconds=600", "--drain-seconds=1") for _ in range(3)]
    with nginx_before(nodes, tmp_path) as port:
        ann = Visitor(chromium, f"http://127.0.0.1:{port}/", "ann")
        link = ann.create_room("Classic")
        bob = Visitor(chromium, link, "bob")
        bob.press("Join")
        for visitor in (ann, bob):
            visitor.press("Ready")
        for visitor in (ann, bob):
            visitor.deploy()
        while sum(map(has_a_player, nodes)) < 2:
            bob.page.reload()
            bob.sees("Your turn", "Their turn")
        winner, loser = in_turn_order(ann, bob)
        hits = loser.ship_squares()
        misses = [at for at, says in winner.labels("Your waters").items() if says == "water"]

        def trade_shots(count):
            for _ in range(count):
                fire(winner, hits.pop())
                fire(loser, misses.pop())

        trade_shots(3)
        owner = cluster.owner_of(link[-6:])
        owner.kill()
        trade_shots(3)
        for node in nodes:
            if node is not owner:
                node.stop()
                node.start()
                eventually(lambda node=node: is_healthy(node))
                trade_shots(2)
        trade_shots(len(hits) - 1)
        fire(winner, hits.pop())
        winner.sees("Victory")
        loser.sees("Defeat")
        for visitor in (ann, bob):
            visitor.context.close()
            visitor.forgive(CONNECTION_FAILED)
            # The home page asks for the player's co-op record, and no node here has that game.
            visitor.forgive("status of 503")
            assert visitor.errors == []
