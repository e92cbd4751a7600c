"""`battleship play`: the terminal client."""
