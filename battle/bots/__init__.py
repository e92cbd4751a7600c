"""A view in, a move out."""

LEVELS = ("easy", "medium", "hard")
