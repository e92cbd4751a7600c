"""Who is kept out: players by their id, names, and networks."""

import time
from collections.abc import Iterable
from ipaddress import ip_address, ip_network

from battle.common.clock import WallTime
from battle.common.dates import iso_date
from battle.common.lookalikes import imitation_keys
from battle.common.names import caseless_key
from battle.common.refusal import Refusal
from battle.database.moderation import Ban, BanKind
from battle.database.students import BOT_SUFFIX

# Every refusal for a ban begins with this, so a client can tell that trying again is no use.
BANNED = "The operator has banned"


class Bans:
    """The bans, held in memory. Each `check_` method raises a Refusal if one of them applies."""

    def __init__(self, wall_time: WallTime = time.time) -> None:
        self._wall_time = wall_time
        self.replace(())

    def replace(self, bans: Iterable[Ban]) -> None:
        self._bans: dict[tuple[BanKind, str], list[Ban]] = {}
        for ban in bans:
            for key in imitation_keys(ban.target) if ban.kind == "name" else [ban.target]:
                self._bans.setdefault((ban.kind, key), []).append(ban)
        networks = (ip_network(target) for kind, target in self._bans if kind == "address")
        # Checking an address takes one look-up for each size of network, however many are banned.
        self._sizes = {(network.version, network.prefixlen) for network in networks}

    def check_player(self, player: str) -> None:
        for each in (player, player.removesuffix(BOT_SUFFIX)):
            self._check("player", each, "banned", "you")

    def check_name(self, name: str, *, chosen: bool = True) -> None:
        """A ban holds in any letter case, and against look-alike letters in a `chosen` name.

        A student's name comes from the roster, so Lan is not imitating a banned Ian.
        """
        for key in imitation_keys(name) if self._bans else ():
            for ban in self._bans.get(("name", key), ()):
                if chosen or caseless_key(ban.target) == caseless_key(name):
                    self._enforce(ban, "banned_name", "that name")

    def check_address(self, host: str | None) -> None:
        if not (self._sizes and host):
            return
        try:
            address = ip_address(host.removeprefix("::ffff:"))
        except ValueError:
            return
        for version, size in self._sizes:
            if version == address.version:
                network = ip_network((address.packed, size), strict=False)
                self._check("address", str(network), "banned", "your address")

    def _check(self, kind: BanKind, target: str, code: str, whom: str) -> None:
        for ban in self._bans.get((kind, target), ()):
            self._enforce(ban, code, whom)

    def _enforce(self, ban: Ban, code: str, whom: str) -> None:
        if ban.holds(self._wall_time()):
            until = "" if ban.until is None else f" until {iso_date(int(ban.until))}"
            raise Refusal(code, f"{BANNED} {whom}{until}. {ban.reason}".strip())
