"""What became of a game while its player was cut off. Says only what the evidence shows."""

from battle.common.names import name_key
from battle.common.text import counted
from battle.coop.client.known_board import KnownBoard, Meaning
from battle.coop.client.replies import LeaderEntry, Lines

WON_AND_COUNTED = "The game was won while you were cut off, and the win counts for you."
WON_WITHOUT_YOU = "Reconnected. The game was won without you."

_NEW_GAME = "Reconnected to a new game: the board that you left is gone."
_UNCLEAR = "Reconnected, but this may not be the board that you left."


def new_winners(before: tuple[LeaderEntry, ...], now: tuple[LeaderEntry, ...]) -> set[str]:
    """The `name_key` of everyone who has won since `before`."""
    wins = {standing.name: standing.wins for standing in before}
    return {name_key(each.name) for each in now if each.wins > wins.get(each.name, 0)}


def compare_boards(left: KnownBoard, image: Lines) -> str:
    """Say whether the board that the player left is the one in `image`, seen after reconnecting."""
    found, hidden = KnownBoard.of(image), left.mark_for(Meaning.HIDDEN)
    if not found.rows or hidden is None:
        return _UNCLEAR
    seen = set(filter(left.is_open, left.squares()))
    if not seen:
        return "Reconnected."
    now_open = {square for square in found.squares() if found.mark(square) != hidden}
    kept, lost = seen & now_open, seen - now_open
    resized = (found.height, found.width) != (left.height, left.width)
    if resized or not kept or any(found.mark(square) != left.mark(square) for square in kept):
        return _NEW_GAME
    if not lost:
        return "Reconnected to the same board."
    # A crash loses the last few shots, but a new game can also agree with the old by chance.
    if len(lost) <= len(kept) or now_open <= seen:
        return f"Reconnected to the same board, but the server lost {counted(len(lost), 'shot')}."
    return _UNCLEAR
