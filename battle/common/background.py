"""Work that nobody waits for."""

from collections.abc import Coroutine
from contextlib import suppress
from typing import Any

from twisted.internet.defer import Deferred

from battle.common.refusal import Refusal


def in_background(work: Coroutine[Any, Any, object]) -> None:
    """Start `work`. A Refusal is dropped, since there is nobody to tell; other errors
    are logged.
    """

    async def quietly() -> None:
        with suppress(Refusal):
            await work

    Deferred.fromCoroutine(quietly())
