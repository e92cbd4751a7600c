"""Refusals, names, text, rates, time and saving files. Nothing here knows a game."""
