from typing import NamedTuple

# The player who moves first is listed first. A pairing of one player is a bye.
Pairing = tuple[int, ...]

WIN, DRAW, LOSS = 1.0, 0.5, 0.0


class Meeting(NamedTuple):
    """A pairing that has been decided, with each player's points."""

    round: int
    players: Pairing
    points: tuple[float, ...]
    # False for a bye or a walkover.
    played: bool
