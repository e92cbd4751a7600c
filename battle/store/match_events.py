"""Where a match's events are kept: appended to one table while it runs, then in its own row.

An index by match on the disk would make every move rewrite a page of its own, and with thousands
of matches each checkpoint would hold all of them up. So that index is in memory, as a temporary
table that takes part in every transaction and is filled afresh at each start.
"""

import json
from sqlite3 import Connection

# More than any match has, so that trimming outruns play.
TRIM_BATCH = 1000

_INDEX = """
PRAGMA temp_store = MEMORY;
CREATE TEMP TABLE running_events (
    match INTEGER, state INTEGER, seat INTEGER, event TEXT, PRIMARY KEY (match, state)
) WITHOUT ROWID;

-- A commit that was reported as failed may have reached the disk, so an event can be there twice.
INSERT OR REPLACE INTO running_events SELECT * FROM recent_events
    WHERE match IN (SELECT number FROM matches WHERE ended_at IS NULL);
CREATE TEMP TRIGGER index_event AFTER INSERT ON recent_events BEGIN
    INSERT OR REPLACE INTO running_events VALUES (new.match, new.state, new.seat, new.event);
END;
"""

# The match's number, the state that the event follows, the seat, and what happened.
Event = tuple[int, int, int, object]


def build_index(database: Connection) -> None:
    database.executescript(_INDEX)


def append(database: Connection, events: list[Event]) -> None:
    # One statement for all, since each one gives up the GIL and has to win it back.
    database.execute(
        "INSERT INTO recent_events SELECT json_extract(value, '$[0]'),"
        " json_extract(value, '$[1]'), json_extract(value, '$[2]'),"
        " json_quote(json_extract(value, '$[3]')) FROM json_each(?)",
        (json.dumps(events),),
    )


def so_far(database: Connection, match: int) -> str:
    """A running match's events, as the JSON that a finished one keeps."""
    (events,) = database.execute(
        "SELECT json_group_array(json_array(seat, json(event)))"
        " FROM (SELECT seat, event FROM running_events WHERE match = ? ORDER BY state)",
        (match,),
    ).fetchone()
    return str(events)


def release(database: Connection, match: int) -> None:
    """Its rows on the disk are scattered, so they go only as they come to be the oldest."""
    database.execute("DELETE FROM running_events WHERE match = ?", (match,))
    database.execute(
        "DELETE FROM recent_events"
        " WHERE rowid IN (SELECT rowid FROM recent_events ORDER BY rowid LIMIT ?)"
        " AND NOT EXISTS (SELECT 1 FROM running_events WHERE match = recent_events.match)",
        (TRIM_BATCH,),
    )
