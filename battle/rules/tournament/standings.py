"""Points, tie-breaks and ranks.

In the tie-breaks, rounds that were not played count as in FIDE's Play-Off and Tie-Break Regulations
of March 2026: article 16 for a Swiss, and article 15.2 for a round robin.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from battle.rules.tournament.meetings import DRAW, LOSS, WIN, Meeting

UNRANKED = 0


@dataclass
class Standing:
    number: int
    rank: int = UNRANKED
    points: float = 0.0
    # The opponents' points, summed.
    buchholz: float = 0.0
    # The same, each weighted by the points taken from that opponent.
    sonneborn_berger: float = 0.0
    wins: int = 0
    draws: int = 0
    losses: int = 0

    @property
    def merit(self) -> tuple[float, ...]:
        return self.points, self.buchholz, self.sonneborn_berger, self.wins

    def count_opponent(self, their_points: float, taken: float) -> None:
        self.buchholz += their_points
        self.sonneborn_berger += their_points * taken


def standings(
    players: Sequence[int],
    history: Sequence[Meeting],
    *,
    swiss: bool,
    rounds_over: int,
    removed: Collection[int] = (),
    final: bool = False,
) -> list[Standing]:
    """The standings, best first. Equals share a rank, and stay in the order given.

    Removed players come last, unranked. If the table is `final` and nobody has earned first place,
    nobody is ranked.
    """
    any_played = any(each.played for each in history)
    if not swiss:
        # Otherwise it would matter who had happened to meet a removed player before the removal.
        history = [each for each in history if not any(n in removed for n in each.players)]
    table = {number: Standing(number) for number in players}
    for meeting in history:
        for number, points in zip(meeting.players, meeting.points, strict=True):
            own = table[number]
            own.points += points
            if len(meeting.players) == 2:
                own.wins += points == WIN
                own.draws += points == DRAW
                own.losses += points == LOSS
    if swiss:
        _break_swiss_ties(table, history, rounds_over)
    else:
        for meeting in history:
            if len(meeting.players) == 2:
                for number, opponent, taken in _sides(meeting):
                    table[number].count_opponent(table[opponent].points, taken)
    by_merit = sorted(table.values(), key=lambda standing: standing.merit, reverse=True)
    ranked = [each for each in by_merit if each.number not in removed]
    contenders = _contenders(history, any_played).difference(removed)
    if contenders or not final:
        _rank(ranked, contenders)
    return ranked + [each for each in by_merit if each.number in removed]


def _break_swiss_ties(
    table: dict[int, Standing], history: Sequence[Meeting], rounds_over: int
) -> None:
    unpaired = {number: set(range(1, rounds_over + 1)) for number in table}
    last_available = dict.fromkeys(table, 0)
    for meeting in history:
        for number, _, taken in _sides(meeting):
            unpaired[number].discard(meeting.round)
            if meeting.played or taken:
                last_available[number] = max(last_available[number], meeting.round)
    # Article 16.3: for a dropout's opponents, the rounds after the dropout left count as draws.
    adjusted = {
        number: own.points + DRAW * sum(each > last_available[number] for each in unpaired[number])
        for number, own in table.items()
    }
    # Article 16.4: one's own unplayed round is a game against a dummy with one's own points, but
    # no more than the opponent who was due has, or than half the rounds if there was none.
    half = DRAW * max([rounds_over, *(meeting.round for meeting in history)])
    for meeting in history:
        for number, opponent, taken in _sides(meeting):
            own = table[number]
            theirs = half if opponent == number else adjusted[opponent]
            own.count_opponent(theirs if meeting.played else min(own.points, theirs), taken)
    for number, own in table.items():
        own.buchholz += len(unpaired[number]) * min(own.points, half)


def _contenders(history: Sequence[Meeting], any_played: bool) -> set[int]:
    """Who can be first: those who scored by playing or, if no game was played, by a walkover."""
    games = [each for each in history if len(each.players) == 2 and each.played == any_played]
    return {number for each in games for number, _, taken in _sides(each) if taken}


def _rank(by_merit: list[Standing], contenders: Collection[int]) -> None:
    """Set the ranks, after moving the best of the contenders to the front."""
    best = next((each.merit for each in by_merit if each.number in contenders), None)

    def grade(standing: Standing) -> tuple[float, ...]:
        return standing.number in contenders and standing.merit == best, *standing.merit

    by_merit.sort(key=grade, reverse=True)
    ranks: dict[tuple[float, ...], int] = {}
    for place, standing in enumerate(by_merit, start=1):
        standing.rank = ranks.setdefault(grade(standing), place)


def _sides(meeting: Meeting) -> list[tuple[int, int, float]]:
    """Each player, their opponent and their points. In a bye, the opponent is the player."""
    return list(zip(meeting.players, meeting.players[::-1], meeting.points, strict=True))
