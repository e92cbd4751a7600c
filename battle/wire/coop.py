"""What our server and our client agree on beyond the two fixed protos."""

DEFAULT_PORT = 9099

# A NAME with this row and column asks for live updates. No other client sets them there.
ASK_FOR_PUSHES = (1, 1)

# Begins a GREETING, and is followed by the player's name and "!". A student sends a code instead
# of a name, so this is where their client learns it.
WELCOME = "Welcome to Battleship, "

# Begins the ERROR for a NAME that is no student's code, after which trying again is no use.
FOR_ONE_CLASS = "This server is for one class."

# Ends a GREETING, and only the greeting of a connection that will be pushed to.
LIVE_UPDATES_ON = "Live updates are on."

# Begins a line of a GREETING's `message`, or of the `task` that answers NEW, for a player who
# has a share in a win and has not heard of it.
WON_WHILE_AWAY = "Your team won while you were away"

# Begins a line that holds the operator's words, in any reply or push. It is longer than a name,
# so that no player's shot can pass for one.
ANNOUNCEMENT = "Announcement from the server's operator: "

# Begins the `task` of a TASK whose image is a new board.
GAME_CANCELLED = "The operator ended the game with no winner, and a new one has begun."
