"""The JSON routes about rooms, records and finished matches."""

from importlib.metadata import version
from urllib.parse import unquote

from klein import Klein
from twisted.internet.task import deferLater
from twisted.web.iweb import IRequest

from battle.bots import LEVELS
from battle.common.lock import LoopingLock
from battle.common.names import MAX_NAME_LENGTH
from battle.common.refusal import Refusal
from battle.coop.browsers.interfaces import GuestTable
from battle.coop.files.season_files import LEADERS_SHOWN
from battle.database.moderation import Table
from battle.database.store import storage_failed
from battle.matches.lobby.lobby import Lobby
from battle.matches.matchmaking.matchmaker import DEFAULT_RULES
from battle.matches.matchmaking.passwords import MAX_PASSWORD_LENGTH
from battle.matches.rooms import replay
from battle.matches.rooms.chat import MAX_CHAT_LENGTH
from battle.matches.rooms.limits import MAX_TURN_SECONDS, MIN_TURN_SECONDS
from battle.matches.rooms.match import MOVES_TO_COUNT, MOVES_TO_RATE
from battle.people.leaderboards import coop_entry, find_season, ranked, read_table
from battle.people.profiles import fixture_view
from battle.rules.coop.standings import CoopRecord
from battle.rules.rating import MATCHES_PER_PAIR, MATCHES_TO_RANK
from battle.web.replies import JSON, json_reply, query, reply
from battle.wire.envelopes import as_json

# A replay may take tens of milliseconds to draw, so they go one at a time, between other work.
POSITIONS_PER_TURN = 4
MAX_WAITING_REPLAYS = 64


class MatchRoutes:
    def __init__(self, lobby: Lobby, coop_table: GuestTable) -> None:
        self._lobby = lobby
        self._store = lobby.store
        self._coop_table = coop_table
        self._version = version("battleship-server")
        self._drawing = LoopingLock()
        # One table is read at a time, so that a crowd of readers never comes before a player.
        self._ranking = LoopingLock()

    def add_to(self, app: Klein) -> None:
        for path, route in (
            ("health", self.health),
            ("config", self.config),
            ("lobbies", self.lobbies),
            ("stats", self.stats),
            ("leaderboards/<game>", self.leaderboard),
            ("coop-record", self.coop_record),
            ("matches/<match_id>", self.match),
        ):
            app.route(f"/api/{path}", methods=["GET"])(route)

    def health(self, request: IRequest) -> bytes:
        self._lobby.check_health()
        if self._coop_table.failing:
            raise storage_failed()
        return json_reply(request, {"status": "ok"})

    def config(self, request: IRequest) -> bytes:
        config = {
            "version": self._version,
            "closed": self._lobby.gate.roster.closed,
            "chat": self._lobby.has_chat,
            "defaultRules": DEFAULT_RULES,
            "levels": LEVELS,
            "rules": [
                {"name": game.rules, "game": game.name, **game.describe()}
                for game in self._lobby.games.values()
            ],
            "turnSeconds": self._lobby.limits.turn_seconds,
            "minTurnSeconds": MIN_TURN_SECONDS,
            "maxTurnSeconds": MAX_TURN_SECONDS,
            "matchesToRank": MATCHES_TO_RANK,
            "matchesPerPair": MATCHES_PER_PAIR,
            "movesToRate": MOVES_TO_RATE,
            "awaySeconds": self._lobby.limits.away_seconds,
            "movesToCount": MOVES_TO_COUNT,
            "maxNameLength": MAX_NAME_LENGTH,
            "teachersReadChat": bool(self._lobby.gate.roster.teachers),
            "maxChatLength": MAX_CHAT_LENGTH,
            "maxPasswordLength": MAX_PASSWORD_LENGTH,
        }
        return json_reply(request, config)

    def lobbies(self, request: IRequest) -> bytes:
        return json_reply(request, self._lobby.listing.current().message["lobby"])

    def stats(self, request: IRequest) -> bytes:
        census = self._lobby.listing.census()
        stats = {
            "online": len(self._lobby.connections.online),
            "rooms": census.rooms,
            "spectators": census.spectators,
            "matchesPlayed": self._lobby.totals.matches,
            "coopPlayers": self._coop_table.players,
        }
        return json_reply(request, stats)

    async def leaderboard(self, request: IRequest, game: str) -> bytes:
        game, against = game.lower(), _choice(request, "against", "people", "bots")
        by = _choice(request, "by", "wins", "rating")
        ladder = _choice(request, "ladder", "people", "bots")
        known = list(dict.fromkeys(game.name for game in self._lobby.games.values()))
        store = self._store
        # The co-op leaderboard is in a file, so it is still served while the database is failing.
        ended = [] if game == "coop" and store.failing else await store.read(store.seasons.ended)
        named = (query(request, "season") or "").strip()
        season = find_season(ended, named) if named else None
        if game == "coop":
            if by == "rating":
                raise Refusal("bad_request", "The co-op game has no ratings.")
            only_winners = (query(request, "played") or "").strip().lower() == "true"
            records = await self._coop_table.leaders(season and season.number)
            entries = [coop_entry(each) for each in records if each.wins or not only_winners]
        elif game in known:
            table = Table(game, by == "rating", (ladder if by == "rating" else against) == "bots")
            today = self._lobby.wall_time()
            async with self._ranking:
                entries = await store.read(
                    read_table, store.accounts, store.seasons, table, season, LEADERS_SHOWN, today
                )
        else:
            raise Refusal(
                "not_found", f"There is no such leaderboard: choose from {', '.join(known)}, coop."
            )
        seasons = {"seasons": [each.name for each in reversed(ended)]} if ended else {}
        return json_reply(request, {"entries": ranked(entries), **seasons})

    async def coop_record(self, request: IRequest) -> bytes:
        """This season's figures for one name, however far down the table it is."""
        name = (query(request, "name") or "").strip()
        record = await self._coop_table.record_of(name)
        return json_reply(request, coop_entry(record or CoopRecord(name)))

    async def match(self, request: IRequest, match_id: str) -> bytes:
        # An id copied from a spreadsheet may have an apostrophe before it, or be escaped.
        match_id = unquote(match_id.strip().lstrip("'"))
        saved = await self._store.read(self._store.accounts.finished_match, match_id)
        # Its game may have been taken off the server since.
        if saved is None or saved.setup["rules"] not in self._lobby.games:
            raise Refusal("not_found", "No finished match has that id. It may have expired.")
        if len(self._drawing.waiting) >= MAX_WAITING_REPLAYS:
            raise Refusal("busy", "The server is busy with other replays: try again in a moment.")
        game = self._lobby.games[saved.setup["rules"]]
        positions = []
        async with self._drawing:
            for position in replay.positions(game, saved):
                positions.append(position)
                if len(positions) % POSITIONS_PER_TURN == 0:
                    await deferLater(self._lobby.clock, 0)
        fixtures = await self._store.read(self._store.tournaments.fixtures, [match_id])
        summary = replay.summary(game, saved) | fixture_view(fixtures.get(match_id))
        return reply(request, as_json(summary | {"positions": positions}) + b"\n", JSON)


def _choice(request: IRequest, name: str, usual: str, other: str) -> str:
    chosen = (query(request, name) or usual).strip().lower()
    if chosen not in (usual, other):
        raise Refusal("bad_request", f"`{name}` is either {usual} or {other}.")
    return chosen
