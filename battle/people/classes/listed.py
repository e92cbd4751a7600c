"""A student as the teacher's sheet lists them, in the form sent over the operator's socket."""

from msgspec import Struct

MAX_STUDENTS = 5000


class ListedStudent(Struct, frozen=True, omit_defaults=True):
    # The given name comes first. It is not yet shortened to the limit on names.
    name: str
    section: str = ""
    # The cells that say who this is, under their headings: names, ids and section.
    cells: dict[str, str] = {}
    # The headings of those cells that no classmate shares, such as a login or an email address.
    ids: tuple[str, ...] = ()
