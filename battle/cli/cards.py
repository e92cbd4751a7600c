"""`--cards` and `--address`, for the commands that make students' codes."""

import os
from itertools import count
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from battle.common.qr import clean_page
from battle.common.reachable import reachable_host
from battle.common.refusal import Refusal
from battle.common.urls import is_server_url
from battle.people.classes.cards import Card, Directions, cards_page


def directions_to(listeners: list[dict[str, Any]], address: str | None) -> Directions:
    """The addresses for a card: the teacher's `address`, or else found from the `listeners`."""
    web = _reachable(listeners, ("web",))
    coop = _reachable(listeners, ("listen", "broadcast"))
    if address:
        page = _typed_page(address, web["port"] if web else None)
        host = urlsplit(page).netloc.removesuffix(f":{urlsplit(page).port}")
        return Directions(page, f"{host}:{coop['port']}" if coop else "")
    has_web = any(each["kind"] == "web" for each in listeners)
    # We cannot guess the address if TLS is on, since the certificate is for a host name, or if the
    # listener is on loopback, since it is then behind a proxy.
    if not (web if has_web else coop) or any(e["certificateExpires"] for e in (web, coop) if e):
        raise Refusal(
            "no_address",
            "The server cannot tell at which address other devices reach it. "
            "Give the one that students open, as in --address https://games.school.example.",
        )
    return Directions(
        f"http://{web['host']}:{web['port']}/" if web else "",
        f"{coop['host']}:{coop['port']}" if coop else "",
    )


def _reachable(listeners: list[dict[str, Any]], kinds: tuple[str, ...]) -> dict[str, Any] | None:
    for each in listeners:
        if each["kind"] in kinds and (host := reachable_host(each["address"].rpartition(":")[0])):
            return each | {"host": host}
    return None


def _typed_page(address: str, web_port: int | None) -> str:
    page = address.strip().rstrip("/")
    if "://" not in page:
        is_bare_host = web_port and not {":", "/"} & set(page)
        page = f"http://{page}:{web_port}" if is_bare_host else f"http://{page}"
    if " " in page or not (is_server_url(page, ("http", "https")) and urlsplit(page).hostname):
        raise Refusal("bad_option", f"--address takes a web address, not {address}.")
    return clean_page(page) + "/"


def check_writable(path: Path) -> None:
    """Call this before any code is made, since the server cannot show one a second time."""
    if path.is_dir() or not (path.parent.is_dir() and os.access(path.parent, os.W_OK)):
        raise Refusal("bad_option", f"Cannot write the cards to {path}.")


def write_cards(path: Path, students: list[dict[str, Any]], directions: Directions) -> Path | None:
    """Write the cards. A file that was there is moved aside, and its new path is returned.

    It is never overwritten, since it may hold the only copy of other students' codes.
    """
    cards = (Card(each["name"], each["section"], each["code"]) for each in students)
    page, earlier = cards_page(cards, directions), None
    if path.is_file() and path.stat().st_size:
        names = (path.with_stem(f"{path.stem}-{number}") for number in count(1))
        earlier = path.rename(next(each for each in names if not each.exists()))
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT, 0o600)
    with open(descriptor, "w", encoding="utf-8") as file:
        # An empty file that was there already would keep its own mode.
        if path.is_file():
            os.fchmod(descriptor, 0o600)
        # Under sudo the file would be root's, and the teacher's browser could not open it.
        if os.geteuid() == 0 and path.is_file() and (user := os.environ.get("SUDO_UID")):
            os.fchown(descriptor, int(user), -1)
        file.write(page)
    return earlier
