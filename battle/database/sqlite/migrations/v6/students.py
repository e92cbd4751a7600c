"""The roster of a class. Each student's code is in `codes`, with the kind 'student'."""

SCRIPT = """
-- `cells` is a JSON object, and `position` is the student's place in the latest sheet.
CREATE TABLE students (
    player TEXT PRIMARY KEY, listed_name TEXT NOT NULL, section TEXT NOT NULL,
    cells TEXT NOT NULL, position INTEGER NOT NULL, enrolled INTEGER NOT NULL
) WITHOUT ROWID;

-- It has a row while the server is closed, so that erasing the last student does not open it.
CREATE TABLE closed (since REAL NOT NULL);
"""
