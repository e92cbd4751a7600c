"""When a connection's bytes are diagnosed, and what follows. A sound request runs none of this."""

from twisted.internet.interfaces import IHalfCloseableProtocol
from zope.interface import alsoProvides

from battle.common.refusal import Refusal
from battle.common.timer import Timer
from battle.coop.server.diagnosis import (
    MISFRAMINGS,
    OTHER_PROTOCOLS,
    Cause,
    diagnose_refused,
    diagnose_unfinished,
    is_one_misframed_request,
    recognise,
)
from battle.coop.server.diagnosis_log import DiagnosisLog
from battle.coop.server.host import CoopHost
from battle.coop.server.limits import DIAGNOSIS_SECONDS
from battle.coop.server.remedies import ADVICE, last_words
from battle.coop.server.replies import error
from battle.people.attendance import HUNG_UP
from battle.wire.framing import FramedProtocol


class DiagnosingProtocol(FramedProtocol):
    _coop: CoopHost
    _diagnosis_log: DiagnosisLog

    # These defaults are on the class, so that a correct client's connection spends no memory on
    # them.
    _causes: tuple[Cause, ...] = ()
    _suspect_bytes = b""
    _diagnosis_timer: Timer | None = None

    @property
    def diagnosis(self) -> str:
        """The latest diagnosis, or "". Silence is left out once it ends: somebody was typing a
        name.
        """
        causes = [each for each in self._causes if each != Cause.SILENT or not self._has_begun()]
        return f"{causes[-1].value}. {ADVICE[causes[-1]]}" if causes else ""

    def _has_begun(self) -> bool:
        """Whether any frame has been answered."""
        raise NotImplementedError

    def _refuse_frame(self, reason: str) -> None:
        raise NotImplementedError

    def _close_after(self, data: bytes, reason: str) -> None:
        raise NotImplementedError

    def frame_refused(self, refusal: Refusal, onward: bytes) -> bool:
        cause = diagnose_refused(onward, refusal.code, first=not self._has_begun())
        if cause is None:
            self._refuse_frame(refusal.message)
        elif cause in OTHER_PROTOCOLS:
            self._close_as_broken(cause)
        else:
            self._refuse_frame(f"{refusal.message} {ADVICE[self._report(cause)]}")
        # Skip the rest of a misframed request, which would be taken for the next frame's start.
        return cause in MISFRAMINGS and is_one_misframed_request(onward)

    def length_refused(self, reason: str, onward: bytes) -> None:
        if cause := recognise(onward):
            self._close_as_broken(cause)
        else:
            self._close_after(error(f"{reason} {ADVICE[self._report(Cause.MALFORMED)]}"), reason)

    def frame_incomplete(self, begun: bytes) -> None:
        if diagnose_unfinished(begun) is None:
            return
        # More bytes may show another cause, or complete a frame with fields unknown to us.
        if self._diagnosis_timer is None:
            self._diagnosis_timer = Timer(self._coop.clock, self._diagnose_unfinished)
            # Ask to stay open after a half-close, since `echo ann | nc -N` closes its side at once
            # but still listens for our answer.
            alsoProvides(self, IHalfCloseableProtocol)
        if not begun.startswith(self._suspect_bytes):
            self._diagnosis_timer.cancel()
        self._suspect_bytes = begun
        self._diagnosis_timer.keep_set(True, DIAGNOSIS_SECONDS)

    def readConnectionLost(self) -> None:
        self._no_more_bytes()
        self._close_after(b"", HUNG_UP)
        assert self.transport is not None
        self.transport.loseConnection()

    def writeConnectionLost(self) -> None:
        """Nothing to do: we closed our half, and a deadline is already set for the peer's."""

    def _no_more_bytes(self) -> None:
        if self._diagnosis_timer is not None:
            self._diagnosis_timer.cancel()
            self._diagnosis_timer = None
            self._diagnose_unfinished()

    def _diagnose_silence(self) -> None:
        if not (self._has_begun() or self._unread):
            self._report(Cause.SILENT)

    def _diagnose_unfinished(self) -> None:
        if self._unread == self._suspect_bytes and (cause := diagnose_unfinished(self._unread)):
            self._close_as_broken(cause)

    def _close_as_broken(self, cause: Cause) -> None:
        cause = self._report(cause)
        self._close_after(last_words(cause, self._coop.web_port), cause.value)

    def _report(self, cause: Cause) -> Cause:
        """Log the cause, once for this connection, and return the one to tell the client.

        An earlier framing mistake takes precedence, since frames that are cut in the wrong places
        can look like anything.
        """
        cause = next((each for each in self._causes if each in MISFRAMINGS), cause)
        if cause not in self._causes:
            self._causes += (cause,)
            assert self.transport is not None
            self._diagnosis_log.add(self.transport.getPeer(), cause)
        return cause
