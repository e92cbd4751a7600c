"""Lobby, seats, clocks and chat, for any game and any kind of connection."""
