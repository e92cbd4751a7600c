"""Two nodes' transactions that cross. The second begins while the first is still open."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from twisted.internet.defer import Deferred, execute
from twisted.internet.task import Clock

from battle.common.rates import local_rate
from battle.common.refusal import Refusal
from battle.database.devices import MAX_DEVICES, SavedCode, SavedDevice
from battle.database.interfaces import Appearance, Expiry, SavedPlayer
from battle.database.moderation import Ban, Season, Table
from battle.database.store import Store
from battle.database.tournaments import Plan
from battle.matches.tournaments import limits
from battle.matches.tournaments.changes import Changes
from battle.people.devices import DeviceDesk, device_id
from battle.people.roster import Roster
from tests.cluster.servers import eventually
from tests.database.contracts import RESULT, finished, won

pytest.importorskip("psycopg", reason="needs the drivers (pip install -e '.[cluster]')")

from battle.database.postgres.database import PostgresDatabase, Role

PLAN = Plan("", "gomoku", "gomoku", 30, limits.SWISS, "people", 10, 0)
WAITING = "SELECT 1 FROM pg_locks WHERE NOT granted"
RATED = RESULT | {"rating": {"changes": [], "unrated": "", "lastToday": False}}


class Node:
    def __init__(self, url):
        self.database = database = PostgresDatabase(url, Role.NODE)
        self.accounts, self.seasons = database.accounts, database.seasons
        self.store = Store(Clock(), database, execute, execute)
        self.changes = Changes(database.tournaments, lambda: 0)
        self.devices = DeviceDesk(Clock(), lambda: 0, self.store, Roster(), local_rate)

    def transact(self, work):
        """What `work(self)` gives or raises, as the store runs it."""
        results = []
        Deferred.fromCoroutine(self.store.transact(work, self)).addBoth(results.append)
        return getattr(results[0], "value", results[0])

    def end_match(self, players):
        match = finished(f"{players} {id(self)}")._replace(result=RATED)
        appearances = [Appearance(each, seat, won(1)) for seat, each in enumerate(players)]
        return self.accounts.record_match(match, appearances, "gomoku")

    def rated_matches(self, player):
        return self.accounts.ratings.rated_player(player, "gomoku", 0).rating.matches


class Nodes:
    def __init__(self, postgres, url):
        self.query = lambda statement: postgres.query(url, statement)
        self.first, self.second = Node(url), Node(url)
        # It holds its locks for as long as this machine takes to look at the second.
        self.first.database.connection.execute("SET idle_in_transaction_session_timeout = 0")
        for player in "abcd":
            self.first.accounts.add_player(SavedPlayer(player, player, 0), f"{player}1")

    def cross(self, first, second, *, waits=True):
        """Gives what came of `second`, and checks whether it had to wait for `first`."""
        with ThreadPoolExecutor(1) as thread:
            with self.first.database.transaction():
                first(self.first)
                later = thread.submit(self.second.transact, second)
                eventually(lambda: later.done() or self.query(WAITING))
                assert later.done() != waits
            return later.result()

    def close(self):
        self.first.database.close()
        self.second.database.close()


@pytest.fixture
def nodes(postgres, database_url, monkeypatch):
    monkeypatch.setattr("battle.database.store.CONFLICT_SECONDS", 60)
    with closing(Nodes(postgres, database_url)) as both:
        yield both


def test_strangers_sign_up_and_end_matches_without_waiting_for_each_other(nodes):
    def busy(node, players):
        node.accounts.add_player(SavedPlayer(players, "new", 0), f"token of {players}")
        node.end_match(players)

    nodes.cross(lambda node: busy(node, "ab"), lambda node: busy(node, "cd"), waits=False)
    assert nodes.first.accounts.matches_played() == 2


def test_two_matches_of_one_player_both_change_their_rating(nodes):
    nodes.cross(lambda node: node.end_match("ab"), lambda node: node.end_match("ca"))
    assert nodes.first.rated_matches("a") == 2


def test_a_player_who_is_erased_as_their_match_ends_leaves_no_row(nodes):
    nodes.cross(
        lambda node: node.end_match("ab"), lambda node: node.database.moderation.rename("a", None)
    )
    nodes.cross(
        lambda node: node.database.moderation.rename("c", None), lambda node: node.end_match("cd")
    )
    tables = ("season_records", "season_ratings", "appearances")
    left = nodes.query(" UNION ".join(f"SELECT player FROM {table}" for table in tables))
    assert sorted(left) == [("b",), ("d",)]


def test_a_purge_passes_over_a_player_who_is_signing_in(nodes):
    nodes.cross(
        lambda node: node.accounts.mark_seen(["a"], 100),
        lambda node: node.accounts.purge(Expiry(0, 50, 50)),
        waits=False,
    )
    assert nodes.query("SELECT player FROM devices") == [("a",)]


def test_a_player_enters_only_one_of_two_tournaments(nodes):
    one, other = (nodes.first.changes.create(organiser, PLAN) for organiser in "cd")
    refusal = nodes.cross(
        lambda node: node.changes.join(one, "a", False, False),
        lambda node: node.changes.join(other, "a", False, False),
    )
    assert refusal.code == "already_entered"


def test_an_organiser_cannot_pass_their_limit(nodes, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNFINISHED_PER_ORGANISER", 1)
    refusal = nodes.cross(*[lambda node: node.changes.create("a", PLAN)] * 2)
    assert refusal.code == "too_many_tournaments"


def test_two_devices_cannot_revoke_each_other(nodes):
    nodes.first.accounts.devices.add("a", SavedDevice("a2", "", 0, 0))
    refusal = nodes.cross(
        lambda node: node.devices._revoke("a", device_id("a1")),
        lambda node: node.devices._revoke("a", device_id("a2")),
    )
    assert isinstance(refusal, Refusal) and refusal.code == "last_device"


def test_two_new_devices_do_not_pass_the_limit(nodes):
    devices = nodes.first.accounts.devices
    devices.save_code(SavedCode("code", "a", 0, None))
    for number in range(2, MAX_DEVICES):
        devices.add("a", SavedDevice(f"a{number}", "", 0, 0))
    nodes.cross(
        lambda node: node.accounts.devices.redeem("code", SavedDevice("x", "", 1, 1)),
        lambda node: node.accounts.devices.redeem("code", SavedDevice("y", "", 1, 1)),
    )
    assert len(devices.of("a").devices) == MAX_DEVICES


def test_a_link_code_works_once(nodes):
    nodes.first.accounts.devices.save_code(SavedCode("code", "a", 0, 100))
    redeemed = nodes.cross(
        lambda node: node.accounts.devices.redeem("code", SavedDevice("x", "", 1, 1)),
        lambda node: node.accounts.devices.redeem("code", SavedDevice("y", "", 1, 1)),
    )
    assert redeemed is False


def test_the_later_of_two_bans_stands(nodes):
    ban = Ban("name", "rude", "Rude")
    nodes.cross(
        lambda node: node.database.moderation.add_ban(ban),
        lambda node: node.database.moderation.add_ban(ban._replace(reason="later")),
    )
    assert [each.reason for each in nodes.first.database.moderation.bans()] == ["later"]


def test_a_season_ends_once(nodes):
    assert nodes.cross(*[lambda node: node.seasons.end(Season(1, "Spring", 0))] * 2) is False


def test_a_match_that_ends_with_the_season_counts_whole_in_one(nodes, monkeypatch):
    ratings = nodes.first.accounts.ratings
    rate = ratings.rate

    def end_season_and_rate(*arguments):
        nodes.second.seasons.end(Season(1, "Spring", 0))
        return rate(*arguments)

    monkeypatch.setattr(ratings, "rate", end_season_and_rate)
    nodes.first.transact(lambda node: node.end_match("ab"))
    assert len(nodes.first.seasons.entries(Table("battleship"), 1, 9)) == 2
    assert nodes.query("SELECT follows FROM season_ratings") == [(0,), (0,)]


def test_nodes_that_lock_in_opposite_orders_both_get_through(nodes):
    def later(node):
        node.accounts.mark_seen(["b"], 2)
        node.accounts.mark_seen(["a"], 2)

    first = nodes.first
    with ThreadPoolExecutor(1) as thread:
        with first.database.transaction():
            # Only the second gives way here, as it would if it had begun to wait first.
            first.database.connection.execute("SET LOCAL lock_timeout = 0")
            first.accounts.mark_seen(["a"], 1)
            done = thread.submit(nodes.second.transact, later)
            eventually(lambda: nodes.query(WAITING))
            first.accounts.mark_seen(["b"], 1)
        assert done.result() is None
    assert nodes.query("SELECT id FROM players WHERE seen_at = 2 ORDER BY id") == [("a",), ("b",)]
