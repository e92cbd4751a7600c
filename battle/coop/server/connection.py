"""One TCP connection's life: admission, taking turns, deadlines and closing."""

from operator import attrgetter

from twisted.internet.error import ConnectionDone
from twisted.internet.interfaces import IAddress, IDelayedCall
from twisted.internet.protocol import connectionDone
from twisted.python.failure import Failure

from battle.common.addresses import Endpoint, address_key
from battle.common.codes import could_be_student_code
from battle.common.refusal import Refusal
from battle.common.text import counted
from battle.coop.server import replies
from battle.coop.server.connections import OpenConnections
from battle.coop.server.conversation import Conversation
from battle.coop.server.diagnosing import DiagnosingProtocol
from battle.coop.server.diagnosis_log import DiagnosisLog
from battle.coop.server.host import CoopHost
from battle.coop.server.limits import (
    CLOSING_SECONDS,
    DIAGNOSIS_SECONDS,
    MAX_LINGERING_REFUSALS,
    MAX_REQUEST_BYTES,
    REQUESTS_PER_TURN,
    STALLED_SECONDS,
)
from battle.coop.server.requests import Asked, read_request
from battle.coop.server.sockets import acknowledge_now, tuned_socket
from battle.people.attendance import HUNG_UP, LINE_LOST
from battle.people.guesses import SLOW_ANSWER_SECONDS
from battle.wire.sender import Sender

_CROWDED_OUT = (
    "Your address is at its limit on connections, and too many of them have your name or none, so "
    "this one is closed. Does your program close the sockets that it has finished with?"
)


