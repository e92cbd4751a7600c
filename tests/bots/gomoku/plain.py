"""Boards drawn in ASCII, and a slow, plain solver that shares no code with the bots."""

from battle.rules.squares import Square

EVERY_POINT = [Square(row, column) for row in range(15) for column in range(15)]
_LINES_OF_FIVE = [
    frozenset(Square(row + step * down, column + step * across) for step in range(5))
    for row, column in EVERY_POINT
    for down, across in [(0, 1), (1, 0), (1, 1), (1, -1)]
    if row + 4 * down < 15 and 0 <= column + 4 * across < 15
]
_LINES_THROUGH = {p: [line for line in _LINES_OF_FIVE if p in line] for p in EVERY_POINT}


def drawn(picture):
    """The stones of x, which is to move, and of o. The picture starts at the top left."""
    marks = {
        Square(row, column): mark
        for row, line in enumerate(picture.split())
        for column, mark in enumerate(line)
    }
    return tuple(frozenset(point for point in marks if marks[point] == side) for side in "xo")


def drawn_game():
    """225 moves without a five: pairs along the rows, alternating down the columns."""
    black = [point for point in EVERY_POINT if (point.column // 2 + point.row) % 2 == 0]
    white = [point for point in EVERY_POINT if point not in black]
    return [*(point for pair in zip(black, white, strict=False) for point in pair), black[-1]]


def gaps(own, enemy, missing, through=None):
    """The free points of each line of five that `own` could fill with `missing` more stones."""
    lines = _LINES_OF_FIVE if through is None else _LINES_THROUGH[through]
    return [gap for line in lines if len(gap := line - own) == missing and not gap & enemy]


def fives(own, enemy, through=None):
    return set().union(*gaps(own, enemy, 1, through))


def wins_by_fours(own, enemy, fours, first=None):
    """Whether `own` wins with at most this many fours in a row, beginning with `first` if given."""
    seen = set()

    def attack(own, enemy, fours, must_block, only=None):
        if fours == 0 or len(must_block) > 1 or (own, enemy) in seen:
            return False
        seen.add((own, enemy))
        for move in set().union(*gaps(own, enemy, 2)):
            if must_block - {move} or only not in (None, move):
                continue
            threats = fives(own | {move}, enemy, move)
            if len(threats) > 1:
                return True
            (block,) = threats
            counter = fives(enemy | {block}, own | {move}, block)
            if attack(own | {move}, enemy | {block}, fours - 1, counter):
                return True
        return False

    return attack(own, enemy, fours, fives(enemy, own), first)


def scattered(rng, own_count, enemy_count, side=15):
    """Random stones in a corner of the board, with which neither side can make five at once."""
    stones = [frozenset(), frozenset()]
    points = [point for point in EVERY_POINT if max(point) < side]
    rng.shuffle(points)
    for whose, count in enumerate([own_count, enemy_count]):
        while points and len(stones[whose]) < count:
            point = points.pop()
            if not fives(stones[whose] | {point}, stones[1 - whose], point):
                stones[whose] |= {point}
    return tuple(stones)
