"""One room, for any game and any socket: its state, commands, transitions, views and host."""