class CoopConnection(DiagnosingProtocol):
    max_frame_bytes = MAX_REQUEST_BYTES
    over = "co-op"
    # Why we are closing the connection. It is empty until we do.
    closing_reason = ""
    _slow_answer: IDelayedCall | None = None
    # The peer's address is kept once it is final, since the transport makes a new object each time.
    _admitted_peer: Endpoint | None = None

    def __init__(
        self,
        coop: CoopHost,
        connections: OpenConnections["CoopConnection"],
        diagnosis_log: DiagnosisLog,
        pushes_unasked: bool,
        proxied: bool,
    ) -> None:
        self._coop = coop
        self._connections = connections
        self._diagnosis_log = diagnosis_log
        self._pushes_unasked = pushes_unasked
        self._proxied = proxied
        self._cut_at_deadline = False
        self._turn_left = REQUESTS_PER_TURN
        self.address: str | None = None
        self.number = next(coop.gate.attendance.numbers)
        now = self.opened_at = coop.clock.seconds()
        self._name_deadline = now + coop.limits.name_seconds
        # We are not told when a proxy's header arrives with no data behind it. So a proxied
        # connection's deadline starts as already passed, and every sweep checks for the header.
        self.deadline = 0.0 if proxied else self._first_deadline(now)

    @property
    def peer(self) -> Endpoint:
        return self._admitted_peer or Endpoint.of(self._peer())

    @property
    def name(self) -> str:
        return self.conversation.name

    @property
    def player_id(self) -> str | None:
        return self.conversation.student or None

    @property
    def last_error(self) -> str:
        return self.diagnosis or self.conversation.last_error

    def connectionMade(self) -> None:
        self._connections.add(self)
        self._socket = tuned_socket(self.transport)
        self.sender = self._new_sender()
        self.conversation = Conversation(self._coop, self, self._pushes_unasked)
        self._proxy = self._peer() if self._proxied else None
        self._admit(None if self._proxied else self._peer())

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        self.sender.stopProducing()
        self._no_more_bytes()
        # A clean close shows that the peer read all we sent: unread data would have caused a reset.
        if reason.type is ConnectionDone:
            self.conversation.peer_was_there()
        if not self.closing_reason:
            self._withdraw()
        self._release_place()
        why = self.closing_reason or (HUNG_UP if reason.type is ConnectionDone else LINE_LOST)
        self._coop.gate.attendance.left(
            self.name, self.player_id, self.peer, self.over, why, self.last_error
        )
        self._connections.remove(self)
        # Both of these refer back to this object. Breaking the cycles frees all three now, and not
        # at the next full garbage collection.
        del self.conversation, self.sender

    def frame_received(self, body: bytes) -> None:
        if self._proxied and not self._admit_real_peer():
            return
        conversation, request = self.conversation, read_request(body)
        if not conversation.name and self._is_slowed_guess(request):
            self.hold_frames()
            self._slow_answer = self._coop.clock.callLater(
                SLOW_ANSWER_SECONDS, self._answer_slowly, request
            )
            return
        conversation.request_received(request)
        if conversation.name and not self._cut_at_deadline:
            self._restart_idle_time()

    def _is_slowed_guess(self, request: Asked) -> bool:
        return (
            self._coop.gate.roster.has_codes
            and could_be_student_code(request.name)
            and self._coop.guesses.is_slowed(self.address)
        )

    def _answer_slowly(self, request: Asked) -> None:
        self._slow_answer = None
        self.conversation.request_received(request)
        if self.name and not self._cut_at_deadline:
            self._restart_idle_time()
        self.release_frames()

    def frame_incomplete(self, begun: bytes) -> None:
        if self._socket is not None:
            acknowledge_now(self._socket)
        super().frame_incomplete(begun)

    def between_frames(self) -> None:
        self._turn_left -= 1
        if self._turn_left <= 0:
            self._turn_left = REQUESTS_PER_TURN
            self.hold_frames()
            self._coop.clock.callLater(0, self.release_frames)

    def logged_in(self, name: str) -> None:
        self._coop.gate.attendance.logged_in(name, self.peer, self.over)

    def dismiss(self, refusal: Refusal) -> None:
        self._coop.leave(self.conversation, on_purpose=True)
        self._close_after(replies.dismissal(refusal.message), refusal.message)

    def end_turn(self) -> None:
        """Let other connections go before this one's next request, since its last was costly."""
        self._turn_left = 0

    def peer_stalled(self) -> None:
        self.hold_frames()
        self._cut_in(STALLED_SECONDS)

    def peer_caught_up(self) -> None:
        self._cut_at_deadline = False
        self._restart_idle_time()
        self.release_frames()

    def deadline_passed(self) -> None:
        limits = self._coop.limits
        if self._cut_at_deadline:
            self.closing_reason = self.closing_reason or "it stopped reading"
            self._withdraw()
            self.sender.abort()
        elif self._proxied and self._coop.clock.seconds() < self._name_deadline:
            if self._peer() != self._proxy:
                self._admit_real_peer()
        elif self.conversation.name:
            seconds = counted(limits.idle_seconds, "second")
            self._close_with_error(f"You were idle for {seconds}, so the connection is closed.")
        elif self._coop.clock.seconds() < self._name_deadline:
            self.deadline = self._name_deadline
            self._diagnose_silence()
        else:
            seconds = counted(limits.name_seconds, "second")
            self._close_with_error(f"No valid NAME came in {seconds}, so the connection is closed.")

    def _first_deadline(self, now: float) -> float:
        return min(now + DIAGNOSIS_SECONDS, self._name_deadline)

    def _new_sender(self) -> Sender:
        return Sender(self.transport, self)

    def _has_begun(self) -> bool:
        return self.conversation.has_begun or self._slow_answer is not None

    def _refuse_frame(self, reason: str) -> None:
        self.conversation.refuse_frame(reason)
        if self.conversation.name and not self._cut_at_deadline:
            self._restart_idle_time()

    def _close_with_error(self, message: str) -> None:
        self._close_after(replies.error(message), message)

    def _close_after(self, data: bytes, reason: str) -> None:
        self.sender.send(data)
        self.close(reason, linger=True)

    def close(self, reason: str, *, linger: bool = False) -> None:
        self.closing_reason = self.closing_reason or reason
        self._withdraw()
        self._cut_in(CLOSING_SECONDS)
        self.sender.close(linger=linger)

    def _peer(self) -> IAddress:
        assert self.transport is not None
        return self.transport.getPeer()

    def _admit(self, peer: IAddress | None) -> bool:
        host = getattr(peer, "host", None)
        self._admitted_peer = None if peer is None else Endpoint.of(peer)
        self.address = address_key(host)
        admission = self._connections.admission
        try:
            self._coop.gate.bans.check_address(host)
            if self.address and (hoarded := admission.hoarded(self.address, attrgetter("name"))):
                hoarded._turn_away(_CROWDED_OUT)
            admission.admit(self.address, self)
        except Refusal as refusal:
            self._turn_away(refusal.message)
            return False
        return True

    def _turn_away(self, why: str) -> None:
        self._release_place()
        self._close_with_error(why)
        if len(self._connections) - self._connections.admission.total > MAX_LINGERING_REFUSALS:
            self.sender.abort()

    def _admit_real_peer(self) -> bool:
        """Admit the client behind a proxy, whose address is known only once its header has come."""
        self._proxied = False
        self.deadline = self._first_deadline(self._coop.clock.seconds())
        self._release_place()
        return self._admit(self._peer())

    def _release_place(self) -> None:
        self._connections.admission.release(self.address, self)

    def _withdraw(self) -> None:
        self.discard_frames()
        if self._slow_answer is not None:
            self._slow_answer.cancel()
            self._slow_answer = None
        self.conversation.leave()

    def _restart_idle_time(self) -> None:
        self.deadline = self._coop.clock.seconds() + self._coop.limits.idle_seconds

    def _cut_in(self, seconds: float) -> None:
        self._cut_at_deadline = True
        self.deadline = self._coop.clock.seconds() + seconds
