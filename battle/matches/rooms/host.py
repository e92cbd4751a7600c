"""Runs one room: puts commands through its transitions, saves what happened, and shows it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import Protocol

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger

from battle.common.clock import WallTime
from battle.common.timer import Timer
from battle.database.interfaces import Appearance, Fenced, SavedMatch, SavedMove
from battle.database.store import Store
from battle.matches.rooms import commands as c
from battle.matches.rooms import transitions, views
from battle.matches.rooms.bot_player import BotPlayer
from battle.matches.rooms.directory import Register, summarize
from battle.matches.rooms.link import Audience
from battle.matches.rooms.publisher import Publisher
from battle.matches.rooms.room import BOT, Now, Room
from battle.wire.envelopes import Envelope, Plain

# These change nothing that is saved.
_FLEETING = (c.Arrive, c.Depart, c.Draft, c.Watch, c.Unwatch, c.Halt, c.TakeOver)
# A built-in bot always has this seat.
_BOT_SEAT = 1

_log = Logger()


@dataclass
class RoomTotals:
    moves: int = 0
    matches: int = 0
    failures: int = 0


class Tenure(Protocol):
    """What hosts report in a cluster, where a room can pass from one node to another."""

    def reseated(self, host: "RoomHost") -> None:
        """Somebody has taken or left a seat in the room."""

    def fenced(self, host: "RoomHost") -> None:
        """The room has another owner, who will go on with its players."""


@dataclass(frozen=True)
class Hosting:
    """What all the hosts in one process work with."""

    clock: IReactorTime
    wall_time: WallTime
    rng: Random
    store: Store
    register: Register
    audience: Audience
    tenure: Tenure | None
    totals: RoomTotals


class RoomHost:
    def __init__(
        self, hosting: Hosting, room: Room, epoch: int, on_close: Callable[[str], object]
    ) -> None:
        self.room = room
        self._hosting = hosting
        self.epoch = epoch
        self._on_close = on_close
        self._publisher = Publisher(room, hosting.clock, hosting.audience)
        self._timer = Timer(hosting.clock, self._tick)
        self._tick_at: float | None = None
        self._bot: BotPlayer | None = None
        self._seated: list[str] = []
        self.stopped = False
        self._plan(hosting.clock.seconds())

    def handle(self, command: c.Command) -> Envelope | None:
        hosting, room = self._hosting, self.room
        now = Now(hosting.clock.seconds(), hosting.wall_time())
        events = transitions.decide(room, command, now, hosting.rng)
        if not events:
            return self._answer(command, now.seconds, changed=False)
        while events:
            for event in events:
                if type(event) is c.Played:
                    self._play(event, now)
                else:
                    self._happen(event, now)
            events = transitions.follow_up(room, now, hosting.rng)
        self._publisher.publish(now.seconds)
        if room.closed:
            self._let_go()
            return None
        if type(command) is c.Move:
            # No clock runs until the move is saved, and `_saved` plans what is to happen then.
            if self._bot:
                self._bot.consider(None)
            return None
        self._plan(now.seconds)
        return self._answer(command, now.seconds, changed=True)

    def snapshot(self, player: str | None) -> Envelope:
        """The whole room as this player sees it or, with None, as spectators do."""
        seat = self.room.seat_of(player) if player else None
        return self._publisher.seal(views.snapshot(self.room, seat, self._hosting.clock.seconds()))

    def withdraw(self) -> None:
        """Drop the room's views that still wait for a commit."""
        self._publisher.withdrawn = True

    def give_up(self) -> None:
        """Stop running the room, and tell nobody."""
        transitions.apply(self.room, c.Close(None), self._hosting.clock.seconds())
        self.stop()
        self._on_close(self.room.code)

    def write_failed(self, error: Exception) -> None:
        self.withdraw()
        code, hosting = self.room.code, self._hosting
        if isinstance(error, Fenced):
            _log.warn("Room {code} has another owner, so this server lets it go.", code=code)
        else:
            _log.error(
                "Closing room {code}, which cannot be saved: {error!r}", code=code, error=error
            )
            hosting.totals.failures += 1
            hosting.store.write(None, hosting.store.rooms.delete, code, self.epoch)
        if self.room.closed:
            return
        if hosting.tenure and isinstance(error, Fenced):
            hosting.tenure.fenced(self)
        else:
            self._publisher.dismiss("failed")
            self._let_go()

    def stop(self) -> None:
        self.stopped = True
        self._timer.close()
        self._publisher.stop()
        if self._bot:
            self._bot.stop()
            self._bot = None

    def _play(self, played: c.Played, now: Now) -> None:
        room, match, store = self.room, self.room.match, self._hosting.store
        assert match
        move = SavedMove(room.code, self.epoch, match.id, match.state, played.seat, played.event)
        transitions.apply(room, played, now.seconds)
        store.add(self, move)
        store.when_saved(partial(self._saved, now.seconds))
        self._hosting.totals.moves += 1
        self._publisher.note_move()

    def _happen(self, event: c.Event, now: Now) -> None:
        hosting, room, store = self._hosting, self.room, self._hosting.store
        self._publisher.before(event, now.seconds)
        transitions.apply(room, event, now.seconds)
        if isinstance(event, c.Close):
            store.write(self, store.rooms.delete, room.code, self.epoch)
        elif not isinstance(event, _FLEETING):
            match = SavedMatch(room.match.id, room.match.setup) if room.match else None
            store.write(self, store.rooms.save, room.code, self.epoch, room.saved_state(), match)
        if room.fixture and room.match and isinstance(event, c.Began | c.Ended):
            game = (room.fixture, room.code, room.match.id, room.match.result, now.date)
            store.write(self, store.tournaments.record_game, *game)
        if isinstance(event, c.Began):
            store.when_saved(partial(self._saved, now.seconds))
        elif isinstance(event, c.Ended):
            self._record_match(now.date)
        hosting.register.update(summarize(room, room.names, room.away, room.spectators))
        self._publisher.after(event)
        if hosting.tenure and not room.closed and room.people != self._seated:
            self._seated = room.people
            hosting.tenure.reseated(self)

    def _saved(self, happened_at: float) -> None:
        if not self.stopped:
            now = self._hosting.clock.seconds()
            transitions.apply(self.room, c.Saved(happened_at), now)
            self._plan(now)

    def _record_match(self, date: float) -> None:
        match, store = self.room.match, self._hosting.store
        assert match
        appearances = [
            Appearance(seat.player, index, match.record(index))
            for index, seat in enumerate(self.room.seats)
            if seat.has_person
        ]
        self._hosting.totals.matches += 1
        saved, rated = match.as_saved(date), match.rated
        if not rated or rated["unrated"]:
            store.write(self, store.accounts.record_match, saved, appearances)
            return
        # The new ratings are worked out in the transaction. Every view of the result holds the one
        # `rated` dict and waits for that commit, so filling the dict in first completes them all.
        kept: Plain = {}

        def record() -> None:
            kept.update(store.accounts.record_match(saved, appearances, match.game.name)["rating"])

        def fill_in() -> None:
            rated.update(kept)
            self._publisher.unfinished = False

        self._publisher.unfinished = True
        store.write(self, record)
        store.when_saved(fill_in)

    def _answer(self, command: c.Command, now: float, changed: bool) -> Envelope | None:
        room = self.room
        seat = room.seat_of(command.player) if isinstance(command, c.ByPlayer) else None
        if isinstance(command, c.Suggest) and room.match and seat is not None:
            move = room.match.play.suggest(seat, self._hosting.rng)
            return self._publisher.seal({"suggestion": move | {"state": room.match.state}})
        if isinstance(command, c.Arrive | c.Watch) or (seat is not None and not changed):
            return self._publisher.seal(views.snapshot(room, seat, now))
        return None

    def _plan(self, now: float) -> None:
        """Set the timer for the room's next deadline, and have its bot think if it is to move.

        The timer is only ever brought forward. Most moves postpone the deadline, and one early Tick
        costs less than moving the timer for each.
        """
        room = self.room
        due = transitions.deadline(room)
        if due is not None and (self._tick_at is None or due < self._tick_at):
            self._tick_at = due
            self._timer.set(max(0.0, due - now))
        if room.match and room.has_bot:
            match = room.match
            self._bot = self._bot or BotPlayer(self._hosting.clock, self._think, self._move_bot)
            its_turn = not room.paused and _BOT_SEAT in match.turn.seats
            self._bot.consider(match.state if its_turn else None)

    def _tick(self) -> None:
        self._tick_at = None
        if self._hosting.store.stalled and not self.room.unsaved:
            # A player's hello, or a request that their move is queued behind, may be waiting too.
            self.handle(c.Halt(True))
            self._hosting.store.when_saved(self._resume)
            return
        self.handle(c.Tick())
        if not self.room.closed:
            self._plan(self._hosting.clock.seconds())

    def _resume(self) -> None:
        if not self.stopped:
            self.handle(c.Halt(self._hosting.store.failing))

    def _think(self) -> Deferred[Plain]:
        room, match = self.room, self.room.match
        assert match
        view = views.progress(match, room.paused, self._hosting.clock.seconds(), len(match.log))
        view |= match.play.view(_BOT_SEAT, False)
        return room.game.bot_move(view, _BOT_SEAT, room.seats[_BOT_SEAT].bot)

    def _move_bot(self, move: Plain) -> None:
        self.handle(c.Move(BOT, move))

    def _let_go(self) -> None:
        self.give_up()
        self._hosting.register.remove(self.room.code)
