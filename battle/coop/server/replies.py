"""Every `Response` that we send, as a frame. docs/coop-protocol.md says why each field is set."""

from functools import lru_cache
from io import BytesIO

from google.protobuf import proto

from battle.coop.server import wording
from battle.rules.coop.game import CoopGame, Victory
from battle.rules.coop.standings import Standings
from battle.wire.fields import field, field_tag
from battle.wire.framing import frame
from battle.wire.generated.response_pb2 import Entry, Response

# With the longest names, a reply of this many entries is about 150 KB.
LEADER_ENTRIES = 1000
# The table that is sent as text has only as many rows as fit a terminal.
LEADER_TABLE_ROWS = 20

_INT32_MAX = 2**31 - 1
_TASK_TEXT_TAG = field_tag(Response, "task")


def greeting(name: str, pushes: bool, broadcast_port: int | None, news: Victory | None) -> bytes:
    message = wording.greeting(name, pushes, broadcast_port, news)
    return _framed(Response(responseType=Response.GREETING, message=message))


def bye(name: str) -> bytes:
    message = f"Goodbye, {name}!" if name else "Goodbye!"
    return _framed(Response(responseType=Response.BYE, message=message))


def dismissal(reason: str) -> bytes:
    """Send a client away. This is a BYE, since after an ERROR a client may connect again."""
    return _framed(Response(responseType=Response.BYE, message=reason, task=reason))


def notice(text: str) -> bytes:
    """Text for a client outside a game. A TASK would make it think that it is in one."""
    return _framed(Response(responseType=Response.GREETING, message=text))


def prefaced(reply: bytes, text: str) -> bytes:
    """The same reply, with `text` ahead of whatever a client may show of it."""
    response = proto.parse_length_prefixed(Response, BytesIO(reply))
    assert response is not None
    if response.HasField("message"):
        response.message = text + response.message
    if response.HasField("task"):
        response.task = text + response.task
    if response.responseType == Response.LEADER:
        response.image = text + response.image
    return _framed(response)


def error(message: str, hit: bool | None = None) -> bytes:
    return _framed(Response(responseType=Response.ERROR, message=message, task=message, hit=hit))


def task(game: CoopGame, news: str, lettered: bool, hit: bool | None) -> bytes:
    text = news + wording.prompt(game.hits, game.rows, game.columns, lettered)
    return frame(_task_but_for_its_text(game.image, hit) + field(_TASK_TEXT_TAG, text.encode()))


@lru_cache(maxsize=8)
def _task_but_for_its_text(image: str, hit: bool | None) -> bytes:
    """The encoded fields that a TASK has for every player.

    They are cached because building the message is a third of a request's work.
    """
    return Response(responseType=Response.TASK, image=image, hit=hit).SerializeToString()


def refusal_as_task(game: CoopGame | None, reason: str, lettered: bool) -> bytes:
    if game is None:
        return _framed(Response(responseType=Response.TASK, task=reason, hit=False))
    return task(game, reason + "\n", lettered, False)


@lru_cache(maxsize=8)
def won(victory: Victory, saved: bool, lettered: bool, hit: bool | None) -> bytes:
    text, image = wording.won(victory, saved, lettered), victory.game.image
    return _framed(
        Response(responseType=Response.WON, message=text, task=text, image=image, hit=hit)
    )


def leaders(standings: Standings, asker: str) -> bytes:
    records = standings.top(LEADER_ENTRIES, asker)
    table = standings.table(LEADER_TABLE_ROWS, asker)
    head = Response(responseType=Response.LEADER, message=table, image=table).SerializeToString()
    # Concatenated messages parse as one, so an entry is encoded only when it has changed.
    return frame(head + b"".join([_entry(each.name, each.wins, each.logins) for each in records]))


@lru_cache(maxsize=2 * LEADER_ENTRIES)
def _entry(name: str, wins: int, logins: int) -> bytes:
    entry = Entry(name=name, wins=min(wins, _INT32_MAX), logins=min(logins, _INT32_MAX))
    return Response(leader=[entry]).SerializeToString()


def _framed(response: Response) -> bytes:
    return frame(response.SerializeToString())
