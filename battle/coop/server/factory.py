"""The co-op game as a Twisted factory: the host, with its TCP connections."""

from collections.abc import Callable

from twisted.internet.interfaces import IAddress, IReactorTime
from twisted.internet.protocol import ServerFactory
from twisted.internet.task import LoopingCall

from battle.coop.files.connection_log import ConnectionLog
from battle.coop.files.game_file import GameFile
from battle.coop.files.leaderboard import Leaderboard
from battle.coop.server.connection import CoopConnection
from battle.coop.server.connections import OpenConnections
from battle.coop.server.diagnosis_log import DiagnosisLog
from battle.coop.server.host import CoopHost
from battle.coop.server.limits import CoopLimits
from battle.coop.server.tracing import TracedConnection
from battle.people.gate import Gate
from battle.people.tally import AttendanceTally
from battle.rules.coop.boards import Board

# One pass over all deadlines costs less than a timer that every request has to reset.
SWEEP_SECONDS = 1


class CoopFactory(CoopHost, ServerFactory):
    noisy = False

    def __init__(
        self,
        clock: IReactorTime,
        next_board: Callable[[], Board],
        leaderboard: Leaderboard,
        connection_log: ConnectionLog,
        game_file: GameFile,
        gate: Gate,
        tally: AttendanceTally,
        limits: CoopLimits,
        *,
        trace: bool = False,
    ) -> None:
        super().__init__(
            clock, next_board, leaderboard, connection_log, game_file, gate, tally, limits
        )
        self.connections = OpenConnections[CoopConnection](limits)
        self._connection_class = TracedConnection if trace else CoopConnection
        self._diagnosis_log = DiagnosisLog(clock, self.totals.diagnoses)
        self._sweep = LoopingCall(self._check_times)
        self._sweep.clock = clock

    def buildProtocol(
        self, addr: IAddress | None, *, pushes_unasked: bool = False, proxied: bool = False
    ) -> CoopConnection:
        return self._connection_class(
            self, self.connections, self._diagnosis_log, pushes_unasked, proxied
        )

    def start(self) -> None:
        self._settle_interrupted_wins()
        self._sweep.start(SWEEP_SECONDS, now=False)

    async def stop(self) -> None:
        """Stop taking requests, finish saving and announcing any win, close, and save once more."""
        self.connections.take_no_more_requests()
        await self.flush()
        await self.connections.close()
        self._sweep.stop()
        await self._saver.close()

    def _check_times(self) -> None:
        self.connections.check_deadlines(self.clock.seconds())
        self._count_down_shares()


class CoopEntrance(ServerFactory):
    """The factory of one listener. It holds that listener's settings, and all share one game."""

    noisy = False

    def __init__(self, coop: CoopFactory, *, pushes_unasked: bool, proxied: bool) -> None:
        self._coop = coop
        self._pushes_unasked = pushes_unasked
        self._proxied = proxied

    def buildProtocol(self, addr: IAddress | None) -> CoopConnection:
        return self._coop.buildProtocol(
            addr, pushes_unasked=self._pushes_unasked, proxied=self._proxied
        )
