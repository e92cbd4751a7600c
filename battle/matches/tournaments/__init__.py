"""Tournaments: the desk takes requests, the director runs rounds, and the feed shows them."""
