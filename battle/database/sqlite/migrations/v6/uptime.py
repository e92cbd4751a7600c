"""When a server was running, since only that time counts towards the expiry of old data."""

SCRIPT = """
-- The spans of several nodes overlap. All the time before the first span counts as running.
CREATE TABLE uptime (began_at REAL PRIMARY KEY, ended_at REAL NOT NULL) WITHOUT ROWID;

-- Earlier releases kept no such record, so their last sign of life stands for it.
INSERT INTO uptime SELECT date, date FROM (
    SELECT max(date) AS date FROM (
        SELECT max(seen_at) AS date FROM players
        UNION ALL SELECT max(ended_at) FROM matches
        UNION ALL SELECT max(changed_at) FROM tournaments
    ) AS dates
) AS latest WHERE date IS NOT NULL;
"""
