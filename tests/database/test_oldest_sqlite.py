"""RHEL 9 has SQLite 3.34, and a newer one takes these without a word."""

import ast
import re
from pathlib import Path

from twisted.trial.unittest import SynchronousTestCase

from battle import database

TOO_NEW = re.compile(
    r"RETURNING|DROP COLUMN|MATERIALIZED|STRICT|(RIGHT|FULL)( OUTER)? JOIN|IS (NOT )?DISTINCT"
    r"|->>|\b(unixepoch|concat|string_agg|floor|ceil|sqrt|pow|octet_length)\("
)


class OldestSqliteTests(SynchronousTestCase):
    def test_no_statement_needs_a_newer_one(self):
        statements = []
        for path in Path(database.__file__).parent.glob("sql*/**/*.py"):
            nodes = list(ast.walk(ast.parse(path.read_text())))
            docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
            constants = (node for node in nodes if isinstance(node, ast.Constant))
            statements += [str(node.value) for node in constants if node not in docstrings]
        self.assertTrue(any("INSERT INTO matches" in each for each in statements))
        self.assertEqual([each for each in statements if TOO_NEW.search(each)], [])
