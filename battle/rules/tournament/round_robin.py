"""Everybody meets everybody once, by the circle method."""

from collections.abc import Sequence

from battle.rules.tournament.meetings import Pairing


def round_robin_length(players: int) -> int:
    return players if players % 2 else players - 1


def round_robin_round(players: Sequence[int], round_number: int) -> list[Pairing]:
    """The pairings of a round, counted from 1.

    Over the whole tournament, everybody moves first in half of their games, give or take one.
    """
    size = round_robin_length(len(players))
    # Half a turn at a time, so that each player is on alternate sides of the circle.
    top = (round_number - 1) * (size + 1) // 2 % size
    pairings: list[Pairing] = [
        (players[(top + step) % size], players[(top - step) % size])
        for step in range(1, size // 2 + 1)
    ]
    # The player at the top meets the one outside the circle, if there is one.
    rest = (players[top], *players[size:])
    return [*pairings, rest if round_number % 2 else rest[::-1]]
