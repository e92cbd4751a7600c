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
    """The answer "no" to a question that a sound client asks, so no sign that it is in trouble."""
