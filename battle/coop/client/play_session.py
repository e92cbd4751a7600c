"""One player's visit: typed lines in, requests out, replies onto a screen. Knows no terminal."""

from collections import deque

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime
from twisted.python.failure import Failure

from battle.common.refusal import Refusal
from battle.coop.client.dialling import UNANSWERED
from battle.coop.client.known_board import OUR_MARKS, KnownBoard, is_grid
from battle.coop.client.link import REPLY_SECONDS, Connect, Link, name_request, shot_request
from battle.coop.client.numbering import Numbering
from battle.coop.client.pending import Pending
from battle.coop.client.reconnecting import Comeback, GameLeft, reconnect
from battle.coop.client.replies import LeaderEntry, Lines, Reply
from battle.coop.client.screen import Screen, Stage, Tone
from battle.coop.client.typed import parse_shot, typed_name
from battle.rules.squares import Square
from battle.wire.generated.request_pb2 import Request
from battle.wire.generated.response_pb2 import Response

# How long to wait for a reply that may never come: a BYE, or the real reply behind a stray ERROR.
GRACE_SECONDS = 1

_FAILED = "visit_failed"
_LEAVE = ("exit", "quit")
_LEADERBOARD = ("leaderboard", "leader")
# This is sent on joining a game, and its reply is not shown. After a lost connection, comparing
# leaderboards tells who has won since.
_QUIET_LEADER = Request(operationType=Request.LEADER)


