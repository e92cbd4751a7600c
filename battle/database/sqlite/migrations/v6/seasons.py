"""Every record and rating says which season it is of, so ending a season moves no rows.

A row's `follows` is the number of the season that ended before its own, or 0 in the first season.
The views `records` and `ratings` show the season that is being played.
"""

_BEFORE = "(SELECT coalesce(max(number), 0) FROM seasons AS earlier WHERE earlier.number < season)"
_LATEST = "(SELECT coalesce(max(number), 0) FROM seasons)"

SCRIPT = f"""
-- `declared_bot` is as it was in that season. It is here so that one index finds each table.
ALTER TABLE season_records RENAME TO old_records;
CREATE TABLE season_records (
    player TEXT NOT NULL, follows INTEGER NOT NULL, game TEXT NOT NULL,
    against_bots INTEGER NOT NULL, declared_bot INTEGER NOT NULL,
    wins INTEGER NOT NULL, losses INTEGER NOT NULL, draws INTEGER NOT NULL,
    score INTEGER NOT NULL, captures INTEGER NOT NULL,
    PRIMARY KEY (player, follows, game, against_bots)
) WITHOUT ROWID;
INSERT INTO season_records
    SELECT player, {_BEFORE}, game, bots, 0, wins, losses, draws, score, captures
    FROM old_records JOIN seasons ON number = season;
INSERT INTO season_records
    SELECT player, {_LATEST}, game, against_bots, declared_bot, wins, losses, draws, score, captures
    FROM records JOIN players ON id = player;
DROP TABLE old_records;
DROP TABLE records;
CREATE INDEX season_records_by_rank
    ON season_records (follows, game, against_bots, declared_bot, wins DESC, score DESC);
CREATE VIEW records AS SELECT * FROM season_records WHERE follows = {_LATEST};

-- `ranked` is 1 once the player has had enough matches to be in the season's table.
ALTER TABLE season_ratings RENAME TO old_ratings;
CREATE TABLE season_ratings (
    player TEXT NOT NULL, follows INTEGER NOT NULL, game TEXT NOT NULL,
    declared_bot INTEGER NOT NULL, ranked INTEGER NOT NULL,
    value REAL NOT NULL, deviation REAL NOT NULL, volatility REAL NOT NULL,
    matches INTEGER NOT NULL, rated_at REAL NOT NULL,
    PRIMARY KEY (player, follows, game)
) WITHOUT ROWID;
INSERT INTO season_ratings
    SELECT player, {_BEFORE}, game, bots, 1, value, deviation, 0.06, matches, ended_at
    FROM old_ratings JOIN seasons ON number = season;
INSERT INTO season_ratings
    SELECT player, {_LATEST}, game, declared_bot, CASE WHEN matches >= 5 THEN 1 ELSE 0 END,
        value, deviation, volatility, matches, rated_at
    FROM ratings JOIN players ON id = player;
DROP TABLE old_ratings;
DROP TABLE ratings;
CREATE INDEX season_ratings_by_rank
    ON season_ratings (follows, game, declared_bot, ranked, value DESC);
CREATE VIEW ratings AS SELECT * FROM season_ratings WHERE follows = {_LATEST};

-- The count of matches is the sum of its rows, so that two nodes need not wait for the same one.
ALTER TABLE totals ADD COLUMN slot INTEGER NOT NULL DEFAULT 0;
"""
