"""Names that no player may take or imitate: the built-in bots', and the page's word "You"."""

import unicodedata
from collections.abc import Iterable, Iterator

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
    for form in ("NFD", "NFKD"):
        spelling = unicodedata.normalize(form, name)
        if _BOTS.fullmatch(spelling):
            raise Refusal("bad_name", "That name belongs to a built-in bot: choose another.")
        if _YOU.fullmatch(spelling):
            raise Refusal("bad_name", "Every player sees themselves as You: choose another name.")


def _any_like(letter: str, confusables: _Confusables) -> str:
    """A pattern for whatever looks like the letter, in either case.

    Unicode's list links look-alikes only through a common prototype, so it is followed two steps.
    """
    alike = {letter, letter.upper()}
    for _ in range(2):
        alike |= {like["c"] for each in alike for like in confusables.get(each, ())}
    return f"(?:{'|'.join(regex.escape(each) for each in sorted(alike))})"


def _imitations(*groups: Iterable[str]) -> Iterator[regex.Pattern[str]]:
    # We load the list ourselves, since the library would keep its own 7 MB copy in memory.
    confusables = load("confusables.json")
    for names in groups:
        letters = (name.lower().replace(" ", "") for name in names)
        spellings = ([_any_like(letter, confusables) for letter in name] for name in letters)
        yield regex.compile("|".join(_PADDING.join(["", *each, ""]) for each in spellings))


_BOTS, _YOU = _imitations(map(bot_name, LEVELS), ["You"])
