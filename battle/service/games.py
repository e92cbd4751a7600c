"""The games that a room can play."""

from collections.abc import Callable
from random import Random
from typing import Any

from twisted.internet.interfaces import IReactorTime

from battle.matches.games.duel import DuelGame
from battle.matches.games.gomoku import GomokuGame, GomokuLimits
from battle.matches.rooms.game import Game
from battle.rules.fleet.fleets import RULE_SETS
from battle.workers.pool import WorkerPool

# The games that have leaderboards, for commands that read one without a server.
GAME_NAMES = (DuelGame.name, GomokuGame.name)
# Their fields become the server's options.
GAME_LIMITS = (GomokuLimits,)


def all_games(
    pool: WorkerPool, rng: Random, limits: Callable[[type], Any], clock: IReactorTime
) -> list[Game]:
    """`limits` gives what the operator chose for a class in GAME_LIMITS."""
    return [
        *(DuelGame(rules, pool, rng, clock) for rules in RULE_SETS.values()),
        GomokuGame(pool, rng, clock, limits(GomokuLimits)),
    ]
