"""Telling the operator of broken clients."""

from collections import Counter

from twisted.internet.interfaces import IAddress, IReactorTime
from twisted.logger import Logger

from battle.common.addresses import Endpoint
from battle.common.rates import RatePerKey
from battle.coop.server.diagnosis import Cause
from battle.coop.server.limits import DIAGNOSES_LOGGED_IN_ALL, DIAGNOSES_LOGGED_PER_ADDRESS
from battle.coop.server.remedies import ADVICE


class DiagnosisLog:
    _log = Logger()

    def __init__(self, clock: IReactorTime, totals: Counter[str]) -> None:
        self._clock = clock
        self._totals = totals
        self._per_address = RatePerKey(DIAGNOSES_LOGGED_PER_ADDRESS, 60)
        self._in_all = RatePerKey(DIAGNOSES_LOGGED_IN_ALL, 60)

    def add(self, peer: IAddress, cause: Cause) -> None:
        self._totals[cause.value] += 1
        now, host = self._clock.seconds(), getattr(peer, "host", None)
        if self._per_address.allows((host, cause), now) and self._in_all.allows(cause, now):
            self._log.info(
                "Co-op client {peer}: {cause}. {advice}",
                peer=Endpoint.of(peer),
                cause=cause.value,
                advice=ADVICE[cause],
            )
