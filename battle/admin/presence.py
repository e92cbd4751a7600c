"""One node's connections, TCP and WebSocket alike, as the operator sees them."""

import secrets
from collections.abc import Iterator
from contextlib import suppress

from twisted.internet.interfaces import IReactorTime

from battle.common.clock import WallTime
from battle.common.dates import iso_date
from battle.common.names import caseless_key
from battle.common.refusal import Refusal
from battle.coop.server.connection import CoopConnection
from battle.coop.server.factory import CoopFactory
from battle.database.students import BOT_SUFFIX
from battle.people.bans import Bans
from battle.people.departures import Departures
from battle.people.roster import Roster, closed_to_strangers
from battle.web.sockets.connection import SocketConnection
from battle.web.sockets.factory import SocketFactory
from battle.wire.envelopes import Envelope, Plain

AnyConnection = CoopConnection | SocketConnection

_RECODED = Refusal("revoked", "Your code has been replaced. Your teacher has the new one.")
_IN_ROOM = {"WAITING": "waiting in", "PLAYING": "playing in", "FINISHED": "finished in"}


class Presence:
    def __init__(
        self,
        clock: IReactorTime,
        wall_time: WallTime,
        coop: CoopFactory | None,
        sockets: SocketFactory | None,
    ) -> None:
        self._clock = clock
        self._wall_time = wall_time
        self._coop = coop
        self._sockets = sockets
        # Ids begin with a random prefix, so that one from another node, or from before a restart,
        # cannot match somebody else's connection.
        self._id_prefix = secrets.token_hex(2)

    def __iter__(self) -> Iterator[AnyConnection]:
        """The connections that are not closing. It is safe to close any of them while iterating."""
        everyone: list[AnyConnection] = [*self._coop.connections] if self._coop else []
        everyone += self._sockets.connections if self._sockets else ()
        return (each for each in everyone if not each.closing_reason)

    def describe(self, who: str | None) -> list[Plain]:
        started = self._wall_time() - self._clock.seconds()
        key = None if who is None else caseless_key(who)
        return [
            {
                "id": self._id(each),
                "name": each.name,
                "player": each.player_id,
                "address": (peer := each.peer).host,
                "port": peer.port,
                "kind": each.over,
                "serverPort": getattr(each.transport and each.transport.getHost(), "port", None),
                "since": iso_date(int(started + each.opened_at)),
                "doing": self._doing(each),
                "lastError": each.last_error,
            }
            for each in sorted(self, key=lambda each: each.number)
            if key is None or key in self._keys(each)
        ]

    def visits(self, departures: Departures) -> list[Plain]:
        """For the teacher's table: every connection, and how the latest ones ended."""
        started = self._wall_time() - self._clock.seconds()
        return [each | {"at": each["since"], "how": ""} for each in self.describe(None)] + [
            {
                "id": None,
                "name": each.name,
                "player": each.player,
                "address": each.address,
                "kind": each.over,
                "at": iso_date(int(started + each.at)),
                "doing": "",
                "how": each.how,
                "lastError": each.last_error,
            }
            for each in departures
        ]

    def announce(self, text: str, *, to_strangers: bool) -> int:
        envelope = Envelope({"announcement": {"text": text}})
        everyone = [each for each in self if to_strangers or each.name]
        for each in everyone:
            if isinstance(each, CoopConnection):
                each.conversation.announce(text)
            else:
                each.session.outbox.tell(envelope)
        return len(everyone)

    def dismiss(self, ids: list[str], refusal: Refusal) -> None:
        for each in self:
            if self._id(each) in ids:
                each.dismiss(refusal)

    def enforce(self, bans: Bans, roster: Roster) -> int:
        dismissed = 0
        for each in self:
            player = each.player_id or ""
            try:
                bans.check_address(each.peer.host)
                bans.check_player(player)
                bans.check_name(_coop_name(each), chosen=not roster.is_student(player))
            except Refusal as refusal:
                each.dismiss(Refusal("banned", refusal.message))
                dismissed += 1
        return dismissed

    def enforce_roster(self, roster: Roster, recoded: set[str]) -> int:
        """Disconnect those whom the roster keeps out, or whose code was replaced, and count them.

        A connection that has given no name yet may stay, since it can still give a code.
        """
        dismissed = 0
        for each in self:
            player = each.player_id or ""
            if player.removesuffix(BOT_SUFFIX) in recoded:
                each.dismiss(_RECODED)
            elif each.name and not roster.admits(player):
                each.dismiss(closed_to_strangers())
            else:
                continue
            dismissed += 1
        return dismissed

    def rename_in_coop(self, old: str, new: str | None, player: str | None) -> None:
        for each in self:
            if _coop_name(each) != old:
                continue
            if isinstance(each, SocketConnection) and each.player_id == player:
                if new is None:
                    # The lobby disconnects them once the erasure is complete.
                    each.guest.leave(on_purpose=True)
                    continue
                each.session.player.name = new
            if new is None:
                each.dismiss(Refusal("kicked", "The operator has removed you from this server."))
            elif isinstance(each, CoopConnection):
                each.conversation.name = new
                each.conversation.announce(f"Your name is now {new}.")
            else:
                with suppress(Refusal):
                    each.guest.follow_record(new)

    def refresh_pages(self, season: str) -> None:
        envelope = Envelope({"refresh": {"endedSeason": season}})
        for each in self:
            if isinstance(each, SocketConnection) and each.name:
                each.session.outbox.tell(envelope)

    def _id(self, connection: AnyConnection) -> str:
        return f"{self._id_prefix}-{connection.number}"

    def _keys(self, each: AnyConnection) -> tuple[str | None, ...]:
        return self._id(each), each.player_id, caseless_key(each.name) or None

    def _doing(self, each: AnyConnection) -> str:
        if not each.name:
            return "has given no name"
        if isinstance(each, CoopConnection):
            playing = self._coop and each.conversation in self._coop.players
            return "playing co-op" if playing else "at the menu"
        assert self._sockets is not None
        if each.guest.playing:
            return "playing co-op"
        if code := each.session.outbox.watching:
            return f"watching room {code}"
        if room := self._sockets.lobby.directory.room_of(each.session.player.id):
            return f"{_IN_ROOM[room.phase]} room {room.code} ({room.rules})"
        return "in the lobby"


def _coop_name(connection: AnyConnection) -> str:
    return connection.name if isinstance(connection, CoopConnection) else connection.guest.name
