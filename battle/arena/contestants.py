"""The two kinds of player in the arena: a built-in level, and a program that somebody wrote."""

import time
from random import Random
from typing import Protocol

from battle.arena.bot import Bot
from battle.arena.process import patience_for
from battle.arena.questions import ENEMY_STONE, FREE, OWN_STONE, duel_question, gomoku_question
from battle.bots.fleet.levels import choose_shot
from battle.bots.gomoku.baseline import baseline_move
from battle.bots.gomoku.levels import choose_move
from battle.rules.fleet.fleets import Fleet
from battle.rules.fleet.waters import Waters
from battle.rules.gomoku.board import POINTS, GomokuBoard
from battle.rules.squares import Square

BASELINE = "baseline"


class Contestant(Protocol):
    def fleet(self, own: Waters) -> Fleet | None:
        """Place a fleet, or return None to be dealt a random one."""

    def shot(self, enemy: Waters) -> Square: ...

    def stone(self, board: GomokuBoard) -> Square: ...


class BuiltIn:
    """A level, or Gomoku's baseline. Its time is CPU time, so a busy machine does not weaken it."""

    def __init__(self, level: str, move_ms: int, rng: Random) -> None:
        self._level = level
        self._move_ms = move_ms
        self._rng = rng

    def fleet(self, own: Waters) -> None:
        return None

    def shot(self, enemy: Waters) -> Square:
        return choose_shot(self._level, enemy.chart(), self._rng)

    def stone(self, board: GomokuBoard) -> Square:
        own, enemy = board.stones_of(board.to_move), board.stones_of(board.to_move.other)
        if self._level == BASELINE:
            return baseline_move(own, enemy, self._rng)
        end = time.process_time() + self._move_ms / 1000
        return choose_move(self._level, own, enemy, self._rng, lambda: time.process_time() >= end)


class Written:
    """Somebody's program, for the length of one match. Any of its moves may raise BotFault."""

    def __init__(self, bot: Bot, move_ms: int, match: int) -> None:
        self._bot = bot
        self._occasion = str(match), move_ms
        self._patience = patience_for(move_ms)

    def fleet(self, own: Waters) -> Fleet | None:
        question = duel_question("deploy", own.rules, own.known_to_owner, (), *self._occasion)
        return self._bot.fleet(question, self._patience)

    def shot(self, enemy: Waters) -> Square:
        question = duel_question("fire", enemy.rules, enemy.shots, enemy.sunk, *self._occasion)
        return self._bot.square(question, self._patience)

    def stone(self, board: GomokuBoard) -> Square:
        mark_of = {None: FREE, board.to_move: OWN_STONE, board.to_move.other: ENEMY_STONE}
        marks = "".join(mark_of[board.stones.get(point)] for point in POINTS)
        return self._bot.square(gomoku_question(marks, *self._occasion), self._patience)
