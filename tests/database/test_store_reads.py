"""The order in which the store answers, with reads and writes on separate threads."""

from twisted.internet.defer import Deferred
from twisted.internet.task import Clock
from twisted.trial.unittest import SynchronousTestCase

from battle.database.interfaces import SavedPlayer
from battle.database.sqlite.database import SqliteDatabase
from battle.database.store import Store
from tests.coop.server.rig import scratch_directory
from tests.matches.rooms.harness import Thread

ANN = SavedPlayer("id", "ann", 0)


class ReadTests(SynchronousTestCase):
    def setUp(self):
        database = SqliteDatabase(scratch_directory(self) / "matches.db")
        self.addCleanup(database.close)
        self.clock, self.writing, self.reading = Clock(), Thread(), Thread()
        self.store = Store(self.clock, database, self.writing, self.reading)

    def find(self):
        return Deferred.fromCoroutine(self.store.read(self.store.accounts.find_player, "token"))

    def commit(self):
        self.clock.advance(1)
        self.writing.run()

    def test_a_write_is_shown_while_reads_are_queued(self):
        reads, shown = [self.find() for _ in range(20)], []
        self.store.write(None, self.store.accounts.add_player, ANN, "token")
        self.store.when_saved(lambda: shown.append("ann"))
        self.commit()
        self.assertEqual(shown, ["ann"])
        self.assertNoResult(reads[0])

    def test_a_read_sees_what_was_written_before_it(self):
        self.store.write(None, self.store.accounts.add_player, ANN, "token")
        found = self.find()
        self.reading.run()
        self.commit()
        self.reading.run()
        self.assertEqual(self.successResultOf(found)[0], ANN)

    def test_a_transaction_answers_after_the_read_under_way_but_before_the_rest(self):
        answers = []
        for name in ("under way", "queued"):
            self.find().addCallback(lambda _, name=name: answers.append(name))
        adding = self.store.transact(self.store.accounts.add_player, ANN, "token")
        Deferred.fromCoroutine(adding).addCallback(lambda _: answers.append("added"))
        self.commit()
        self.reading.run()
        self.assertEqual(answers, ["under way", "added", "queued"])
