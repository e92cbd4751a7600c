"""Other people's programs as players, and the line protocol for bots that people write."""
