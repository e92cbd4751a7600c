"""Enough file descriptors for every connection, with some always left for saving."""

import resource
from contextlib import suppress

# For the data files, listeners, workers' pipes and connections that are being refused.
RESERVED_FILES = 192


def raise_open_file_limit(connections: int) -> int:
    """Make room for `connections` if the system allows, and return how many there is room for."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY:
        return connections
    wanted = connections + RESERVED_FILES
    raised = max(soft, wanted) if hard == resource.RLIM_INFINITY else hard
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (raised, hard))
        soft = raised
    return max(1, min(connections, soft - RESERVED_FILES))
