"""twistd with a date that can be set wrong from outside and, if asked, with no fencing."""

import mmap
import os
import time

from twisted.scripts.twistd import run


def follow_date_error(path):
    """The file holds one signed byte: the seconds to add."""
    with open(path, "rb") as file:
        error = memoryview(mmap.mmap(file.fileno(), 1, access=mmap.ACCESS_READ)).cast("b")
    true_time = time.time
    time.time = lambda: true_time() + error[0]


def take_fencing_out():
    from battle.database.postgres import room_log

    def owned_by_anybody(code="?", epoch="?"):
        return f"code = {code} AND num_nulls({epoch}::bigint, ?::bigint, ?::text, ?::bigint) < 9"

    assert room_log._owned, "The fence has moved."
    room_log._owned = owned_by_anybody


if __name__ == "__main__":
    follow_date_error(os.environ["CHAOS_DATE_ERROR"])
    if os.environ.get("CHAOS_UNFENCED"):
        take_fencing_out()
    run()
