"""What is known of a rated room's next match before it begins."""

from battle.common.clock import DAY
from battle.matches.rooms.room import Room
from battle.wire.envelopes import Plain


def latest_badges(room: Room) -> list[Plain]:
    badges = [seat.badge for seat in room.seats]
    if room.match and (rated := room.match.rated):
        for index, change in enumerate(rated["changes"]):
            badges[index] = badges[index] | {"rating": change["rating"]}
    return badges


def why_unrated(room: Room, date: float) -> str:
    """Why the next match will not be rated, or empty if it will.

    This only informs the players. The database decides when the match ends.
    """
    first, second = room.seats
    if first.declared_bot != second.declared_bot:
        return "mixed"
    capped = first.player in second.capped_opponents
    if last := room.match:
        same_day = last.setup["startedAt"] // DAY == date // DAY
        capped = bool(same_day and last.rated and last.rated["lastToday"])
    return "pair_limit" if capped else ""
