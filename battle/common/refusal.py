"""The one exception for input that we turn down."""


class Refusal(Exception):
    """`code` is a stable snake_case word for programs; `message` is a sentence for people."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


class ExpectedRefusal(Refusal):
    """A refusal that a correct client also gets in normal use, so it is no sign of a problem."""
