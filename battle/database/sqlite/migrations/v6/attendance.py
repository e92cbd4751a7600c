"""What each name did in the co-op game, day by day."""

SCRIPT = """
-- `day` is a date in the server's time zone, such as 2026-09-01.
CREATE TABLE attendance (
    name TEXT NOT NULL, day TEXT NOT NULL, logins INTEGER NOT NULL, shots INTEGER NOT NULL,
    hits INTEGER NOT NULL, wins INTEGER NOT NULL, seen_at REAL NOT NULL, PRIMARY KEY (name, day)
) WITHOUT ROWID;

CREATE INDEX attendance_by_day ON attendance (day);

-- At most one row, which names the last batch of counts that was added.
CREATE TABLE attendance_batch (
    id INTEGER PRIMARY KEY, run TEXT NOT NULL, number INTEGER NOT NULL, last_game INTEGER NOT NULL
);
"""
