"""Changes the bans in the database, and has every node enforce them."""

from collections.abc import Callable
from contextlib import suppress
from ipaddress import ip_network

from battle.admin import orders as o
from battle.admin.people import Person, students_other_than
from battle.common.clock import WallTime
from battle.common.dates import iso_date
from battle.common.lookalikes import imitation_keys
from battle.common.names import caseless_key, name_key, normal_name
from battle.common.refusal import Refusal
from battle.database.moderation import Ban
from battle.database.store import Store
from battle.wire.envelopes import Plain


def bans_on_people(people: list[Person], reason: str, until: float | None) -> list[Ban]:
    return [
        Ban("player", person.player, person.name, reason, until)
        if person.player
        else Ban("name", name_key(person.name), person.name, reason, until)
        for person in people
    ]


def ban_on_network(typed: str, reason: str, until: float | None) -> Ban:
    network = _network(typed)
    return Ban("address", network, network, reason, until)


def bans_view(bans: list[Ban]) -> Plain:
    listed = [ban._asdict() | {"until": ban.until and iso_date(int(ban.until))} for ban in bans]
    return {"bans": listed}


class BanList:
    def __init__(self, wall_time: WallTime, store: Store, broadcast: o.Broadcast) -> None:
        self._wall_time = wall_time
        self._store = store
        self._broadcast = broadcast

    async def in_force(self) -> list[Ban]:
        bans = await self._store.read(self._store.moderation.bans)
        return [ban for ban in bans if ban.holds(self._wall_time())]

    async def add(self, bans: list[Ban]) -> int:
        """Add the bans, and return the number of connections that they closed."""
        return await self._change(self._store.moderation.add_ban, bans)

    async def lift(self, who: str) -> list[Ban]:
        # `who` is tried both as a name and as a network, since a name may look like an address.
        keys = {name := name_key(normal_name(who))}
        with suppress(Refusal):
            keys.add(_network(name))
        alike, others = imitation_keys(name), await students_other_than(name, self._store)

        def is_like(label: str) -> bool:
            return bool(alike & imitation_keys(label)) and caseless_key(label) not in others

        bans = [
            ban
            for ban in await self.in_force()
            if ban.target in keys or (ban.kind != "address" and is_like(ban.label))
        ]
        if not bans:
            raise Refusal("not_found", f"There is no ban on {name}. `bans` lists them all.")
        await self._change(self._store.moderation.lift_ban, bans)
        return bans

    async def forget_expired(self) -> None:
        """Delete the bans that have run out, which could otherwise keep an erased player's name."""
        await self._change(self._store.moderation.lift_ban, [])

    async def _change(self, change: Callable[[Ban], None], bans: list[Ban]) -> int:
        moderation, date = self._store.moderation, self._wall_time()

        def change_all() -> None:
            for expired in [ban for ban in moderation.bans() if not ban.holds(date)]:
                moderation.lift_ban(expired)
            for ban in bans:
                change(ban)

        await self._store.transact(change_all)
        return sum(await self._broadcast(o.ReadBans()))


def _network(given: str) -> str:
    try:
        return str(ip_network(given.strip().lower().removeprefix("::ffff:"), strict=False))
    except ValueError:
        raise Refusal(
            "bad_request", f"{given} is neither an address nor a network such as 203.0.113.0/24."
        ) from None
