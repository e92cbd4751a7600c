"""Room codes."""

from collections.abc import Container

from battle.common.codes import random_code

CODE_LENGTH = 6


def new_code(taken: Container[str]) -> str:
    while (code := random_code(CODE_LENGTH)) in taken:
        pass
    return code
