"""What every way into the server shares."""

from dataclasses import dataclass, field

from battle.people.attendance import Attendance
from battle.people.bans import Bans
from battle.people.roster import Roster


@dataclass(frozen=True)
class Gate:
    """A process has one Gate, shared by the co-op game, the lobby and the operator's commands."""

    bans: Bans
    attendance: Attendance
    roster: Roster = field(default_factory=Roster)
