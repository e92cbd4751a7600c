"""What each request on one TCP connection means, and what it is answered."""

from collections.abc import Callable
from typing import Protocol

from battle.common.refusal import Refusal
from battle.coop.server import replies, wording
from battle.coop.server.announcements import UnheardAnnouncements
from battle.coop.server.host import CoopHost
from battle.coop.server.limits import MAX_ERRORS_BEFORE_GREETING, REPEATS_BEFORE_TASK
from battle.coop.server.requests import Asked
from battle.rules.coop.game import CoopGame, OffBoard, Victory
from battle.rules.squares import Square
from battle.wire.coop import ANNOUNCEMENT, ASK_FOR_PUSHES, GAME_CANCELLED
from battle.wire.generated.request_pb2 import Request
from battle.wire.sender import Sender

_ROWCOL = Request.ROWCOL


class Line(Protocol):
    """What a conversation needs of its connection."""

    address: str | None
    sender: Sender

    def hold_frames(self) -> None: ...

    def release_frames(self) -> None: ...

    def end_turn(self) -> None: ...

    def logged_in(self, name: str) -> None: ...

    def close(self, reason: str, *, linger: bool = False) -> None: ...


class Conversation:
    """A `CoopPlayer` who speaks the fixed protocol."""

    def __init__(self, coop: CoopHost, connection: Line, pushes: bool) -> None:
        self.name = ""
        # The student's player id if they logged in with a code, and otherwise empty.
        self.student = ""
        self.last_error = ""
        self._coop = coop
        self._connection = connection
        self._sender = connection.sender
        self._send: Callable[[bytes], None] = connection.sender.send
        self._pushes = pushes
        self._lettered = False
        self._game: CoopGame | None = None
        self._unseen_game: CoopGame | None = None
        self._shots_heard = 0
        self._awaits_shot_reply = False
        self._unheard_victory: Victory | None = None
        self._pushed_victory: Victory | None = None
        self._name_refusal = ""
        self._errors_before_greeting = 0
        self._refused_shot: Square | None = None
        self._refusals_in_a_row = 0

    @property
    def has_begun(self) -> bool:
        return bool(self.name or self._errors_before_greeting)

    def request_received(self, request: Asked) -> None:
        try:
            if request.operation == _ROWCOL:
                self._shot_received(request)
                return
            self._menu_request_received(request)
        except Refusal as refusal:
            self._refuse(refusal.message)
        self._refused_shot = None

    def refuse_frame(self, reason: str) -> None:
        self._refused_shot = None
        self._refuse(reason)

    def peer_was_there(self) -> None:
        """Note that the peer is alive, and so has received any WON that we pushed.

        Until then the push may have gone down a dead line, and the win still counts as untold.
        """
        if self._pushed_victory is not None:
            self._coop.note_told(self._pushed_victory, self.name)
            self._pushed_victory = None

    def leave(self) -> None:
        self._game = self._unseen_game = None
        self._coop.pushes[self._lettered].senders.pop(self, None)
        self._coop.leave(self)

    def game_ended(self) -> None:
        self.leave()
        self._connection.hold_frames()

    def game_won(self, victory: Victory) -> None:
        if self._awaits_shot_reply:
            self._awaits_shot_reply = False
            self._reply_won(victory, hit=True)
        elif self._pushes:
            self._pushed_victory = victory
            self._send_won(victory, hit=None)
        else:
            self._unheard_victory = victory
        self._connection.release_frames()

    def game_replaced(self, game: CoopGame) -> None:
        if self._pushes:
            self._show_replacement(game, "", None)
        else:
            self._game, self._unseen_game = None, game

    def announce(self, text: str) -> None:
        line = f"{ANNOUNCEMENT}{text}\n"
        if not (self._pushes and self.name):
            if not isinstance(self._send, UnheardAnnouncements):
                self._send = UnheardAnnouncements(self._send)
            self._send.lines.append(line)
        elif self._game is None:
            self._send(replies.notice(line))
        else:
            self._send(replies.task(self._game, line, self._lettered, None))

    def _show_replacement(self, game: CoopGame, more: str, hit: bool | None) -> None:
        self._game, self._unseen_game, self._shots_heard = game, None, len(game.shots)
        self._send(replies.task(game, f"{GAME_CANCELLED}\n{more}", self._lettered, hit))

    def _reply_won(self, victory: Victory, hit: bool) -> None:
        if self._sender.is_open:
            self._coop.note_told(victory, self.name)
            self._send_won(victory, hit)

    def _send_won(self, victory: Victory, hit: bool | None) -> None:
        saved = self._coop.victories.is_saved(victory)
        self._send(replies.won(victory, saved, self._lettered, hit))

    def _menu_request_received(self, request: Asked) -> None:
        self.peer_was_there()
        operation = request.operation
        if operation == Request.NAME:
            self._log_in(request)
        elif operation == Request.QUIT:
            self._coop.leave(self, on_purpose=True)
            self._send(replies.bye(self.name))
            self._connection.close("sent QUIT")
        elif not self.name:
            raise Refusal("no_name", f"Send NAME before {Request.OperationType.Name(operation)}.")
        elif operation == Request.LEADER:
            self._connection.end_turn()
            self._send(replies.leaders(self._coop.leaderboard.standings, self.name))
        else:
            self._join()

    def _log_in(self, request: Asked) -> None:
        if self.name:
            raise Refusal(
                "second_name",
                f"You already sent NAME, and are {self.name}. Reconnect to use another name.",
            )
        try:
            name, student = self._coop.identify(request.name, self._connection.address)
            self.name = self._coop.log_in(name, self._connection.address, student)
            self.student = student
        except Refusal as refusal:
            self._name_refusal = refusal.message
            raise
        if self._name_refusal:
            # They have put it right, so the teacher's page must not show them as stuck.
            self.last_error = ""
        self._connection.logged_in(self.name)
        self._lettered = request.square == ASK_FOR_PUSHES
        self._pushes |= self._lettered
        news = self._coop.news_for(self.name)
        self._send(replies.greeting(self.name, self._pushes, self._coop.broadcast_port, news))

    def _join(self) -> None:
        is_new = self._coop.game is None
        game = self._game = self._coop.join(self)
        if self._pushes:
            self._coop.pushes[self._lettered].senders[self] = self._sender
        self._unheard_victory = None
        self._shots_heard = len(game.shots)
        news = wording.joined(is_new, len(self._coop.team.present))
        if self._unseen_game is not None:
            self._unseen_game, news = None, f"{GAME_CANCELLED}\n{news}"
        if victory := self._coop.news_for(self.name):
            news = wording.won_while_away(victory) + news
        self._send(replies.task(game, news, self._lettered, None))

    def _shot_received(self, request: Asked) -> None:
        game = self._game
        if game is None:
            self._shot_outside_a_game(request)
            return
        square = request.square
        unheard = () if self._pushes else game.shots[self._shots_heard :]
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
        news = wording.outcome(square, None if shot is None else shot.hit, self._lettered)
        if request.left_out:
            news += wording.read_as_zero(request.left_out)
        if unheard:
            news += wording.meanwhile(unheard, self._lettered)
        self._send(replies.task(game, news, self._lettered, shot is not None and shot.hit))

    def _shot_outside_a_game(self, request: Asked) -> None:
        if self._unheard_victory is not None:
            victory, self._unheard_victory = self._unheard_victory, None
            self._refused_shot = None
            self._reply_won(victory, hit=False)
        elif self._unseen_game is not None:
            self._show_replacement(self._unseen_game, wording.NOT_FIRED, False)
        elif self.name:
            self._refuse_shot(request, "You are not in a game: send NEW before ROWCOL.")
        else:
            self._refuse("Send NAME, and then NEW, before ROWCOL.", hit=False)

    def _refuse_shot(self, request: Asked, reason: str) -> None:
        asked = request.square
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
        self.last_error = reason
        self._send(replies.error(reason, hit))
        if self._errors_before_greeting == MAX_ERRORS_BEFORE_GREETING:
            self._connection.close(reason, linger=True)
