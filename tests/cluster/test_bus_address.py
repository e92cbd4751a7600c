import pytest
from twisted.internet.testing import MemoryReactorClock

pytest.importorskip("txredisapi", reason="needs the drivers (pip install -e '.[cluster]')")

from battle.matches.cluster.bus import RedisBus


def test_a_containers_name_and_a_password_with_a_bracket_are_taken():
    reactor = MemoryReactorClock()
    bus = RedisBus(reactor, "redis://:a[b@redis_cache:7000")
    bus.start()
    assert [client[:2] for client in reactor.tcpClients] == [("redis_cache", 7000)], bus.fault
    assert bus._hello[-1] == "a[b"
