"""Who is who: names that look the same are the same player."""

import re
import unicodedata

from battle.common.glyphs import is_blank, refuse_tall_stacks, without_selectors, without_unseen
from battle.common.refusal import Refusal
from battle.common.text import UNSAFE_CHARACTER

# A name this long still fits the leaderboard's column in an 80-column terminal.
MAX_NAME_LENGTH = 32
# Stands for an erased player wherever their opponents or teammates still see them.
ERASED_NAME = "Removed player"
# Normalising takes quadratic time on a heap of marks. Longer input could never shrink to a valid
# name, so it is refused without being normalised.
_LONGEST_TO_NORMALISE = 1000

# These often come along when a name is pasted, and `str.strip` does not count them as spaces.
_UNSEEN_SPACES = " \ufeff\u200b\u2060"
# Right-to-left keyboards insert these marks unasked, so they are dropped and not refused.
_DIRECTION_MARK = re.compile("[\u061c\u200e\u200f]")


def normal_name(given: str) -> str:
    """Trim a name and put it in NFC. Stored names have this form, so they must come out
    unchanged.
    """
    return unicodedata.normalize("NFC", given.strip().strip(_UNSEEN_SPACES).strip())


def well_formed_name(given: str | bytes) -> str:
    """Normalise a name, or refuse it if a leaderboard could not hold it.

    Protobuf hands over `bytes` when a string field is not valid UTF-8.
    """
    if isinstance(given, bytes):
        raise Refusal("bad_name", "The name is not valid UTF-8.")
    name = _DIRECTION_MARK.sub("", given).strip()
    if len(name) <= _LONGEST_TO_NORMALISE:
        name = normal_name(name)
    if unsafe := UNSAFE_CHARACTER.search(name):
        raise Refusal(
            "bad_name",
            f"The name holds U+{ord(unsafe[0]):04X}: control characters, line breaks "
            "and direction controls are not allowed.",
        )
    if len(name) > MAX_NAME_LENGTH:
        raise Refusal(
            "bad_name",
            f"The name is too long: {len(name)} characters, and the most is {MAX_NAME_LENGTH}.",
        )
    if not name:
        raise _blank()
    return name


def clean_name(given: str | bytes) -> str:
    """Check a new name and give the spelling to store. This is stricter than `well_formed_name`."""
    name = normal_name(without_unseen(well_formed_name(given)))
    if is_blank(name):
        raise _blank()
    refuse_tall_stacks(name, "bad_name")
    return name


def name_key(name: str) -> str:
    """Equal for names that differ only in unseen characters, variant forms or spacing."""
    if not name.isascii():
        name = unicodedata.normalize("NFC", without_selectors(without_unseen(name)))
    return " ".join(name.split())


def caseless_key(name: str) -> str:
    """Like `name_key`, but ignoring letter case, for finding a name that was typed from memory."""
    # Turkish pairs I with a dotless i, and a dotted I with i, so all four count as one letter.
    return name_key(name).casefold().replace("\u0131", "i").replace("i\u0307", "i")


def _blank() -> Refusal:
    return Refusal("bad_name", f"The name is blank: it needs 1 to {MAX_NAME_LENGTH} characters.")
