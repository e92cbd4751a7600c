"""Keeps each connection that follows a tournament up to date, whichever node changed it."""

from dataclasses import dataclass

from twisted.internet.interfaces import IReactorTime

from battle.common.background import in_background
from battle.common.timer import Timer
from battle.matches.matchmaking.outbox import Outbox
from battle.matches.tournaments.reader import Reader, Reading
from battle.wire.envelopes import Envelope, Plain

REFRESH_SECONDS = 0.5
# A row of standings is about 200 bytes. Past this many in one refresh, followers take turns.
REFRESH_ROWS = 5_000


@dataclass
class _Follower:
    player: str
    code: str
    sent: Plain


class Feed:
    def __init__(self, clock: IReactorTime, reader: Reader) -> None:
        self._reader = reader
        # Whoever has waited longest comes first.
        self._followers: dict[Outbox, _Follower] = {}
        self._refresh = Timer(clock, lambda: in_background(self._send_changes()))
        self._refreshing = False

    def watch(self, outbox: Outbox, player: str, reading: Reading | None) -> None:
        if reading:
            self._send(outbox, player, reading, self._reader.shared_view(reading))
        else:
            self._followers.pop(outbox, None)
        self._plan()

    def unwatch(self, outbox: Outbox) -> None:
        self.watch(outbox, "", None)

    def stop(self) -> None:
        self._followers.clear()
        self._plan()

    def _plan(self) -> None:
        self._refresh.keep_set(bool(self._followers) and not self._refreshing, REFRESH_SECONDS)

    def _send(self, outbox: Outbox, player: str, reading: Reading, view: Plain) -> None:
        self._followers.pop(outbox, None)
        self._followers[outbox] = _Follower(player, reading.tournament.id, view)
        outbox.tell(Envelope({"tournament": view | self._reader.own_part(reading, player)}))

    async def _send_changes(self) -> None:
        reader, self._refreshing = self._reader, True
        # A follower who is sent a view during these reads is skipped, since theirs may be newer.
        followers = dict(self._followers)
        try:
            versions = await reader.versions(list({each.code for each in followers.values()}))
            readings = {code: await reader.at_least(code, at) for code, at in versions.items()}
        finally:
            self._refreshing = False
            self._plan()
        views = {code: reader.shared_view(reading) for code, reading in readings.items()}
        due = [
            (outbox, each)
            for outbox, each in followers.items()
            if self._followers.get(outbox) is each and each.code in views
        ]
        # Organisers come first, since their screen may be the one on the projector.
        due.sort(key=lambda pair: pair[1].player != readings[pair[1].code].tournament.organiser)
        rows = 0
        for outbox, follower in due:
            view = views[follower.code]
            if view is follower.sent or view == follower.sent:
                follower.sent = view
            elif rows < REFRESH_ROWS:
                rows += len(view["standings"]) + len(view["games"])
                self._send(outbox, follower.player, readings[follower.code], view)
