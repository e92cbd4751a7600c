"""One player on several devices: the codes that add one, and the list of them."""

from twisted.internet.interfaces import IReactorTime

from battle.common.clock import WallTime
from battle.common.codes import ALPHABET, clean_code, hash_of, random_code, with_dashes
from battle.common.dates import iso_date
from battle.common.qr import clean_page, qr_rows
from battle.common.rates import RatePerKey, Rates
from battle.common.refusal import Refusal
from battle.common.text import printable
from battle.database.devices import DeviceList, SavedCode, SavedDevice
from battle.database.store import Store
from battle.people.guesses import Guesses
from battle.people.roster import Roster
from battle.wire.envelopes import Envelope

LINK_SECONDS = 600
# A link code has 55 bits and lasts ten minutes, and a recovery code has 110 and lasts for good.
# Neither can be guessed, even by somebody who has the hashes.
LINK_CODE_LENGTH = 12
RECOVERY_CODE_LENGTH = 24
# Each limit is a count and the seconds over which it refills. They exist because a QR code takes
# some milliseconds to draw.
NEW_CODES_PER_PLAYER = 5, 60
NEW_CODES_PER_ADDRESS = 120, 60
MAX_LABEL_LENGTH = 48

_ID_LENGTH = 16


class DeviceDesk:
    """Serves a player's requests about their devices. Every `address` is an `address_key`."""

    def __init__(
        self, clock: IReactorTime, wall_time: WallTime, store: Store, roster: Roster, rates: Rates
    ) -> None:
        self._clock = clock
        self._wall_time = wall_time
        self._store = store
        self._saved = store.accounts.devices
        self._roster = roster
        self._guesses = Guesses(clock)
        self._codes_by_player = rates("codes", *NEW_CODES_PER_PLAYER)
        self._codes_by_address = RatePerKey(*NEW_CODES_PER_ADDRESS)

    def new_link(self, player: str, address: str | None, page: str) -> Envelope:
        page = clean_page(page)
        code = self._save_code(player, address, random_code(LINK_CODE_LENGTH), LINK_SECONDS)
        url = f"{page}#link={code}"
        link = {"code": code, "url": url, "qr": qr_rows(url), "expiresInMs": LINK_SECONDS * 1000}
        return Envelope({"deviceLink": link})

    def new_recovery_code(self, player: str, address: str | None, chosen: str) -> Envelope:
        """Replace the recovery code with `chosen`, or with a random one if that is empty.

        A client that generates the code itself can show it before the old one stops working.
        """
        if self._roster.is_student(player):
            raise Refusal("forbidden", "The code that your teacher gave you is your way back in.")
        code = clean_code(chosen) if chosen else random_code(RECOVERY_CODE_LENGTH)
        if len(code) != RECOVERY_CODE_LENGTH or not set(code) <= set(ALPHABET):
            raise Refusal(
                "bad_code", f"A recovery code is {RECOVERY_CODE_LENGTH} characters of {ALPHABET}."
            )
        return Envelope({"recoveryCode": {"code": self._save_code(player, address, code, None)}})

    async def peek(self, code: str, address: str | None, asker: str | None) -> Envelope:
        player, name = await self.owner(code, address)
        return Envelope({"codeOwner": {"name": name, "you": player == asker}})

    async def redeem(self, code: str, device: SavedDevice) -> None:
        """Add the device to the code's player.

        Call `owner` first, so that a wrong guess is counted and costs no commit.
        """
        if not await self._store.transact(self._saved.redeem, hash_of(clean_code(code)), device):
            raise _unknown_code(code)

    async def listing(self, player: str) -> Envelope:
        return _view(await self._store.read(self._saved.of, player))

    async def revoke(self, player: str, device: str) -> None:
        await self._store.transact(self._revoke, player, device)

    async def give_up(self, player: str, token: str) -> None:
        """Remove a device that now belongs to another player, even if it was this player's last."""
        await self._store.transact(self._saved.revoke, player, hash_of(token))

    def _revoke(self, player: str, device: str) -> None:
        """Runs as one transaction, so that two devices cannot revoke each other and leave no way
        in.
        """
        self._saved.lock(player)
        devices, recovery = self._saved.of(player)
        token_hash = {device_id(each.token_hash): each.token_hash for each in devices}.get(device)
        if token_hash is None:
            raise Refusal("unknown_device", "You have no such device.")
        if len(devices) == 1 and recovery is None and not self._roster.is_student(player):
            raise Refusal(
                "last_device", "That is your only way back in: save a recovery code first."
            )
        self._saved.revoke(player, token_hash)

    def _save_code(self, player: str, address: str | None, code: str, seconds: int | None) -> str:
        """Store the code's hash, and return the code with dashes for people to read."""
        now, date = self._clock.seconds(), self._wall_time()
        if not (
            self._codes_by_address.allows(address, now, taking=0)
            and self._codes_by_player.allows(player, now)
            and self._codes_by_address.allows(address, now)
        ):
            raise Refusal("too_fast", "That is too many codes at once: wait a moment.")
        saved = SavedCode(hash_of(code), player, date, seconds and date + seconds)
        self._store.write(None, self._saved.save_code, saved)
        return with_dashes(code)

    async def owner(self, code: str, address: str | None) -> tuple[str, str]:
        """The id and name of the player whom a code stands for."""
        await self._guesses.wait_if_slowed(address)
        code_hash = hash_of(clean_code(code))
        owner = await self._store.read(self._saved.code_owner, code_hash, self._wall_time())
        if owner is None:
            self._guesses.note_wrong(address)
        if owner is None or not self._roster.admits(owner[0]):
            raise _not_in_class() if self._roster.closed else _unknown_code(code)
        return owner


def device_id(token_hash: str) -> str:
    return token_hash[:_ID_LENGTH]


def clean_label(label: str) -> str:
    """Tidy a device's label. Programs write labels, so a long one is cut short and not refused."""
    return printable(" ".join(label.split())[:MAX_LABEL_LENGTH])


def _view(saved: DeviceList) -> Envelope:
    devices = [
        {
            "id": device_id(device.token_hash),
            "label": device.label,
            "addedAt": _date_if_known(device.added_at),
            "seenAt": _date_if_known(device.seen_at),
        }
        for device in saved.devices
    ]
    recovery = _date_if_known(saved.recovery_made_at)
    return Envelope({"devices": {"devices": devices, "recoveryMadeAt": recovery}})


def _date_if_known(date: float | None) -> str:
    return iso_date(int(date)) if date else ""


def _not_in_class() -> Refusal:
    return Refusal(
        "unknown_code",
        "Nobody in this class has that code. Check it for a typo, or ask your teacher for another.",
    )


def _unknown_code(typed: str) -> Refusal:
    """The refusal of a wrong code. Its length tells which kind was meant, even with a
    typo in it.
    """
    if len(clean_code(typed)) > (LINK_CODE_LENGTH + RECOVERY_CODE_LENGTH) / 2:
        advice = (
            "That recovery code is mistyped, or a newer one has replaced it."
            f" It has {RECOVERY_CODE_LENGTH} letters and digits."
        )
    else:
        advice = "That code is wrong, or no longer good. A link works once, within ten minutes."
    return Refusal("unknown_code", advice)
