"""Builds the union type that msgspec needs to decode any subclass of a tagged struct."""

from functools import reduce
from operator import or_
from typing import Any


def any_kind_of(base: type) -> Any:
    """The union of all the classes that descend from `base`."""
    kinds: list[type] = base.__subclasses__()
    return reduce(or_, [*kinds, *(any_kind_of(kind) for kind in kinds if kind.__subclasses__())])
