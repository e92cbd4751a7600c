"""Private rooms' passwords: hashed slowly, off the reactor, with wrong guesses limited."""

import hashlib
import hmac
import secrets
import unicodedata
from dataclasses import dataclass, field
from functools import lru_cache, partial

from twisted.internet.interfaces import IReactorTime

from battle.common.lock import LoopingLock
from battle.common.rates import RatePerKey, Rates
from battle.common.refusal import ExpectedRefusal, Refusal
from battle.common.side_thread import InThread

MAX_PASSWORD_LENGTH = 128
# Wrong guesses at one room: so many at once, refilled over so many seconds. A class's typos fit in
# its address's share, and one address cannot use up the room's and so keep the invited guest out.
GUESSES_PER_PLAYER = 5, 60
GUESSES_PER_ADDRESS = 60, 240
GUESSES_PER_ROOM = 120, 240
# Hashes share one thread, so the last of this many waits for some seconds.
MAX_WAITING_HASHES = 200
# This is scrypt's N, which costs 16 MB and some 50 ms. Each hash records its own, so this can
# change.
COST = 2**14
REMEMBERED_ROOMS = 1000


@dataclass
class _Guessing:
    """The state of the guesses at one room's password."""

    # Guesses go one at a time, so that each is counted before the next is tried.
    turn: LoopingLock = field(default_factory=LoopingLock)
    # A quick digest of the right password, once given. It spares a class a slow hash each.
    known: bytes = b""


class Passwords:
    def __init__(self, clock: IReactorTime, in_thread: InThread, rates: Rates, cost: int) -> None:
        self._clock = clock
        self._in_thread = in_thread
        self._cost = cost
        self._waiting = 0
        self._key = secrets.token_bytes()
        self._guessing_at = lru_cache(REMEMBERED_ROOMS)(lambda hashed: _Guessing())
        self._by_player = rates("guesses by player", *GUESSES_PER_PLAYER)
        self._by_address = RatePerKey(*GUESSES_PER_ADDRESS)
        self._by_room = rates("guesses by room", *GUESSES_PER_ROOM)

    async def hash(self, password: str) -> str:
        salt = secrets.token_hex(16)
        digest = await self._slow_digest(_typed(password), salt, self._cost)
        return f"scrypt:{self._cost}:{salt}:{digest}"

    async def check(self, password: str, hashed: str, player: str, address: str | None) -> None:
        if not password:
            raise ExpectedRefusal("password_needed", "That room is private: give its password.")
        typed, guessing = _typed(password), self._guessing_at(hashed)
        _, cost, salt, digest = hashed.split(":")
        # The salt stands for the room, since no two rooms have the same.
        allowances = (
            (self._by_player, (salt, player)),
            (self._by_address, (salt, address)),
            (self._by_room, salt),
        )
        quick = hmac.digest(self._key, typed, "sha256")
        async with guessing.turn:
            now = self._clock.seconds()
            if not all(rate.allows(key, now, taking=0) for rate, key in allowances):
                raise Refusal("too_many_attempts", "Too many passwords were tried: wait a minute.")
            if not guessing.known and hmac.compare_digest(
                digest, await self._slow_digest(typed, salt, int(cost))
            ):
                guessing.known = quick
            if not hmac.compare_digest(guessing.known, quick):
                for rate, key in allowances:
                    rate.allows(key, self._clock.seconds())
                raise Refusal("wrong_password", "That is not this room's password.")

    async def _slow_digest(self, typed: bytes, salt: str, cost: int) -> str:
        if self._waiting >= MAX_WAITING_HASHES:
            raise Refusal("busy", "The server is busy checking passwords: try again in a moment.")
        self._waiting += 1
        try:
            digest: bytes = await self._in_thread(
                partial(hashlib.scrypt, typed, salt=salt.encode(), n=cost, r=8, p=1)
            )
        finally:
            self._waiting -= 1
        return digest.hex()


def _typed(password: str) -> bytes:
    # Phones add a space after a word, and keyboards differ in how they compose accents.
    typed = unicodedata.normalize("NFC", password.strip())
    if not 0 < len(typed) <= MAX_PASSWORD_LENGTH:
        raise Refusal(
            "bad_password",
            f"A password has 1 to {MAX_PASSWORD_LENGTH} characters, and not only spaces.",
        )
    return typed.encode()
