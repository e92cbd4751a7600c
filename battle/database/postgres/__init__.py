"""The database in PostgreSQL, which several nodes can share."""
