"""Every version of the PostgreSQL schema has a dump, which must hold what the SQLite samples do."""

import pytest

from tests.coop.server.rig import NEW_YEAR_2026
from tests.database import test_samples as in_sqlite

pytest.importorskip("psycopg", reason="needs the drivers (pip install -e '.[cluster]')")
pytest.importorskip("hiredis", reason="needs the drivers (pip install -e '.[cluster]')")

from battle.database.postgres import nodes
from battle.database.postgres.database import PostgresDatabase
from battle.database.postgres.schema import MIGRATIONS
from tests.cluster.world import Nodes

VERSIONS = range(1, len(MIGRATIONS) + 1)
# PostgreSQL's version 1 holds what version 5 of matches.db does.
BEHIND_SQLITE = 4
SHAPE = """
SELECT concat_ws(' ', table_name, column_name, data_type, is_nullable, column_default, is_identity)
FROM information_schema.columns WHERE table_schema = 'public'
UNION ALL SELECT indexdef FROM pg_indexes WHERE schemaname = 'public' ORDER BY 1
"""


class SampleTests(in_sqlite.SampleTests):
    @pytest.fixture(autouse=True)
    def _postgres(self, postgres):
        self.postgres = postgres

    def setUp(self):
        # The day of the dump, or its matches and players would one day have expired.
        self.patch(nodes.Nodes, "date", lambda _: NEW_YEAR_2026 + 3600)

    def restore(self, version):
        url = self.postgres.new_database()
        self.addCleanup(self.postgres.drop_database, url)
        self.postgres.query(url, (in_sqlite.SAMPLES / f"postgresql-v{version}.sql").read_text())
        return url

    def versions_from(self, first):
        for version in range(max(1, first - BEHIND_SQLITE), VERSIONS.stop):
            self.world = Nodes(url := self.restore(version), count=2)
            self.addCleanup(self.world.close)
            # The dump's own node holds the rooms, until the new ones have run for some real time.
            self.postgres.query(url, "UPDATE nodes SET steady_since = '2000-1-1'")
            self.world.wait(1)
            yield self.world

    def test_each_is_of_the_version_in_its_name(self):
        for version in VERSIONS:
            found = self.postgres.query(self.restore(version), "SELECT count(*) FROM migrations")
            self.assertEqual(found, [(version,)])

    def test_a_tournament_that_finished_under_version_1_keeps_its_standings(self):
        url = self.restore(1)
        self.postgres.query(url, "UPDATE tournament_games SET reason = 'five', winner = 2")
        self.postgres.query(url, "UPDATE tournaments SET phase = 'finished'")
        PostgresDatabase(url).close()
        query = "SELECT number, rank, points, buchholz FROM final_standings ORDER BY place"
        self.assertEqual(self.postgres.query(url, query), [(2, 1, 1, 0), (1, 2, 0, 1)])

    def test_each_is_upgraded_to_the_tables_of_a_new_database(self):
        new = self.postgres.new_database()
        self.addCleanup(self.postgres.drop_database, new)
        PostgresDatabase(new).close()
        for url in map(self.restore, VERSIONS):
            PostgresDatabase(url).close()
            self.assertEqual(self.postgres.query(url, SHAPE), self.postgres.query(new, SHAPE))
