"""Keeps strangers from the HTTP routes while a roster closes the server.

A route is guarded unless it is listed here, so a new one is safe even if nobody thinks of this.
"""

import re
from collections.abc import Awaitable

from twisted.web.iweb import IRequest

from battle.people.identity import Players
from battle.people.roster import Roster
from battle.web.assets import is_client_path
from battle.web.device_routes import signed_in

# None of these tells anything about a person. The WebSocket has its own check, at hello.
_PUBLIC = re.compile(
    rb"/ws|/metrics|/api/(health|config|device)|/generate(/grid|/image)?|/validate|/replay"
)


class Door:
    def __init__(self, roster: Roster, players: Players) -> None:
        self._roster = roster
        self._players = players

    def check(self, request: IRequest) -> Awaitable[None] | None:
        """Return None if anybody may make this request, and otherwise a check of its token."""
        path = request.path.rstrip(b"/") or b"/"
        if not self._roster.closed or _PUBLIC.fullmatch(path) or is_client_path(path):
            return None
        return self._check_token(request)

    async def _check_token(self, request: IRequest) -> None:
        # A cache must not give the answer to somebody with another token, or with none.
        request.setHeader(b"Vary", b"Device-Token")
        self._roster.check_player((await signed_in(request, self._players)).id)
