"""Testing a client, by typing for it against a scripted server."""
