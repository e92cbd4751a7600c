from collections import Counter
from itertools import combinations, permutations, product
from random import Random

from hypothesis import assume, given, settings
from hypothesis import strategies as st
from twisted.trial.unittest import SynchronousTestCase

from battle.rules.tournament.matchings import cheapest_with_a_future
from battle.rules.tournament.meetings import Meeting
from battle.rules.tournament.round_robin import round_robin_length, round_robin_round
from battle.rules.tournament.standings import standings
from battle.rules.tournament.swiss import swiss_round, usual_swiss_length

seeded = settings(max_examples=60, derandomize=True, deadline=None, database=None)
SEEDS = st.integers(0, 2**32).map(Random)


def decide(pairings, rng, number=1):
    results = [(1, 0), (0, 1)] * 3 + [(0.5, 0.5), (0, 0)]
    return meetings(number, *((each, rng.choice(results)) for each in pairings))


def meetings(number, *results):
    """Pairings with their points. A bye scores 1, and an "f" after the points marks a forfeit."""
    return [
        Meeting(number, players, points, not forfeit)
        if len(players) == 2
        else Meeting(number, players, (1,), False)
        for players, points, *forfeit in results
    ]


def play_swiss(count, rounds, rng):
    history = []
    for done in range(rounds):
        history += decide(swiss_round(range(count), history, rounds - done), rng, done + 1)
    return history


def table(count, history, swiss=True, **options):
    over = max((each.round for each in history), default=0)
    return standings(range(1, count + 1), history, swiss=swiss, rounds_over=over, **options)


def ranks(*arguments, **options):
    return [(each.number, each.rank) for each in table(*arguments, **options)]


def games(pairings):
    return [each for each in pairings if len(each) == 2]


def sides(player, pairings):
    return "".join("FS"[each.index(player)] for each in games(pairings) if player in each)


def imbalance(own):
    return abs(own.count("F") - own.count("S"))


class RoundRobinTests(SynchronousTestCase):
    def test_at_every_size_all_meet_once_and_take_turns_to_begin(self):
        for count in range(2, 65):
            players = list(range(10, 10 + count))
            rounds = [round_robin_round(players, n + 1) for n in range(round_robin_length(count))]
            for pairings in rounds:
                self.assertEqual(sorted(sum(pairings, ())), players)
            pairings = [each for one_round in rounds for each in one_round]
            met = sorted(tuple(sorted(each)) for each in games(pairings))
            self.assertEqual(met, list(combinations(players, 2)))
            for player in players:
                own = sides(player, pairings)
                self.assertLessEqual(imbalance(own), 1)
                self.assertNotIn("FFF", own)
                self.assertNotIn("SSS", own)


