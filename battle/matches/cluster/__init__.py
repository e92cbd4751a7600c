"""Several nodes as one server. PostgreSQL is the only truth; Redis only carries messages."""
