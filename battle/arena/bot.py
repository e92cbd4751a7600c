"""A bot that somebody wrote, running as one process for all its games."""

from collections.abc import Callable

from battle.arena.lines import quoted
from battle.arena.process import NoAnswer, Program, Silent
from battle.arena.questions import STDERR_HINT, Answer, Question, read_fleet, read_square
from battle.common.refusal import Refusal
from battle.common.text import printable
from battle.rules.fleet.fleets import Fleet
from battle.rules.squares import Square


class BotFault(Exception):
    """A crash, a hang, a stray print or an illegal move. Its text is a report of several lines."""

    def __init__(self, bot: "Bot", what: str, question: Question) -> None:
        self.bot = bot
        lines = [
            f"In match {question.match}, the bot {what}",
            "",
            *question.drawing(),
            "",
            "To try that position again, give it this line:",
            question.line().decode().rstrip(),
        ]
        super().__init__("\n".join(map(printable, lines)))


class Bot:
    def __init__(self, command: str) -> None:
        self.command = command
        self._program = Program(command)
        self._answered: Question | None = None

    def square(self, question: Question, seconds: float) -> Square:
        return self._ask(question, seconds, read_square)

    def fleet(self, question: Question, seconds: float) -> Fleet | None:
        return self._ask(question, seconds, read_fleet)

    def close(self) -> None:
        self._program.close()

    def _ask(
        self, question: Question, seconds: float, read: Callable[[Question, str], Answer]
    ) -> Answer:
        try:
            if self._answered and self._program.has_spoken:
                extra = quoted(self._program.next_line(seconds))
                raise BotFault(
                    self, f"printed {extra} after its move. {STDERR_HINT}", self._answered
                )
            self._program.tell(question.line())
            answer = read(question, self._program.next_line(seconds))
        except Silent:
            hint = "Does it end each move with a newline, and flush its output?"
            raise BotFault(self, f"gave no answer in {seconds:.0f} s. {hint}", question) from None
        except NoAnswer as ending:
            raise BotFault(self, f"{ending} before it answered.", question) from None
        except Refusal as refusal:
            raise BotFault(self, refusal.message, question) from None
        self._answered = question
        return answer
