"""Whom the operator means. A co-op player is a name; a browser's is an id, and may share a name."""

from typing import NamedTuple

from battle.admin import orders as o
from battle.common.dates import iso_date
from battle.common.names import normal_name
from battle.common.refusal import Refusal
from battle.database.store import Store
from battle.wire.envelopes import Plain

# Picks the co-op entry alone, where browser players have the same name.
COOP_PREFIX = "coop:"
# A screenful.
MAX_CANDIDATES = 30


class Person(NamedTuple):
    name: str
    player: str | None
    coop_name: str | None
    # No other browser player has the name, so it can be banned.
    owns_name: bool = True

    def view(self) -> Plain:
        return {"name": self.name, "player": self.player, "coop": self.coop_name is not None}


class Ambiguous(Refusal):
    def __init__(self, who: str, candidates: list[Plain]) -> None:
        super().__init__(
            "ambiguous",
            f"{who} could mean any of {len(candidates):,}, so nothing was done. Give an id.",
        )
        self.candidates = candidates[:MAX_CANDIDATES]


class People:
    def __init__(self, store: Store, broadcast: o.Broadcast) -> None:
        self._store = store
        self._broadcast = broadcast

    async def connections(self, who: str | None = None) -> list[Plain]:
        return [each for node in await self._broadcast(o.ListConnections(who)) for each in node]

    async def connections_of_one(self, who: str) -> list[Plain]:
        """One connection, or all the tabs and devices of one player."""
        found = await self.connections(who)
        found = [each for each in found if each["name"] == normal_name(who)] or found
        if not found:
            raise Refusal("not_found", f"Nobody is connected as {who}. `who` lists everybody.")
        if len({each["player"] or each["id"] for each in found}) > 1:
            raise Ambiguous(who, [_connected(each) for each in found])
        return found

    async def identify(self, who: str, *, or_stranger: bool = False) -> Person:
        """Letter case counts here, or a second `remove ann` would erase Ann."""
        who, only_coop = await self._without_connection_id(normal_name(who))
        players = [] if only_coop else await self._players(who)
        if chosen := next((each for each in players if each[0] == who), None):
            player, name, _ = chosen
            if len(await self._players(name)) > 1:
                return Person(name, player, None, owns_name=False)
            return Person(name, player, (await self._coop_name(name))[0])
        coop_name, similar = await self._coop_name(who)
        if len(players) > 1:
            raise Ambiguous(who, await self._candidates(players, coop_name))
        if players or coop_name or (or_stranger and not similar):
            return Person(coop_name or who, players[0][0] if players else None, coop_name)
        hint = f" Did you mean {' or '.join(similar)}?" if similar else ""
        raise Refusal("not_found", f"Nobody has the name or id {who}.{hint}")

    async def _without_connection_id(self, who: str) -> tuple[str, bool]:
        """A name or a player's id, and whether it is only a name in the co-op game."""
        found = await self.connections(who)
        for each in found:
            if each["id"] != who.lower():
                continue
            if not each["name"]:
                raise Refusal("not_found", f"Connection {who} has given no name.")
            return each["player"] or each["name"], not each["player"]
        # A prankster may have taken the name coop:Ann.
        if who.startswith(COOP_PREFIX) and not await self._is_a_name(who):
            return who.removeprefix(COOP_PREFIX), True
        return who, False

    async def _is_a_name(self, who: str) -> bool:
        return bool(await self._players(who) or (await self._coop_name(who))[0])

    async def _players(self, id_or_name: str) -> list[tuple[str, str, float]]:
        return await self._store.read(self._store.moderation.players, id_or_name)

    async def _coop_name(self, name: str) -> tuple[str | None, list[str]]:
        found = await self._broadcast(o.FindCoopName(name))
        spelling = next((each["name"] for each in found if each["name"]), None)
        return spelling, [name for each in found for name in each["similar"]]

    async def _candidates(
        self, players: list[tuple[str, str, float]], coop_name: str | None
    ) -> list[Plain]:
        here = {each["player"]: each for each in await self.connections(players[0][1])}
        candidates = [
            _connected(here[player]) | {"id": player}
            if player in here
            else {"id": player, "name": name, "about": _last_seen(date)}
            for player, name, date in reversed(players)
        ]
        if coop_name:
            entry = {"id": COOP_PREFIX + coop_name, "name": coop_name, "about": "the co-op entry"}
            candidates.insert(0, entry)
        return candidates


def _connected(connection: Plain) -> Plain:
    about = f"{connection['doing']}, from {connection['address']}, since {connection['since']}"
    return {"id": connection["id"], "name": connection["name"], "about": about}


def _last_seen(date: float) -> str:
    return f"last seen {iso_date(int(date))}" if date else "in a past season"
