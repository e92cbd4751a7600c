"""Each game's plug into the rooms: its rules and bots on one side, its messages on the other."""
