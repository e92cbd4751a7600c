"""Version 6 has a module for each subject. They run in this order, in one transaction."""

from types import ModuleType

PARTS: tuple[ModuleType, ...] = ()

FUNCTIONS = ()

SCRIPT = "".join(part.SCRIPT for part in PARTS)
