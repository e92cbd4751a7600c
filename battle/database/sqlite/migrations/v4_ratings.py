"""Devices that can be told apart, codes that add one, declared bots and ratings."""

FUNCTIONS = ()

SCRIPT = """
ALTER TABLE players ADD COLUMN declared_bot INTEGER NOT NULL DEFAULT 0;

ALTER TABLE devices ADD COLUMN label TEXT NOT NULL DEFAULT '';
ALTER TABLE devices ADD COLUMN added_at REAL NOT NULL DEFAULT 0;
ALTER TABLE devices ADD COLUMN seen_at REAL NOT NULL DEFAULT 0;
UPDATE devices SET seen_at = players.seen_at FROM players WHERE id = player;

-- `kind` is 'link', or 'recovery', which never expires.
CREATE TABLE codes (
    player TEXT NOT NULL, kind TEXT NOT NULL, code_hash TEXT NOT NULL UNIQUE,
    made_at REAL NOT NULL, expires_at REAL,
    PRIMARY KEY (player, kind)
) WITHOUT ROWID;

CREATE TABLE ratings (
    player TEXT NOT NULL, game TEXT NOT NULL,
    value REAL NOT NULL, deviation REAL NOT NULL, volatility REAL NOT NULL,
    matches INTEGER NOT NULL, rated_at REAL NOT NULL,
    PRIMARY KEY (player, game)
) WITHOUT ROWID;
CREATE INDEX ratings_by_rank ON ratings (game, value DESC, matches);

-- A player's rating after so many matches.
CREATE TABLE rating_history (
    player TEXT NOT NULL, game TEXT NOT NULL, matches INTEGER NOT NULL,
    rated_at REAL NOT NULL, value INTEGER NOT NULL,
    PRIMARY KEY (player, game, matches)
) WITHOUT ROWID;

-- `day` counts from the epoch, in UTC. `low` and `high` are the players' ids, in order.
CREATE TABLE rated_pairs (
    day INTEGER NOT NULL, low TEXT NOT NULL, high TEXT NOT NULL, matches INTEGER NOT NULL,
    PRIMARY KEY (day, low, high)
) WITHOUT ROWID;
CREATE INDEX rated_pairs_by_high ON rated_pairs (day, high);
"""
