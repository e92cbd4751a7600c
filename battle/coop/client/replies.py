"""A server's response, made safe to show. Nothing else in the client reads a raw `Response`."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from battle.common.text import printable
from battle.wire.coop import ANNOUNCEMENT, GAME_CANCELLED, LIVE_UPDATES_ON
from battle.wire.generated.response_pb2 import Response

# Room for any leaderboard, while one reply cannot bury the terminal's scrollback.
MAX_LINES = 1_100
MAX_LINE_LENGTH = 400

_LINE_END = re.compile(r"\r\n|\n|\r")

Lines = tuple[str, ...]


class LeaderEntry(NamedTuple):
    name: str
    wins: int
    logins: int | None


@dataclass(frozen=True)
class Reply:
    kind: Response.ResponseType
    task: Lines
    message: Lines
    image: Lines
    hit: bool | None
    standings: tuple[LeaderEntry, ...]

    @property
    def text(self) -> Lines:
        """The lines of `task` and `message` together, since servers differ in which they use."""
        both = self.task if self.task == self.message else self.task + self.message
        return tuple(line.rstrip() for line in both if line.strip())

    @property
    def sentence(self) -> str:
        return " ".join(line.strip() for line in self.text)[:MAX_LINE_LENGTH]

    @property
    def is_task_without_hit(self) -> bool:
        return self.kind == Response.TASK and self.hit is None

    @property
    def announcement(self) -> str:
        """The operator's words, if they are all that this push has to tell."""
        first = "".join(self.text[:1])
        is_push = self.is_task_without_hit or self.kind == Response.GREETING
        return first if is_push and first.startswith(ANNOUNCEMENT) else ""

    @property
    def begins_another_game(self) -> bool:
        return GAME_CANCELLED in self.text

    def confirms_live_updates(self, name: str) -> bool:
        """Whether this greeting says that live updates are on.

        A greeting repeats the name, so the words do not count if they are part of the name.
        """
        greeting = " ".join(self.message)
        beyond_the_name = greeting.count(LIVE_UPDATES_ON) > name.count(LIVE_UPDATES_ON)
        return greeting.endswith(LIVE_UPDATES_ON) and beyond_the_name


def read_reply(response: Response) -> Reply:
    return Reply(
        kind=response.responseType,
        task=_lines(response.task),
        message=_lines(response.message),
        image=_lines(response.image),
        hit=response.hit if response.HasField("hit") else None,
        standings=tuple(
            LeaderEntry(
                _line(_text(entry.name)),
                entry.wins,
                entry.logins if entry.HasField("logins") else None,
            )
            for entry in response.leader[:MAX_LINES]
        ),
    )


def _text(field: str | bytes) -> str:
    # Protobuf hands over `bytes` when a string is not UTF-8.
    return field.decode(errors="replace") if isinstance(field, bytes) else field


def _line(text: str) -> str:
    return printable(text[:MAX_LINE_LENGTH].expandtabs()[:MAX_LINE_LENGTH])


def _lines(field: str | bytes) -> Lines:
    # Only line ends are stripped, since a row of misses is all spaces.
    text = _text(field).strip("\r\n")
    return tuple(map(_line, _LINE_END.split(text, MAX_LINES)[:MAX_LINES])) if text else ()
