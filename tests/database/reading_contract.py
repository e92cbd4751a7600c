"""What every database promises of reads beside writes. A subclass has `database`."""

from concurrent.futures import ThreadPoolExecutor

from battle.database.interfaces import SavedPlayer


def on_another_thread(work, *arguments):
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(work, *arguments).result()


class ReadingContract:
    def add(self, name):
        with self.database.transaction():
            self.database.accounts.add_player(SavedPlayer(name, name, 0), f"token of {name}")

    def name_of(self, name):
        found = self.database.accounts.find_player(f"token of {name}")
        return found and found[0].name

    def read_name(self, name):
        with self.database.reading():
            return self.name_of(name)

    def test_a_read_neither_waits_for_a_transaction_nor_sees_it(self):
        with self.database.transaction():
            self.add("ann")
            self.assertIsNone(on_another_thread(self.read_name, "ann"))
            self.assertEqual(self.name_of("ann"), "ann")
        self.assertEqual(self.read_name("ann"), "ann")

    def test_a_commit_neither_waits_for_a_read_nor_changes_what_it_sees(self):
        with self.database.reading():
            self.assertIsNone(self.name_of("ann"))
            on_another_thread(self.add, "ann")
            self.assertIsNone(self.name_of("ann"))
        self.assertEqual(self.read_name("ann"), "ann")

    def test_a_read_cannot_write(self):
        with self.assertRaises(Exception) as refused, self.database.reading():
            self.database.accounts.add_player(SavedPlayer("ann", "ann", 0), "token of ann")
        self.assertRegex(str(refused.exception), "read-?only")
        self.assertIsNone(self.read_name("ann"))
