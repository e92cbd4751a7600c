"""Browsers in the game of this process: what they ask of it, and what they are shown."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from itertools import islice

from twisted.internet.defer import Deferred

from battle.common.names import name_key
from battle.common.refusal import Refusal
from battle.common.saver import RETRY_SECONDS
from battle.common.timer import Timer
from battle.coop.browsers.interfaces import GuestSession, Tell
from battle.coop.server.host import CoopHost
from battle.coop.server.player import CoopPlayer
from battle.rules.coop.boards import SHIP_CELLS
from battle.rules.coop.game import HIDDEN, MISS, CoopGame, CoopShot, Victory
from battle.rules.coop.standings import CoopRecord
from battle.wire.client_messages import as_plain
from battle.wire.envelopes import Envelope, Plain
from battle.wire.generated import rooms_pb2 as pb
from battle.wire.squares import read_square, square_message

# A page has room for no more names than this.
MAX_NAMES_SHOWN = 50
# Thousands may join within a second, so joins and leaves are sent in batches this far apart.
PLAYER_LIST_SECONDS = 0.5

_AS_IN_DUELS = str.maketrans({HIDDEN: ".", MISS: "o", "\n": None})


class CoopTable:
    """The `CoopAudience` of all the guests: what they are sent is made once for all of them."""

    def __init__(self, coop: CoopHost) -> None:
        self.coop = coop
        self.guests: set[CoopGuest] = set()
        self._player_news = Timer(coop.clock, self._send_players)
        # Those who are looking at a win, until they leave or join the next game.
        self._winners: dict[CoopGuest, Victory] = {}
        self._awaiting_save: set[CoopGuest] = set()
        self._save_news = Timer(coop.clock, self._send_saved_wins)
        self._latest: tuple[Victory, bool, Envelope] | None = None
        coop.audiences.append(self)

    @property
    def players(self) -> int:
        return len(self.coop.players)

    @property
    def failing(self) -> bool:
        return self.coop.leaderboard.saver.failing

    def new_guest(self, session: GuestSession, tell: Tell, address: str | None) -> "CoopGuest":
        return CoopGuest(self, session, tell, address)

    async def leaders(self, season: int | None) -> list[CoopRecord]:
        return await self.coop.leaderboard.leaders(season)

    async def record_of(self, name: str) -> CoopRecord | None:
        return self.coop.leaderboard.standings.find_alike(name)

    def players_changed(self) -> None:
        self._player_news.keep_set(bool(self.guests), PLAYER_LIST_SECONDS)

    def snapshot(self, game: CoopGame, name: str, last_game: int) -> Envelope:
        view = _view(game, game.shots, self.coop.team.present) | {"snapshot": True, "you": name}
        if last_game and last_game != game.number:
            view["previous"] = self._no_win(last_game)
            victory = self.coop.victories.of_game(last_game)
        else:
            victory = self.coop.victories.untold(name)
        if victory is not None:
            self.coop.note_told(victory, name)
            view["previous"] = {
                "game": victory.game.number,
                "win": self._win(victory),
                "counted": name in victory.winners,
                "finisher": victory.game.shots[-1].shooter,
                "cancelled": False,
            }
        return Envelope({"coop": view})

    def cell_opened(self, game: CoopGame, shot: CoopShot, shooter: CoopPlayer) -> None:
        self._tell_guests(game, [shot])

    def game_rewritten(self, cancelled: int | None) -> None:
        self._latest = None
        if not cancelled:
            # A name has changed, so any win that guests are looking at is sent again.
            for guest, victory in list(self._winners.items()):
                self.tell_victory(guest, victory)
        if (game := self.coop.game) and self.guests:
            view = _view(game, game.shots, self.coop.team.present) | {"snapshot": True}
            if cancelled:
                view["previous"] = self._no_win(cancelled)
            self._tell_all(view)

    def add(self, guest: "CoopGuest") -> None:
        self.remove(guest)
        self.guests.add(guest)

    def remove(self, guest: "CoopGuest") -> None:
        self._winners.pop(guest, None)
        self._awaiting_save.discard(guest)
        self.guests.discard(guest)

    def tell_victory(self, guest: "CoopGuest", victory: Victory) -> None:
        """Show the guest a win. It is sent again once it is saved, and whenever a name in it
        changes.
        """
        win = self._win(victory)
        if not self._latest or self._latest[:2] != (victory, win["saved"]):
            view = _view(victory.game, victory.game.shots, victory.winners)
            news = Envelope({"coop": view | {"snapshot": True, "win": win}})
            self._latest = victory, win["saved"], news
        guest.tell(self._latest[2])
        self._winners[guest] = victory
        if not win["saved"]:
            self._awaiting_save.add(guest)
            self._save_news.keep_set(True, RETRY_SECONDS)

    def _send_saved_wins(self) -> None:
        for guest in list(self._awaiting_save):
            if self.coop.victories.is_saved(victory := self._winners[guest]):
                self._awaiting_save.remove(guest)
                self.tell_victory(guest, victory)
        self._save_news.keep_set(bool(self._awaiting_save), RETRY_SECONDS)

    def _no_win(self, game: int) -> Plain:
        cancelled = game in self.coop.cancelled
        return {"game": game, "counted": False, "finisher": "", "cancelled": cancelled}

    def _win(self, victory: Victory) -> Plain:
        return {"points": victory.game.points, "saved": self.coop.victories.is_saved(victory)}

    def _send_players(self) -> None:
        if self.coop.game:
            self._tell_guests(self.coop.game, [])

    def _tell_guests(self, game: CoopGame, shots: list[CoopShot]) -> None:
        if self.guests:
            self._tell_all(_view(game, shots, self.coop.team.present))

    def _tell_all(self, view: Plain) -> None:
        news = Envelope({"coop": view})
        for guest in self.guests:
            guest.tell(news)


def _view(game: CoopGame, shots: Iterable[CoopShot], names: Collection[str]) -> Plain:
    return {
        "game": game.number,
        "board": game.image.translate(_AS_IN_DUELS),
        "columns": game.columns,
        "hitsLeft": SHIP_CELLS - game.hits,
        "names": [*islice(names, MAX_NAMES_SHOWN)],
        "players": len(names),
        "log": [
            {"name": shot.shooter, "square": square_message(shot.square), "hit": shot.hit}
            for shot in shots
        ],
        "snapshot": False,
        "you": "",
    }


class CoopGuest:
    """One connection's `Guest` for the web server, and its `CoopPlayer` for the game."""

    def __init__(
        self, table: CoopTable, session: GuestSession, tell: Tell, address: str | None
    ) -> None:
        self.name = ""
        self.tell = tell
        self._table = table
        self._session = session
        self._address = address
        self._name_in_rooms = ""
        self._win_heard: Deferred[None] | None = None

    @property
    def playing(self) -> bool:
        return self in self._table.coop.players

    def leave(self, *, on_purpose: bool = False) -> None:
        self._table.remove(self)
        self._table.coop.leave(self, on_purpose=on_purpose)

    def follow_rename(self) -> None:
        if self._name_in_rooms == self._session.player.name:
            return
        if self in self._table.guests:
            with suppress(Refusal):
                self._join()
        else:
            # Forget the old name, so that what the operator does to it later does not affect this
            # player.
            self.name = self._name_in_rooms = ""

    def follow_record(self, name: str) -> None:
        self.name = name
        if name_key(name) == name_key(self._session.player.name):
            self._name_in_rooms = self._session.player.name
        if self in self._table.guests:
            self._join()

    def game_replaced(self, game: CoopGame) -> None:
        """All the guests are told together, by `CoopTable.game_rewritten`."""

    def game_ended(self) -> None:
        self._table.remove(self)
        self._win_heard = Deferred()

    def game_won(self, victory: Victory) -> None:
        if not self._session.closed:
            self._table.tell_victory(self, victory)
            self._table.coop.note_told(victory, self.name)
        heard, self._win_heard = self._win_heard, None
        if heard is not None:
            heard.callback(None)

    async def _hear_any_win(self) -> None:
        if self._win_heard is not None:
            await self._win_heard

    async def join(self, request: pb.JoinCoop) -> None:
        await self._hear_any_win()
        if request.off or self._session.closed:
            self.leave(on_purpose=request.off)
        else:
            self._join(request.last_game)

    def _join(self, last_game: int = 0) -> None:
        table, name = self._table, self._session.player.name
        if self._name_in_rooms != name:
            self.name = table.coop.log_in(name, self._address, self._session.player.id)
            self._name_in_rooms = name
        table.add(self)
        self.tell(table.snapshot(table.coop.join(self), self.name, last_game))

    async def fire(self, request: pb.CoopShot) -> None:
        await self._hear_any_win()
        self.follow_rename()
        table, game = self._table, self._table.coop.game
        if game is not None and self in table.guests and request.game != game.number:
            raise Refusal("stale_move", f"Co-op game {request.game} is not the one being played.")
        square = read_square(as_plain(request.square))
        if table.coop.fire(self, square) is None:
            raise Refusal("already_open", f"{square.label} is already open: choose another square.")
        await self._hear_any_win()
