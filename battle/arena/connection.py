"""Keeps an `OnlineBot` connected. It blocks, as its one job is to wait for a program."""

import json
import random
import re
import ssl
import time
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from ipaddress import ip_address
from typing import Literal, NamedTuple
from urllib.parse import urlsplit
from urllib.request import getproxies

from websockets import Subprotocol
from websockets.exceptions import ConnectionClosed, InvalidProxy, InvalidStatus, WebSocketException
from websockets.http11 import Response
from websockets.sync.client import ClientConnection, connect

from battle.arena.lines import quoted
from battle.arena.online import OnlineBot, Setback
from battle.common.refusal import Refusal
from battle.wire.envelopes import JSON

# The pause before reconnecting is short enough to keep a seat. It is drawn from this range so that
# a whole class does not come back at the same instant.
PAUSE_SECONDS = (0.5, 1.5)
# On Windows, Ctrl-C does not interrupt a wait, so we wake this often to notice it.
_WAKE_SECONDS = 0.5
# This many messages may pile up while the bot thinks. Beyond that the library stops reading, and
# the server's pings go unanswered.
_MOST_UNREAD_MESSAGES = 1024
_PROXY_HINT = " A proxy is set here: to go past it, put the server's name in no_proxy."
_SCHEMES = {"http": "ws", "https": "wss", "ws": "ws", "wss": "wss"}
_PATH = re.compile(r"(?P<prefix>.*?)(?:/ws|/(?:tournament|projector)/(?P<tournament>[\w-]+))?/*")


class Destination(NamedTuple):
    socket_url: str
    tournament: str | None


def read_url(typed: str) -> Destination:
    """Read the address of a server's page, its WebSocket or a tournament. The scheme is
    optional.
    """
    text = typed.strip()
    with suppress(ValueError):
        url = urlsplit(text if "://" in text else f"http://{text}")
        path = _PATH.fullmatch(url.path)
        # `url.port` raises ValueError if the port is not a valid number.
        if path and url.scheme in _SCHEMES and url.hostname and " " not in text and url.port != 0:
            server = f"{_SCHEMES[url.scheme]}://{url.netloc.lower()}{path['prefix']}"
            return Destination(f"{server}/ws", path["tournament"])
    raise Refusal("bad_url", f"{quoted(typed)} is not a URL such as http://localhost:8080.")


def stay_connected(
    bot: OnlineBot, url: str, tls: ssl.SSLContext | None, say: Callable[[str], None]
) -> None:
    """Play until the bot is done. Once the server has been reached, reconnect for ever."""
    has_connected = is_cut_off = False
    # A proxy that the environment names cannot reach this machine's own server.
    proxy: Literal[True] | None = None if _is_local(urlsplit(url).hostname or "") else True
    while not bot.is_done:
        try:
            with connect(
                url,
                ssl=tls,
                proxy=proxy,
                subprotocols=[Subprotocol(JSON)],
                max_queue=_MOST_UNREAD_MESSAGES,
            ) as socket:
                if socket.subprotocol != JSON:
                    raise Refusal("wrong_server", f"{url} is not a Battleship server.")
                has_connected, is_cut_off = True, False
                _converse(bot, socket)
        except BrokenPipeError:
            # This is our own stdout closing. The socket's failures come as the library's
            # exceptions.
            raise
        except (OSError, UnicodeError, WebSocketException, Setback) as trouble:
            why = _reason(trouble)
            if not has_connected or _is_shut_out(trouble):
                hint = _PROXY_HINT if proxy and getproxies().keys() - {"no"} else ""
                raise Refusal("unreachable", f"Cannot connect to {url}: {why}.{hint}") from None
            if not is_cut_off:
                say(f"Cut off: {why}. Trying again.")
            is_cut_off = True
            time.sleep(random.uniform(*PAUSE_SECONDS))


def _converse(bot: OnlineBot, socket: ClientConnection) -> None:
    socket.send(json.dumps(bot.hello()))
    while not bot.is_done:
        try:
            message = json.loads(socket.recv(_WAKE_SECONDS))
        except TimeoutError:
            continue
        for reply in bot.replies_to(message):
            socket.send(json.dumps(reply))


def _is_local(host: str) -> bool:
    try:
        address = ip_address(host)
    except ValueError:
        return host.rstrip(".").rpartition(".")[2] == "localhost"
    return address.is_loopback or address.is_unspecified


def _is_shut_out(trouble: Exception) -> bool:
    return (
        isinstance(trouble, InvalidStatus) and trouble.response.status_code == HTTPStatus.FORBIDDEN
    )


def _reason(trouble: Exception) -> str:
    match trouble:
        case ConnectionRefusedError():
            return "nothing is listening there (is the server running?)"
        case ssl.SSLCertVerificationError():
            why = trouble.verify_message.rstrip(".")
            return f"its certificate failed verification: {why} (see --ca)"
        case InvalidStatus(response=Response(status_code=400 | 404 as status)):
            return f"it answers HTTP {status} (give the address that a browser would open)"
        case InvalidProxy(msg=why):
            # The library's own text would show the proxy's password.
            return f"the proxy's address is not valid: {why}"
        case ConnectionClosed():
            return "the connection closed"
        case OSError(strerror=str(why)):
            return why
    return str(trouble).rstrip(".")
