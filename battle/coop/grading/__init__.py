"""`battleship check`: plays one polite game against a server, and judges what it hears."""
