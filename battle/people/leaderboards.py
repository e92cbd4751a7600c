"""The leaderboards as plain data, for the routes and the command line alike."""

from collections.abc import Iterable, Sequence

from battle.common.names import caseless_key
from battle.common.refusal import Refusal
from battle.database.interfaces import Accounts
from battle.database.moderation import Season, Seasons, Table
from battle.people.profiles import totals_view
from battle.rules.coop import standings
from battle.wire.envelopes import Plain

# The figures that order the co-op table, a table of ratings and a table of wins.
_ORDERS = ("points",), ("rating",), ("wins", "score")


def read_table(
    accounts: Accounts,
    seasons: Seasons,
    table: Table,
    season: Season | None,
    count: int,
    date: float,
) -> list[Plain]:
    """Read the top of a table, which blocks.

    With no season this is the current table, with its ratings as they stand on `date`.
    """
    if season is not None:
        return seasons.entries(table, season.number, count)
    if table.by_rating:
        rated = accounts.ratings.leaders(table.game, table.bots, count)
        return [{"name": name, **rating.entry(date)} for name, rating in rated]
    leaders = accounts.leaders(table.game, table.bots, count)
    return [{"name": name, **totals_view(record)} for name, record in leaders]


def coop_entry(record: standings.CoopRecord) -> Plain:
    return {field: getattr(record, field) for field in ("name", "points", "wins", "logins")}


def ranked(entries: Iterable[Plain]) -> list[Plain]:
    """Add a rank to each entry of a sorted table. Entries that tie share a rank."""
    ranks: dict[tuple[object, ...], int] = {}
    return [
        {"rank": ranks.setdefault(_merit(entry), place), **entry}
        for place, entry in enumerate(entries, start=1)
    ]


def _merit(entry: Plain) -> tuple[object, ...]:
    order = next(order for order in _ORDERS if order[0] in entry)
    return tuple(entry[figure] for figure in order)


def season_named(seasons: Sequence[Season], name: str) -> Season | None:
    key = caseless_key(name)
    return next((each for each in seasons if caseless_key(each.name) == key), None)


def find_season(seasons: Sequence[Season], name: str) -> Season:
    if season := season_named(seasons, name):
        return season
    known = ", ".join(each.name for each in seasons)
    hint = f"choose from {known}" if known else "none has ended yet"
    raise Refusal("not_found", f"There is no season of that name: {hint}.")
