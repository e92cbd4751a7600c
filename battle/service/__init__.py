"""Options in, one service out: the only place where the daemon's parts meet."""
