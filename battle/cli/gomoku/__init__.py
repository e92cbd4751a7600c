"""Gomoku on the command line: both ends of the Gomocup protocol, and the arena."""
