"""The built-in bots' names, which no player may take or imitate."""

import unicodedata

import regex
from confusable_homoglyphs.utils import load  # type: ignore[import-untyped]

from battle.bots import LEVELS
from battle.common.refusal import Refusal

_Confusables = dict[str, list[dict[str, str]]]

# Marks, spaces, punctuation and whatever is drawn as nothing.
_PADDING = r"[\p{M}\p{Z}\p{P}\p{S}\p{Default_Ignorable_Code_Point}]*"


def bot_name(level: str) -> str:
    return f"{level.capitalize()} bot"


def check_not_reserved(name: str) -> None:
    # Taking a character apart, as for an accent, may also change what it looks like.
    if any(_RESERVED.fullmatch(unicodedata.normalize(form, name)) for form in ("NFD", "NFKD")):
        raise Refusal("bad_name", "That name belongs to a built-in bot: choose another.")


def _any_like(letter: str, confusables: _Confusables) -> str:
    """In either case, by Unicode's list of confusables, which links them through a prototype."""
    alike = {letter, letter.upper()}
    for _ in range(2):
        alike |= {like["c"] for each in alike for like in confusables.get(each, ())}
    return f"(?:{'|'.join(regex.escape(each) for each in sorted(alike))})"


def _imitations(confusables: _Confusables) -> regex.Pattern[str]:
    names = (bot_name(level).lower().replace(" ", "") for level in LEVELS)
    spellings = ([_any_like(letter, confusables) for letter in name] for name in names)
    return regex.compile("|".join(_PADDING.join(["", *each, ""]) for each in spellings))


# The library's own copy of the list would stay in memory, and takes 7 MB.
_RESERVED = _imitations(load("confusables.json"))