class PlaySession:
    """Plays one line at a time: the next waits until the last has been answered."""

    def __init__(
        self,
        clock: IReactorTime,
        screen: Screen,
        connect: Connect,
        *,
        server: str,
        name: str | None = None,
        origin: int = 0,
        attended: bool = True,
    ) -> None:
        """`attended` means that a person is typing, who can retry a name or wait to reconnect."""
        self.finished: Deferred[None] = Deferred()
        self._clock = clock
        self._screen = screen
        self._connect = connect
        self._link: Link | None = None
        self._reconnecting: Deferred[None] | None = None
        self._server = server
        self._numbering = Numbering(origin)
        self._attended = attended
        self._stage = Stage.NAME
        self._board = KnownBoard()
        self._lines: deque[str | None] = deque() if name is None else deque([name])
        self._name_given = name is not None
        self._drained: list[Deferred[None]] = []
        self._pending = Pending(clock)
        self._name = ""
        self._last_shot: Square | None = None
        self._previous: Reply | None = None
        self._standings_in_game: tuple[LeaderEntry, ...] | None = None
        self._dismissed = False
        self._live = False

    def line_typed(self, line: str | None) -> None:
        """None is the end of input."""
        self._lines.append(line)
        self._play_lines()

    def when_drained(self) -> Deferred[None]:
        """Fires when every line has been played, so that endless input need not be stored."""
        drained: Deferred[None] = Deferred()
        self._drained.append(drained)
        self._play_lines()
        return drained

    def leave(self) -> None:
        if self._link is None:
            self.end()
        elif not (self.finished.called or self._pending.is_a(Request.QUIT)):
            self._send(Request(operationType=Request.QUIT), GRACE_SECONDS)

    def link_made(self, link: Link) -> None:
        self._link = link
        if self._pending.request is not None:
            link.send(self._pending.request)
        elif not self._name_given:
            self._screen.ask(self._stage)
        self._play_lines()

    def link_lost(self, fault: str | None) -> None:
        self._link = None
        may_return = self._attended and not (self._dismissed or self.finished.called)
        if self._pending.is_a(Request.QUIT):
            self.end()
        elif fault:
            self.end(f"{self._server} does not speak this game's protocol. {fault}")
        elif may_return and self._stage is not Stage.NAME:
            self._reconnect()
        elif may_return and not self._pending:
            # Nothing is lost at the name prompt, so we connect again only once a name has been
            # typed.
            return
        elif self._previous is None:
            self.end(f"{self._server} hung up without a word.", UNANSWERED)
        else:
            self.end(f"{self._server} closed the connection.")

    async def _call_again(self) -> None:
        await self._connect(self)

    def _reconnect(self) -> None:
        self._pending.settle()
        self._hint((f"Lost the connection to {self._server}. Reconnecting...",))
        in_game = self._stage is Stage.GAME
        game = GameLeft(self._board, self._standings_in_game) if in_game else None
        returning = Deferred.fromCoroutine(reconnect(self._clock, self._connect, self._name, game))
        self._reconnecting = returning.addCallbacks(self._came_back, self._gave_up)
        # Lines that were waiting are turned down: a shot must not land on another board.
        self._carry_on()

    def _came_back(self, comeback: Comeback) -> None:
        self._link, self._reconnecting, self._stage = comeback.link, None, Stage.MENU
        comeback.link.observer = self
        self._screen.leave_game()
        if comeback.task is not None:
            self._tasked(comeback.task)
        if comeback.won:
            self._screen.show_win(KnownBoard(), (comeback.news,))
        else:
            self._hint((comeback.news,))
        self._carry_on()

    def _gave_up(self, failure: Failure) -> None:
        self._reconnecting = None
        if not self.finished.called:
            self._pending.settle()
            self.finished.errback(failure)

    def reply_received(self, reply: Reply) -> None:
        if self._live and reply.announcement:
            self._screen.say((reply.announcement,), Tone.TROUBLE)
        elif reply.kind == Response.BYE:
            self._said_goodbye(reply)
        elif not self._pending.is_a(Request.QUIT):
            # An ERROR that answers nothing is how a server says why it is about to hang up.
            self._dismissed = reply.kind == Response.ERROR and not self._pending
            {
                Response.GREETING: self._greeted,
                Response.LEADER: self._ranked,
                Response.TASK: self._tasked,
                Response.WON: self._won,
                Response.ERROR: self._refused,
            }[reply.kind](reply)
            self._previous = reply
            self._carry_on()

    def _carry_on(self) -> None:
        if not self._pending and not self.finished.called:
            self._screen.ask(self._stage)
            self._play_lines()

    def _play_lines(self) -> None:
        while not self._pending and not self.finished.called:
            if not self._lines:
                if self._drained:
                    self._drained.pop().callback(None)
                return
            line = self._lines.popleft()
            if line is None:
                self.leave()
            elif self._name_given:
                self._name_given = False
                self._play(line)
            elif line.strip():
                self._screen.echo(line.strip())
                self._play(line.strip())

    def _play(self, line: str) -> None:
        try:
            if self._stage is Stage.NAME:
                self._name = typed_name(line)
                self._send(name_request(self._name))
                if self._link is None:
                    Deferred.fromCoroutine(self._call_again()).addErrback(self._gave_up)
            else:
                self._command(line.lower())
        except Refusal as refusal:
            self._turned_down((refusal.message,), Tone.HINT)
            if not self.finished.called:
                self._screen.ask(self._stage)

    def _command(self, word: str) -> None:
        at_menu = self._stage is Stage.MENU
        if word in _LEAVE or (at_menu and word in ("3", "q")):
            self.leave()
        elif self._reconnecting is not None:
            raise Refusal(
                "cut_off", "Still reconnecting, so that was not sent. Type exit to leave."
            )
        elif word in _LEADERBOARD or (at_menu and word == "1"):
            self._send(Request(operationType=Request.LEADER))
        elif not at_menu:
            self._last_shot = parse_shot(word, self._board)
            self._send(shot_request(self._last_shot, self._numbering.origin))
        elif word in ("2", "play"):
            self._send(Request(operationType=Request.NEW))
        else:
            raise Refusal("bad_choice", "Type 1 for the leaderboard, 2 to play or 3 to quit.")

    def _turned_down(self, why: Lines, tone: Tone) -> None:
        if self._stage is Stage.NAME and not self._attended:
            # A script's next line is a menu choice, and must not become its name.
            self.end(" ".join(why))
        else:
            self._screen.say(why, tone)

    def _greeted(self, reply: Reply) -> None:
        if self._pending.is_a(Request.NAME):
            if reply.confirms_live_updates(self._name):
                self._live = True
                self._board.meanings = dict(OUR_MARKS)
                self._hint(self._numbering.known_to_be_0())
            self._stage = Stage.MENU
            self._pending.settle()
        self._screen.say(reply.text)

    def _ranked(self, reply: Reply) -> None:
        if self._pending.request is _QUIET_LEADER:
            self._pending.settle()
            self._standings_in_game = reply.standings
            return
        if self._pending.is_a(Request.LEADER):
            self._pending.settle()
        text = reply.text + tuple(line for line in reply.image if line.rstrip() not in reply.text)
        # Our own server's table has the points, which the entries lack.
        self._screen.show_leaderboard(() if self._live and text else reply.standings, text)

    def _tasked(self, reply: Reply) -> None:
        shot = self._shot_answered_by(reply)
        changed = []
        joining = self._stage is not Stage.GAME or reply.begins_another_game
        if reply.begins_another_game:
            self._screen.leave_game()
        if joining:
            self._board.begin(reply.image)
            self._standings_in_game = None
        else:
            changed = self._board.update(reply.image, shot, reply.hit)
        if shot is not None or self._pending.is_a(Request.NEW):
            self._pending.settle()
        self._stage = Stage.GAME
        if self._live:
            # Its last line repeats the count and the prompt, which the screen draws by itself.
            self._screen.show_game(self._board, reply.text[:-1] or reply.text, ())
        else:
            self._screen.show_game(self._board, _outcome(shot, reply.hit), _all_text(reply))
        if shot is not None:
            self._hint(self._numbering.shot_answered(shot, changed))
        # Only our own server is asked, since others may not cope with a LEADER during a game.
        if joining and self._live and self._attended and not self._pending:
            self._send(_QUIET_LEADER)

    def _won(self, reply: Reply) -> None:
        shot = self._shot_answered_by(reply)
        self._board.update(reply.image, shot, reply.hit)
        if shot is not None or (self._pending.is_a(Request.NEW) and not self._live):
            self._pending.settle()
        self._stage = Stage.MENU
        self._screen.show_win(self._board, _all_text(reply))

    def _refused(self, reply: Reply) -> None:
        follows_win = self._previous is not None and self._previous.kind == Response.WON
        if self._pending.is_a(Request.ROWCOL) and self._stage is Stage.MENU:
            # A teammate won while the shot was on its way. The player did nothing wrong, so say
            # nothing.
            self._pending.settle()
        elif not follows_win or self._live:
            self._accept_refusal(reply)
        elif (request := self._pending.request) is not None:
            # Some servers follow WON with an ERROR that answers nothing. It counts as our answer
            # only if no other reply comes soon.
            self._pending.begin(request, GRACE_SECONDS, lambda: self._accept_late(reply))

    def _accept_late(self, refusal: Reply) -> None:
        self._accept_refusal(refusal)
        self._carry_on()

    def _accept_refusal(self, reply: Reply) -> None:
        shot = self._shot_in_flight()
        self._pending.settle()
        self._turned_down(reply.text or ("The server refused that.",), Tone.TROUBLE)
        if shot is not None and not self._board.is_open(shot):
            self._hint(self._numbering.shot_refused(shot))

    def _hint(self, lines: Lines) -> None:
        if lines:
            self._screen.say(lines, Tone.HINT)

    def _said_goodbye(self, reply: Reply) -> None:
        if self._pending.is_a(Request.QUIT):
            self._screen.show_farewell(reply.text)
            self.end()
        else:
            self.end(f"{self._server} closed the connection. {reply.sentence}".strip())

    def _shot_in_flight(self) -> Square | None:
        return self._last_shot if self._pending.is_a(Request.ROWCOL) else None

    def _shot_answered_by(self, reply: Reply) -> Square | None:
        pushed = self._live and reply.hit is None
        return None if pushed else self._shot_in_flight()

    def _send(self, request: Request, seconds: int = REPLY_SECONDS) -> None:
        self._pending.begin(request, seconds, self._timed_out)
        if self._link is not None:
            self._link.send(request)

    def _timed_out(self) -> None:
        if self._pending.is_a(Request.QUIT):
            self.end()
        elif self._pending.is_a(Request.LEADER) and not self._live:
            # Some servers have no leaderboard, and play well enough without.
            self._pending.settle()
            self._screen.say(("The server sent no leaderboard.",), Tone.TROUBLE)
            self._carry_on()
        elif self._link is not None and self._attended and self._stage is not Stage.NAME:
            self._link.abort()
        else:
            code = UNANSWERED if self._previous is None else _FAILED
            self.end(f"{self._server} did not answer within {REPLY_SECONDS} seconds.", code)

    def end(self, trouble: str | None = None, code: str = _FAILED) -> None:
        """Hang up at once. With `trouble`, `finished` fails with it."""
        if self.finished.called:
            return
        self._pending.settle()
        if self._link is not None:
            self._link.close()
        if trouble is None:
            self.finished.callback(None)
        else:
            self.finished.errback(Refusal(code, trouble))
        if self._reconnecting is not None:
            self._reconnecting.cancel()


def _outcome(shot: Square | None, hit: bool | None) -> Lines:
    if shot is None:
        return ()
    if hit is None:
        return (f"You fired at {shot.label}.",)
    return (f"Hit at {shot.label}!" if hit else f"No new hit at {shot.label}.",)


def _all_text(reply: Reply) -> Lines:
    return reply.text if is_grid(reply.image) else reply.image + reply.text
