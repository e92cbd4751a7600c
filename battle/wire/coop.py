"""What our server and our client agree on beyond the two fixed protos."""

DEFAULT_PORT = 9099

# A NAME request with this row and column asks for live updates. Other clients leave those fields of
# a NAME unset, so they never ask by accident.
ASK_FOR_PUSHES = (1, 1)

# A GREETING begins with this, then the player's name and "!". A student sends a code instead of a
# name, so this is where their client learns the name.
WELCOME = "Welcome to Battleship, "

# The ERROR for a NAME that is no student's code begins with this. Trying again is then no use.
FOR_ONE_CLASS = "This server is for one class."

# A GREETING ends with this if, and only if, the connection will get live updates.
LIVE_UPDATES_ON = "Live updates are on."

# This begins a line for a player who has a share in a win and has not heard of it. The line is in a
# GREETING's `message`, or in the `task` that answers NEW.
WON_WHILE_AWAY = "Your team won while you were away"

# This begins a line that holds the operator's words, in any reply or push. It is longer than a
# name, so that no player's shot can pass for an announcement.
ANNOUNCEMENT = "Announcement from the server's operator: "

# This begins the `task` of a TASK whose image is the board of a new game.
GAME_CANCELLED = "The operator ended the game with no winner, and a new one has begun."
