"""`battleship arena` with several entrants: standings, a crosstable, and the programs' faults."""

import json
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from battle.arena.league import League, LeagueGame
from battle.cli.columns import columns
from battle.cli.formats import write_sheet
from battle.cli.intervals import is_clear_lead, wilson_interval
from battle.common.text import counted, printable

_FIELDS = ("rank", "name", "games", "wins", "draws", "losses", "faults", "score", "low", "high")
# A bot that fails in every game would bury the standings under its positions.
FAULTS_DRAWN_PER_BOT = 3


class LeagueReport:
    def __init__(self, league: League, outcomes: Sequence[LeagueGame]) -> None:
        self._league = league
        entrants = league.entrants
        self._names = [
            f"{name} ({entrants[: number + 1].count(name)})" if entrants.count(name) > 1 else name
            for number, name in enumerate(entrants)
        ]
        self._wins: Counter[tuple[int, int]] = Counter()
        self._faults: list[list[LeagueGame]] = [[] for _ in entrants]
        for outcome in sorted(outcomes, key=lambda outcome: outcome.match):
            if outcome.winner is not None:
                loser = sum(outcome.players) - outcome.winner
                self._wins[outcome.winner, loser] += 1
                self._faults[loser] += [outcome] if outcome.fault else []
        self._everybody = range(len(entrants))
        self._order = sorted(self._everybody, key=self._points, reverse=True)

    def show(self, arguments: Namespace) -> None:
        standings = [self._standing(entrant) for entrant in self._order]
        if arguments.json:
            print(json.dumps(self._as_json(standings)))
        elif arguments.csv or arguments.xlsx:
            write_sheet(arguments, _FIELDS, ([row[each] for each in _FIELDS] for row in standings))
            sys.stderr.writelines(f"{line}\n" for line in self._fault_lines())
        else:
            print(*self._fault_lines(), *self._table_lines(standings), sep="\n")

    def _points_against(self, entrant: int, other: int) -> float:
        lead = self._wins[entrant, other] - self._wins[other, entrant]
        return (self._league.games_per_pair + lead) / 2

    def _points(self, entrant: int) -> float:
        others = (other for other in self._everybody if other != entrant)
        return sum(self._points_against(entrant, other) for other in others)

    def _standing(self, entrant: int) -> dict[str, Any]:
        games = self._league.games_per_pair * (len(self._names) - 1)
        wins = sum(self._wins[entrant, other] for other in self._everybody)
        losses = sum(self._wins[other, entrant] for other in self._everybody)
        points = self._points(entrant)
        low, high = wilson_interval(points, games)
        return {
            "rank": 1 + sum(self._points(other) > points for other in self._everybody),
            "name": self._names[entrant],
            "games": games,
            "wins": wins,
            "draws": games - wins - losses,
            "losses": losses,
            "faults": len(self._faults[entrant]),
            "score": round(points / games, 4),
            "low": round(low, 4),
            "high": round(high, 4),
        }

    def _too_close(self) -> list[list[str]]:
        """The neighbours in the standings whose order may be luck."""
        size = self._league.games_per_pair, len(self._names)
        return [
            [self._names[above], self._names[below]]
            for above, below in pairwise(self._order)
            if not is_clear_lead(self._points(above) - self._points(below), *size)
        ]

    def _as_json(self, standings: list[dict[str, Any]]) -> dict[str, Any]:
        return {
            "rules": self._league.rules,
            "seed": self._league.seed,
            "gamesPerPair": self._league.games_per_pair,
            "standings": standings,
            "crosstable": self._crosstable(),
            "notSignificant": self._too_close(),
            "faults": [
                {"name": self._names[entrant], "match": each.match, "report": each.fault}
                for entrant in self._order
                for each in self._faults[entrant]
            ],
        }

    def _crosstable(self) -> list[list[float | None]]:
        return [
            [None if row == column else self._points_against(row, column) for column in self._order]
            for row in self._order
        ]

    def _fault_lines(self) -> Iterator[str]:
        for entrant in self._order:
            name, faults = printable(self._names[entrant]), self._faults[entrant]
            for outcome in faults[:FAULTS_DRAWN_PER_BOT]:
                yield f"{name}:\n{outcome.fault}\n"
            if more := faults[FAULTS_DRAWN_PER_BOT:]:
                yield f"{name} lost {counted(len(more), 'more game')} so. --json has them all.\n"

    def _table_lines(self, standings: list[dict[str, Any]]) -> Iterator[str]:
        league = self._league
        yield f"{league.rules}, {counted(league.games_per_pair, 'game')} a pair, seed {league.seed}"
        yield ""
        yield from columns(
            ("Rank", "Won", "Drawn", "Lost", "Faults", "Score", "95% interval", "Bot"),
            (
                [
                    *(row[figure] for figure in ("rank", "wins", "draws", "losses", "faults")),
                    f"{row['score']:.1%}",
                    f"{row['low']:.1%} to {row['high']:.1%}",
                    row["name"],
                ]
                for row in standings
            ),
        )
        yield "\nPoints of each row against each column; a draw is half a point"
        yield from columns(
            ("", *(f"#{place + 1}" for place in self._everybody), "Bot"),
            (
                [f"#{place}", *("-" if each is None else f"{each:g}" for each in row), of["name"]]
                for place, (row, of) in enumerate(
                    zip(self._crosstable(), standings, strict=True), 1
                )
            ),
        )
        if close := self._too_close():
            yield "\nThese differences are not significant at 95%. More --games may settle them."
        for above, below in close:
            yield printable(f"  {above} and {below}")
