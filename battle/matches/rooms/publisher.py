"""Who is shown a room's changes, and when. Each audience gets one view for a whole command."""

from twisted.internet.interfaces import IReactorTime

from battle.common.refusal import Refusal
from battle.common.timer import Timer
from battle.matches.rooms import commands as c
from battle.matches.rooms import views
from battle.matches.rooms.chat import ChatLine
from battle.matches.rooms.link import Audience
from battle.matches.rooms.match import Match
from battle.matches.rooms.room import Room
from battle.wire.envelopes import Envelope, Plain

# Anyone can toggle `ready`, or come and go as a spectator, a hundred times a second. So spectators
# are told of such changes at most this often, and so is everybody of the number of spectators.
MINOR_NEWS_SECONDS = 0.5

_SPECTATORS = None
_SEATS = (0, 1)
_EVERYBODY = (*_SEATS, _SPECTATORS)
_UPDATE_EVERYBODY = dict.fromkeys(_EVERYBODY, False)

_FAILED = Refusal("server_error", "The server could not save this room, and has closed it.")


class Publisher:
    def __init__(self, room: Room, clock: IReactorTime, audience: Audience) -> None:
        # True once its views must not be shown, since what they show will never be saved.
        self.withdrawn = False
        # True while the ratings in its views are still being worked out.
        self.unfinished = False
        self._room = room
        self._clock = clock
        self._audience = audience
        self._logged = len(room.match.log) if room.match else 0
        self._said: tuple[ChatLine, ...] = ()
        # The readers who are due a view, each with whether it must be a snapshot.
        self._due: dict[int | None, bool] = {}
        # Each reader's update for the latest move, for as long as nothing else has happened.
        self._after_move: dict[int | None, Plain] | None = None
        self._match_ended = False
        self._minor_news_for: set[int | None] = set()
        self._pause = Timer(clock, self._publish_minor_news)

    def seal(self, message: Plain) -> Envelope:
        return Envelope(message, self)

    def note_move(self) -> None:
        self._due = _UPDATE_EVERYBODY | self._due

    def before(self, event: c.Event, now: float) -> None:
        if isinstance(event, c.Sit):
            # A tournament's room opens with its first player already seated.
            for player in (*self._room.people, event.player):
                self._audience.seated(player)
        elif isinstance(event, c.Leave | c.Close):
            # Whoever is about to go first hears what has happened so far, such as their resigning.
            self.publish(now)

    def after(self, event: c.Event) -> None:
        self._after_move = None
        match event:
            case c.Began():
                self._logged = 0
                self._due = dict.fromkeys(_EVERYBODY, True)
            case c.TakeOver():
                self._due = dict.fromkeys(_EVERYBODY, True)
            case c.Ended():
                self._match_ended = True
                self.note_move()
            case c.Close(reason):
                self._due = {}
                self.dismiss(reason)
            case c.Watch() | c.Unwatch():
                self._minor_news_for.update(_EVERYBODY)
            case c.Mute(player):
                self._due[self._room.seat_of(player)] = True
            case c.Draft() | c.Halt(halted=True):
                pass
            case _:
                self._tell_seats(event)

    def _tell_seats(self, event: c.Event) -> None:
        room, whole = self._room, False
        match event:
            case c.Sit() | c.Rename():
                whole = True
            case c.Leave(player, reason):
                self._audience.show(player, Envelope(views.left(reason)))
                whole = not room.match
            case c.Say():
                self._said += room.chat[-1:]
        for seat in _SEATS:
            self._due[seat] = whole or self._due.get(seat, False)
        if room.spectators:
            self._minor_news_for.add(_SPECTATORS)

    def publish(self, now: float) -> None:
        room = self._room
        if self._due and self._after_move is not None and room.match:
            self._publish_move(self._after_move, room.match, now)
        elif not room.closed:
            self._publish_afresh(now)
        self._due.clear()
        self._said, self._logged = (), len(room.match.log) if room.match else 0

    def _publish_move(self, earlier: dict[int | None, Plain], match: Match, now: float) -> None:
        """Only the match differs from the last update, so the rest of that is used again."""
        progress = views.progress(match, self._room.halted, now, self._logged)
        for reader, view in earlier.items():
            self._show(
                reader, {"room": view | {"match": progress | match.play.view(reader, False)}}
            )

    def _show(self, reader: int | None, message: Plain) -> None:
        if reader is _SPECTATORS:
            self._audience.show_spectators(self._room.code, Envelope(message, self))
        else:
            self._audience.show(self._room.seats[reader].player, Envelope(message, self))

    def _publish_afresh(self, now: float) -> None:
        room, due = self._room, self._due
        if self._minor_news_for and not self._pause.is_set:
            self._pause.set(MINOR_NEWS_SECONDS)
            while self._minor_news_for:
                reader = self._minor_news_for.pop()
                # Until a match begins the seats may change hands, and only a snapshot has `terms`.
                due.setdefault(reader, reader is _SPECTATORS and not room.match)
        public: dict[bool, Plain] = {}
        shown: dict[int | None, Plain] = {}
        for reader, whole in due.items():
            if reader is _SPECTATORS:
                if not room.spectators:
                    continue
            elif reader >= len(room.seats) or not self._is_here(reader):
                continue
            if whole not in public:
                public[whole] = views.public_view(room, now, None if whole else self._logged)
            message = views.room_message(room, reader, public[whole], self._said)
            shown[reader] = message["room"] | {"match": None}
            self._show(reader, message)
        # While somebody is away, the view counts down to their forfeit.
        settled = room.running and not (room.away or self._said or self._minor_news_for)
        self._after_move = shown if settled and due == _UPDATE_EVERYBODY else None
        if self._match_ended:
            self._match_ended = False
            self._audience.match_ended(room.people)

    def dismiss(self, reason: str | None) -> None:
        room = self._room
        if reason:
            farewells = [Envelope.refusing(_FAILED)] if reason == "failed" else []
            for farewell in (*farewells, Envelope(views.left(reason))):
                for player in room.people:
                    self._audience.show(player, farewell)
                self._audience.show_spectators(room.code, farewell)
        self._audience.dismiss_spectators(room.code)

    def stop(self) -> None:
        self._pause.close()

    def _is_here(self, reader: int) -> bool:
        seat = self._room.seats[reader]
        return not (seat.bot or seat.left or seat.player in self._room.away)

    def _publish_minor_news(self) -> None:
        if self._minor_news_for:
            self.publish(self._clock.seconds())
