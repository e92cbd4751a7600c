"""Duels and Gomoku: games, rooms, tournaments, and the cluster that shares them."""
