"""What the two players say to each other."""

from msgspec import Struct

from battle.common.refusal import Refusal
from battle.common.text import clean_line

# This is room for a few sentences.
MAX_CHAT_LENGTH = 300
# Old lines are dropped, because the whole chat is saved with its room and sent on each reconnect.
KEPT_LINES = 50


class ChatLine(Struct, frozen=True, gc=False):
    """`author` and `to` are players' ids. What is said to an empty seat is for any guest."""

    author: str
    to: str
    text: str


def clean_remark(given: str) -> str:
    text = clean_line(given, "bad_chat")
    if not text:
        raise Refusal("bad_chat", "The message is blank.")
    if len(text) > MAX_CHAT_LENGTH:
        raise Refusal(
            "bad_chat",
            f"The message is too long: {len(text)} characters, and the most is {MAX_CHAT_LENGTH}.",
        )
    return text
