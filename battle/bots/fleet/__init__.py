"""The bots that fire at a fleet."""
