"""The search for a win by consecutive fours, each of which leaves the defender one reply.

Most such wins are chains, in which each four builds on the one before. A four that does not is
a jump. Jumps multiply the positions to search, so at first few are allowed.
"""

from contextlib import suppress

from battle.bots.gomoku.effort import Effort, OutOfTime
from battle.bots.gomoku.position import Position, cells_with
from battle.bots.gomoku.shapes import Threat

# Every win by this many fours is found, jumps and all.
MOST_FOURS = 8
# Chains are cheap, so they are followed further.
LONGEST_CHAIN = 16
_JUMP_ALLOWANCES = (0, 1, 2, MOST_FOURS)


class FourSearch:
    """Each method gives the first move of a win for the side to move, or None.

    Neither side may have a five to make, unless it is the defender's only one.
    """

    def __init__(self, effort: Effort) -> None:
        self._effort = effort
        self._jumps_tried: dict[int, int] = {}
        self._skipped_a_jump = False

    def chain(self, position: Position) -> int | None:
        return self._within(position, LONGEST_CHAIN, 0)

    def any_win(self, position: Position) -> int | None:
        for jumps in _JUMP_ALLOWANCES:
            cell = self._within(position, MOST_FOURS, jumps)
            if cell is not None:
                with suppress(OutOfTime):
                    for fours in range(1, MOST_FOURS):
                        if (quicker := self._within(position, fours, jumps)) is not None:
                            return quicker
                return cell
            if not self._skipped_a_jump:
                break
        return None

    def _within(self, position: Position, fours: int, jumps: int) -> int | None:
        self._jumps_tried.clear()
        self._skipped_a_jump = False
        return self._attack(position, None, fours, jumps)

    def _attack(
        self, position: Position, before: Position | None, fours: int, jumps: int
    ) -> int | None:
        own, enemy = position.threats()
        if Threat.FIVE in enemy:
            # The defender's block made a four. Only a block that is a four too keeps the attack.
            block = enemy.find(Threat.FIVE)
            if enemy.count(Threat.FIVE) > 1 or own[block] < Threat.FOUR:
                return None
            if own[block] == Threat.WINNING_FOUR:
                return block
            cells, before = [block], None
        elif Threat.WINNING_FOUR in own:
            return own.find(Threat.WINNING_FOUR)
        else:
            cells = cells_with(own, Threat.BUILDING_FOUR, Threat.FOUR)
        if fours == 1:
            return None
        for cell in cells:
            is_jump = before is not None and position.own[cell] <= before.own[cell]
            if is_jump and not jumps:
                self._skipped_a_jump = True
            elif self._wins_with(position, cell, fours - 1, jumps - is_jump):
                return cell
        return None

    def _wins_with(self, position: Position, cell: int, fours: int, jumps: int) -> bool:
        self._effort.spend()
        threatened = position.after(cell)
        blocked = threatened.after(threatened.threats()[1].find(Threat.FIVE))
        jumps = min(jumps, fours)
        if self._jumps_tried.get(blocked.key, -1) >= jumps:
            return False
        self._jumps_tried[blocked.key] = jumps
        return self._attack(blocked, position, fours, jumps) is not None
