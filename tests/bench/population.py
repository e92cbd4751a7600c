"""A server with 100,000 rated players: every public route, and moves beside readers or `season`."""

import json
import multiprocessing
import os
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from itertools import cycle, product, takewhile

from battle.database.sqlite.database import SqliteDatabase
from battle.database.tournaments import Plan, SavedGame
from battle.matches.tournaments.limits import MAX_ENTRANTS, MAX_SWISS_ROUNDS, SWISS
from tests.bench.admin import admin
from tests.bench.duel_load import Load
from tests.bench.duels import P99_TARGET_MS, running_daemon
from tests.bench.figures import cpu_seconds, percentile, report
from tests.bench.leaderboard import write_leaderboard
from tests.live.websocket import begin_battle, player
from tests.matches.rooms.harness import trade_misses

PLAYERS = 100_000
READERS = 20
MATCHES, MOVE_SECONDS = 200, 0.5
SECONDS = 10
ROUTE_TARGET_MS = 20
REQUESTS = 20
TOURNAMENT = "AAAAAA"

TABLES = [
    f"/api/leaderboards/{game}?{table}{season}"
    for game, table, season in product(
        ("battleship", "gomoku"),
        ("by=wins", "against=bots", "by=rating", "by=rating&ladder=bots"),
        ("", "&season=Winter"),
    )
]


def write_players(path):
    """Nobody is a bot or ranked at Gomoku, so those tables cost most if they have to search."""
    now = time.time()
    with closing(sqlite3.connect(path)) as database:
        database.executescript(f"""
            PRAGMA synchronous = OFF; PRAGMA cache_size = -500000;
            WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {PLAYERS})
                INSERT INTO players (id, name, seen_at, visitor)
                SELECT hex(randomblob(8)), 'player ' || i, {now}, 0 FROM n;
            INSERT INTO seasons VALUES (1, 'Winter', {now});
            CREATE TEMP VIEW played AS SELECT id, follows, game, matches FROM players,
                (SELECT 0 AS follows UNION SELECT 1),
                (SELECT 'battleship' AS game, 9 AS matches UNION SELECT 'gomoku', 2);
            INSERT INTO season_records
                SELECT id, follows, game, 0, 0, abs(random()) % 50, 3, 0, 3000, 5 FROM played;
            INSERT INTO season_ratings SELECT id, follows, game, 0, matches >= 5,
                1000 + abs(random()) % 1000, 80, 0.06, matches, {now} FROM played;
            INSERT INTO rating_history
                SELECT player, game, value, {now}, 1500
                FROM (SELECT player, game FROM ratings), json_each('[1, 2]');
        """)


def write_tournament(path):
    """The largest that there can be."""
    entrants, now = MAX_ENTRANTS[SWISS], time.time()
    with closing(SqliteDatabase(path)) as database, database.transaction():
        tournaments, query = database.tournaments, f"SELECT id FROM players LIMIT {entrants}"
        players = [each for (each,) in database.connection.execute(query)]
        plan = Plan("Open", "gomoku", "gomoku", 30, SWISS, "people", 10, MAX_SWISS_ROUNDS)
        tournaments.create(TOURNAMENT, players[0], plan, now)
        for each in players:
            tournaments.enter(TOURNAMENT, each)
        half = entrants // 2
        for number in range(1, MAX_SWISS_ROUNDS + 1):
            games = [
                SavedGame(number, first, first, half + 1 + (first + number) % half, "five", first)
                for first in range(1, half + 1)
            ]
            tournaments.add_round(TOURNAMENT, games, now)
        tournaments.set_phase(TOURNAMENT, "finished", MAX_SWISS_ROUNDS)


def fetch(connection, path, body=None):
    connection.request("POST" if body else "GET", path, body)
    reply = connection.getresponse()
    content = reply.read()
    assert reply.status == 200, (path, content)
    return content


def finished_match(port):
    """The id of a duel of 140 shots, about as long as one between people gets."""
    first, second = begin_battle(player(port, "ann"), player(port, "bob"))
    trade_misses(first, second, 70)
    first.send(resign={})
    return first.match["id"]


def start_and_settle(daemon):
    """A large database is checked after the start, which must not count as a route's time."""
    daemon.start()
    before = 0
    while (now := cpu_seconds(daemon.process)) - before > 0.02:
        before = now
        time.sleep(1)


