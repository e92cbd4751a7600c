"""The WebSocket adapter: /ws, one connection's frames, and its way into the co-op game."""
