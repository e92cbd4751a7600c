"""Names that a reader could take for each other, by Unicode's list of confusable characters."""

import unicodedata
from functools import cache

from confusable_homoglyphs.utils import load  # type: ignore[import-untyped]

from battle.common.names import caseless_key, name_key

_ASCII_TWINS = str.maketrans("i1|0", "lllo")


def lookalike_key(name: str) -> str:
    """Equal for `Rude`, `RUDE`, and the same word with a Cyrillic e or in full-width letters.

    The key is coarse: i, l and 1 count as one letter, since a capital I looks like the other two.
    """
    plain = unicodedata.normalize("NFKC", name_key(name)).translate(_latin_twins())
    return _merge_ascii_twins(caseless_key(plain).translate(_latin_twins()))


def imitation_keys(name: str) -> set[str]:
    """Two names are alike if they share one of these.

    One key cannot do, since a Greek nu looks like N as a capital and like v as a small letter.
    """
    if name.isascii():
        return {_merge_ascii_twins(caseless_key(name))}
    return {lookalike_key(name), lookalike_key(caseless_key(name))}


def _merge_ascii_twins(folded: str) -> str:
    return folded.replace("m", "rn").translate(_ASCII_TWINS)


@cache
def _latin_twins() -> dict[int, str]:
    """Each character outside ASCII that looks like Latin letters or digits, with those letters."""
    twins = {}
    # We load the list ourselves, since the library would keep its own 7 MB copy in memory.
    for character, alikes in load("confusables.json").items():
        latin = [each["c"] for each in alikes if each["c"].isascii() and each["c"].isalnum()]
        if latin and len(character) == 1 and not character.isascii():
            twins[character] = latin[0].lower()
    in_other_case = {each.swapcase(): latin for each, latin in twins.items()}
    return {
        ord(character): latin
        for character, latin in (in_other_case | twins).items()
        if len(character) == 1 and not character.isascii()
    }
