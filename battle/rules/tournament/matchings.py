"""Choosing a round so that the rounds after it can still pair everybody with somebody new.

The places to fill are numbered from 0, and there is an even number of them. An edge is two places,
the lower first, that may still meet.
"""

from collections.abc import Collection, Iterator, Mapping
from heapq import heappop, heappush
from itertools import islice

Edge = tuple[int, int]
Matching = frozenset[Edge]

# The problem is NP-hard, so both searches are bounded. A small field never reaches the bounds, and
# a large one needs no search.
_MOST_CANDIDATES = 40
_MOST_STEPS = 20_000


def cheapest_with_a_future(costs: Mapping[Edge, int], places: int, rounds: int) -> Matching:
    """The cheapest pairing of this round that still lets all `rounds` rounds be filled.

    If they cannot all be filled, it keeps as many of them full as possible.
    """
    cheapest = _cheapest(costs)
    degree = min(each.bit_count() for each in _neighbours(costs, places))
    # By Dirac's theorem, a round can be filled as long as each can still meet half of all.
    if degree - (rounds - 1) >= places // 2:
        return cheapest
    for wanted in range(min(rounds, degree), 1, -1):
        if schedule := _schedule(costs, places, wanted):
            for matching in islice(_by_cost(costs, places), _MOST_CANDIDATES):
                if _schedule(costs.keys() - matching, places, wanted - 1):
                    return matching
            return min(schedule, key=lambda each: sum(costs[edge] for edge in each))
    return cheapest


def _cheapest(costs: Mapping[Edge, int]) -> Matching:
    """The cheapest of the matchings that fill the most places."""
    # This is imported late, so that only the worker that pairs rounds loads it.
    from rustworkx import PyGraph, max_weight_matching

    graph: PyGraph[None, int] = PyGraph()
    ceiling = max(costs.values(), default=0) + 1
    graph.extend_from_weighted_edge_list([(*edge, ceiling - cost) for edge, cost in costs.items()])
    matching = max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    return frozenset((min(edge), max(edge)) for edge in matching)


def _by_cost(costs: Mapping[Edge, int], places: int) -> Iterator[Matching]:
    """Every matching that fills all places, cheapest first, by Murty's method."""
    heap: list[tuple[int, list[Edge], Mapping[Edge, int]]] = []

    def offer(allowed: Mapping[Edge, int]) -> None:
        if 2 * len(matching := _cheapest(allowed)) == places:
            heappush(heap, (sum(costs[edge] for edge in matching), sorted(matching), allowed))

    offer(costs)
    while heap:
        _, edges, allowed = heappop(heap)
        yield frozenset(edges)
        # The others are split by the first of these edges that they lack.
        for edge in edges:
            offer({other: cost for other, cost in allowed.items() if other != edge})
            allowed = {
                other: cost
                for other, cost in allowed.items()
                if other == edge or not set(other) & set(edge)
            }


def _schedule(edges: Collection[Edge], places: int, rounds: int) -> list[Matching] | None:
    """Find `rounds` full rounds that share no edge, or None if the bounded search finds none."""
    neighbours = _neighbours(edges, places)
    chosen: list[Edge] = []
    per_round, steps = places // 2, 0

    def fill(free: int) -> bool:
        """`free` has a bit for each place that is empty in the current round."""
        nonlocal steps
        steps += 1
        if len(chosen) == rounds * per_round:
            return True
        free = free or (1 << places) - 1
        place = min(_bits(free), key=lambda each: (neighbours[each] & free).bit_count())
        for other in _bits(neighbours[place] & free):
            neighbours[place] ^= 1 << other
            neighbours[other] ^= 1 << place
            chosen.append((min(place, other), max(place, other)))
            if steps < _MOST_STEPS and fill(free ^ 1 << place ^ 1 << other):
                return True
            chosen.pop()
            neighbours[place] ^= 1 << other
            neighbours[other] ^= 1 << place
        return False

    if not fill(0):
        return None
    return [frozenset(chosen[at : at + per_round]) for at in range(0, len(chosen), per_round)]


def _neighbours(edges: Collection[Edge], places: int) -> list[int]:
    """For each place, a bit mask of the places that it may meet."""
    neighbours = [0] * places
    for a, b in edges:
        neighbours[a] |= 1 << b
        neighbours[b] |= 1 << a
    return neighbours


def _bits(mask: int) -> list[int]:
    return [place for place in range(mask.bit_length()) if mask >> place & 1]
