"""What lasts: the leaderboard, the connection log and the match database."""