def routes(daemon):
    """The server's own CPU time. Advice and .xlsx are made in workers, which are not counted."""
    port = daemon.ports["web"]
    tournament = f"/api/tournaments/{TOURNAMENT}"
    with closing(HTTPConnection("127.0.0.1", port)) as connection:
        layout = fetch(connection, "/generate")
        groups = {
            "leaderboards": [*TABLES, "/api/leaderboards/coop"],
            "a replay": [f"/api/matches/{finished_match(port)}"],
            "the largest tournament": [
                tournament + end for end in ("", ".csv", "/games.csv", ".xlsx", "/games.xlsx")
            ],
            "layouts": ["/generate", "/generate/grid", "/generate/image", ("/validate", layout)],
            "the rest": [
                *(f"/api/{name}" for name in ("health", "config", "lobbies", "stats")),
                *("/", "/metrics", "/api/qr?page=http://127.0.0.1/"),
                ("/api/advice", json.dumps({"rules": "classic"})),
            ],
        }
        for group, requests in groups.items():
            costs = {}
            for request in requests:
                request = request if isinstance(request, tuple) else (request,)
                before = cpu_seconds(daemon.process)
                fetch(connection, *request)
                warm = cpu_seconds(daemon.process)
                for _ in range(REQUESTS):
                    fetch(connection, *request)
                costs[request[0]] = (cpu_seconds(daemon.process) - warm) / REQUESTS, warm - before
            path = max(costs, key=costs.get)
            note = f"{path}; a first request took {max(each[1] for each in costs.values()):.3f} s"
            milliseconds = costs[path][0] * 1000
            report(f"CPU, {group}: the dearest", milliseconds, "ms", None, ROUTE_TARGET_MS, note)


def keep_reading(port, done, count):
    def read(paths):
        wanted = takewhile(lambda _: not done.is_set(), cycle(paths))
        with closing(HTTPConnection("127.0.0.1", port)) as connection:
            return sum(bool(fetch(connection, path)) for path in wanted)

    with ThreadPoolExecutor(READERS) as threads:
        count.value = sum(threads.map(read, [TABLES] * READERS))


@contextmanager
def readers(port):
    """In a process of their own, so that they do not delay the players' clients."""
    done, count = multiprocessing.Event(), multiprocessing.Value("i")
    process = multiprocessing.Process(target=keep_reading, args=(port, done, count))
    process.start()
    try:
        yield count
    finally:
        done.set()
        process.join()
    assert process.exitcode == 0


def report_moves(work, delays, note=""):
    note = f"worst {delays[-1] * 1000:.0f} ms{note}"
    report(f"A move's p99 {work}", percentile(delays, 99) * 1000, "ms", None, P99_TARGET_MS, note)


def moves(daemon):
    load = Load(daemon.ports["web"], MATCHES, binary=False)
    with closing(load.loop), ThreadPoolExecutor() as thread:
        load.stagger(150)
        report_moves("alone", load.play(SECONDS, MOVE_SECONDS))
        with readers(daemon.ports["web"]) as count:
            delays = load.play(SECONDS, MOVE_SECONDS)
        report_moves(f"beside {READERS} readers", delays, f", {count.value // SECONDS} reads/s")
        ending = thread.submit(admin, daemon, "season", "Spring")
        delays = []
        while not ending.done():
            delays += load.play(1, MOVE_SECONDS)
        report_moves("during season", sorted(delays), f", which took {ending.result()[0]:.1f} s")


def past_season(daemon):
    with closing(HTTPConnection("127.0.0.1", daemon.ports["web"])) as connection:
        before = cpu_seconds(daemon.process)
        assert json.loads(fetch(connection, "/api/leaderboards/coop?season=Spring"))["entries"]
        milliseconds = (cpu_seconds(daemon.process) - before) * 1000
    report("CPU, that season's co-op table, at first", milliseconds, "ms", at_most=ROUTE_TARGET_MS)


def main():
    with running_daemon("--listen=tcp:0:interface=127.0.0.1") as daemon:
        daemon.stop()
        write_leaderboard(daemon.data_dir, seasons=1)
        write_players(path := daemon.data_dir / "matches.db")
        write_tournament(path)
        # A real history is on disk already. Otherwise the first commit would write it all out.
        with path.open("rb") as file:
            os.fsync(file.fileno())
        start_and_settle(daemon)
        routes(daemon)
        moves(daemon)
        daemon.stop()
        start_and_settle(daemon)
        past_season(daemon)
