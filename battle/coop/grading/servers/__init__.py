"""Testing a server, by playing on it."""
