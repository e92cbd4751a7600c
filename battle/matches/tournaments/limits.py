"""The limits on tournaments."""

from battle.common.clock import DAY, HOUR

SWISS, ROUND_ROBIN = "swiss", "round-robin"

# Either way, a tournament has about 2,000 games at most, which are read whole at every change.
MAX_ENTRANTS = {SWISS: 256, ROUND_ROBIN: 64}
MAX_SWISS_ROUNDS = 16
# Those removed before the start, who take no place but are remembered.
MAX_BARRED = 256

# Long enough to see the result and whom one meets next, and at most long enough for coffee.
DEFAULT_BREAK_SECONDS = 10
MAX_BREAK_SECONDS = 600
# Once enough players are back, at least this much of the break is left for the rest to follow.
NOTICE_SECONDS = 30
# A round that has waited this long for its players begins only if the organiser says so. Otherwise
# a class would be taken into last lesson's games merely by opening the site.
PAUSE_SECONDS = HOUR // 2
# After waiting this long, the tournament finishes on its standings.
ABANDONED_SECONDS = DAY

# The director looks at each one twice a second.
MAX_UNFINISHED = 500
# A teacher's classes in a day.
MAX_UNFINISHED_PER_ORGANISER = 8
# In a day. One address cannot then keep a server full with what nobody starts.
NEW_PER_ADDRESS = 50
# Each may cost a commit. An organiser can still remove players as fast as they can click.
REQUESTS, REQUEST_SECONDS = 40, 20

# A game whose room keeps failing must not hold up the tournament for ever.
MAX_ROOM_FAILURES = 3
