from twisted.internet.selectreactor import SelectReactor
from twisted.internet.task import Clock
from twisted.trial.unittest import SynchronousTestCase

from battle.common.clock import HEARTBEAT_SECONDS, use_monotonic_time, use_running_time


class Machine:
    """`reactor.rightNow` stands for the system's clock."""

    def __init__(self, use_time):
        self.monotonic = 500.0
        self.reactor = Clock()
        self.reactor.advance(1e9)
        use_time(self.reactor, lambda: self.monotonic)
        self.timeout = self.reactor.callLater(30, lambda: None)

    def run(self, seconds):
        for _ in range(round(seconds * 10)):
            self.monotonic += 0.1
            self.reactor.advance(0.1)


class ClockTests(SynchronousTestCase):
    def assert_due_in(self, machine, seconds):
        machine.run(seconds - HEARTBEAT_SECONDS - 0.2)
        self.assertTrue(machine.timeout.active())
        machine.run(HEARTBEAT_SECONDS + 0.4)
        self.assertFalse(machine.timeout.active())

    def test_stepping_the_system_clock_moves_no_deadline(self):
        for use_time in (use_monotonic_time, use_running_time):
            for step in (45, 3600, -3600):
                machine = Machine(use_time)
                machine.run(10)
                machine.reactor.advance(step)
                self.assert_due_in(machine, 20)

    def test_a_real_reactor_follows_the_system_clock_only_if_it_is_left_plain(self):
        def times_out_when_the_date_jumps(use_time):
            date = [1e9]
            self.patch(SelectReactor, "seconds", staticmethod(lambda: date[0]))
            reactor = SelectReactor()
            self.addCleanup(reactor.waker.connectionLost, None)
            use_time(reactor, lambda: 500.0)
            timeout = reactor.callLater(30, lambda: None)
            date[0] += 3600
            reactor.runUntilCurrent()
            return not timeout.active()

        self.assertTrue(times_out_when_the_date_jumps(lambda reactor, monotonic: None))
        self.assertFalse(times_out_when_the_date_jumps(use_monotonic_time))
        self.assertFalse(times_out_when_the_date_jumps(use_running_time))

    def test_a_frozen_server_counts_no_time(self):
        machine = Machine(use_running_time)
        machine.run(1)
        machine.monotonic += 100
        machine.reactor.advance(100)
        self.assert_due_in(machine, 29)
