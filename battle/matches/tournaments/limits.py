"""The limits on tournaments."""

from battle.common.clock import DAY, HOUR

SWISS, ROUND_ROBIN = "swiss", "round-robin"

# In either system this makes about 2,000 games at most, all of which are read at every change.
MAX_ENTRANTS = {SWISS: 256, ROUND_ROBIN: 64}
MAX_SWISS_ROUNDS = 16
# Players removed before the start take up no place, but are remembered so that they cannot return.
MAX_BARRED = 256

# The usual break is enough to see the result and the next opponent. The longest is enough for
# coffee.
DEFAULT_BREAK_SECONDS = 10
MAX_BREAK_SECONDS = 600
# Once enough players are back, at least this much of the break is left for the rest to follow.
NOTICE_SECONDS = 30
# A round that has waited this long for its players begins only if the organiser says so. Otherwise
# a class would be taken into last lesson's games merely by opening the site.
PAUSE_SECONDS = HOUR // 2
# After waiting this long, the tournament finishes on its standings.
ABANDONED_SECONDS = DAY

# Unfinished tournaments are limited because the director looks at each running one twice a second.
MAX_UNFINISHED = 500
# This is enough for all of a teacher's classes in one day.
MAX_UNFINISHED_PER_ORGANISER = 8
# An address may make this many a day, so it cannot keep the server full of tournaments that nobody
# starts.
NEW_PER_ADDRESS = 50
# A player's requests are limited because each may cost a commit. An organiser can still remove
# players as fast as they can click.
REQUESTS, REQUEST_SECONDS = 40, 20

# A game whose room keeps failing must not hold up the tournament for ever.
MAX_ROOM_FAILURES = 3
