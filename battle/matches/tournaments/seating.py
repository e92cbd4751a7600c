"""Getting two entrants out of wherever they are, and into the room of their game."""

from collections.abc import Sequence

from battle.database.tournaments import Fixture, Plan
from battle.matches.matchmaking.connections import Connections
from battle.matches.matchmaking.matchmaker import Matchmaker
from battle.matches.rooms.commands import Close
from battle.matches.rooms.directory import Directory
from battle.matches.rooms.limits import RoomLimits
from battle.matches.rooms.link import RoomLink


class Seating:
    def __init__(
        self,
        limits: RoomLimits,
        directory: Directory,
        rooms: RoomLink,
        connections: Connections,
        matchmaker: Matchmaker,
    ) -> None:
        self.limits = limits
        self._directory = directory
        self._rooms = rooms
        self._connections = connections
        self._matchmaker = matchmaker

    def is_connected(self, player: str) -> bool:
        return player in self._connections.online

    def is_busy(self, player: str) -> bool:
        """Whether they are playing another person, so that their match cannot be broken off."""
        room = self._directory.room_of(player)
        return bool(room and room.phase == "PLAYING" and len(room.people) == 2)

    def has_room(self, code: str) -> bool:
        return code in self._directory.rooms

    async def seat(self, fixture: Fixture, title: str, plan: Plan, players: Sequence[str]) -> None:
        """Take both players to their game's room, unless either is busy."""
        if any(map(self.is_busy, players)):
            return
        seats = [await self._matchmaker.seat_for(player, plan.rules) for player in players]
        for player in players:
            room = self._directory.room_of(player)
            if room and room.phase == "PLAYING" and not self.is_busy(player):
                # Closing calls off a match against a built-in bot, where leaving would lose it.
                await self._rooms.send(room.code, Close("summoned"))
        present = tuple(filter(self.is_connected, players))
        await self._matchmaker.open_fixture(
            fixture, title, plan.rules, plan.turn_seconds, seats, present
        )
