"""The database: its interfaces, its migrations, and SQL for SQLite and PostgreSQL."""
