"""Tournaments. They hold players' ids and no names, so a rename or a deletion shows by itself."""

FUNCTIONS = ()

SCRIPT = """
-- `entries` is the last number that was given to an entrant.
CREATE TABLE tournaments (
    id TEXT PRIMARY KEY, version INTEGER NOT NULL DEFAULT 1, organiser TEXT NOT NULL,
    title TEXT NOT NULL, rules TEXT NOT NULL, game TEXT NOT NULL, turn_seconds INTEGER NOT NULL,
    system TEXT NOT NULL, open_to TEXT NOT NULL, break_seconds INTEGER NOT NULL,
    rounds INTEGER NOT NULL, phase TEXT NOT NULL DEFAULT 'open', round INTEGER NOT NULL DEFAULT 0,
    entries INTEGER NOT NULL DEFAULT 0,
    created_at REAL NOT NULL, changed_at REAL NOT NULL, paired_at REAL NOT NULL DEFAULT 0
) WITHOUT ROWID;
CREATE INDEX tournaments_by_phase ON tournaments (phase, changed_at);
CREATE INDEX tournaments_by_organiser ON tournaments (organiser);

-- `status` is in, withdrawn, removed or, for one removed before the start, barred.
CREATE TABLE entrants (
    tournament TEXT NOT NULL, player TEXT NOT NULL, number INTEGER NOT NULL, status TEXT NOT NULL,
    PRIMARY KEY (tournament, player)
) WITHOUT ROWID;
CREATE INDEX entrants_by_player ON entrants (player);

-- `first`, `second` and `winner` are entrants' numbers. `reason` is null until it is decided.
CREATE TABLE tournament_games (
    tournament TEXT NOT NULL, round INTEGER NOT NULL, board INTEGER NOT NULL,
    first INTEGER NOT NULL, second INTEGER, reason TEXT, winner INTEGER,
    room TEXT, match TEXT, failures INTEGER NOT NULL,
    PRIMARY KEY (tournament, round, board)
) WITHOUT ROWID;
CREATE INDEX tournament_games_being_played ON tournament_games (tournament)
    WHERE reason IS NULL AND match IS NOT NULL;
"""