class SwissTests(SynchronousTestCase):
    def test_the_upper_half_first_meets_the_lower_and_the_last_has_the_bye(self):
        self.assertEqual(swiss_round(range(1, 10), [], 5), [(1, 5), (6, 2), (3, 7), (8, 4), (9,)])

    def test_the_usual_lengths(self):
        lengths = [usual_swiss_length(count) for count in (3, 4, 5, 8, 9, 32, 256)]
        self.assertEqual(lengths, [3, 3, 4, 4, 5, 6, 9])

    @seeded
    @given(st.integers(2, 24), SEEDS)
    def test_no_pair_repeats_whoever_comes_and_goes(self, count, rng):
        history = []
        for _ in range(16):
            present = [player for player in range(count) if rng.random() < 0.8]
            pairings = swiss_round(present, history, 3)
            met = {frozenset(each.players) for each in history}
            self.assertFalse(met & set(map(frozenset, games(pairings))))
            if pairings:
                self.assertEqual(sorted(sum(pairings, ())), present)
            idle = set(present) - set(sum(games(pairings), ()))
            self.assertLessEqual(set(map(frozenset, combinations(idle, 2))), met)
            history += decide(pairings, rng)

    @seeded
    @given(st.integers(10, 40), SEEDS)
    def test_byes_and_beginning_are_shared_out(self, count, rng):
        rounds = usual_swiss_length(count)
        pairings = [each.players for each in play_swiss(count, rounds, rng)]
        self.assertEqual(len(games(pairings)), count // 2 * rounds)
        self.assertEqual(set(Counter(pairings).values()), {1})
        for player in range(count):
            own = sides(player, pairings)
            self.assertLessEqual(imbalance(own), 2)
            self.assertNotIn("FFF", own)
            self.assertNotIn("SSS", own)

    @seeded
    @given(SEEDS)
    def test_no_other_second_round_is_closer_in_points(self, rng):
        history = play_swiss(6, 1, rng)
        points = {n: p for each in history for n, p in zip(each.players, each.points, strict=True)}
        met = {frozenset(each.players) for each in history}

        def spread(pairings):
            return sum((points[a] - points[b]) ** 2 for a, b in pairings)

        rounds = ([order[:2], order[2:4], order[4:]] for order in permutations(range(6)))
        best = min(spread(each) for each in rounds if not met & set(map(frozenset, each)))
        self.assertEqual(spread(swiss_round(range(6), history, 1)), best)

    def test_no_results_give_five_or_six_players_a_needless_bye(self):
        def endings(count, history, left):
            pairings = swiss_round(range(count), history, left)
            self.assertEqual(len(games(pairings)), count // 2)
            self.assertFalse({each.players for each in history} & set(pairings))
            if left == 1:
                return 1
            sets = product(*([(1, 0), (0, 1)][: len(each)] for each in pairings))
            rounds = (meetings(1, *zip(pairings, each, strict=True)) for each in sets)
            return sum(endings(count, history + each, left - 1) for each in rounds)

        self.assertEqual([endings(6, [], 4), endings(5, [], 5)], [512, 256])

    @seeded
    @given(st.integers(4, 20), st.integers(0, 2), SEEDS)
    def test_a_swiss_as_long_as_a_round_robin_is_paired_whole(self, count, fewer, rng):
        rounds = min(16, round_robin_length(count) - fewer)
        pairings = [frozenset(each.players) for each in play_swiss(count, rounds, rng)]
        self.assertEqual(len(games(pairings)), count // 2 * rounds)
        self.assertEqual(set(Counter(pairings).values()), {1})

    @seeded
    @given(SEEDS)
    def test_looking_ahead_takes_the_cheapest_round_that_leaves_two_more(self, rng):
        edges = rng.sample(list(combinations(range(8), 2)), 18)
        costs = {edge: rng.randrange(1000) for edge in edges}
        rounds = [set(each) for each in combinations(edges, 4) if len(set(sum(each, ()))) == 8]
        usable = [
            sum(map(costs.get, each))
            for three in combinations(rounds, 3)
            if len(set().union(*three)) == 12
            for each in three
        ]
        assume(usable)
        self.assertEqual(sum(map(costs.get, cheapest_with_a_future(costs, 8, 3))), min(usable))

    def test_the_largest_field_is_paired_whole(self):
        pairs = {frozenset(each.players) for each in play_swiss(256, 3, Random(1))}
        self.assertEqual(len(pairs), 3 * 128)


class StandingsTests(SynchronousTestCase):
    def test_a_table_worked_out_on_paper(self):
        history = [
            *meetings(1, ((1, 2), (1, 0)), ((3, 4), (0.5, 0.5)), ((5,), ())),
            *meetings(2, ((5, 1), (0, 1)), ((2, 3), (1, 0)), ((4,), ())),
        ]
        self.assertEqual(
            [(s.rank, s.number, *s.merit, s.draws, s.losses) for s in table(7, history)],
            [
                (1, 1, 2, 2, 2, 2, 0, 0),
                # The bye's dummy has 1 point, for half of the two rounds, and not 4's own 1.5.
                (2, 4, 1.5, 1.5, 1.25, 0, 1, 0),
                (3, 5, 1, 3, 1, 0, 0, 1),
                (4, 2, 1, 2.5, 0.5, 1, 0, 1),
                (5, 3, 0.5, 2.5, 0.75, 0, 1, 1),
                (6, 6, 0, 0, 0, 0, 0, 0),
                (6, 7, 0, 0, 0, 0, 0, 0),
            ],
        )

    def test_unplayed_rounds_count_as_fide_has_them(self):
        # 4 forfeits the second round and is gone. 5 comes for the last round alone.
        history = [
            *meetings(1, ((1, 4), (1, 0)), ((2, 3), (1, 0))),
            *meetings(2, ((1, 3), (1, 0)), ((2, 4), (1, 0), "f")),
            *meetings(3, ((1, 2), (0, 1)), ((3, 5), (0, 1))),
        ]
        # For their opponents, 4 has half a point for the third round, and 5 nothing for being late.
        self.assertEqual(
            [(s.number, s.points, s.buchholz, s.sonneborn_berger) for s in table(5, history)],
            [
                (2, 3, 0 + 0.5 + 2, 2.5),
                (1, 2, 0.5 + 0 + 3, 0.5),
                (5, 1, 1 + 1 + 0, 0),
                (3, 0, 3 + 2 + 1, 0),
                (4, 0, 2 + 0 + 0, 0),
            ],
        )

    def test_a_bye_worth_nothing_breaks_no_tie(self):
        history = [*meetings(1, ((1, 2), (0.5, 0.5))), Meeting(2, (2,), (0,), False)]
        self.assertEqual(ranks(2, history, swiss=False), [(1, 1), (2, 1)])

    def test_byes_and_walkovers_alone_do_not_put_anybody_first(self):
        history = [
            *meetings(1, ((1, 2), (1, 0)), ((3,), ())),
            *meetings(2, ((2, 3), (1, 0), "f")),
            *meetings(3, ((2,), ())),
        ]
        self.assertEqual(ranks(3, history), [(1, 1), (2, 2), (3, 3)])
        self.assertEqual(ranks(3, history, removed={1}, final=True), [(2, 0), (3, 0), (1, 0)])

    def test_a_walkover_wins_if_no_game_was_played(self):
        history = meetings(1, ((1, 2), (0, 1), "f"), ((3,), ()))
        self.assertEqual(ranks(3, history, final=True), [(2, 1), (3, 2), (1, 3)])

    def test_but_not_after_a_loss_to_somebody_who_was_then_removed(self):
        history = [*meetings(1, ((1, 2), (1, 0))), *meetings(2, ((2, 3), (1, 0), "f"))]
        self.assertEqual(ranks(3, history, False, removed={1}, final=True)[0], (2, 0))

    def test_the_removed_come_last_and_a_round_robin_forgets_their_games(self):
        history = [
            *meetings(1, ((1, 2), (1, 0)), ((3, 4), (1, 0))),
            *meetings(2, ((1, 3), (0, 1)), ((2, 4), (1, 0))),
            *meetings(3, ((1, 4), (1, 0))),
        ]
        for swiss, points in ((True, [2, 1, 0, 2]), (False, [1, 1, 0, 0])):
            rows = table(4, history, swiss, removed={1})
            self.assertEqual([(s.number, s.rank) for s in rows][-2:], [(4, 3), (1, 0)])
            self.assertEqual([s.points for s in rows], points)
