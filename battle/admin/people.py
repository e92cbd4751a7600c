"""Works out whom the operator means.

A co-op player is only a name. A browser player has an id, and may share a name with others.
"""

from typing import Any, NamedTuple

from battle.admin import orders as o
from battle.common.dates import iso_date
from battle.common.lookalikes import imitation_keys
from battle.common.names import caseless_key, normal_name
from battle.common.refusal import Refusal
from battle.database.moderation import NameChange
from battle.database.store import Store
from battle.wire.envelopes import Plain

# Picks the co-op entry alone, where browser players have the same name.
COOP_PREFIX = "coop:"
# An ambiguous name lists at most this many candidates, which is about a screenful.
MAX_CANDIDATES = 30


class Person(NamedTuple):
    name: str
    player: str | None
    coop_name: str | None = None
    # The other co-op names that this browser player alone has played under.
    former_names: tuple[str, ...] = ()

    def view(self) -> Plain:
        coop = {"coop": self.coop_name is not None, "formerNames": list(self.former_names)}
        return {"name": self.name, "player": self.player, **coop}

    def erasure(self) -> NameChange:
        names = (self.coop_name, *self.former_names)
        return NameChange(self.player, tuple(filter(None, names)), None)

    def renaming(self, name: str) -> NameChange:
        old = self.coop_name
        return NameChange(self.player, (old,) if old and old != name else (), name)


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

    async def identify(self, who: str) -> Person:
        """Find the one person who has this id or current name.

        Letter case counts here. Otherwise, repeating `remove ann` would go on to erase Ann.
        """
        who, only_coop = await self._without_connection_id(normal_name(who))
        if not only_coop and (found := await self._one_player(who)):
            player, name = found
            own = await self.own_coop_names(player)
            coop_name = await self._coop_name_going_with(player, name, own)
            return Person(name, player, coop_name, tuple(each for each in own if each != coop_name))
        entry = await self._coop_entry(who)
        if "name" in entry:
            return Person(entry["name"], None, entry["name"])
        hint = f" Did you mean {' or '.join(entry['similar'])}?" if entry.get("similar") else ""
        raise Refusal("not_found", f"Nobody has the name or id {who}.{hint}")

    async def to_ban(self, who: str) -> list[Person]:
        """Whom a ban on `who` covers: browser players, and the name as a Person with no `player`.

        A ban by name covers everybody whose name looks like it, except other students. A ban by id
        covers that player's name too, unless somebody else has one like it.
        """
        who, only_coop = await self._without_connection_id(normal_name(who))
        if only_coop:
            return [Person(who, None)]
        player, name = await self._one_player(who) or (None, who)
        spared = await students_other_than(name, self._store)
        alike = await self._store.read(self._players_like, name)
        alike = [each for each in alike if caseless_key(each.name) not in spared]
        if player == who and any(each.player != player for each in alike):
            return [Person(name, player)]
        return [*alike, Person(name, None)]

    async def own_coop_names(self, player: str) -> list[str]:
        return await self.ask_coop(o.FindOwnCoopNames(player)) or []

    async def coop_name_of(
        self, player: str, name: str, leaderboards_only: bool = False
    ) -> str | None:
        """The co-op game's spelling of their name, unless it is known to be somebody else's."""
        entry = await self._coop_entry(name, leaderboards_only)
        return entry.get("name") if entry.get("onlyPlayer") in ("", player) else None

    async def ask_coop(self, order: o.Order) -> Any:
        """The answer of the node that has the co-op game, or None if no node has ever had it."""
        for answer in await self._broadcast(order):
            if answer is not None:
                return answer
        if await self._store.read(self._store.attendance.last_game) is None:
            return None
        raise Refusal("busy", "The node that has the co-op game, and its names, is not running.")

    async def _coop_name_going_with(self, player: str, name: str, own: list[str]) -> str | None:
        roster = await self._store.read(self._store.accounts.students.roster)
        if any(student.player == player for student in roster.students):
            # A student's code logs them in to the co-op game under exactly this name.
            return (await self._coop_entry(name)).get("name")
        coop_name = await self.coop_name_of(player, name)
        has_namesake = len(await self._players(name)) > 1
        return None if has_namesake and coop_name not in own else coop_name

    async def _one_player(self, who: str) -> tuple[str, str] | None:
        players = await self._players(who)
        players = [each for each in players if each[0] == who] or players
        if len(players) > 1:
            coop_name = (await self._coop_entry(who)).get("name")
            raise Ambiguous(who, await self._candidates(players, coop_name))
        return players[0][:2] if players else None

    def _players_like(self, name: str) -> list[Person]:
        keys, everyone = imitation_keys(name), self._store.moderation.names()
        return [Person(each, player) for player, each in everyone if keys & imitation_keys(each)]

    async def _without_connection_id(self, who: str) -> tuple[str, bool]:
        """Resolve a connection's id or a "coop:" prefix.

        Returns a name or a player's id, and whether it means only a name in the co-op game.
        """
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
        return bool(await self._players(who) or "name" in await self._coop_entry(who))

    async def _players(self, id_or_name: str) -> list[tuple[str, str, float]]:
        return await self._store.read(self._store.moderation.players, id_or_name)

    async def _coop_entry(self, name: str, leaderboards_only: bool = False) -> Plain:
        return await self.ask_coop(o.FindCoopName(name, leaderboards_only)) or {}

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


async def students_other_than(name: str, store: Store) -> set[str]:
    """The `caseless_key` of each other student's name. Ian and Lan look alike, but are two."""
    roster = await store.read(store.accounts.students.roster)
    return {caseless_key(each.name) for each in roster.students} - {caseless_key(name)}


def _connected(connection: Plain) -> Plain:
    about = f"{connection['doing']}, from {connection['address']}, since {connection['since']}"
    return {"id": connection["id"], "name": connection["name"], "about": about}


def _last_seen(date: float) -> str:
    return f"last seen {iso_date(int(date))}" if date else "in a past season"
