"""What each request on one TCP connection means, and what it is answered."""

from __future__ import annotations

from typing import TYPE_CHECKING

from google.protobuf.message import DecodeError
from google.protobuf.unknown_fields import UnknownFieldSet

from battle.coop import replies, wording
from battle.coop.limits import MAX_ERRORS_BEFORE_GREETING, REPEATS_BEFORE_TASK
from battle.coop.player import Victory
from battle.rules.coop import CoopGame, OffBoard, Shot
from battle.rules.refusal import Refusal
from battle.rules.squares import Square
from battle.wire.coop import ASK_FOR_PUSHES
from battle.wire.generated.request_pb2 import Request

if TYPE_CHECKING:
    from battle.coop.connection import CoopConnection
    from battle.coop.factory import CoopFactory

_ROWCOL = Request.ROWCOL
_parse_request = Request.FromString


class Conversation:
    """A `Player` who speaks the fixed protocol."""

    def __init__(self, coop: CoopFactory, connection: CoopConnection, pushes: bool) -> None:
        self.name = ""
        self._coop = coop
        self._connection = connection
        self._send = connection.outbox.send
        self._pushes = pushes
        self._lettered = False
        self._game: CoopGame | None = None
        self._shots_heard = 0
        self._awaits_shot_reply = False
        self._unheard_victory: Victory | None = None
        self._name_refusal = ""
        self._errors_before_greeting = 0
        self._refused_shot: tuple[int | None, int | None] | None = None
        self._refusals_in_a_row = 0

    def request_received(self, body: bytes) -> None:
        # A fresh message each time: one that is reused never gives its memory back.
        try:
            request = _parse_request(body)
        except DecodeError:
            self._refused_shot = None
            self._refuse("These bytes are not a protobuf Request.")
            return
        if request.operationType == _ROWCOL:
            self._shot_received(request)
            return
        self._refused_shot = None
        try:
            self._menu_request_received(request)
        except Refusal as refusal:
            self._refuse(refusal.message)

    def teammate_fired(self, game: CoopGame, shot: Shot) -> None:
        if self._pushes:
            self._shots_heard += 1
            self._send(replies.push(game, self._shots_heard, self._lettered))

    def game_ended(self) -> None:
        self._game = None
        self._connection.hold_frames()

    def game_won(self, victory: Victory) -> None:
        if self._awaits_shot_reply:
            self._awaits_shot_reply = False
            self._send(replies.won(victory, self._lettered, True))
        elif self._pushes:
            self._send(replies.won(victory, self._lettered, None))
        else:
            self._unheard_victory = victory
        self._connection.release_frames()

    def _menu_request_received(self, request: Request) -> None:
        operation = request.operationType
        if operation == Request.NAME:
            _require_meant_as_name(request)
            self._log_in(request)
        elif operation == Request.QUIT:
            self._send(replies.bye(self.name))
            self._connection.close()
        elif not self.name:
            raise Refusal("no_name", f"Send NAME before {Request.OperationType.Name(operation)}.")
        elif operation == Request.LEADER:
            self._connection.end_turn()
            self._send(replies.leaders(self._coop.leaderboard.standings, self.name))
        else:
            self._join()

    def _log_in(self, request: Request) -> None:
        if self.name:
            raise Refusal(
                "second_name",
                f"You already sent NAME, and are {self.name}. Reconnect to use another name.",
            )
        try:
            self.name = self._coop.log_in(request.name, self._connection.address)
        except Refusal as refusal:
            self._name_refusal = refusal.message
            raise
        self._lettered = (request.row, request.column) == ASK_FOR_PUSHES
        self._pushes |= self._lettered
        self._send(replies.greeting(self.name, self._pushes, self._coop.broadcast_port))

    def _join(self) -> None:
        is_new = self._coop.game is None
        game = self._game = self._coop.join(self)
        self._unheard_victory = None
        self._shots_heard = len(game.shots)
        news = wording.joined(is_new, len(self._coop.players))
        self._send(replies.task(game, news, self._lettered, None))

    def _shot_received(self, request: Request) -> None:
        game = self._game
        if game is None:
            self._shot_outside_a_game(request)
            return
        if not (request.HasField("row") and request.HasField("column")):
            missing = [field for field in ("row", "column") if not request.HasField(field)]
            self._refuse_shot(request, wording.missing(missing))
            return
        square = Square(request.row, request.column)
        unheard = game.shots[self._shots_heard :]
        self._awaits_shot_reply = True
        try:
            shot = self._coop.fire(self, square)
        except OffBoard:
            self._awaits_shot_reply = False
            self._refuse_shot(request, wording.off_board(game, square, self._lettered))
            return
        self._refused_shot = None
        if shot is not None:
            self._connection.end_turn()
            if game.won:
                return
        self._awaits_shot_reply = False
        self._shots_heard = len(game.shots)
        news = wording.outcome(square, shot, self._lettered)
        if unheard:
            news += wording.meanwhile(unheard, self._lettered)
        self._send(replies.task(game, news, self._lettered, shot is not None and shot.hit))

    def _shot_outside_a_game(self, request: Request) -> None:
        if self._unheard_victory is not None:
            victory, self._unheard_victory = self._unheard_victory, None
            self._refused_shot = None
            self._send(replies.won(victory, self._lettered, False))
        elif self.name:
            self._refuse_shot(request, "You are not in a game: send NEW before ROWCOL.")
        else:
            self._refuse("Send NAME, and then NEW, before ROWCOL.", hit=False)

    def _refuse_shot(self, request: Request, reason: str) -> None:
        asked = (
            request.row if request.HasField("row") else None,
            request.column if request.HasField("column") else None,
        )
        self._refusals_in_a_row = self._refusals_in_a_row + 1 if asked == self._refused_shot else 1
        self._refused_shot = asked
        if self._refusals_in_a_row < REPEATS_BEFORE_TASK:
            self._refuse(reason, hit=False)
        else:
            self._send(replies.refusal_as_task(self._game, reason, self._lettered))

    def _refuse(self, reason: str, hit: bool | None = None) -> None:
        if not self.name:
            if self._name_refusal and reason != self._name_refusal:
                reason += f" Your name was refused. {self._name_refusal}"
            self._errors_before_greeting += 1
            if self._errors_before_greeting == MAX_ERRORS_BEFORE_GREETING:
                reason += " That is too many errors without a name, so the connection is closed."
        self._send(replies.error(reason, hit))
        if self._errors_before_greeting == MAX_ERRORS_BEFORE_GREETING:
            self._connection.close(linger=True)


def _require_meant_as_name(request: Request) -> None:
    """An unknown operation, an absent one and an empty frame all read as NAME, the default."""
    if request.HasField("operationType"):
        return
    for field in UnknownFieldSet(request):  # type: ignore[attr-defined]
        if field.field_number == Request.OPERATIONTYPE_FIELD_NUMBER:
            raise Refusal("unknown_operation", wording.unknown_operation(field.data))
    if not request.ByteSize():
        raise Refusal("empty_request", "The request is empty: it needs an operationType.")
    if not request.HasField("name"):
        raise Refusal("no_operation", "The request has no operationType and no name.")
