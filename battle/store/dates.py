"""How the co-op files write a moment."""

from datetime import UTC, datetime
from functools import lru_cache


@lru_cache(maxsize=1)
def iso_date(seconds: int) -> str:
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
