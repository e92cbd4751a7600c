"""The daemon's options, from the command line or else the environment."""

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import fields
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from shutil import get_terminal_size
from textwrap import wrap
from typing import Any, get_args

from twisted.python import usage

from battle.common.data_directory import find_data_dir
from battle.common.refusal import Refusal
from battle.common.urls import is_server_url
from battle.coop.server.limits import CoopLimits
from battle.rules.coop.boards import MAX_SIDE, MIN_DEALT_SIDE, Board
from battle.service import web
from battle.service.board_source import DrawnBoards, dealt_boards
from battle.service.settings import Listener, ListenerKind, Settings
from battle.wire.coop import DEFAULT_PORT

DEFAULT_LISTENERS = (
    Listener("listen", str(DEFAULT_PORT)),
    Listener("broadcast", "9098", required=False),
    Listener("web", "8080", required=False),
)
LIMIT_GROUPS: tuple[Any, ...] = (CoopLimits, *web.LIMIT_GROUPS)
# This is far past any real need, yet small enough for every timer and database column.
MAX_OPTION_VALUE = 2**31 - 1

_MAIN = {
    "listen": "A port or Twisted endpoint for the co-op game, with live updates for clients "
    "that ask. Repeatable. With no listener named: 9099.",
    "broadcast": "The same, with live updates for every client. With no listener named: 9098.",
    "web": "The same, for browsers, WebSockets and HTTP. With no listener named: 8080.",
    "data-dir": "Where everything is kept. [default: $STATE_DIRECTORY, else battleship in the "
    "user's state directory]",
    "boards": "A folder of *.txt boards to play instead of the three built in.",
    "generate": f"Deal a fresh board of this size ({MIN_DEALT_SIDE}-{MAX_SIDE}) for every game.",
    "chat": "on or off: whether players can write to each other. [default: on]",
}
_HOSTING = {
    "trusted-proxy": "An address or network whose X-Forwarded-For is believed, besides this "
    "machine's own. Repeatable.",
    "origin": "Another site whose pages may open the WebSocket, as https://HOST. Repeatable.",
    "database": "Keep players and matches in PostgreSQL, as postgresql://USER:PASSWORD@HOST/NAME. "
    "[default: matches.db in the data directory]",
    "bus": "Be one of several nodes on that database, which talk through redis://HOST.",
}
_LIMITS = {
    limit.name.replace("_", "-"): f"{limit.metadata['meaning']} [default: {limit.default}]"
    for group in LIMIT_GROUPS
    for limit in fields(group)
}
_HELP = _MAIN | _HOSTING | _LIMITS
_REPEATABLE = {"listen", "broadcast", "web", "trusted-proxy", "origin"}
_FLAGS = {"trace": "Log every co-op request and reply, as hex and as fields."}
_ENVIRONMENT_HELP = (
    "Every option can also come from the environment: --data-dir from BATTLESHIP_DATA_DIR, "
    "and so on. Separate repeated values there with spaces or commas."
)
_HELP_INDENT = 24
_YES, _NO = ("1", "true", "yes", "on"), ("0", "false", "no", "off")


def variable_for(option: str) -> str:
    return "BATTLESHIP_" + option.upper().replace("-", "_")


def unknown_variables(environment: Mapping[str, str]) -> list[str]:
    known = set(map(variable_for, _HELP | _FLAGS))
    return sorted(
        name for name in environment if name.startswith("BATTLESHIP_") and name not in known
    )


class Options(usage.Options):
    """Only collects the values. `read_settings` checks them, so an error prints no page of help."""

    synopsis = "[options]"
    optParameters = tuple((option, None, None, meaning) for option, meaning in _HELP.items())
    optFlags = tuple((option, None, meaning) for option, meaning in _FLAGS.items())

    def __init__(self) -> None:
        usage.Options.__init__(self)
        self.given: dict[str, list[str]] = {}

    def getUsage(self, width: int | None = None) -> str:
        """Twisted's own list is in alphabetical order, which buries the options that people use."""
        width = width or get_terminal_size().columns
        paragraphs = []
        for heading, options in (
            ("The game", _MAIN | _FLAGS),
            ("Proxies and several nodes", _HOSTING),
            ("Limits, whose defaults suit a school", _LIMITS),
        ):
            lines = [f"{heading}:"]
            for option, meaning in options.items():
                first = f"  --{option}".ljust(_HELP_INDENT - 1) + " "
                lines += wrap(
                    meaning, width, initial_indent=first, subsequent_indent=" " * _HELP_INDENT
                )
            paragraphs.append(lines)
        paragraphs.insert(1, wrap(_ENVIRONMENT_HELP, width))
        return "".join("\n" + "\n".join(lines) + "\n" for lines in paragraphs)

    def __setitem__(self, option: str, value: Any) -> None:
        # Twisted keeps only an option's last value, and several of ours repeat.
        # It starts an option at None and a flag at 0, and sets a flag to 1.
        if value not in (None, 0):
            self.given.setdefault(option, []).append(str(value))
        super().__setitem__(option, value)


