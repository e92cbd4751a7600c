"""All that one process does on the operator's word. The rest happens in the database and rooms."""

import shutil
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any, Protocol

from twisted.internet.defer import gatherResults

from battle.admin import orders as o
from battle.admin.presence import Presence
from battle.common.clock import WallTime
from battle.common.names import caseless_key
from battle.common.refusal import Refusal
from battle.coop.server.factory import CoopFactory
from battle.database.store import Store
from battle.rules.coop.boards import SHIP_CELLS, Board, read_board
from battle.rules.coop.game import HIDDEN, MISS
from battle.web.sockets.factory import SocketFactory
from battle.wire.envelopes import Plain

_AS_IN_BROWSERS = str.maketrans({HIDDEN: ".", MISS: "o"})


class Setup(Protocol):
    """What the server was started with."""

    @property
    def data_dir(self) -> Path: ...

    def listeners(self) -> list[Plain]: ...

    def board_named(self, name: str) -> Board: ...

    async def reload(self) -> Plain:
        """Says what it read. What is bad stays as it was, and is named in a Refusal."""


@dataclass
class Node:
    wall_time: WallTime
    setup: Setup
    store: Store
    coop: CoopFactory
    sockets: SocketFactory | None

    def __post_init__(self) -> None:
        self._presence = Presence(self.wall_time, self.coop, self.sockets)
        self._started_at = self.coop.clock.seconds()
        self._version = version("battleship-server")
        if self.sockets:
            lobby = self.sockets.lobby
            lobby.players.bans = lobby.connections.bans = self.coop.bans

    async def obey(self, order: o.Order) -> Any:
        match order:
            case o.ListConnections(who):
                return self._presence.describe(who)
            case o.Report():
                return self._report()
            case o.TellEveryone(text):
                return self._presence.announce(text)
            case o.Disconnect(ids, message):
                self._presence.dismiss(ids, Refusal("kicked", message))
            case o.ReadBans():
                self.coop.bans.replace(await self.store.read(self.store.moderation.bans))
                return self._presence.enforce(self.coop.bans)
            case o.RenamePlayer(player, name):
                await self._rename_player(player, name)
            case o.RereadFiles():
                return await self.setup.reload()
            case _:
                return await self._obey_in_coop(order)
        return None

    async def _obey_in_coop(self, order: o.Order) -> Any:
        leaderboard = self.coop.leaderboard
        match order:
            case o.FindCoopName(name):
                return await self._find_coop_name(name)
            case o.RelabelCoop(old, new, player):
                await self._relabel_coop(old, new, player)
            case o.ReplaceGame(board, drawing):
                return await self._new_game(board, drawing)
            case o.FollowSeasons(ended):
                leaderboard.follow_seasons(ended)
        await self._save()
        return leaderboard.seasons

    async def _save(self) -> None:
        await self.coop.flush()
        savers = (*self.coop.savers, self.store.saver)
        saved = await gatherResults([saver.flush() for saver in savers])
        if not all(saved):
            raise Refusal(
                "storage_failed",
                f"The server cannot write {savers[saved.index(False)].path}. It keeps trying, "
                "and its log has the cause.",
            )

    async def _rename_player(self, player: str, name: str) -> None:
        connections = self.sockets and self.sockets.lobby.connections
        if connections and (connected := connections.players.get(player)):
            connected.name = name
            await connections.renamed(connected)

    async def _find_coop_name(self, name: str) -> Plain:
        coop, leaderboard = self.coop, self.coop.leaderboard
        if record := leaderboard.standings.find_alike(name):
            return {"name": record.name, "similar": []}
        if (
            await leaderboard.past.mention(name)
            or await coop.connection_log.mentions(name)
            or await self.store.read(self.store.attendance.mentions, name)
        ):
            return {"name": name, "similar": []}
        key = caseless_key(name)
        similar = [each.name for each in leaderboard.standings if each.name.casefold() == key]
        return {"name": None, "similar": similar}

    async def _relabel_coop(self, old: str, new: str | None, player: str | None) -> None:
        coop = self.coop
        if new is None:
            # First, so that nobody is left in the game under a name that it has forgotten.
            self._presence.relabel_coop(old, None, None)
        elif (heir := coop.leaderboard.standings.find_alike(new)) and heir.name != old:
            new = heir.name
        coop.leaderboard.relabel(old, new)
        coop.relabel(old, new)
        if new is not None:
            self._presence.relabel_coop(old, new, player)
        try:
            await coop.leaderboard.past.relabel(old, new)
            await coop.connection_log.relabel(old, new)
        except OSError as error:
            raise Refusal(
                "storage_failed", f"Cannot rewrite the log or a past season: {error.strerror}."
            ) from None

    async def _new_game(self, name: str, drawing: str) -> Plain:
        board = read_board(drawing.encode()) if drawing else None
        game = self.coop.replace_game(self.setup.board_named(name) if name else board)
        await self._save()
        return {"rows": game.rows, "columns": game.columns, "players": len(self.coop.players)}

    def _report(self) -> Plain:
        coop, game, lobby = self.coop, self.coop.game, self.sockets and self.sockets.lobby
        return {
            "version": self._version,
            "uptimeSeconds": int(coop.clock.seconds() - self._started_at),
            "listeners": self.setup.listeners(),
            "connections": sum(1 for _ in self._presence),
            "names": len(coop.leaderboard.standings),
            "coop": game
            and {
                "board": game.image.translate(_AS_IN_BROWSERS).splitlines(),
                "shots": len(game.shots),
                "hitsLeft": SHIP_CELLS - game.hits,
                "players": len(coop.team.present),
            },
            "rooms": lobby and lobby.listing.census().rooms,
            "storage": {
                "dataDir": str(self.setup.data_dir),
                "failing": [each.path for each in (*coop.savers, self.store.saver) if each.failing],
                "freeBytes": shutil.disk_usage(self.setup.data_dir).free,
            },
        }
