"""The part of a rename or an erasure that is done by orders: co-op names, and connections."""

from collections.abc import Sequence

from battle.admin import orders as o
from battle.admin.ban_list import BanList
from battle.admin.people import People
from battle.common.background import in_background
from battle.database.moderation import NameChange
from battle.people.identity import Player
from battle.people.renaming import CoopNames, NameHolder


class NameOrders(NameHolder):
    def __init__(self, people: People, ban_list: BanList, broadcast: o.Broadcast) -> None:
        self._people = people
        self._ban_list = ban_list
        self._broadcast = broadcast

    async def coop_names(self, player: Player) -> CoopNames:
        own = await self._people.own_coop_names(player.id)
        present = await self._people.coop_name_of(player.id, player.name, leaderboards_only=True)
        return CoopNames(own, [present] if present and present not in own else [])

    async def follow(self, change: NameChange, number: int) -> None:
        player, new = change.player, change.new
        for old in change.coop_names:
            await self._people.ask_coop(o.RenameInCoop(old, new, player, number))
        if new is None:
            await self._ban_list.forget_expired()
        if player:
            await self._broadcast(o.RenamePlayer(player))

    def announce(self, changes: Sequence[NameChange]) -> None:
        async def tell_pages() -> None:
            await self._broadcast(o.RefreshPages())

        in_background(tell_pages())
