"""Bots against bots: every pair plays real matches, on all cores."""

from collections.abc import Generator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from dataclasses import dataclass
from itertools import combinations
from math import ceil
from multiprocessing import get_context
from random import Random
from typing import NamedTuple

from battle.arena.bot import Bot, BotFault
from battle.arena.contestants import BASELINE, BuiltIn, Contestant, Written
from battle.bots import LEVELS
from battle.bots.gomoku.openings import balanced_opening
from battle.common.processes import guard_exit, guard_worker, kill_all
from battle.rules.fleet.dealing import deal
from battle.rules.fleet.duel import Duel, draw_icebergs
from battle.rules.fleet.fleets import RULE_SETS
from battle.rules.gomoku.board import RULES_NAME as GOMOKU
from battle.rules.gomoku.board import GomokuBoard

# A pair's games are split into sittings, each of which starts the programs afresh. The number of
# sittings does not depend on the cores, so a program that seeds itself plays the same games on any
# machine.
FEWEST_SITTINGS = 16


def is_built_in(entrant: str) -> bool:
    return entrant.lower() in (*LEVELS, BASELINE)


class LeagueGame(NamedTuple):
    """One game. Players are positions in `League.entrants`, and a draw has no winner."""

    match: int
    players: tuple[int, int]
    winner: int | None
    # The report on the loser's program, if it crashed, hung or broke the rules.
    fault: str = ""


@dataclass(frozen=True)
class League:
    # Each is a command, or the name of a built-in level.
    entrants: Sequence[str]
    rules: str
    games_per_pair: int
    move_ms: int
    seed: str

    @property
    def pairs(self) -> list[tuple[int, int]]:
        return list(combinations(range(len(self.entrants)), 2))

    @property
    def games(self) -> int:
        return len(self.pairs) * self.games_per_pair


def play(league: League) -> Generator[LeagueGame, None, None]:
    """Gives the games in the order in which they end."""
    guard_exit()
    for entrant in league.entrants:
        if not is_built_in(entrant):
            # A mistyped command is refused now, before anybody has waited for the others' games.
            Bot(entrant).close()
    games = range(league.games_per_pair)
    length = ceil(len(games) / ceil(FEWEST_SITTINGS / len(league.pairs)))
    with ProcessPoolExecutor(mp_context=get_context("spawn"), initializer=guard_worker) as pool:
        try:
            sittings = [
                pool.submit(_sit, league, pair, games[start : start + length])
                for pair in range(len(league.pairs))
                for start in games[::length]
            ]
            for sitting in as_completed(sittings):
                yield from sitting.result()
        except BaseException:
            # Leaving the pool would otherwise wait for every game, and for any bot that is stuck.
            kill_all()
            raise


def _sit(league: League, pair: int, games: range) -> list[LeagueGame]:
    running: dict[int, Bot] = {}
    try:
        return [_play_game(league, pair, game, running) for game in games]
    finally:
        for bot in running.values():
            bot.close()


def _play_game(league: League, pair: int, game: int, running: dict[int, Bot]) -> LeagueGame:
    match = pair * league.games_per_pair + game + 1
    one, other = league.pairs[pair]
    players = (other, one) if (pair + game) % 2 else (one, other)
    seats: list[Contestant] = []
    for player in players:
        if is_built_in(entrant := league.entrants[player]):
            rng = Random(f"{league.seed} {match} {player}")
            seats.append(BuiltIn(entrant.lower(), league.move_ms, rng))
        else:
            running[player] = running.get(player) or Bot(entrant)
            seats.append(Written(running[player], league.move_ms, match))
    # Each two games in a row draw the same random numbers with the seats swapped, so luck evens
    # out.
    luck = Random(f"{league.seed} {game // 2}")
    try:
        winner = (
            _gomoku(seats, luck) if league.rules == GOMOKU else _duel(seats, league.rules, luck)
        )
    except BotFault as fault:
        seat = [running.get(player) for player in players].index(fault.bot)
        running.pop(players[seat]).close()
        return LeagueGame(match, players, players[1 - seat], str(fault))
    return LeagueGame(match, players, None if winner is None else players[winner])


def _duel(seats: Sequence[Contestant], rules_name: str, luck: Random) -> int:
    rules = RULE_SETS[rules_name]
    duel = Duel(rules, [draw_icebergs(rules, luck) for _ in seats], first=0)
    for seat, waters in enumerate(duel.waters):
        fleet = seats[seat].fleet(waters) or deal(rules, luck, waters.icebergs)
        duel.deploy(seat, fleet, waters.draw_mines(fleet, luck))
    while duel.winner is None:
        (seat,) = duel.to_move
        duel.fire(seat, seats[seat].shot(duel.waters[1 - seat]))
    return duel.winner


def _gomoku(seats: Sequence[Contestant], luck: Random) -> int | None:
    board = GomokuBoard(balanced_opening(luck))
    while not board.is_over:
        board.place(seats[board.to_move].stone(board))
    return board.winner
