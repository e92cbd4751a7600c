"""The one co-operative game and the connections that play it."""
