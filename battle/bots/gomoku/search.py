"""Alpha-beta over the likely moves. The reply to a four costs no depth, so attacks are read far."""

from battle.bots.gomoku.effort import Effort
from battle.bots.gomoku.fours import FourSearch
from battle.bots.gomoku.judgement import defences, evaluate, likely_moves
from battle.bots.gomoku.position import Position
from battle.bots.gomoku.shapes import Threat

WIN = 100_000
# A win counts one less for each stone that it takes, so that quicker is better.
_DECIDED = WIN // 2
# A win by a chain of fours counts as taking this many stones, whatever its length. That ranks it
# below a winning four and above a double three, which is harder to see.
_STONES_FOR_A_CHAIN = 4
# Moves tried in a quiet position, by the depth that is left.
_WIDTHS = (0, 6, 8, 10, 12)
# Moves after this many are first searched less deeply, and only in full if they look good.
_MOVES_AT_FULL_DEPTH = 4
# This many positions take about 40 MB, and only a minute's search would reach it.
_MOST_REMEMBERED = 150_000


class AlphaBeta:
    def __init__(self, effort: Effort, *, free_blocks: bool) -> None:
        """With `free_blocks`, blocking a three costs no depth either."""
        self._effort = effort
        self._free_blocks = free_blocks
        self._fours = FourSearch(effort)
        # By position: the depth searched, the least and the most it is worth, and the best move.
        self._known: dict[int, tuple[int, int, int, int]] = {}

    def put_best_first(self, position: Position, cells: list[int], depth: int) -> None:
        """Reorder `cells`, and drop those that lose or that another's win makes needless.

        If time runs out on the way, the first of them is still the best one known.
        """
        best, favourite = -WIN, cells[0]
        for cell in cells[:]:
            value = self._try(position.after(cell), depth - 1, best, WIN, best < -_DECIDED)
            if value > best:
                best, favourite = value, cell
            if value < -_DECIDED:
                cells.remove(cell)
            elif cell == favourite:
                cells.insert(0, cells.pop(cells.index(cell)))
            if best > _DECIDED:
                del cells[1:]
                return
        if not cells:
            cells.append(favourite)  # Every move loses, and this one loses most slowly.

    def value(self, position: Position, depth: int) -> int:
        """The position's value for the side to move, searched to `depth`."""
        return self._value(position, depth, -WIN, WIN)

    def _try(self, child: Position, depth: int, alpha: int, beta: int, expected: bool) -> int:
        """Search a move. Unless it is `expected` to be best, first check cheaply that it is no
        better.
        """
        if not expected:
            value = -self._value(child, depth, -alpha - 1, -alpha)
            if not alpha < value < beta:
                return value
        return -self._value(child, depth, -beta, -alpha)

    def _value(self, position: Position, depth: int, alpha: int, beta: int) -> int:
        self._effort.spend()
        own, enemy = position.threats()
        if Threat.FIVE in own:
            return _win_after(position, 1)
        if Threat.FIVE in enemy:
            return -self._value(position.after(enemy.find(Threat.FIVE)), depth, -beta, -alpha)
        if Threat.WINNING_FOUR in own:
            return _win_after(position, 3)
        if Threat.BUILDING_FOUR in own and self._fours.chain(position) is not None:
            return _win_after(position, _STONES_FOR_A_CHAIN)
        if Threat.DOUBLE_THREE in own and max(enemy) < Threat.FOUR:
            return _win_after(position, 5)
        threatened = Threat.WINNING_FOUR in enemy
        if depth < 0 or (depth == 0 and not threatened):
            return evaluate(position)
        return self._best_reply(position, threatened, depth, alpha, beta)

    def _best_reply(
        self, position: Position, threatened: bool, depth: int, alpha: int, beta: int
    ) -> int:
        known_depth, least, most, favourite = self._known.get(position.key, (-1, -WIN, WIN, -1))
        if known_depth >= depth and (least >= beta or most <= alpha or least == most):
            return least if least >= beta else most
        if threatened:
            cells = defences(position)
        else:
            cells = likely_moves(position)[: _WIDTHS[min(depth, len(_WIDTHS) - 1)]]
        if not cells:
            return 0
        if favourite in cells:
            cells.insert(0, cells.pop(cells.index(favourite)))
        best, floor = -WIN, alpha
        for rank, cell in enumerate(cells):
            child = position.after(cell)
            if threatened:
                value = self._try(
                    child, depth - self._cost_of_defence(child), floor, beta, not rank
                )
            else:
                value = floor + 1
                if rank >= _MOVES_AT_FULL_DEPTH and depth > 2:
                    value = -self._value(child, depth - 2, -floor - 1, -floor)
                if value > floor:
                    value = self._try(child, depth - 1, floor, beta, not rank)
            if value > best:
                best, favourite, floor = value, cell, max(floor, value)
                if best >= beta:
                    break
        if len(self._known) < _MOST_REMEMBERED:
            least, most = best if best > alpha else -WIN, best if best < beta else WIN
            self._known[position.key] = depth, least, most, favourite
        return best

    def _cost_of_defence(self, child: Position) -> int:
        """The depth that a defence costs. A four always costs, as it only delays and there can be
        many.
        """
        return 0 if self._free_blocks and Threat.FIVE not in child.threats()[1] else 1


def _win_after(position: Position, stones: int) -> int:
    return WIN - position.key.bit_count() - stones
