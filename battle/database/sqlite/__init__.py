"""The database in one file, matches.db."""
