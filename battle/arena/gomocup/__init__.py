"""Both ends of the Gomocup protocol, which Gomoku engines speak."""
