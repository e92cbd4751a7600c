"""The server's answers to `battleship admin`, as lines for a person."""

from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime, timedelta
from typing import Any

from battle.cli import admin_roster, admin_teachers
from battle.cli.columns import columns
from battle.common.addresses import Endpoint
from battle.common.text import counted

Result = dict[str, Any]


def report(command: str, result: Result) -> Iterable[str]:
    lines = _REPORTS[command](result)
    return [lines] if isinstance(lines, str) else lines


def candidates(listed: list[Result]) -> list[str]:
    return columns(("Id", "Name", ""), ((e["id"], e["name"], e["about"]) for e in listed))


def removal_question(people: list[Result]) -> list[str]:
    listed = [_person(each, with_former=True) for each in people]
    whom = listed.pop() if len(people) == 1 else f"these {len(people)}"
    return [*listed, f"Erase {whom} for good, from every leaderboard, the log and past matches?"]


def _person(person: Result, with_former: bool = False) -> str:
    parts = [f"browser player {person['player']}"] if person["player"] else []
    parts += ["co-op entry"] if person["coop"] else []
    if with_former and person["formerNames"]:
        parts.append(f"their co-op play as {', '.join(person['formerNames'])}")
    return f"{person['name']} ({' and '.join(parts)})"


def _local(date: str) -> str:
    moment = datetime.fromisoformat(date).astimezone()
    return moment.strftime("%H:%M" if moment.date() == datetime.now().date() else "%Y-%m-%d %H:%M")


def _who(result: Result) -> list[str]:
    rows = [
        (
            each["id"],
            each["name"] or "-",
            Endpoint(each["address"], each["port"]),
            f"{each['kind']} {each['serverPort'] or ''}",
            _local(each["since"]),
            each["doing"],
            each["lastError"],
        )
        for each in result["connections"]
    ]
    header = ("Id", "Name", "From", "To", "Since", "Doing", "Last error")
    return columns(header, rows) if rows else ["Nobody is connected."]


def _listener(listener: Result) -> str:
    line = f"--{listener['kind']} on {listener['address']}"
    if not (expires := listener["certificateExpires"]):
        return line
    days = (datetime.fromisoformat(expires) - datetime.now(UTC)).days
    left = f"in {counted(days, 'day')}" if days >= 0 else "EXPIRED"
    return f"{line}, certificate until {expires[:10]} ({left})"


def _status(status: Result) -> Iterator[str]:
    yield f"Battleship {status['version']}, up for {timedelta(seconds=status['uptimeSeconds'])}"
    if node := status["node"]:
        yield from _cluster(node)
    yield from (f"Listener:  {_listener(each)}" for each in status["listeners"])
    yield f"Connected: {status['connections']:,}"
    if status["students"] is not None:
        yield f"Roster:    closed to all but {counted(status['students'], 'student')}"
    if status["rooms"] is not None:
        phases = (f"{count:,} {phase}" for phase, count in status["rooms"].items())
        yield f"Rooms:     {', '.join(phases)}"
    storage = status["storage"]
    faults = map("{} ({})".format, storage["failing"], storage["faults"])
    health = f"CANNOT WRITE {', '.join(faults)}" if storage["failing"] else "healthy"
    yield f"Storage:   {health}; {storage['freeBytes'] / 1e9:,.1f} GB free in {storage['dataDir']}"
    names = f"{counted(status['names'] or 0, 'name')} on the leaderboard"
    if status["names"] is None:
        yield "Co-op:     left to the node with a co-op port"
    elif game := status["coop"]:
        yield (
            f"Co-op:     {counted(game['players'], 'player')}, {counted(game['shots'], 'shot')}, "
            f"{counted(game['hitsLeft'], 'ship cell')} left; {names}"
        )
        yield from (f"           {' '.join(row)}" for row in game["board"])
    else:
        yield f"Co-op:     no game is running; {names}"
    for node in status.get("otherNodes", ()):
        yield ""
        yield from _status(node)


def _cluster(node: Result) -> Iterator[str]:
    health = f"CANNOT SERVE MATCHES: {node['trouble']}" if node["trouble"] else "healthy"
    yield f"Cluster:   node {node['id'] or '(none)'}, {health}"
    if node["unreached"]:
        yield f"           Out of touch with node {', node '.join(map(str, node['unreached']))}"


def _bans(result: Result) -> list[str]:
    rows = [
        (
            ban["label"],
            f"player {ban['target']}" if ban["kind"] == "player" else ban["kind"],
            _local(ban["until"]) if ban["until"] else "unban",
            ban["reason"],
        )
        for ban in result["bans"]
    ]
    return columns(("Who", "Banned by", "Until", "Reason"), rows) if rows else ["No bans."]


def _ban(result: Result) -> str:
    ban = result["bans"][0]
    names = ", ".join(dict.fromkeys(each["label"] for each in result["bans"]))
    until = f" until {_local(ban['until'])}" if ban["until"] else ""
    return f"Banned {names}{until}, and closed {counted(result['disconnected'], 'connection')}."


def _kick(result: Result) -> str:
    first, count = result["connections"][0], len(result["connections"])
    return f"Disconnected {first['name'] or first['id']} ({counted(count, 'connection')})."


def _reload(result: Result) -> Iterator[str]:
    yield f"Boards: {', '.join(result['boards']) or 'dealt afresh for every game'}"
    yield from map(_listener, result["listeners"])


def _backup(result: Result) -> Iterator[str]:
    size = f"{counted(len(result['files']), 'file')}, {result['bytes'] / 1e6:,.1f} MB"
    yield f"The backup is in {result['directory']} ({size})."
    if result["notCopied"]:
        yield f"It lacks {result['notCopied']}: copy that with pg_dump."


def _finished_tournament(result: Result) -> str:
    if result["phase"] == "finished":
        return f"Finished {result['id']}."
    return f"{result['id']} finishes once the games under way have been played out."


def _tournaments(result: Result) -> list[str]:
    fields = ("id", "title", "organiser", "phase", "round", "rounds", "entrants")
    rows = [[each[field] for field in fields] for each in result["tournaments"]]
    return columns([f.capitalize() for f in fields], rows) if rows else ["No tournament is on."]


_REPORTS: dict[str, Callable[[Result], Iterable[str]]] = {
    **admin_roster.REPORTS,
    **admin_teachers.REPORTS,
    "who": _who,
    "status": _status,
    "announce": lambda result: f"Announced to {counted(result['connections'], 'connection')}.",
    "kick": _kick,
    "ban": _ban,
    "unban": lambda result: f"Lifted the ban on {result['bans'][0]['label']}.",
    "bans": _bans,
    "rename": lambda result: f"Renamed {_person(result)} to {result['newName']}.",
    "remove": lambda result: [f"Removed {_person(each, True)}." for each in result["people"]],
    "new-game": lambda game: (
        f"A new game has begun on a {game['rows']}x{game['columns']} board, "
        f"with {counted(game['players'], 'player')}."
    ),
    "reload": _reload,
    "season": lambda season: f"Archived as {season['name']}. Every leaderboard starts afresh.",
    "backup": _backup,
    "tournaments": _tournaments,
    "finish-tournament": _finished_tournament,
    "cancel-tournament": lambda result: f"Cancelled {result['id']}.",
}
