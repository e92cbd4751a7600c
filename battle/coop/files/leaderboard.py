"""The standings, kept on disk as they change."""

import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime

from battle.common.clock import WallTime
from battle.common.dates import iso_date
from battle.common.names import clean_name, well_formed_name
from battle.common.saver import Saver
from battle.common.side_thread import InThread
from battle.coop.files.leaderboard_file import (
    FILE_NAME,
    encode_record,
    read_leaderboard,
    write_records,
)
from battle.coop.files.season_files import (
    LEADERS_SHOWN,
    PastSeasons,
    is_left_behind,
    season_path,
    season_paths,
)
from battle.rules.coop.standings import CoopRecord, Standings

# A login is promised to be on disk within a second. This leaves half of that for the write.
LOGIN_SAVE_SECONDS = 0.5
# Every save rewrites the whole file, so mere logins wait longer as it grows, to spare the disk.
LOGIN_SAVE_BYTES_PER_SECOND = 500_000
_RECORDS_BETWEEN_RESTS, _REST_SECONDS = 200, 0.0001


class Leaderboard:
    def __init__(
        self,
        clock: IReactorTime,
        wall_time: WallTime,
        in_thread: InThread,
        directory: Path,
        max_names: int,
    ) -> None:
        self._wall_time = wall_time
        self._in_thread = in_thread
        self._path = directory / FILE_NAME
        self._max_names = max_names
        records, self.last_game, self.seasons = read_leaderboard(self._path)
        if not self._path.exists() and (archives := season_paths(directory)):
            # The server crashed after archiving a season and before writing the new file, so the
            # last counted game is in the newest archive.
            latest = max(archives, key=lambda path: (len(path.name), path.name))
            self.last_game = read_leaderboard(latest).last_game
        # If set, this archives the season that has just ended. It must succeed before any other
        # write.
        self._archive: Callable[[], None] | None = None
        self.standings = Standings(records)
        self.past = PastSeasons(in_thread, directory)
        # Each record's encoded line is kept, since encoding 100,000 names at every save would hold
        # the GIL for a quarter of a second.
        self._lines = {record: encode_record(record) for record in records}
        self._file_bytes = sum(map(len, self._lines.values()))
        self.saver = Saver(clock, self._path, self._write, LOGIN_SAVE_SECONDS)

    def spelling_of(self, given: str | bytes) -> str:
        """The name that a login as `given` is counted under, which may be a new one."""
        if isinstance(given, str) and self.standings.find(given):
            return given  # Most logins use a known name, which needs no cleaning.
        # A stored name stays reachable, even if it would be tidied or refused as a new one.
        if record := self.standings.find(well_formed_name(given)):
            return record.name
        name = clean_name(given)
        record = self.standings.find_alike(name)
        return record.name if record else name

    def count_login(self, given: str | bytes, player: str = "") -> str:
        """Count a login and return the name that it was counted under.

        `player` is the id of a browser player or a student, and is empty for anybody else.
        """
        name = self.spelling_of(given)
        if len(self.standings) >= self._max_names and self.standings.find(name) is None:
            self._file_bytes -= len(self._lines.pop(self.standings.make_room()))
        self._encode(self.standings.count_login(name, self._now(), player))
        self.saver.note_change(
            within=max(LOGIN_SAVE_SECONDS, self._file_bytes / LOGIN_SAVE_BYTES_PER_SECOND)
        )
        return name

    def count_win(self, names: Iterable[str], points: int, game: int = 0) -> None:
        """`game` is saved with the wins, so that after a crash none is counted twice."""
        self.last_game = max(self.last_game, game)
        now = self._now()
        for name in names:
            self._encode(self.standings.count_win(name, points, now))
        self.saver.note_change()

    async def leaders(self, season: int | None) -> list[CoopRecord]:
        if season is None:
            return self.standings.top(LEADERS_SHOWN)
        return await self.past.leaders(season)

    async def names_only_of(self, player: str) -> set[str]:
        """The names that this browser player alone has played under, in this season or any."""
        seasons = await self.past.only_players()
        own = {name for season in seasons for name, only in season.items() if only == player}
        own.update(each.name for each in self.standings if each.only_player == player)
        return {
            name
            for name in own
            if all(season.get(name, player) == player for season in seasons)
            and ((record := self.standings.find(name)) is None or record.only_player == player)
        }

    def rename(self, old: str, new: str | None) -> None:
        """Move a record to a new name, or erase it if `new` is None."""
        if record := self.standings.find(old):
            self._file_bytes -= len(self._lines.pop(record))
            if heir := self.standings.rename(record, new):
                self._encode(heir)
            self.saver.note_change()

    def follow_seasons(self, ended: int) -> None:
        """Archive the standings and start afresh, if the database has ended their season."""
        if self._archive is None and is_left_behind(self._path.parent, self.seasons, ended):
            ending = list(self.standings), self._lines, self.last_game, self.seasons
            self._archive = partial(_archive, self._path, *ending)
            self.standings, self._lines, self._file_bytes = Standings(), {}, 0
        if ended > self.seasons:
            self.seasons = ended
            self.saver.note_change()

    def _now(self) -> str:
        return iso_date(int(self._wall_time()))

    def _encode(self, record: CoopRecord) -> None:
        line = encode_record(record)
        self._file_bytes += len(line) - len(self._lines.get(record, b""))
        self._lines[record] = line

    def _write(self) -> Deferred[None]:
        lines, archive = list(self._lines.values()), self._archive
        write = partial(write_records, self._path, lines, self.last_game, self.seasons)
        if archive is None:
            return self._in_thread(write)

        def archived(_: None) -> Deferred[None]:
            self._archive = None
            return self._in_thread(write)

        return self._in_thread(archive).addCallback(archived)


def _archive(
    path: Path,
    ranking: list[CoopRecord],
    lines: dict[CoopRecord, bytes],
    last_game: int,
    seasons: int,
) -> None:
    """Write the final standings, then rename the file to the season's name.

    With a rename, a crash can never leave the standings in both files, or in neither.
    """
    in_order = (lines[ranking[place]] for place in _range_with_rests(len(ranking)))
    write_records(path, in_order, last_game, seasons, ranked=True)
    path.replace(season_path(path.parent, seasons + 1))
    # Freeing 100,000 records in one go would hold the GIL for tens of ms. Once the ranking is
    # cleared, only `lines` holds them, so they can be freed a few at a time.
    ranking.clear()
    for _ in _range_with_rests(len(lines)):
        lines.popitem()


def _range_with_rests(count: int) -> Iterator[int]:
    """Count in a thread, and let go of the GIL often.

    A move gives up the GIL at each system call, and each time it must wait for a busy thread.
    """
    for number in range(count):
        if number % _RECORDS_BETWEEN_RESTS == 0:
            time.sleep(_REST_SECONDS)
        yield number
