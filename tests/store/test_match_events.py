from twisted.trial.unittest import SynchronousTestCase

from battle.store import match_events, match_tables
from battle.store.database import open_database
from battle.store.match_tables import SavedMatch
from tests.coop.rig import scratch_directory

RESULT = {"reason": "resigned"}


class EventTests(SynchronousTestCase):
    def setUp(self):
        self.path = scratch_directory(self) / "matches.db"
        self.database = open_database(self.path)
        self.addCleanup(lambda: self.database.close())

    def restart(self):
        self.database.commit()
        self.database.close()
        self.database = open_database(self.path)

    def begin(self, *numbers):
        for number in numbers:
            match_tables.begin_match(self.database, SavedMatch(number, f"id{number}", {}))
            match_tables.save_room(self.database, f"room{number}", number, {})

    def play(self, numbers, states):
        events = [(number, state, 0, [number, state]) for state in states for number in numbers]
        match_events.append(self.database, events)

    def end(self, number):
        match_tables.end_match(self.database, number, RESULT, 1.0, [], [])

    def events(self):
        rooms = match_tables.all_rooms(self.database)
        return {room.match.number: [event for _, event in room.match.events] for room in rooms}

    def untrimmed(self):
        return [match for (match,) in self.database.execute("SELECT match FROM recent_events")]

    def test_each_match_keeps_its_own_events_as_others_end_and_the_server_restarts(self):
        self.begin(1, 2, 3)
        self.play([1, 2, 3], [1, 2])
        self.end(2)
        self.assertEqual(self.untrimmed(), [1, 3, 1, 3])
        self.restart()
        self.play([1, 3], [3])
        self.end(1)
        self.restart()
        self.assertEqual(
            self.events(),
            {1: [[1, 1], [1, 2], [1, 3]], 2: [[2, 1], [2, 2]], 3: [[3, 1], [3, 2], [3, 3]]},
        )
        self.end(3)
        self.assertEqual(self.untrimmed(), [])

    def test_a_repeated_commit_adds_nothing(self):
        self.begin(1)
        self.play([1], [1])
        for _ in range(2):
            self.play([1, 2], [2])
            self.begin(2)
        self.restart()
        for _ in range(2):
            self.play([1, 3], [3])
            self.begin(3)
            self.end(1)
            self.end(3)
        self.assertEqual(self.events(), {1: [[1, 1], [1, 2], [1, 3]], 2: [[2, 2]], 3: [[3, 3]]})
        self.assertEqual(
            (self.untrimmed(), match_tables.matches_played(self.database)), ([2, 2], 2)
        )

    def test_a_commit_that_fails_leaves_no_trace(self):
        self.begin(1)
        self.play([1], [1])
        self.database.commit()
        self.play([1], [2])
        self.end(1)
        self.database.rollback()
        self.assertEqual(self.events(), {1: [[1, 1]]})

    def test_a_purged_matchs_number_is_not_given_out_while_its_events_remain(self):
        self.begin(1, 2)
        self.play([1], range(match_events.TRIM_BATCH))
        self.play([2], [1])
        self.end(2)
        match_tables.delete_room(self.database, "room2")
        self.assertTrue(match_tables.purge(self.database, 2.0, 0, 0))
        self.restart()
        self.assertEqual(match_tables.last_match_number(self.database), 2)

    def test_a_move_in_each_of_many_matches_rewrites_only_a_few_pages(self):
        numbers = range(1, 201)
        self.begin(*numbers)
        self.play(numbers, range(100))
        self.restart()
        self.play(numbers, [100])
        self.database.commit()
        _, pages, _ = self.database.execute("PRAGMA main.wal_checkpoint").fetchone()
        self.assertIn(pages, range(1, 7))

    def test_ending_a_match_costs_the_same_however_many_others_run(self):
        def steps_to_end(number):
            steps = []
            self.database.set_progress_handler(lambda: steps.append(1), 1000)
            self.end(number)
            return len(steps)

        self.begin(*range(1, 221))
        self.play(range(201, 221), range(100))
        among_few = steps_to_end(220)
        self.play(range(1, 201), range(100))
        self.assertLess(steps_to_end(219), 1.5 * among_few)
