"""A server's address, as people type it."""

import ipaddress
import re
from typing import NamedTuple

from battle.common.refusal import Refusal
from battle.wire.coop import DEFAULT_PORT

DEFAULT_HOST = "localhost"
MAX_PORT = 65535

_HOST_AND_PORT = re.compile(r"(?:\[(?P<bracketed>[^\]]+)\]|(?P<host>[\w.-]*))(?::(?P<port>\w*))?")


class Address(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


def parse_address(typed: str) -> Address:
    """HOST, HOST:PORT, :PORT or PORT. An IPv6 address needs brackets only before a port."""
    text = typed.strip()
    if text.isdecimal():
        text = f":{text}"
    if is_ip_address(text):
        return Address(text, DEFAULT_PORT)
    parts = _HOST_AND_PORT.fullmatch(text)
    if not parts or (parts["bracketed"] and not is_ip_address(parts["bracketed"])):
        raise Refusal("bad_address", f"{typed!r} is not an address: write HOST or HOST:PORT.")
    port = parts["port"] or str(DEFAULT_PORT)
    if not (re.fullmatch(r"[0-9]{1,5}", port) and 1 <= int(port) <= MAX_PORT):
        raise Refusal("bad_address", f"The port in {typed!r} must be from 1 to {MAX_PORT}.")
    return Address(parts["bracketed"] or parts["host"] or DEFAULT_HOST, int(port))


def is_ip_address(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True
