"""A bot in a seat. It is shown what a person would be, and its moves are checked like theirs."""

from collections.abc import Callable

from twisted.internet.defer import Deferred, maybeDeferred
from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger
from twisted.python.failure import Failure

from battle.common.refusal import Refusal
from battle.common.timer import Timer
from battle.wire.envelopes import Plain

# An answer at once would land on top of the player's own move, before they had seen its effect.
PAUSE_SECONDS = 0.45
RETRY_SECONDS = 0.5

_log = Logger()


class BotPlayer:
    def __init__(
        self,
        clock: IReactorTime,
        think: Callable[[], Deferred[Plain]],
        play: Callable[[Plain], None],
    ) -> None:
        self._think = think
        self._play = play
        self._state: int | None = None
        self._thinking: Deferred[Plain] | None = None
        self._answer: Plain | None = None
        self._pause = Timer(clock, self._play_if_ready)
        self._retry = Timer(clock, self._start_thinking)

    def consider(self, state: int | None) -> None:
        """Work on a move for this state of the match, or with None on nothing."""
        if state == self._state:
            return
        self._state = state
        self._answer = None
        self._pause.cancel()
        self._retry.cancel()
        abandoned, self._thinking = self._thinking, None
        if abandoned:
            abandoned.cancel()
        if state is not None:
            self._pause.set(PAUSE_SECONDS)
            self._start_thinking()

    def stop(self) -> None:
        self.consider(None)
        self._pause.close()
        self._retry.close()

    def _start_thinking(self) -> None:
        thinking = self._thinking = maybeDeferred(self._think)
        thinking.addBoth(self._thought, thinking)

    def _thought(self, answer: Plain | Failure, thinking: Deferred[Plain]) -> None:
        if thinking is not self._thinking:
            return
        self._thinking = None
        if isinstance(answer, Failure):
            self._try_again(answer.value)
        else:
            self._answer = answer
            self._play_if_ready()

    def _play_if_ready(self) -> None:
        if self._answer is None or self._state is None or self._pause.is_set:
            return
        move, self._answer = self._answer, None
        try:
            self._play(move | {"state": self._state})
        except Refusal as refusal:
            self._try_again(refusal)

    def _try_again(self, error: BaseException | None) -> None:
        _log.warn("A bot could not move, and will try again: {error!r}", error=error)
        self._retry.set(RETRY_SECONDS)
