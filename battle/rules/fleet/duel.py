"""A duel between seats 0 and 1: whose turn it is, the score, and who has won."""

from collections.abc import Iterable, Sequence
from random import Random

from msgspec import Struct

from battle.rules.fleet.fleets import SQUARES, Fleet, RuleSet
from battle.rules.fleet.waters import Found, Opening, Waters
from battle.rules.squares import Square

# Long enough to drag ten ships about on a phone.
DEPLOY_SECONDS = 120
PASSES_TO_FORFEIT = 3

MISS_POINTS = 10
HIT_POINTS = 100
MINE_POINTS = 150
SINKING_POINTS = 300
WIN_POINTS = 500


class Shot(Struct, frozen=True):
    opened: list[Opening]
    # The ships that the shot sank, as indexes into the other seat's fleet.
    sunk: tuple[int, ...]
    points: int


def draw_icebergs(rules: RuleSet, rng: Random) -> list[Square]:
    return rng.sample(SQUARES, rules.icebergs)


class Duel:
    """A duel's state. Callers check each move first, with `checked_fleet` or `check_target`."""

    def __init__(self, rules: RuleSet, icebergs: Sequence[Iterable[Square]], first: int) -> None:
        self.rules = rules
        self.waters = [Waters(rules, ice) for ice in icebergs]
        self.scores = [0, 0]
        self.shots_fired = [0, 0]
        # This is 0 during deployment. The turn clock starts afresh whenever it changes.
        self.turn_number = 0
        self.winner: int | None = None
        self.forfeited = False
        self.deploying = True
        self.to_move: tuple[int, ...] = (0, 1)
        self._first = first
        self._passes = [0, 0]

    def deploy(self, seat: int, fleet: Fleet, mines: Iterable[Square]) -> None:
        self.waters[seat].deploy(fleet, mines)
        self.to_move = tuple(other for other in self.to_move if other != seat)
        if not self.to_move:
            self.deploying = False
            self._next_turn(self._first)

    def fire(self, seat: int, square: Square) -> Shot:
        enemy = self.waters[1 - seat]
        sunk_before = len(enemy.sunk)
        opened = enemy.strike(square)
        sunk = enemy.sunk[sunk_before:]
        points = _points(opened) + SINKING_POINTS * len(sunk)
        self.scores[seat] += points
        self.shots_fired[seat] += 1
        if len(enemy.sunk) == len(enemy.fleet):
            self.winner = seat
        found = opened[0].found
        if found is not Found.ICEBERG:
            self._passes[seat] = 0
            self._next_turn(seat if found is Found.SHIP and self.rules.hit_earns_shot else 1 - seat)
        return Shot(opened, sunk, points)

    def pass_turn(self, seat: int) -> None:
        self._passes[seat] += 1
        if self._passes[seat] == PASSES_TO_FORFEIT:
            self.winner = 1 - seat
            self.forfeited = True
        self._next_turn(1 - seat)

    def reward(self, winner: int) -> None:
        """Add the bonus for a win of any kind, including the opponent's resignation."""
        self.scores[winner] += WIN_POINTS

    def _next_turn(self, shooter: int) -> None:
        self.to_move = (shooter,)
        self.turn_number += 1


def _points(opened: list[Opening]) -> int:
    found = opened[0].found
    if found is Found.WATER:
        return MISS_POINTS
    if found is Found.SHIP:
        return HIT_POINTS
    return MINE_POINTS * sum(opening.found is Found.MINE for opening in opened)
