"""What one process does on the operator's orders, to its connections, listeners and files."""

import shutil
import socket
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any, Protocol

from twisted.internet.defer import DeferredLock, gatherResults
from twisted.internet.interfaces import IReactorTime

from battle.admin import orders as o
from battle.admin.presence import Presence
from battle.admin.projector import board_rows, onlookers_view
from battle.common.clock import WallTime
from battle.common.names import caseless_key
from battle.common.refusal import Refusal
from battle.common.saver import Saver
from battle.coop.server.factory import CoopFactory
from battle.database.store import Store
from battle.people.gate import Gate
from battle.rules.coop.boards import SHIP_CELLS, Board, read_board
from battle.web.sockets.factory import SocketFactory
from battle.wire.envelopes import Plain


class Setup(Protocol):
    """What the server was started with."""

    @property
    def data_dir(self) -> Path: ...

    def listeners(self) -> list[Plain]: ...

    def board_named(self, name: str) -> Board: ...

    async def reload(self) -> Plain:
        """Read the boards and certificates again, and say what was read.

        If a file is bad, its previous contents stay in use and a Refusal names it.
        """


@dataclass
class Node:
    clock: IReactorTime
    wall_time: WallTime
    setup: Setup
    store: Store
    gate: Gate
    coop: CoopFactory | None
    sockets: SocketFactory | None

    def __post_init__(self) -> None:
        self._presence = Presence(self.clock, self.wall_time, self.coop, self.sockets)
        self._renaming = DeferredLock()
        self._started_at = self.clock.seconds()
        self._version = version("battleship-server")

    async def obey(self, order: o.Order) -> Any:
        match order:
            case o.ListConnections(who):
                return self._presence.describe(who)
            case o.ListVisits():
                return self._presence.visits(self.gate.attendance.departures)
            case o.Report():
                return self._report()
            case o.TellEveryone(text):
                return self._presence.announce(text, to_strangers=not self.gate.roster.closed)
            case o.Disconnect(ids, message):
                self._presence.dismiss(ids, Refusal("kicked", message))
            case o.ReadBans():
                self.gate.bans.replace(await self.store.read(self.store.moderation.bans))
                return self._presence.enforce(self.gate.bans, self.gate.roster)
            case o.ReadRoster():
                return await self._read_roster()
            case o.RenamePlayer(player):
                await self._rename_player(player)
            case o.RenameInCoop():
                async with self._renaming:
                    await self._rename_in_coop(order)
                return True if self.coop else None
            case o.RefreshPages(season):
                self._presence.refresh_pages(season)
            case o.RereadFiles():
                return await self.setup.reload()
            case _:
                return await (
                    self._obey_in_coop(self.coop, order)
                    if self.coop
                    else self._obey_without_coop(order)
                )
        return None

    async def _obey_without_coop(self, order: o.Order) -> Any:
        if isinstance(order, o.FindCoopName | o.FindOwnCoopNames | o.ShowGame):
            return None
        await self._save()
        return 0

    async def _obey_in_coop(self, coop: CoopFactory, order: o.Order) -> Any:
        leaderboard = coop.leaderboard
        match order:
            case o.FindCoopName():
                return await self._find_coop_name(coop, order)
            case o.FindOwnCoopNames(player):
                return sorted(await leaderboard.names_only_of(player))
            case o.ShowGame():
                return onlookers_view(coop, self.setup.listeners())
            case o.ReplaceGame(board, drawing):
                return await self._new_game(coop, board, drawing)
            case o.FollowSeasons(ended):
                leaderboard.follow_seasons(ended)
        await self._save()
        return leaderboard.seasons

    @property
    def _savers(self) -> list[Saver]:
        return [*(self.coop.savers if self.coop else ()), self.store.saver]

    async def _save(self) -> None:
        if self.coop:
            await self.coop.flush()
        savers = self._savers
        saved = await gatherResults([saver.flush() for saver in savers])
        if not all(saved):
            raise Refusal(
                "storage_failed",
                f"The server cannot write {savers[saved.index(False)].path}. It keeps trying, "
                "and its log has the cause.",
            )

    async def _read_roster(self) -> int:
        roster = self.gate.roster
        recoded = roster.replace(await self.store.read(self.store.accounts.students.roster))
        return self._presence.enforce_roster(roster, recoded)

    async def _rename_player(self, player: str) -> None:
        store = self.store
        self.gate.attendance.departures.forget(player)
        if self.gate.roster.is_student(player) or player in self.gate.roster.teachers:
            await self._read_roster()
        names = await store.read(store.moderation.shown_names, player)
        connections = self.sockets and self.sockets.lobby.connections
        if player in names and connections and (connected := connections.players.get(player)):
            connected.name = names[player]
            await connections.renamed(connected)

    async def _find_coop_name(self, coop: CoopFactory, order: o.FindCoopName) -> Plain:
        name, standings = order.name, coop.leaderboard.standings
        # Read first, so that a damaged season's file stops a command before it changes anything.
        seasons = await coop.leaderboard.past.only_players()
        if record := standings.find_alike(name):
            name = record.name
        players = {season[name] for season in seasons if name in season}
        players.update([record.only_player] if record else [])
        if order.leaderboards_only and not players:
            return {}
        if (
            players
            or await coop.connection_log.mentions(name)
            or await self.store.read(self.store.attendance.mentions, name)
        ):
            return {"name": name, "onlyPlayer": players.pop() if len(players) == 1 else ""}
        key = caseless_key(name)
        return {"similar": [each.name for each in standings if caseless_key(each.name) == key]}

    async def _rename_in_coop(self, order: o.RenameInCoop) -> None:
        number, left = await self.store.read(self.store.moderation.latest_renaming)
        # Ignore a stale order. Another node may have finished this rename, and the old name may
        # belong to somebody else by now.
        if number != order.number or not left:
            return
        coop, old, new = self.coop, order.old, order.new
        self.gate.attendance.departures.forget(old)
        if coop is None:
            self._presence.rename_in_coop(old, new, order.player)
            return
        if new is None:
            # They leave first, so that nobody is in the game under a name that it has forgotten.
            self._presence.rename_in_coop(old, None, order.player)
        elif (heir := coop.leaderboard.standings.find_alike(new)) and heir.name != old:
            new = heir.name
        coop.rename(old, new)
        if new is not None:
            self._presence.rename_in_coop(old, new, order.player)
        await self._save()
        await coop.rename_in_history(old, new)

    async def _new_game(self, coop: CoopFactory, name: str, drawing: str) -> Plain:
        board = read_board(drawing.encode()) if drawing else None
        game = coop.replace_game(self.setup.board_named(name) if name else board)
        await self._save()
        return {"rows": game.rows, "columns": game.columns, "players": len(coop.players)}

    def _report(self) -> Plain:
        coop, lobby = self.coop, self.sockets and self.sockets.lobby
        return {
            "version": self._version,
            "uptimeSeconds": int(self.clock.seconds() - self._started_at),
            "listeners": self.setup.listeners(),
            "connections": sum(1 for _ in self._presence),
            "names": coop and len(coop.leaderboard.standings),
            "coop": coop and _game_view(coop),
            "rooms": lobby and lobby.listing.census().rooms,
            "students": len(self.gate.roster.enrolled) if self.gate.roster.closed else None,
            "host": socket.gethostname(),
            "hasCoop": coop is not None,
            "node": lobby and lobby.membership and lobby.membership.report(),
            "storage": {
                "dataDir": str(self.setup.data_dir),
                "failing": [each.path for each in self._savers if each.failing],
                "faults": [each.fault for each in self._savers if each.failing],
                "freeBytes": shutil.disk_usage(self.setup.data_dir).free,
            },
        }


def _game_view(coop: CoopFactory) -> Plain | None:
    if (game := coop.game) is None:
        return None
    return {
        "board": board_rows(game),
        "shots": len(game.shots),
        "hitsLeft": SHIP_CELLS - game.hits,
        "players": len(coop.team.present),
    }
