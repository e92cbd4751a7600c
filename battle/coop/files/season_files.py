"""The co-op leaderboards of past seasons: each is leaderboard.json as it was, under a new name.

A season ends when the database says so. leaderboard.json holds the number of seasons that ended
before it, so one that a crash left behind is known, and is archived at the next start.
"""

from functools import partial
from pathlib import Path

from twisted.internet.defer import Deferred, succeed

from battle.common.side_thread import InThread
from battle.coop.files.leaderboard_file import (
    FILE_NAME,
    read_leaderboard,
    read_leaders,
    rename_in_file,
)
from battle.rules.coop.standings import CoopRecord, Standings

# The number of leaders on a web page, for any game and any season.
LEADERS_SHOWN = 100


def season_path(directory: Path, number: int | str) -> Path:
    return directory / f"leaderboard.season-{number}.json"


def season_paths(directory: Path) -> list[Path]:
    return list(directory.glob(season_path(directory, "*").name))


def read_standings(directory: Path, season: int | None, seasons_ended: int) -> Standings:
    """The standings of a past season, or of the present one if `season` is None.

    They are as the server would have them after its next start, which finishes any archiving that a
    crash cut short.
    """
    if season is not None and (archive := season_path(directory, season)).exists():
        return Standings(read_leaderboard(archive).records)
    saved = read_leaderboard(directory / FILE_NAME)
    left_behind = is_left_behind(directory, saved.seasons, seasons_ended)
    belongs_to = saved.seasons + 1 if left_behind else None
    return Standings(saved.records if season == belongs_to else ())


def is_left_behind(directory: Path, seasons_before: int, seasons_ended: int) -> bool:
    archive = season_path(directory, seasons_before + 1)
    return seasons_before < seasons_ended and not archive.exists()


class PastSeasons:
    """The server's access to past seasons' files, all done on the thread that writes them."""

    def __init__(self, in_thread: InThread, directory: Path) -> None:
        self._in_thread = in_thread
        self._directory = directory
        # The leaders are cached, since anybody may ask for them and an unranked file is read whole.
        self._leaders: dict[int, list[CoopRecord]] = {}
        self._players: dict[Path, tuple[int, dict[str, str]]] = {}

    def leaders(self, season: int) -> Deferred[list[CoopRecord]]:
        if (known := self._leaders.get(season)) is not None:
            return succeed(known)
        return self._in_thread(partial(self._read_leaders, season))

    def only_players(self) -> Deferred[list[dict[str, str]]]:
        """For each season, the `CoopRecord.only_player` of each of its names."""
        return self._in_thread(lambda: list(map(self._only_players, season_paths(self._directory))))

    def rename(self, old: str, new: str | None) -> Deferred[None]:
        """Change the name in every past season, or erase it if `new` is None."""
        return self._in_thread(partial(self._rename, old, new))

    def _read_leaders(self, season: int) -> list[CoopRecord]:
        path = season_path(self._directory, season)
        if season not in self._leaders and path.exists():
            self._leaders[season] = read_leaders(path, LEADERS_SHOWN)
        return self._leaders.get(season, [])

    def _only_players(self, path: Path) -> dict[str, str]:
        if path not in self._players or self._players[path][0] != path.stat().st_mtime_ns:
            self._remember(path, read_leaderboard(path).records)
        return self._players[path][1]

    def _remember(self, path: Path, records: list[CoopRecord]) -> None:
        players = {each.name: each.only_player for each in records}
        self._players[path] = path.stat().st_mtime_ns, players

    def _rename(self, old: str, new: str | None) -> None:
        for path in season_paths(self._directory):
            if old in self._only_players(path):
                self._leaders.clear()
                self._remember(path, rename_in_file(path, old, new))
