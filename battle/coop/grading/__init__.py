"""`battleship check` and `battleship grade`: judge servers and clients by playing against them."""
