"""Characters that draw nothing, and stacks of marks that draw too much."""

import regex

from battle.common.refusal import Refusal

# Pointed Hebrew puts up to five marks on a letter; Vietnamese, Thai and Burmese need fewer.
MAX_STACKED_MARKS = 5
# Tibetan writes the lower letters of a stack as marks, and its tallest stack has eight.
MAX_STACKED_TIBETAN_MARKS = 8

_PATTERN_FLAGS = regex.VERSION1 | regex.VERBOSE
# Unicode calls the blank Braille cell a symbol, but it looks like a space.
_BLANK_BRAILLE = "\u2800"
_UNSEEN = regex.compile(rf"[\p{{Default_Ignorable_Code_Point}}{_BLANK_BRAILLE}]")
# Joiners, selectors, the Mongolian vowel separator and tags can change how their neighbours look.
_SHAPING = r"[\p{Join_Control}\p{Variation_Selector}\u180e\U000e0020-\U000e007f]"
# Direction overrides are left in, for the caller to refuse or to show.
_NEVER_NEEDED = regex.compile(
    rf"[\p{{Default_Ignorable_Code_Point}}--{_SHAPING}--[\u202a-\u202e\u2066-\u2069]]",
    _PATTERN_FLAGS,
)
_REPEATED_JOINER = regex.compile(r"(\p{Join_Control})\1+")
_NEEDED_OR_NOT = regex.compile(
    r"""(
        # Arabic, by joining type: a non-joiner where letters would join, a joiner where not.
          \u200c (?<= \p{jt=D} \p{jt=T}* .) (?= [\p{jt=D}\p{jt=R}])
        | \u200d (?<= \p{jt=D} \p{jt=T}* .) (?! [\p{jt=D}\p{jt=R}])
        # Indic scripts: either one beside a virama chooses the form of a conjunct.
        | (?<= \p{ccc=Virama}) \p{Join_Control} | \p{Join_Control} (?= \p{ccc=Virama})
        # Emoji made of several, and the flags of regions such as Wales.
        | (?<= [\p{Extended_Pictographic}\p{Emoji_Modifier}] \ufe0f?)
          \u200d (?= \p{Extended_Pictographic})
        | (?<= \U0001f3f4) [\U000e0030-\U000e007a]{3,6} \U000e007f
        # Variant forms.
        | (?<= [\p{Emoji}\p{Ideographic}\p{Mongolian}\p{Myanmar}]) (?<! \p{Variation_Selector})
          \p{Variation_Selector}
        | (?<= [\p{Mongolian}--\p{Cf}]) \u180e
    ) | """
    + _SHAPING,
    _PATTERN_FLAGS,
)
_STACK = regex.compile(
    rf"(?: [\p{{Mn}}\p{{Me}}] \p{{Cf}}* ){{{MAX_STACKED_MARKS + 1},}}", _PATTERN_FLAGS
)
_TIBETAN_STACK = regex.compile(rf"\p{{Tibetan}}{{1,{MAX_STACKED_TIBETAN_MARKS}}}")
_SELECTOR = regex.compile(r"\p{Variation_Selector}")
_INK = regex.compile(r"[^\p{Cf}\p{Mn}\p{Zs}]")


def without_unseen(text: str) -> str:
    """Drop what draws nothing, unless it shapes the letters or emoji beside it."""
    # This check is far quicker than the rest, and start-up passes every stored name through here.
    if not _UNSEEN.search(text):
        return text
    text = _NEVER_NEEDED.sub("", text.replace(_BLANK_BRAILLE, " "))
    return _NEEDED_OR_NOT.sub(r"\1", _REPEATED_JOINER.sub(r"\1", text))


def without_selectors(text: str) -> str:
    return _SELECTOR.sub("", text)


def is_blank(text: str) -> bool:
    return not _INK.search(text)


def refuse_tall_stacks(text: str, refusal_code: str) -> None:
    for stack in _STACK.finditer(text):
        if not _TIBETAN_STACK.fullmatch(stack[0]):
            raise Refusal(
                refusal_code,
                "A letter has so many accents or marks that it would cover the lines around it: "
                f"the most is {MAX_STACKED_MARKS}.",
            )
