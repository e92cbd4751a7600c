"""What an operator can set about rooms."""

from dataclasses import dataclass

from battle.common.adjustable import adjustable

# The turn times that a room may choose: from enough to read a board, up to as long as a room may
# idle.
MIN_TURN_SECONDS, MAX_TURN_SECONDS = 5, 600


@dataclass(frozen=True)
class RoomLimits:
    turn_seconds: int = adjustable(30, "Time for a move in a match.", minimum=MIN_TURN_SECONDS)
    away_seconds: int = adjustable(30, "Time to come back to a match before forfeiting it.")
    idle_room_seconds: int = adjustable(
        600, "Time that an idle room or a paused bot match is kept."
    )
    finished_room_seconds: int = adjustable(300, "Time that a room is kept after its match.")
    max_rooms: int = adjustable(10_000, "Rooms open at once.")
    # The next three are high enough for a whole school behind one address.
    rooms_per_address: int = adjustable(500, "Rooms open at once that one address made.")
    matches_per_address: int = adjustable(
        2_000, "New rooms and rematches an hour from one address."
    )
    # Names that differ only in digits, as students' ids do, get 60% of this: a school twice over.
    new_players_per_address: int = adjustable(1_000, "New tokens an hour for one address.")
    keep_match_days: int = adjustable(90, "Days that a finished match can be replayed.")
    keep_player_days: int = adjustable(365, "Days that an unused token and its records are kept.")
