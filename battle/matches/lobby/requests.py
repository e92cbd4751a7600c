"""What a player can ask for after hello: an `on_` method for each kind of ClientMessage."""

from collections.abc import Coroutine
from contextlib import suppress
from typing import Any

from battle.common.background import in_background
from battle.common.codes import clean_code, hash_of
from battle.common.refusal import Refusal
from battle.matches.lobby.lobby import Lobby
from battle.matches.matchmaking.outbox import Outbox
from battle.matches.rooms import commands as c
from battle.matches.rooms import views
from battle.matches.rooms.chat import clean_remark
from battle.matches.rooms.directory import Summary
from battle.matches.rooms.room import RoomState
from battle.matches.rooms.transitions import not_seated
from battle.people.devices import device_id
from battle.people.identity import Player
from battle.people.profiles import read_profile
from battle.wire.client_messages import as_plain
from battle.wire.envelopes import Envelope, Plain
from battle.wire.generated import rooms_pb2 as pb

_REVOKED = Refusal("revoked", "This device has been signed out.")
_REPLACED = Refusal("replaced", "This device has signed in as another player.")
_GONE = Refusal("revoked", "This device has been signed out, or its player removed.")


class Requests:
    def __init__(self, lobby: Lobby, player: Player, outbox: Outbox, address: str | None) -> None:
        self.player = player
        self._lobby = lobby
        self._matchmaker = lobby.matchmaker
        self._devices = lobby.players.devices
        self._outbox = outbox
        self._address = address
        self._connected = True
        self._greeted = False

    async def welcome(self, token: str, hello: pb.Hello) -> None:
        lobby, outbox, room = self._lobby, self._outbox, None
        by_code = bool(hello.code.strip())
        if by_code:
            await self._give_up_device(hello.replaces)
        # The snapshot is fetched before the connection is added and starts to get updates, since
        # its first view must be the whole room. This loops because, while another node is being
        # asked, the player may be moved to their next room.
        asked = None
        while (own := self._own_room) and own.code != asked:
            asked, room = own.code, None
            with suppress(Refusal):
                room = await self._arrive(own.code)
        if not self._connected:
            self._depart_if_gone()
            return
        outbox.device = device_id(hash_of(token))
        declared_bot = self.player.declared_bot
        self.player = lobby.connections.add(self.player, outbox, None if room else self._arrive)
        self._greeted = True
        self.player.declared_bot |= declared_bot
        welcome = {
            "token": token,
            "name": self.player.name,
            "seated": bool(room),
            "declaredBot": self.player.declared_bot,
            "device": outbox.device,
            "student": lobby.gate.roster.is_student(self.player.id),
        }
        outbox.show(Envelope({"welcome": welcome}))
        if room:
            outbox.show(room)
        if (by_code or hello.token) and not await self._is_still_signed_in(token):
            return
        if room:
            # Somebody may have begun to wait for the same rules while this player was away.
            with suppress(Refusal):
                await self._matchmaker.pair_waiting(self.player.id)
        if by_code:
            await self._show_devices(self.player.id)

    def disconnect(self) -> None:
        self._connected = False
        if self._greeted:
            self._lobby.listing.unwatch(self._outbox)
            self._lobby.tournaments.feed.unwatch(self._outbox)
            self._lobby.connections.remove(self.player.id, self._outbox)
            self._depart_if_gone()

    async def on_rename(self, request: pb.Rename) -> None:
        self._lobby.players.check_not_student(self.player)
        name = self._lobby.players.chosen_name(request.name)
        self._count_remark()
        self._lobby.players.rename(self.player, name)
        await self._lobby.connections.renamed(self.player)
        await self._lobby.room_names.show_name_of(self.player.id)

    async def on_get_profile(self, _: pb.Empty) -> None:
        self._outbox.tell(
            await read_profile(self._lobby.store, self.player, self._lobby.wall_time())
        )

    async def on_link_device(self, request: pb.LinkDevice) -> None:
        self._outbox.show(self._devices.new_link(self.player.id, self._address, request.page))

    async def on_new_recovery_code(self, request: pb.Code) -> None:
        player = self.player.id
        self._outbox.show(self._devices.new_recovery_code(player, self._address, request.code))
        await self._show_devices(player)

    async def on_get_devices(self, _: pb.Empty) -> None:
        self._outbox.tell(await self._devices.listing(self.player.id))

    async def on_revoke_device(self, request: pb.DeviceId) -> None:
        await self._devices.revoke(self.player.id, request.id)
        self._lobby.connections.dismiss(self.player.id, _REVOKED, request.id)
        await self._show_devices(self.player.id)

    async def on_delete_me(self, _: pb.Empty) -> None:
        self._lobby.players.check_not_student(self.player)
        await self._lobby.renaming.erase_on_request(self.player)

    async def on_preview_deletion(self, _: pb.Empty) -> None:
        self._count_remark()
        own, shared = await self._lobby.renaming.coop_names(self.player)
        self._outbox.tell(Envelope({"deletion": {"erasedCoopNames": own, "keptCoopNames": shared}}))

    async def on_watch_lobby(self, request: pb.Switch) -> None:
        if request.off:
            self._lobby.listing.unwatch(self._outbox)
        else:
            self._lobby.listing.watch(self._outbox)

    async def on_create_room(self, request: pb.CreateRoom) -> None:
        rules = self._matchmaker.rules(request.rules)
        room = RoomState("", rules, turn_seconds=self._turn_seconds(request), mixed=request.mixed)
        self._matchmaker.check_free(self.player.id)
        with self._matchmaker.counting_match(self._address, self.player.id):
            room.password = request.password and await self._lobby.passwords.hash(request.password)
            if seat := await self._seat(rules):
                await self._matchmaker.open(seat, self._address, room)

    async def on_peek_room(self, request: pb.Code) -> None:
        await self._find_room(request.code)

    async def on_join_room(self, request: pb.RoomKey) -> None:
        if (room := await self._unlock(request)) and (seat := await self._seat(room.rules)):
            await self._matchmaker.join(seat, self._matchmaker.find(room.code), by_code=True)

    async def on_watch_room(self, request: pb.RoomKey) -> None:
        if room := await self._unlock(request):
            await self._matchmaker.free(self.player.id)
            self._lobby.connections.stop_watching(self._outbox)
            if whole := await self._lobby.rooms.send(room.code, c.Watch()):
                self._watch(room.code, whole)

    async def on_quick_match(self, request: pb.QuickMatch) -> None:
        await self._matchmaker.settled(self.player.id)
        rules, own = self._matchmaker.rules(request.rules), self._own_room
        if own and own.quick and own.phase == "WAITING" and own.rules == rules:
            await self._command(c.Arrive(self.player.id))
            return
        with self._matchmaker.counting_match(self._address, self.player.id):
            if seat := await self._seat(rules):
                await self._matchmaker.quick_match(seat, self._address, rules, request.mixed)

    async def on_play_bot(self, request: pb.PlayBot) -> None:
        rules = self._matchmaker.rules(request.rules)
        level = self._matchmaker.level(request.level)
        room = RoomState("", rules, turn_seconds=self._turn_seconds(request))
        with self._matchmaker.counting_match(self._address, self.player.id):
            if seat := await self._seat(rules):
                await self._matchmaker.open(seat, self._address, room, level)

    async def on_leave(self, _: pb.Empty) -> None:
        await self._matchmaker.settled(self.player.id)
        if own := self._own_room:
            if own.fixture and own.phase == "PLAYING":
                # Leaving would resign, but the request may have been meant for the previous room
                # and have crossed the start of this game.
                raise Refusal("tournament_game", "Resign to give up a tournament's game.")
            await self._command(c.Leave(self.player.id))
        else:
            self._lobby.connections.stop_watching(self._outbox)
            self._outbox.tell(Envelope(views.left("left")))

    async def on_ready(self, request: pb.Switch) -> None:
        await self._command(c.SetReady(self.player.id, not request.off, for_rematch=False))

    async def on_rematch(self, request: pb.Switch) -> None:
        # Taking back an offer starts no match, so it does not count against the address's limit.
        with self._matchmaker.counting_match(
            None if request.off else self._address, self.player.id
        ):
            await self._command(c.SetReady(self.player.id, not request.off, for_rematch=True))

    def on_move(self, move: Plain) -> Coroutine[Any, Any, None] | None:
        """A move in a room of this process waits for nothing, so it needs no coroutine."""
        lobby, command = self._lobby, c.Move(self.player.id, move)
        room = lobby.directory.room_of(command.player)
        if room and (host := lobby.rooms.hosts.get(room.code)) and not host.stopped:
            host.handle(command)
            return None
        return self._command(command)

    async def on_draft(self, request: pb.Move) -> None:
        move = as_plain(request) if request.WhichOneof("kind") else {}
        await self._command(c.Draft(self.player.id, move))

    async def on_suggest(self, _: pb.Empty) -> None:
        await self._command(c.Suggest(self.player.id))

    async def on_resign(self, _: pb.Empty) -> None:
        await self._command(c.Resign(self.player.id))

    async def on_say(self, request: pb.Say) -> None:
        if not self._lobby.has_chat:
            raise Refusal("chat_off", "Chat is turned off on this server.")
        if not self._own_room:
            raise not_seated()
        text = clean_remark(request.text)
        self._count_remark()
        await self._command(c.Say(self.player.id, text))

    async def on_mute(self, request: pb.Switch) -> None:
        await self._command(c.Mute(self.player.id, not request.off))

    async def on_remove_guest(self, _: pb.Empty) -> None:
        await self._command(c.RemoveGuest(self.player.id))

    async def on_tournament(self, request: pb.TournamentRequest) -> None:
        tournaments = self._lobby.tournaments
        followed = await tournaments.answer(request, self.player, self._address)
        if self._connected:
            tournaments.feed.watch(self._outbox, self.player.id, followed)

    @property
    def _own_room(self) -> Summary | None:
        return self._lobby.directory.room_of(self.player.id)

    async def _command(self, command: c.ByPlayer) -> None:
        room = self._lobby.directory.room_of(command.player)
        if room is None:
            raise not_seated()
        if answer := await self._lobby.rooms.send(room.code, command):
            self._outbox.show(answer)

    async def _seat(self, rules: str) -> c.Sit | None:
        """The command that seats this player, or None if the connection has closed meanwhile."""
        seat = await self._matchmaker.seat_for(self.player.id, rules)
        return seat if self._connected else None

    def _turn_seconds(self, request: pb.CreateRoom | pb.PlayBot) -> int:
        asked = request.HasField("turn_seconds")
        return self._matchmaker.turn_seconds(request.turn_seconds) if asked else 0

    async def _show_devices(self, player: str) -> None:
        self._lobby.connections.show(player, await self._devices.listing(player))

    async def _give_up_device(self, token: str) -> None:
        if former := await self._lobby.players.holder_of(token):
            await self._devices.give_up(former.id, token)
            self._lobby.connections.dismiss(former.id, _REPLACED, device_id(hash_of(token)))
            await self._show_devices(former.id)

    async def _is_still_signed_in(self, token: str) -> bool:
        """Check that the token is still good, and dismiss this connection if it is not.

        Revoking a device dismisses only the connections that have been added. One whose hello was
        waiting at that moment is missed, so each looks at the database again once it is added.
        """
        try:
            if await self._lobby.players.holder_of(token):
                return True
            self._outbox.peer.dismiss(_GONE)
        except Refusal:
            # The database cannot tell. The client reconnects, and is checked then.
            self._outbox.peer.drop()
        return False

    async def _arrive(self, code: str) -> Envelope | None:
        return await self._lobby.rooms.send(code, c.Arrive(self.player.id))

    def _watch(self, code: str, whole: Envelope) -> None:
        def unwatch() -> None:
            in_background(self._lobby.rooms.send(code, c.Unwatch()))

        if self._connected:
            # The snapshot goes first, since being counted as a spectator may bring an update.
            self._outbox.show(whole)
            self._lobby.connections.watch(self._outbox, code, unwatch)
        else:
            unwatch()

    def _depart_if_gone(self) -> None:
        if self._own_room and self.player.id not in self._lobby.connections.players:
            in_background(self._command(c.Depart(self.player.id)))

    def _count_remark(self) -> None:
        if not self._lobby.remarks.allows(self.player.id, self._lobby.clock.seconds()):
            raise Refusal("too_fast", "That is too much at once: wait a moment.")

    async def _find_room(self, code: str) -> Summary:
        await self._lobby.rooms.catch_up_on_room(clean_code(code))
        return self._matchmaker.find(code)

    async def _unlock(self, key: pb.RoomKey) -> Summary | None:
        """Find the room, and check its password.

        Returns None if the connection has closed, or if the player already sits there.
        """
        room, player = await self._find_room(key.code), self.player.id
        if room.password and player not in room.people:
            await self._lobby.passwords.check(key.password, room.password, player, self._address)
            if not self._connected:
                return None
            room = self._matchmaker.find(room.code)
        if player in room.people:
            await self._command(c.Arrive(player))
            return None
        return room
