"""The three Gomoku bots."""

from collections.abc import Callable, Collection
from contextlib import suppress
from random import Random

from battle.bots.gomoku.effort import Effort, OutOfTime
from battle.bots.gomoku.fours import FourSearch
from battle.bots.gomoku.judgement import defences, urgencies
from battle.bots.gomoku.position import Position
from battle.bots.gomoku.search import AlphaBeta
from battle.bots.gomoku.shapes import Threat
from battle.rules.gomoku.board import SIZE
from battle.rules.squares import Square

# How long `hard` thinks unless it is told otherwise.
THINKING_MS = 1000
LEAST_DEPTH = 3
_DEEPEST = 30
_MOVES_CONSIDERED = 20
# Whatever `should_stop` says, `hard` searches this many positions for fours, and as many to reach
# its least depth. A few hundred are nearly always enough, and take some milliseconds.
ASSURED_POSITIONS = 2_000


def choose_move(
    level: str,
    own: Collection[Square],
    enemy: Collection[Square],
    rng: Random,
    should_stop: Callable[[], bool] = lambda: True,
    assured: int = ASSURED_POSITIONS,
    size: int = SIZE,
) -> Square:
    """Choose the level's move. The board must have a free point."""
    position = Position.of(own, enemy, size)
    points = position.grid.points
    if level == "easy":
        return points[rng.choice(position.free_cells())]
    cells = _candidates(position, rng)
    if len(cells) == 1:
        return points[cells[0]]
    if level == "medium":
        return points[_best_looking(position, cells)]
    return points[_search(position, cells, Effort(should_stop), assured)]


def _candidates(position: Position, rng: Random) -> list[int]:
    """The moves to consider: a win, else the blocks, else the best building moves near
    the centre.
    """
    own, enemy = position.threats()
    for threats, threat in ((own, Threat.FIVE), (enemy, Threat.FIVE), (own, Threat.WINNING_FOUR)):
        if threat in threats:
            return [threats.find(threat)]
    if Threat.WINNING_FOUR in enemy:
        return defences(position)
    urgency, distances = urgencies(position), position.grid.distances_from_centre
    cells = position.free_cells()
    cells.sort(key=lambda cell: (-urgency[cell], distances[cell], rng.random()))
    return cells[: _MOVES_CONSIDERED if position.key else 1]


def _best_looking(position: Position, cells: list[int]) -> int:
    """The most urgent move that leaves the enemy no winning four."""
    urgency = urgencies(position)
    return max(
        cells,
        key=lambda cell: (
            Threat.WINNING_FOUR not in position.after(cell).threats()[0],
            urgency[cell],
        ),
    )


def _search(position: Position, cells: list[int], effort: Effort, assured: int) -> int:
    with suppress(OutOfTime):
        effort.grant(assured)
        fours = FourSearch(effort)
        for find in (fours.any_win, fours.chain):
            if (win := find(position)) is not None:
                return win
    with suppress(OutOfTime):
        effort.grant(assured)
        AlphaBeta(effort, free_blocks=False).put_best_first(position, cells, LEAST_DEPTH)
        effort.grant(0)
        deep = AlphaBeta(effort, free_blocks=True)
        for depth in range(LEAST_DEPTH, _DEEPEST):
            if len(cells) == 1:
                break
            deep.put_best_first(position, cells, depth)
    return cells[0]
