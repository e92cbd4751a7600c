"""Players who come to the co-op game from a browser, whatever carries their messages."""
