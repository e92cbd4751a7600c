"""What an operator can set about a node."""

from dataclasses import dataclass

from battle.common.adjustable import adjustable


@dataclass(frozen=True)
class NodeLimits:
    drain_seconds: int = adjustable(
        3, "Time that one of several nodes serves on after SIGTERM, failing its health.", minimum=0
    )
