"""Codes that people read out and type."""

import hashlib
import secrets

# The characters 0 O, 1 I L, 5 S, 6, 8 B, V and Z are left out, since each looks like another.
ALPHABET = "ACDEFGHJKMNPQRTUWXY23479"
# This gives 55 bits: in a class of 5,000, one guess in seven million million is right.
STUDENT_CODE_LENGTH = 12


def random_code(length: int) -> str:
    return "".join(secrets.choice(ALPHABET) for _ in range(length))


def clean_code(typed: str) -> str:
    return "".join(filter(str.isalnum, typed)).upper()


def hash_of(secret: str) -> str:
    # Tokens and codes are too random to guess, so they need no salt and no slow hash.
    return hashlib.sha256(secret.strip().encode()).hexdigest()


def could_be_student_code(typed: str | bytes) -> bool:
    code = clean_code(typed) if isinstance(typed, str) else ""
    return len(code) == STUDENT_CODE_LENGTH and set(code) <= set(ALPHABET)


def resembles_student_code(typed: str | bytes) -> bool:
    """Whether this is likelier a code, perhaps with a slip in it, than somebody's name."""
    if not isinstance(typed, str):
        return False
    code = clean_code(typed)
    slips = abs(len(code) - STUDENT_CODE_LENGTH) + sum(each not in ALPHABET for each in code)
    # Jake Redmayne has twelve letters of the alphabet, so letters alone are not enough.
    return slips <= 1 and (typed.count("-") >= 2 or not code.isalpha())


def with_dashes(code: str) -> str:
    """Split a code into groups of four, which are easier to copy."""
    return "-".join(code[start : start + 4] for start in range(0, len(code), 4))
