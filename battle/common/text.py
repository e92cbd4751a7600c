"""Text from outside: reading it as people save it, and showing it harmlessly."""

import json
import re
import unicodedata
from collections.abc import Iterator

from battle.common.glyphs import refuse_tall_stacks, without_unseen
from battle.common.refusal import Refusal

# Control characters, line and paragraph separators, direction controls and lone surrogates.
UNSAFE_CHARACTER = re.compile(
    r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
)
_LINE_END = re.compile(r"\r\n|\r|\n")


def decode_text(data: bytes) -> str:
    """Read UTF-8 or UTF-16, without any byte order mark: joined files have several."""
    try:
        return data.decode(json.detect_encoding(data)).replace("\ufeff", "")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise Refusal("not_text", f"line {line}: this is not UTF-8 or UTF-16 text.") from None


def filled_lines(text: str) -> Iterator[tuple[int, str]]:
    """Each line that is not blank, trimmed, with the number that an editor shows for it."""
    for number, line in enumerate(_LINE_END.split(text), start=1):
        if trimmed := line.strip():
            yield number, trimmed


def printable(text: str) -> str:
    """One line that cannot drive a terminal, forge a log line or reorder what is around it."""
    return UNSAFE_CHARACTER.sub("\N{REPLACEMENT CHARACTER}", text)


def clean_line(given: str, refusal_code: str) -> str:
    """What someone typed, as one printable line for others to read. It may come out empty."""
    text = without_unseen(given)
    refuse_tall_stacks(text, refusal_code)
    return printable(" ".join(unicodedata.normalize("NFC", text).split()))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"
