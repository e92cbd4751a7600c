"""One run of a client against the scripted server, with its input typed for it."""

from collections.abc import Callable, Sequence
from typing import Any

from battle.coop.grading.clients.scripted_server import HOST, MOST_REQUESTS, ScriptedServer
from battle.coop.grading.describing import describe_request
from battle.coop.grading.findings import Casebook
from battle.coop.grading.patience import TRAILING, Patience
from battle.coop.grading.running.runs import FLOOD_BYTES
from battle.coop.grading.running.supervisor import Supervisor
from battle.wire.generated.request_pb2 import Request

_MOST_LINES_AT_ONCE = 60
# If output is still coming after this many pauses, as from a clock, we type regardless.
_MOST_PAUSES = 20
_SPINNING_SHARE = 0.7


class Typist:
    """Runs a client and types for it, a line at a time, since some lose what is typed ahead."""

    def __init__(
        self, reactor: Any, supervisor: Supervisor, command: str, patience: Patience, book: Casebook
    ) -> None:
        self._supervisor = supervisor
        self._patience = patience
        self._book = book
        self._noted_up_to = self._prompt_after = self._printed_before = self._sent_before = 0
        self._is_ready = self._is_quiet = False
        book.note("grader", "starts the client")
        self.server = ScriptedServer(reactor, self.note)
        command = command.replace("{host}", HOST).replace("{port}", str(self.server.port))
        try:
            self.run = supervisor.start(command)
        except BaseException:
            self.server.close()
            raise

    async def close(self) -> None:
        self.note_output()
        await self._supervisor.stop(self.run)
        self.server.close()

    @property
    def trouble(self) -> str:
        """Why the client can take no more input, or "" if it can."""
        if self.run.printed > FLOOD_BYTES:
            return "it prints without end"
        if len(self.server.requests) >= MOST_REQUESTS:
            return f"it sends {describe_request(self.server.requests[-1])} without end"
        if self.run.status is not None:
            return f"it {self.run.ending}{', after a stack trace' if self.stack_trace else ''}"
        return "it crashed, with a stack trace" if self.run.has_crashed else ""

    @property
    def sent(self) -> list[Request]:
        """The requests of the present step. `printed` and `stack_trace` cover the same span."""
        return self.server.requests[self._sent_before :]

    @property
    def printed(self) -> str:
        return self.run.output(self._printed_before)

    @property
    def stack_trace(self) -> list[str]:
        return self.run.stack_trace(self._printed_before)

    @property
    def outcome(self) -> str:
        """What the client did in this step, in words for the report of a failure."""
        sent = ", ".join(map(describe_request, self.sent[:3])) or "nothing"
        return self.trouble or f"it sent {sent}"

    def request(self, operation: int) -> Request | None:
        return next((each for each in self.sent if each.operationType == operation), None)

    async def begin_step(self) -> None:
        await self.settle()
        self._printed_before, self._sent_before = self.run.printed, len(self.server.requests)

    async def await_start(self) -> None:
        """Wait for a first sign of life, but not for long: a name typed early does no harm."""
        await self._patience.until(lambda: self.run.printed or self.server.requests or self.trouble)
        await self._patience.pause(TRAILING / 3)
        self._is_ready = True

    async def spins(self) -> bool:
        """Whether the client keeps a processor busy for as long as we wait."""
        before = self._supervisor.cpu_seconds
        await self._patience.until(lambda: self.trouble)
        self.note_output()
        used = self._supervisor.cpu_seconds - before
        return not self.trouble and used > _SPINNING_SHARE * self._patience.seconds

    async def type(self, lines: Sequence[str], *, goes_on: bool = False) -> None:
        """Type the lines as a new step, or as part of the present one if `goes_on` is set.

        Typing stops early if the client sends a request.
        """
        if goes_on:
            self._is_ready = True
        else:
            await self.begin_step()
        for line in lines:
            await self.settle()
            if self.sent or self.trouble:
                return
            self.note("typed", line or "(an empty line)")
            self.run.type(line)

    async def enter(self, lines: Sequence[str], operation: int) -> Request | None:
        await self.type(lines)
        await self.wait_for(lambda: self.request(operation))
        return self.request(operation)

    async def insist(self, lines: Sequence[str], operation: int) -> Request | None:
        """Like `enter`, but try twice: a client that says "press Enter" swallows the first line."""
        request = await self.enter(lines, operation)
        if not (self.sent or self.trouble):
            request = await self.enter(lines, operation)
        return request

    async def wait_for(self, happened: Callable[[], object], times: float = 1) -> bool:
        if await self._patience.until(lambda: happened() or self.trouble, times) and times == 1:
            self._patience.note_answer()
        self.note_output()
        return bool(happened())

    async def settle(self) -> None:
        """Wait until it has read what was typed, has said something, and has then paused."""
        run = self.run
        if self._is_ready or self.trouble:
            return
        await self._patience.until(lambda: not run.has_unread_input or self.trouble)
        spoke = await self.wait_for(
            lambda: run.printed > self._prompt_after, 3 * TRAILING if self._is_quiet else 1
        )
        self._is_quiet |= not spoke
        for _ in range(_MOST_PAUSES):
            printed = run.printed
            await self._patience.pause(TRAILING / 3)
            if run.printed == printed:
                break
        self.note_output()
        self._is_ready = True

    def note(self, who: str, text: str) -> None:
        """Record what was said to the client. We then wait for its next prompt before typing."""
        self.note_output()
        self._book.note(who, text)
        self._is_ready, self._prompt_after = False, self.run.printed

    def note_output(self) -> None:
        since, self._noted_up_to = self._noted_up_to, self.run.printed
        lines = [line for line in self.run.output(since).splitlines() if line]
        for line in lines[:_MOST_LINES_AT_ONCE]:
            self._book.note("printed", line)
        if len(lines) > _MOST_LINES_AT_ONCE:
            self._book.note("printed", "(and more)")
