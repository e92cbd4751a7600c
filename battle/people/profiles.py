"""A player's records, ratings and latest matches."""

from battle.common.dates import iso_date
from battle.common.names import ERASED_NAME
from battle.database.interfaces import TOTALS, Record, SavedMatch
from battle.database.ratings import RatingHistory, SavedRating
from battle.database.store import Store
from battle.people.identity import Player
from battle.people.reserved_names import bot_name
from battle.wire.envelopes import Envelope, Plain

LATEST_MATCHES = 20


async def read_profile(store: Store, player: Player) -> Envelope:
    career = await store.read(store.accounts.career, player.id, LATEST_MATCHES)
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
        }
        for seat, match in career.matches
    ]
    profile = {
        "name": player.name,
        "declaredBot": player.declared_bot,
        "records": records,
        "matches": matches,
        "ratings": [_history_view(each) for each in career.ratings],
    }
    return Envelope({"profile": profile})


def seat_names(match: SavedMatch) -> list[str]:
    return [
        bot_name(seat["bot"]) if seat["bot"] else name or ERASED_NAME
        for seat, name in zip(match.setup["seats"], match.names, strict=True)
    ]


def _history_view(history: RatingHistory) -> Plain:
    return rating_entry(history.rating) | {
        "game": history.game,
        "rating": history.rating.shown,
        "history": [{"at": iso_date(int(at)), "value": value} for at, value in history.points],
    }


def rating_entry(rating: SavedRating) -> Plain:
    """For a leaderboard."""
    return {
        "rating": round(rating.value),
        "deviation": round(rating.deviation),
        "matches": rating.matches,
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
