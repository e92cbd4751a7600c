"""Players known by one token, their records, rooms and numbered matches."""

FUNCTIONS = ()

SCRIPT = """
-- A player's key is the SHA-256 of their token. Times are seconds since the epoch.
CREATE TABLE players (key TEXT PRIMARY KEY, name TEXT NOT NULL, seen_at REAL NOT NULL)
    WITHOUT ROWID;
CREATE INDEX players_by_seen ON players (seen_at);

CREATE TABLE records (
    player TEXT NOT NULL, game TEXT NOT NULL, against_bots INTEGER NOT NULL,
    wins INTEGER NOT NULL, losses INTEGER NOT NULL, draws INTEGER NOT NULL,
    score INTEGER NOT NULL, captures INTEGER NOT NULL,
    PRIMARY KEY (player, game, against_bots)
) WITHOUT ROWID;
CREATE INDEX records_by_rank ON records (game, against_bots, wins DESC, score DESC);

-- `state`, `setup`, `result`, `events` and `event` are JSON.
CREATE TABLE rooms (code TEXT PRIMARY KEY, match INTEGER, state TEXT NOT NULL);

-- The last three are set when it ends. `events` is a list of [seat, event].
CREATE TABLE matches (
    number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, setup TEXT NOT NULL,
    result TEXT, ended_at REAL, events TEXT
);
CREATE INDEX matches_by_end ON matches (ended_at);

-- In the order played: those of running matches, and of others until they are trimmed.
CREATE TABLE recent_events (
    match INTEGER NOT NULL, state INTEGER NOT NULL, seat INTEGER NOT NULL, event TEXT NOT NULL
);

CREATE TABLE appearances (
    player TEXT NOT NULL, match INTEGER NOT NULL, seat INTEGER NOT NULL,
    PRIMARY KEY (player, match)
) WITHOUT ROWID;
CREATE INDEX appearances_by_match ON appearances (match);

CREATE TABLE totals (matches_played INTEGER NOT NULL);
INSERT INTO totals VALUES (0);
"""
