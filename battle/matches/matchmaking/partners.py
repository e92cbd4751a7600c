"""Whom a quick match pairs a player with."""

from math import inf

from battle.matches.rooms.commands import Sit
from battle.matches.rooms.directory import Directory, Summary
from battle.matches.rooms.room import Seat

# The widest gap in rating that will do: at once, and after each second of waiting.
REACHES = (150, 300, 600, inf)
WIDENING_SECONDS = 1.0


def candidates(directory: Directory, seeker: Sit, rules: str, mixed: bool) -> list[Summary]:
    return [
        room
        for room in directory.waiting_for(rules)
        if seeker.player not in room.people and (_alike(room, seeker) or (mixed and room.mixed))
    ]


def choose(directory: Directory, seeker: Sit, rooms: list[Summary], reach: float) -> Summary | None:
    """Choose a partner's room, or None to go on waiting.

    A rated match is preferred, then the nearest rating, and then whoever has waited longest.
    """

    def gap(room: Summary) -> float:
        return abs(_rating(room.seats[0]) - _rating(seeker))

    def unrated(room: Summary) -> bool:
        return not _alike(room, seeker) or room.seats[0].player in seeker.capped_opponents

    nearest = min(rooms, key=lambda room: (unrated(room), gap(room)), default=None)
    if nearest and (gap(nearest) <= reach or _alone(directory, seeker, nearest)):
        return nearest
    return None


def _alone(directory: Directory, seeker: Sit, partner: Summary) -> bool:
    """Whether waiting is pointless: nobody else like them is in a quick match of these rules."""
    both = {seeker.player, *partner.people}
    return not any(
        room.quick
        and room.rules == partner.rules
        and _alike(room, seeker)
        and set(room.people).difference(room.away, both)
        for room in directory.rooms.values()
    )


def _alike(room: Summary, seeker: Sit) -> bool:
    return room.seats[0].declared_bot == bool(seeker.badge["declaredBot"])


def _rating(player: Seat | Sit) -> float:
    return float(player.badge["rating"]["value"])