def read_settings(given: Mapping[str, list[str]], environment: Mapping[str, str]) -> Settings:
    values = _Values(given, environment)
    named = tuple(
        Listener(kind, endpoint) for kind in get_args(ListenerKind) for endpoint in values.all(kind)
    )
    database = values.url("database", "postgresql", "postgres")
    bus = values.url("bus", "redis", "rediss")
    if bus and not database:
        raise Refusal("bad_option", "--bus needs --database too: nodes share one PostgreSQL.")
    if bus and named and not any(listener.kind == "web" for listener in named):
        raise Refusal("bad_option", "--bus needs --web too: every node serves browsers.")
    return Settings(
        data_dir=find_data_dir(values.last("data-dir"), environment),
        next_board=_board_source(values, given),
        listeners=named or DEFAULT_LISTENERS,
        trusted_proxies=tuple(_network(values, text) for text in values.all("trusted-proxy")),
        origins=tuple(_origin(values, text) for text in values.all("origin")),
        trace=values.flag("trace"),
        chat=values.flag("chat", default="on"),
        database=database,
        bus=bus,
        limit_groups={group: _limits(group, values) for group in LIMIT_GROUPS},
    )


class _Values:
    def __init__(self, given: Mapping[str, list[str]], environment: Mapping[str, str]) -> None:
        self._given = given
        self._environment = environment

    def all(self, option: str) -> list[str]:
        if option in self._given:
            words = [word.strip() for word in self._given[option]]
            if not all(words):
                raise self.refusal(option, "needs a value", "")
            return words
        text = self._environment.get(variable_for(option), "").strip()
        return list(filter(None, re.split(r"[\s,]+", text) if option in _REPEATABLE else [text]))

    def last(self, option: str) -> str | None:
        return next(reversed(self.all(option)), None)

    def flag(self, option: str, default: str = "off") -> bool:
        text = self.last(option) or default
        if text.lower() not in _YES + _NO:
            raise self.refusal(option, "needs yes or no", text)
        return text.lower() in _YES

    def number(self, option: str, lowest: int, highest: int) -> int | None:
        if (text := self.last(option)) is None:
            return None
        if not (re.fullmatch(r"[0-9]{1,10}", text) and lowest <= int(text) <= highest):
            raise self.refusal(option, f"needs a whole number from {lowest} to {highest}", text)
        return int(text)

    def url(self, option: str, *schemes: str) -> str | None:
        """The option's URL.

        A bad one is refused without being quoted, since it may hold a password.
        """
        if (text := self.last(option)) and not is_server_url(text, schemes):
            raise Refusal(
                "bad_option",
                f"{self._source(option)} needs a URL such as {schemes[0]}://USER:PASSWORD@HOST. "
                "In a password, write @ / ? # as %40 %2F %3F %23.",
            )
        return text

    def refusal(self, option: str, need: str, text: str) -> Refusal:
        return Refusal("bad_option", f"{self._source(option)} {need}, not {text!r}.")

    def _source(self, option: str) -> str:
        return f"--{option}" if option in self._given else f"{variable_for(option)} (--{option})"


def _board_source(values: _Values, given: Mapping[str, list[str]]) -> Callable[[], Board]:
    folder, side = values.last("boards"), values.number("generate", MIN_DEALT_SIDE, MAX_SIDE)
    if folder and side and ("boards" in given) == ("generate" in given):
        raise Refusal("bad_option", "--boards and --generate exclude each other: give only one.")
    if side and "boards" not in given:
        return dealt_boards(side)
    return DrawnBoards(Path(os.path.expanduser(folder)) if folder else None)


def _limits(group: Any, values: _Values) -> Any:
    chosen = {
        limit.name: values.number(
            limit.name.replace("_", "-"), limit.metadata["minimum"], MAX_OPTION_VALUE
        )
        for limit in fields(group)
    }
    return group(**{name: value for name, value in chosen.items() if value is not None})


def _network(values: _Values, text: str) -> IPv4Network | IPv6Network:
    try:
        return ip_network(text, strict=False)
    except ValueError:
        raise values.refusal("trusted-proxy", "needs an IP address or network", text) from None


def _origin(values: _Values, text: str) -> str:
    origin = text.lower().rstrip("/")
    if not re.fullmatch(r"https?://[^/\s]+", origin):
        raise values.refusal("origin", "needs a site such as https://example.com", text)
    return origin
