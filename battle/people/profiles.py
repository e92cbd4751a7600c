"""A player's records, ratings, latest matches and tournaments."""

from msgspec.structs import asdict

from battle.common.dates import iso_date
from battle.common.names import ERASED_NAME
from battle.database.interfaces import TOTALS, Career, Record, SavedMatch
from battle.database.ratings import RatingHistory
from battle.database.store import Store
from battle.database.tournaments import Fixture, OwnTournament
from battle.people.identity import Player
from battle.people.reserved_names import bot_name
from battle.wire.envelopes import Envelope, Plain

LATEST_MATCHES = 20
LATEST_TOURNAMENTS = 30


async def read_profile(store: Store, player: Player, date: float) -> Envelope:
    def read() -> tuple[Career, list[OwnTournament], dict[str, tuple[Fixture, str]]]:
        career = store.accounts.career(player.id, LATEST_MATCHES)
        own = store.tournaments.of_player(player.id, LATEST_TOURNAMENTS)
        played = [match.id for _, match in career.matches]
        return career, own, store.tournaments.fixtures(played) if own else {}

    career, tournaments, fixtures = await store.read(read)
    records = [
        {"game": record.game, "againstBots": record.against_bots, **totals_view(record)}
        for record in career.records
    ]
    matches = [
        {
            "id": match.id,
            "rules": match.setup["rules"],
            "names": seat_names(match),
            "you": seat,
            "result": match.result and result_view(match.result),
            "endedAt": iso_date(int(match.ended_at)),
            "room": match.setup["room"],
            **fixture_view(fixtures.get(match.id)),
        }
        for seat, match in career.matches
    ]
    profile = {
        "name": player.name,
        "declaredBot": player.declared_bot,
        "records": records,
        "matches": matches,
        "ratings": [_history_view(each, date) for each in career.ratings],
        "tournaments": [_tournament_view(each) for each in tournaments],
    }
    return Envelope({"profile": profile})


def seat_names(match: SavedMatch) -> list[str]:
    return [
        bot_name(seat["bot"]) if seat["bot"] else name or ERASED_NAME
        for seat, name in zip(match.setup["seats"], match.names, strict=True)
    ]


def fixture_view(titled: tuple[Fixture, str] | None) -> Plain:
    """The extra fields of a past match that was a tournament's game, or none for any
    other match.
    """
    return {"fixture": asdict(titled[0]) | {"title": titled[1]}} if titled else {}


def _tournament_view(own: OwnTournament) -> Plain:
    return {
        "id": own.id,
        "title": own.title,
        "phase": own.phase,
        "round": own.round,
        "changedAt": iso_date(int(own.changed_at)),
        "yours": own.organised,
        "status": own.status or "",
        "rank": own.rank,
    }


def _history_view(history: RatingHistory, date: float) -> Plain:
    return history.rating.entry(date) | {
        "game": history.game,
        "rating": history.rating.shown,
        "history": [{"at": iso_date(int(at)), "value": value} for at, value in history.points],
    }


def totals_view(record: Record) -> Plain:
    return {total: getattr(record, total) for total in TOTALS}


def result_view(result: Plain) -> Plain:
    optional = {key: result[key] for key in ("winner", "rating") if result.get(key) is not None}
    return optional | {
        "reason": result["reason"],
        "durationMs": result["duration_ms"],
        "counted": result["counted"],
    }
