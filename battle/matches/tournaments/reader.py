"""A cache of tournaments and their views, so each is read and drawn once however many ask."""

from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from twisted.internet.interfaces import IReactorTime

from battle.common.clock import WallTime
from battle.common.lock import LoopingLock
from battle.database.store import Store
from battle.database.tournaments import UNFINISHED, SavedTournament
from battle.matches.tournaments import progress, views
from battle.matches.tournaments.changes import entrant_of, no_such_tournament, was_removed
from battle.wire.envelopes import Plain

# An entrant's new rating from a match elsewhere raises no tournament's version, so a reading is
# dropped after this long.
KEPT_SECONDS = 5


@dataclass
class Reading:
    tournament: SavedTournament
    read_at: float
    # Who was away, and what held the round, when the view was drawn.
    drawn_for: tuple[set[int], progress.Hold] | None = None
    view: Plain = field(default_factory=dict)

    @cached_property
    def all_games(self) -> list[Plain]:
        return views.games_view(self.tournament, 1)


class Reader:
    def __init__(
        self,
        clock: IReactorTime,
        wall_time: WallTime,
        store: Store,
        is_connected: Callable[[str], bool],
    ) -> None:
        self._clock = clock
        self._wall_time = wall_time
        self._store = store
        self._is_connected = is_connected
        # Oldest first.
        self._kept: OrderedDict[str, Reading] = OrderedDict()
        # After a restart all its players ask at once, and one load must do for them all.
        self._loading = LoopingLock()

    async def versions(self, codes: list[str]) -> dict[str, int]:
        return await self._store.read(self._store.tournaments.versions, codes)

    async def latest(self, code: str) -> Reading:
        if version := (await self.versions([code])).get(code):
            return await self.at_least(code, version)
        raise no_such_tournament()

    async def at_least(self, code: str, version: int) -> Reading:
        if reading := self._kept_since(code, version):
            return reading
        async with self._loading:
            return self._kept_since(code, version) or await self._load(code)

    def shared_view(self, reading: Reading) -> Plain:
        """What is the same for every reader, and from one moment to the next."""
        tournament = reading.tournament
        unfinished = tournament.phase in UNFINISHED
        away = progress.away_from(tournament, self._is_connected) if unfinished else set()
        hold = progress.hold(tournament, away, self._wall_time())
        if (away, hold) != reading.drawn_for:
            reading.drawn_for = away, hold
            reading.view = views.heading(tournament) | {
                "waitsFor": hold,
                "standings": views.standings_view(tournament, away),
                "games": views.games_view(tournament, tournament.round),
            }
        return reading.view

    def own_part(self, reading: Reading, player: str) -> Plain:
        """What goes with the shared view, for this reader and now."""
        tournament = reading.tournament
        part: Plain = {
            "breakLeftMs": views.break_left_ms(tournament, self._wall_time()),
            "yours": player == tournament.organiser,
            "removed": was_removed(tournament, player),
        }
        if entrant := entrant_of(tournament, player):
            part["you"] = entrant.number
        return part

    def _kept_since(self, code: str, version: int) -> Reading | None:
        kept, now = self._kept, self._clock.seconds()
        while kept and next(iter(kept.values())).read_at <= now - KEPT_SECONDS:
            kept.popitem(last=False)
        return kept[code] if code in kept and kept[code].tournament.version >= version else None

    async def _load(self, code: str) -> Reading:
        tournament = await self._store.read(self._store.tournaments.load, code)
        if tournament is None:
            raise no_such_tournament()
        reading = self._kept[code] = Reading(tournament, self._clock.seconds())
        self._kept.move_to_end(code)
        return reading
