"""What lasts of the co-op game: the leaderboard, the running game and the log."""
