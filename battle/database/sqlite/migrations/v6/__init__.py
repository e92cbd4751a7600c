"""Version 6 has a module for each subject. They run in this order, in one transaction."""

from types import ModuleType

from battle.database.sqlite.migrations.v6 import (
    attendance,
    names,
    seasons,
    students,
    teachers,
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
    teachers,
)

FUNCTIONS = ()

SCRIPT = "".join(part.SCRIPT for part in PARTS)
