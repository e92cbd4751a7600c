"""What the operator decides: bans and seasons."""

FUNCTIONS = ()

SCRIPT = """
CREATE TABLE bans (
    kind TEXT NOT NULL, target TEXT NOT NULL, label TEXT NOT NULL, reason TEXT NOT NULL,
    until REAL, PRIMARY KEY (kind, target)
) WITHOUT ROWID;

CREATE INDEX players_by_name ON players (name);

CREATE TABLE seasons (number INTEGER PRIMARY KEY, name TEXT NOT NULL, ended_at REAL NOT NULL);

-- Each has the player's name too, since a season outlasts its players' expiry.
CREATE TABLE season_records (
    player TEXT NOT NULL, season INTEGER NOT NULL, game TEXT NOT NULL, bots INTEGER NOT NULL,
    name TEXT NOT NULL, wins INTEGER NOT NULL, losses INTEGER NOT NULL, draws INTEGER NOT NULL,
    score INTEGER NOT NULL, captures INTEGER NOT NULL,
    PRIMARY KEY (player, season, game, bots)
) WITHOUT ROWID;

CREATE INDEX season_records_by_rank ON season_records (season, game, bots, wins DESC, score DESC);

CREATE TABLE season_ratings (
    player TEXT NOT NULL, season INTEGER NOT NULL, game TEXT NOT NULL, bots INTEGER NOT NULL,
    name TEXT NOT NULL, value REAL NOT NULL, deviation REAL NOT NULL, matches INTEGER NOT NULL,
    PRIMARY KEY (player, season, game, bots)
) WITHOUT ROWID;

CREATE INDEX season_ratings_by_rank ON season_ratings (season, game, bots, value DESC);
"""
