"""A bot alone against a random board."""

from collections.abc import Callable
from random import Random

from battle.bots.fleet.levels import choose_shot
from battle.rules.fleet.dealing import deal
from battle.rules.fleet.duel import draw_icebergs
from battle.rules.fleet.fleets import RuleSet
from battle.rules.fleet.waters import Waters
from battle.rules.squares import Square


def random_waters(rules: RuleSet, rng: Random) -> Waters:
    waters = Waters(rules, draw_icebergs(rules, rng))
    fleet = deal(rules, rng, waters.icebergs)
    waters.deploy(fleet, waters.draw_mines(fleet, rng))
    return waters


def shots_to_win(rules: RuleSet, level: str, rng: Random) -> int:
    waters = random_waters(rules, rng)
    return shots_to_sink(waters, lambda: choose_shot(level, waters.chart(), rng))


def shots_to_sink(waters: Waters, aim: Callable[[], Square]) -> int:
    """Count the shots that sink the fleet, including those that a duel would grant as
    extra turns.
    """
    shots = 0
    while len(waters.sunk) < len(waters.fleet):
        target = aim()
        waters.check_target(target)
        waters.strike(target)
        shots += 1
    return shots
