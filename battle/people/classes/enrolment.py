"""What loading a class list changes: who is new, who is known already, and what each is called."""

import secrets
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

from battle.common.codes import STUDENT_CODE_LENGTH, hash_of, random_code
from battle.common.names import ERASED_NAME, MAX_NAME_LENGTH, caseless_key, clean_name
from battle.common.refusal import Refusal
from battle.database.students import SavedStudent
from battle.people.classes.headings import heading_key
from battle.people.classes.listed import ListedStudent
from battle.people.identity import ID_BYTES
from battle.people.reserved_names import check_not_reserved

# An id of so few digits may only be a row's number, which the next sheet gives to somebody else.
MOST_DIGITS_OF_A_ROW_NUMBER = 3


class Place(NamedTuple):
    """One student's place on the new roster."""

    student: SavedStudent
    before: SavedStudent | None
    # A new student's code, to be shown once. Only its hash is stored.
    code: str | None


class Enrolment(NamedTuple):
    places: list[Place]
    shut_out: list[SavedStudent]


def plan_enrolment(listed: Sequence[ListedStudent], known: Sequence[SavedStudent]) -> Enrolment:
    matches = _match(listed, known)
    # The names of those who have left stay taken, since the co-op game keeps records by name.
    taken = {caseless_key(name) for name in (ERASED_NAME, *(each.name for each in known))}
    places = []
    for index, row in enumerate(listed):
        before = matches.get(index)
        if before and row.name in (before.listed_name, before.name):
            name = before.name
        else:
            # A student's present name is free for that student, but not for anybody else in this
            # load.
            name = _free_name(row.name, taken - {caseless_key(before.name)} if before else taken)
            taken.add(caseless_key(name))
        code = None if before else random_code(STUDENT_CODE_LENGTH)
        player = before.player if before else secrets.token_hex(ID_BYTES)
        code_hash = before.code_hash if before else hash_of(code or "")
        student = SavedStudent(player, name, row.name, row.section, row.cells, code_hash)
        places.append(Place(student, before, code))
    staying = {each.player for each in matches.values()}
    return Enrolment(places, [e for e in known if e.enrolled and e.player not in staying])


def _match(
    listed: Sequence[ListedStudent], known: Sequence[SavedStudent]
) -> dict[int, SavedStudent]:
    """The known student whom each row lists, if any. The surest evidence is used first."""
    by_id: dict[tuple[str, str], list[SavedStudent]] = defaultdict(list)
    by_name: dict[str, list[SavedStudent]] = defaultdict(list)
    for each in sorted(known, key=lambda each: not each.enrolled):
        for cell in _comparable(each.cells).items():
            by_id[cell].append(each)
        for name in {_name_key(each.listed_name), _name_key(each.name)}:
            by_name[name].append(each)
    all_ids = [_comparable({one: row.cells[one] for one in row.ids}) for row in listed]

    def with_id(index: int, *, sure: bool) -> list[SavedStudent]:
        ids = [
            cell for cell in all_ids[index].items() if not (sure and _may_be_row_number(cell[1]))
        ]
        return [each for cell in ids for each in by_id[cell]]

    def with_name(index: int) -> Iterator[SavedStudent]:
        """The unmatched students with this row's name, except those whose ids contradict it."""
        for each in by_name[_name_key(listed[index].name)]:
            if each.player not in used and not _contradict(all_ids[index], _comparable(each.cells)):
                yield each

    def words(index: int) -> set[str]:
        return set(_name_key(listed[index].name).split())

    rules: tuple[Callable[[int], Iterator[SavedStudent]], ...] = (
        lambda i: (e for e in with_id(i, sure=False) if _words(e) == words(i)),
        lambda i: iter(with_id(i, sure=True)),
        lambda i: (e for e in with_name(i) if e.section == listed[i].section),
        with_name,
        lambda i: (e for e in with_id(i, sure=False) if _words(e) & words(i)),
    )
    matches: dict[int, SavedStudent] = {}
    used: set[str] = set()
    for rule in rules:
        for index in range(len(listed)):
            candidates = () if index in matches else rule(index)
            if found := next((each for each in candidates if each.player not in used), None):
                matches[index] = found
                used.add(found.player)
    return matches


def _comparable(cells: dict[str, str]) -> dict[str, str]:
    # A spreadsheet drops the zeros in front of a number.
    return {heading_key(key): value.casefold().lstrip("0") for key, value in cells.items() if value}


def _may_be_row_number(value: str) -> bool:
    # The number 0 is empty by now, since `_comparable` has dropped its zeros.
    return (value.isdecimal() or not value) and len(value) <= MOST_DIGITS_OF_A_ROW_NUMBER


def _contradict(ids: dict[str, str], cells: dict[str, str]) -> bool:
    return any(cells.get(key, id) != id and not _may_be_row_number(id) for key, id in ids.items())


def _name_key(name: str) -> str:
    """Equal for "Lee, Ann" and "Ann Lee"."""
    return " ".join(" ".join(reversed(caseless_key(name).split(",", 1))).split())


def _words(student: SavedStudent) -> set[str]:
    return set(_name_key(student.listed_name).split())


def _free_name(listed_name: str, taken: set[str]) -> str:
    suffixes = (f" ({number})" if number > 1 else "" for number in count(1))
    names = (_shortened(listed_name, MAX_NAME_LENGTH - len(each)) + each for each in suffixes)
    name = next(
        each for each in names if caseless_key(each) not in taken and not _is_reserved(each)
    )
    try:
        return clean_name(name)
    except Refusal as refusal:
        raise Refusal("bad_roster", f'"{listed_name}": {refusal.message}') from None


def _is_reserved(name: str) -> bool:
    try:
        check_not_reserved(name)
    except Refusal:
        return True
    return False


def _shortened(name: str, length: int) -> str:
    """Fit a name to `length`: shorten middle names to initials, then drop them, then
    cut the end.
    """
    words = name.split()
    for index in range(1, len(words) - 1):
        if len(" ".join(words)) > length and len(words[index]) > 2:
            words[index] = f"{words[index][0]}."
    while len(" ".join(words)) > length and len(words) > 2:
        del words[-2]
    return " ".join(words)[:length].rstrip()
