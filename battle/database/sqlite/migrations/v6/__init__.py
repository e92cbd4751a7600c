"""Version 6 has a module for each subject. They run in this order, in one transaction."""

from types import ModuleType

from battle.database.sqlite.migrations.v6 import (
    attendance,
    names,
    seasons,
    students,
    tournaments,
    uptime,
)

PARTS: tuple[ModuleType, ...] = (
    names,
    seasons,
    attendance,
    students,
    tournaments,
    uptime,
)

FUNCTIONS = ()

SCRIPT = "".join(part.SCRIPT for part in PARTS)
