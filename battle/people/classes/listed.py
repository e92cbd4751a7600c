"""A student as the teacher's sheet lists them. It crosses the operator's socket."""

from msgspec import Struct

MAX_STUDENTS = 5000


class ListedStudent(Struct, frozen=True, omit_defaults=True):
    # Given name first, and of any length.
    name: str
    section: str = ""
    # The cells that say who this is, under their headings: names, ids and section.
    cells: dict[str, str] = {}
    # The headings of those cells that no classmate shares, such as a login or an email address.
    ids: tuple[str, ...] = ()
