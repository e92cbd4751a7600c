"""`leaderboard.json`: its format, and replacing it without ever leaving half a file."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from json.encoder import encode_basestring as _quote
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple

from battle.common.names import normal_name
from battle.common.refusal import Refusal
from battle.common.text import UNSAFE_CHARACTER, decode_text
from battle.common.whole_file import replace_file
from battle.rules.coop.standings import CoopRecord, Standings, standing_of

FILE_NAME = "leaderboard.json"
# Version 1 is the same but for "only_player", which a record may leave out in either.
VERSION = 2
# Lines are joined in batches, because joining holds the GIL even in a thread. A batch takes about
# 0.2 ms.
LINES_PER_WRITE = 4096

_RANKED = b'"ranked": true, '
_FIELD_TYPES = {"name": str, "wins": int, "points": int, "logins": int, "seen": str}
_WITH_PLAYER = {*_FIELD_TYPES, "only_player"}


class SavedLeaderboard(NamedTuple):
    records: list[CoopRecord]
    # The number of the last game whose win the records include.
    last_game: int = 0
    # How many seasons ended before this one began.
    seasons: int = 0


def encode_record(record: CoopRecord) -> bytes:
    player = record.only_player and f', "only_player": {_quote(record.only_player)}'
    return (
        f'\n{{"name": {_quote(record.name)}, "wins": {record.wins}, "points": {record.points}, '
        f'"logins": {record.logins}, "seen": {_quote(record.seen)}{player}}}'
    ).encode()


def write_records(
    path: Path, lines: Iterable[bytes], last_game: int = 0, seasons: int = 0, ranked: bool = False
) -> None:
    """`ranked` says that the lines are in order, best first."""
    replace_file(path, _chunks(lines, last_game, seasons, ranked))


def _chunks(lines: Iterable[bytes], last_game: int, seasons: int, ranked: bool) -> Iterator[bytes]:
    game = b'"last_game": %d, ' % last_game if last_game else b""
    ended = b'"seasons": %d, ' % seasons if seasons else b""
    yield b'{"version": %d, %b%b%b"players": [' % (VERSION, game, ended, _RANKED * ranked)
    rest, comma = iter(lines), b""
    while chunk := b",".join(islice(rest, LINES_PER_WRITE)):
        yield comma
        yield chunk
        comma = b","
    yield b"\n]}\n"


def rename_in_file(path: Path, old: str, new: str | None) -> list[CoopRecord]:
    """As `Standings.rename`, in a file that the server does not keep in memory.

    Gives the records that the file then has.
    """
    records, last_game, seasons = read_leaderboard(path)
    # Indexing every name would take as long again as reading them, so only these two are.
    affected = Standings(each for each in records if each.name in (old, new))
    if record := affected.find(old):
        affected.rename(record, new)
        others = (each for each in records if each.name not in (old, new))
        records = sorted([*others, *affected], key=standing_of)
        write_records(path, list(map(encode_record, records)), last_game, seasons, ranked=True)
    return records


def read_leaders(path: Path, count: int) -> list[CoopRecord]:
    """Reading 100,000 names takes half a second, so of a ranked file only the top is read."""
    with suppress(OSError, ValueError), path.open("rb") as file:
        opening, *top = islice(file, count + 1)
        if opening.endswith(_RANKED + b'"players": [\n') and file.readline():
            players = json.loads(b"[%b]" % b"".join(top).rstrip(b",\n"), object_hook=_record)
            if len(players) == count and not _fault_among(players):
                return list(players)
    return Standings(read_leaderboard(path).records).top(count)


def read_leaderboard(path: Path) -> SavedLeaderboard:
    """No file means no players yet. A file that we cannot read whole is refused."""
    try:
        document = json.loads(decode_text(path.read_bytes()).strip() or "null", object_hook=_record)
    except FileNotFoundError:
        return SavedLeaderboard([])
    except OSError as error:
        raise Refusal("bad_leaderboard", f"Cannot read {path}: {error.strerror}.") from None
    except (Refusal, ValueError, RecursionError) as error:
        raise _damaged(path, str(error).rstrip(".")) from None
    players = _players_of(document, path)
    if _fault_among(players):
        faults = enumerate((_fault_among([player]) for player in players), start=1)
        raise _damaged(path, next(f"player {number} {fault}" for number, fault in faults if fault))
    for player in players:
        # After an edit by hand, a name must still be the one that its player logs in with.
        player.name = normal_name(player.name)
    for name, times in Counter(player.name for player in players).most_common(1):
        if times > 1:
            raise _damaged(path, f"{name!r} is listed twice")
    counts = {key: document.get(key, 0) for key in ("last_game", "seasons")}
    for key, count in counts.items():
        if type(count) is not int or count < 0:
            raise _damaged(path, f'it has a bad "{key}"')
    return SavedLeaderboard(players, **counts)


def _record(fields: dict[str, Any]) -> object:
    """The hook for `json.loads`: a player's object becomes a CoopRecord, and others are kept."""
    if fields.keys() == _FIELD_TYPES.keys() or (
        fields.keys() == _WITH_PLAYER and isinstance(fields["only_player"], str)
    ):
        return CoopRecord(**fields)
    return fields


def _players_of(document: Any, path: Path) -> list[Any]:
    match document:
        case None:
            raise _damaged(path, "it is empty")
        case {"version": int(version)} if version > VERSION:
            raise Refusal(
                "bad_leaderboard",
                f"{path} has format version {version}, from a newer release; this one reads "
                f"version {VERSION}. Upgrade Battleship, or restore an older backup of the file.",
            )
        case {"version": version, "players": list(players)} if version in (1, VERSION):
            return players
    raise _damaged(path, 'it lacks a known "version" or a list of "players"')


def _fault_among(players: list[Any]) -> str | None:
    """Checks a field at a time, which is several times faster than a player at a time."""
    if set(map(type, players)) - {CoopRecord}:
        return f"does not have exactly the fields {', '.join(_FIELD_TYPES)}"
    for field, kind in _FIELD_TYPES.items():
        values = list(map(attrgetter(field), players))
        if not (set(map(type, values)) <= {kind} and _are_plausible(values, kind)):
            return f'has a bad "{field}"'
    return None


def _are_plausible(values: list[Any], kind: type) -> bool:
    if kind is int:
        return not values or bool(min(values) >= 0)
    return all(map(str.strip, values)) and not UNSAFE_CHARACTER.search("".join(values))


def _damaged(path: Path, reason: str) -> Refusal:
    return Refusal(
        "bad_leaderboard",
        f"{path} is damaged: {reason}. It has not been changed. Mend it, restore it from a "
        "backup, or move it away to start with an empty leaderboard.",
    )
