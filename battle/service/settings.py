"""What the operator asked for, checked and typed."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from ipaddress import IPv4Network, IPv6Network
from pathlib import Path
from typing import Any, Literal, TypeVar

from battle.rules.coop.boards import Board

Group = TypeVar("Group")
ListenerKind = Literal["listen", "broadcast", "web"]


@dataclass(frozen=True)
class Listener:
    kind: ListenerKind
    endpoint: str
    # A default port that nobody asked for may be skipped if it is taken.
    required: bool = True


@dataclass(frozen=True)
class Settings:
    data_dir: Path
    next_board: Callable[[], Board]
    listeners: tuple[Listener, ...] = ()
    trusted_proxies: tuple[IPv4Network | IPv6Network, ...] = ()
    origins: tuple[str, ...] = ()
    trace: bool = False
    chat: bool = True
    # URLs, which may hold passwords.
    database: str | None = field(default=None, repr=False)
    bus: str | None = field(default=None, repr=False)
    limit_groups: Mapping[type, Any] = field(default_factory=dict)

    @property
    def serves_web(self) -> bool:
        return any(listener.kind == "web" for listener in self.listeners)

    @property
    def serves_coop(self) -> bool:
        """Of several nodes, only the one with a co-op port has the game."""
        return not self.bus or any(listener.kind != "web" for listener in self.listeners)

    def limits(self, group: type[Group]) -> Group:
        chosen: Group = self.limit_groups.get(group) or group()
        return chosen
