"""Swiss rounds, as the cheapest of the matchings that pair the most players and repeat no pair."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations

from battle.rules.tournament.matchings import cheapest_with_a_future
from battle.rules.tournament.meetings import Meeting, Pairing

# The costs of what a pairing should avoid, worst first. Each is larger than the most that the
# lesser ones can add up to in a round.
_LOPSIDED = 10**18
_POINTS_APART = 10**12
_SAME_SIDE_DUE = 10**8
# Nobody should move first this many times more, or fewer, than they move second, nor take the same
# side this many times in a row.
_TOO_LOPSIDED = 3


@dataclass
class _Player:
    number: int
    half_points: int = 0
    byes: int = 0
    met: set[int] = field(default_factory=set)
    # For each game: 1 if they began it, and otherwise -1.
    sides: list[int] = field(default_factory=list)

    def lopsided_by(self, side: int) -> bool:
        sides = [*self.sides, side]
        return max(side * sum(sides), side * sum(sides[-_TOO_LOPSIDED:])) >= _TOO_LOPSIDED

    @property
    def claim_to_begin(self) -> tuple[int, ...]:
        """A key to compare: the player with the higher one moves first.

        If both have moved first equally often, the latest round in which their sides differed
        decides.
        """
        must = self.lopsided_by(-1) - self.lopsided_by(1)
        return (must, -sum(self.sides), *(-side for side in reversed(self.sides)))


def usual_swiss_length(players: int) -> int:
    """The rounds that it takes to leave only one player unbeaten, plus one."""
    return (players - 1).bit_length() + 1


def swiss_round(
    seeded: Sequence[int], history: Sequence[Meeting], rounds_left: int
) -> list[Pairing]:
    """`seeded` are those to pair, strongest first. Whoever cannot be paired has a bye.

    `rounds_left` includes this one. The leaders' game comes first. If every two of them have met,
    there is no round.
    """
    players = sorted(_players(seeded, history), key=lambda player: -player.half_points)
    costs, count = _costs(players), len(players)
    if not costs:
        return []
    # In an odd field the bye is one more opponent, whom only those with the fewest byes can meet.
    fewest = min(player.byes for player in players)
    byes = {
        (place, count): _bye_cost(players, place)
        for place, player in enumerate(players)
        if count % 2 and player.byes == fewest
    }
    matching = cheapest_with_a_future(costs | byes, count + count % 2, rounds_left)
    if len(matching) <= count // 2 and byes:
        # Not everybody can be placed, and then a game is worth more than a bye.
        matching = cheapest_with_a_future(costs, count + 1, 1)
    pairs = sorted(pair for pair in matching if count not in pair)
    pairings = [_in_order(players[a], players[b], board) for board, (a, b) in enumerate(pairs)]
    paired = {number for pairing in pairings for number in pairing}
    return pairings + [(each.number,) for each in players if each.number not in paired]


def _players(seeded: Sequence[int], history: Sequence[Meeting]) -> list[_Player]:
    players = {number: _Player(number) for number in seeded}
    for meeting in history:
        for number, points, side in zip(meeting.players, meeting.points, (1, -1), strict=False):
            if player := players.get(number):
                player.half_points += round(2 * points)
                player.met.update(meeting.players)
                if len(meeting.players) == 1:
                    player.byes += 1
                else:
                    player.sides.append(side)
    return list(players.values())


def _costs(players: Sequence[_Player]) -> dict[tuple[int, int], int]:
    """The cost of pairing each two places whose players have not met yet."""
    group_sizes = Counter(player.half_points for player in players)
    claims = [player.claim_to_begin for player in players]
    musts = [claim[0] for claim in claims]
    dues = [next(filter(None, claim), 0) for claim in claims]
    costs = {}
    for (a, upper), (b, lower) in combinations(enumerate(players), 2):
        if lower.number not in upper.met:
            apart = upper.half_points - lower.half_points
            # Among equals, the upper half meets the lower half. Between groups, neighbours meet.
            ideal_gap = 1 if apart else group_sizes[upper.half_points] // 2
            costs[a, b] = (
                _LOPSIDED * (musts[a] * musts[b] > 0)
                + _POINTS_APART * apart**2
                + _SAME_SIDE_DUE * (dues[a] * dues[b] > 0)
                + (b - a - ideal_gap) ** 2
            )
    return costs


def _bye_cost(players: Sequence[_Player], place: int) -> int:
    player = players[place]
    # The bye costs as much as meeting somebody who is a point behind the last player.
    apart = player.half_points - players[-1].half_points + 2
    return _POINTS_APART * apart**2 + (len(players) - place) * 10**4


def _in_order(upper: _Player, lower: _Player, board: int) -> Pairing:
    claims = upper.claim_to_begin, lower.claim_to_begin
    upper_begins = board % 2 == 0 if claims[0] == claims[1] else claims[0] > claims[1]
    return (upper.number, lower.number) if upper_begins else (lower.number, upper.number)
