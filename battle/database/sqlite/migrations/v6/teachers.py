"""The players who may use the teacher's page."""

SCRIPT = """
CREATE TABLE teachers (player TEXT PRIMARY KEY, added_at REAL NOT NULL) WITHOUT ROWID;
"""
