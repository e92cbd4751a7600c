"""Whom a quick match pairs a player with."""

from math import inf

from battle.matches.rooms.directory import Directory, Summary
from battle.matches.rooms.room import Seat
from battle.rules.rating import NEWCOMER

# The widest gap in rating that will do: at once, and after each second of waiting.
REACHES = (150, 300, 600, inf)
WIDENING_SECONDS = 1.0


def candidates(directory: Directory, seeker: Seat, rules: str, mixed: bool) -> list[Summary]:
    return [
        room
        for room in directory.waiting_for(rules)
        if seeker.player not in room.people and (_alike(room, seeker) or (mixed and room.mixed))
    ]


def choose(
    directory: Directory, seeker: Seat, rooms: list[Summary], reach: float
) -> Summary | None:
    """A rated match first, then the nearest rating, then whoever has waited longest."""

    def gap(room: Summary) -> float:
        return abs(_rating(room.seats[0]) - _rating(seeker))

    def unrated(room: Summary) -> bool:
        return not _alike(room, seeker) or room.seats[0].player in seeker.spent

    nearest = min(rooms, key=lambda room: (unrated(room), gap(room)), default=None)
    if nearest and (gap(nearest) <= reach or _alone(directory, seeker, nearest)):
        return nearest
    return None


def _alone(directory: Directory, seeker: Seat, partner: Summary) -> bool:
    """Whether waiting is pointless: nobody else like them is in a quick match of these rules."""
    both = {seeker.player, *partner.people}
    return not any(
        room.quick
        and room.rules == partner.rules
        and _alike(room, seeker)
        and set(room.people).difference(room.away, both)
        for room in directory.rooms.values()
    )


def _alike(room: Summary, seeker: Seat) -> bool:
    return room.seats[0].declared_bot == seeker.declared_bot


def _rating(seat: Seat) -> float:
    # A seat from before there were ratings has none.
    return float(seat.badge["rating"]["value"]) if "rating" in seat.badge else NEWCOMER.value
