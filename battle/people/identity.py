"""A player is an id with a name. A secret token lets a device act as that player."""

import secrets
from dataclasses import dataclass
from datetime import datetime

from twisted.internet.interfaces import IReactorTime

from battle.common.allowance import Allowance, newcomer
from battle.common.clock import HOUR, WallTime
from battle.common.codes import could_be_student_code, hash_of
from battle.common.names import clean_name
from battle.common.rates import Rates
from battle.common.refusal import ExpectedRefusal, Refusal
from battle.database.devices import SavedDevice
from battle.database.interfaces import SavedPlayer
from battle.database.store import Store
from battle.people.devices import DeviceDesk, clean_label
from battle.people.gate import Gate
from battle.people.reserved_names import check_not_reserved
from battle.people.roster import name_of_bot

ID_BYTES = 8
TOKEN_BYTES = 24


@dataclass(slots=True)
class Player:
    id: str
    name: str
    declared_bot: bool = False


class Players:
    def __init__(
        self,
        clock: IReactorTime,
        wall_time: WallTime,
        store: Store,
        gate: Gate,
        rates: Rates,
        new_per_address: int,
    ) -> None:
        self._gate = gate
        self.devices = DeviceDesk(clock, wall_time, store, gate.roster, rates)
        self._clock = clock
        self._wall_time = wall_time
        self._store = store
        self._newcomers = Allowance(new_per_address, HOUR)

    async def greet(
        self,
        address: str | None,
        *,
        name: str = "",
        token: str = "",
        code: str = "",
        bot: bool = False,
        device: str = "",
    ) -> tuple[Player, str]:
        """Find or create the player that a Hello's fields describe. Returns them and the device's
        token.
        """
        code, known = code.strip(), token.strip()
        roster = self._gate.roster
        if not (code or known):
            code = self._code_in_place_of(name)
        token = known if known and not code else secrets.token_urlsafe(TOKEN_BYTES)
        date = self._wall_time()
        saved = SavedDevice(hash_of(token), clean_label(device), date, date)
        if code:
            await self._redeem(code, address, saved, bot)
        if code or known:
            player = await self._find(saved)
        else:
            player = self._create(name, address, saved)
        if roster.is_student(player.id):
            self._note_attendance(player, date)
        elif bot and not player.declared_bot:
            player.declared_bot = True
            self._store.write(None, self._store.accounts.declare_bot, player.id)
        return player, token

    async def holder_of(self, token: str) -> Player | None:
        """The player whose device has this token, or None if no device has it."""
        store = self._store
        found = await store.read(store.accounts.find_player, hash_of(token)) if token else None
        return Player(found[0].id, found[0].name, found[0].declared_bot) if found else None

    def chosen_name(self, typed: str) -> str:
        """Check a name that a player is choosing now. Names that players already have are not
        checked.
        """
        name = clean_name(typed)
        self._gate.roster.check_no_code_in(name)
        check_not_reserved(name)
        self._gate.bans.check_name(name)
        return name

    def rename(self, player: Player, name: str) -> None:
        player.name = name
        self._store.write(None, self._store.moderation.rename, player.id, name)

    def check_not_student(self, player: Player) -> None:
        """Stop students from renaming or erasing themselves, either of which would lose their
        marks.
        """
        if self._gate.roster.is_student(player.id):
            raise Refusal("forbidden", "Only your teacher can rename or remove a student.")

    def _code_in_place_of(self, name: str) -> str:
        """As in the co-op game, a student can type their code wherever a client asks for a name."""
        roster = self._gate.roster
        if could_be_student_code(name) and (roster.closed or roster.owner_of(name)):
            return name
        roster.check_player(None)
        return ""

    async def _redeem(self, code: str, address: str | None, device: SavedDevice, bot: bool) -> None:
        owner, name = await self.devices.owner(code, address)
        if bot and self._gate.roster.owner_of(code):
            add_bot_device = self._store.accounts.students.add_bot_device
            await self._store.transact(add_bot_device, owner, name_of_bot(name), device)
        else:
            await self.devices.redeem(code, device)

    def _note_attendance(self, student: Player, date: float) -> None:
        """Count today as attended, so that a lesson of duels shows in the marks as a co-op one
        does.
        """
        if not student.declared_bot and self._gate.roster.admits(student.id):
            day = datetime.fromtimestamp(date).date().isoformat()
            self._store.write(None, self._store.attendance.note_seen, student.name, day, date)

    def _create(self, name: str, address: str | None, device: SavedDevice) -> Player:
        player, store = Player(secrets.token_hex(ID_BYTES), self.chosen_name(name)), self._store
        if not self._newcomers.allows(address, newcomer(player.name), self._clock.seconds()):
            raise Refusal(
                "too_many_players",
                "Too many new players have come from your address, or with that name: try later. "
                "A program should keep the token that it is welcomed with.",
            )
        saved = SavedPlayer(player.id, player.name, device.seen_at)
        store.write(None, store.accounts.add_player, saved, device.token_hash, device.label)
        return player

    async def _find(self, device: SavedDevice) -> Player:
        store, date = self._store, device.seen_at
        found = await store.read(store.accounts.find_player, device.token_hash)
        if found is None:
            raise ExpectedRefusal(
                "unknown_token", "This server does not know that token: give a name."
            )
        player, known = found
        if date - player.seen_at > HOUR:
            store.write(None, store.accounts.mark_seen, [player.id], date)
        label = device.label or known.label
        if date - known.seen_at > HOUR or label != known.label:
            store.write(None, store.accounts.devices.mark_seen, device.token_hash, label, date)
        return Player(player.id, player.name, player.declared_bot)
