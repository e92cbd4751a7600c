"""A view in, a move out."""
