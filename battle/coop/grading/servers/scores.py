"""One player's score on a leaderboard, which may come as entries or as text, in wins or points."""

import re
from itertools import zip_longest
from typing import NamedTuple

from battle.common.names import caseless_key
from battle.coop.client.replies import Reply
from battle.coop.grading.servers.caller import Caller

# A list of this many names may be only the top of a longer one.
SHORTEST_TOP_LIST = 5
_DATE_OR_TIME = re.compile(r"\d+([:/-]\d+)+")


class Score(NamedTuple):
    """The numbers beside a name, and how many entries have that name.

    An entry gives one number. A line of text may have several, and we cannot tell which is the
    score.
    """

    numbers: tuple[int, ...]
    entries: int

    @property
    def is_listed(self) -> bool:
        return bool(self.entries or self.numbers)

    def gain_since(self, earlier: "Score") -> int:
        pairs = zip_longest(self.numbers, earlier.numbers, fillvalue=0)
        return max((now - then for now, then in pairs), default=0)

    def has_risen_since(self, earlier: "Score") -> bool:
        # Text that first names a player after a win has credited them, if only with 0 points.
        first_in_text = bool(self.numbers) and not (self.entries or earlier.is_listed)
        return first_in_text or self.gain_since(earlier) > 0

    def has_fallen_since(self, earlier: "Score") -> bool:
        return earlier.gain_since(self) > 0 or (
            earlier.has_risen_since(_NONE) and not self.is_listed
        )

    def __str__(self) -> str:
        return ", ".join(map(str, self.numbers)) or "nothing"


_NONE = Score((), 0)


def score_of(caller: Caller, leaders: Reply) -> Score:
    name = caller.shown_name
    if leaders.standings:
        key = caseless_key(_listed_name(caller, leaders))
        wins = [each.wins for each in leaders.standings if caseless_key(each.name) == key]
        return Score((sum(wins),) if wins else (), len(wins))
    for line in leaders.text + leaders.image:
        if found := _find(name, line):
            # Numbers before the name are a rank, unless there are none after it.
            for part in (line[found.end() :], line[: found.start()]):
                if numbers := re.findall(r"\b\d{1,9}\b", _DATE_OR_TIME.sub("", part)):
                    return Score(tuple(map(int, numbers[:3])), 0)
    return _NONE


def is_named(caller: Caller, leaders: Reply) -> bool:
    return any(_find(caller.shown_name, line) for line in leaders.text + leaders.image)


def _listed_name(caller: Caller, leaders: Reply) -> str:
    """The caller's name on the leaderboard.

    A closed server takes a code, but greets and lists its owner under the student's name.
    """
    greeting = "".join(caller.greeting.text[:1]) if caller.greeting else ""
    names = [each.name for each in leaders.standings]
    typed = caller.shown_name
    if _find(typed, greeting) or caseless_key(typed) in map(caseless_key, names):
        return typed
    return max((name for name in names if name and _find(name, greeting)), key=len, default=typed)


def _find(name: str, line: str) -> re.Match[str] | None:
    return re.search(rf"(?<![\w-]){re.escape(name)}(?!\w|-[^\W\d])", line, re.IGNORECASE)
