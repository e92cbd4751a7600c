"""A tournament's standings are stored as it finishes, so that no later rule can change them."""

from collections import defaultdict

from battle.database.sql.statements import Execute

SCRIPT = """
-- 1 once it has been decided by playing, and not by a bye or a walkover.
ALTER TABLE tournament_games ADD COLUMN played INTEGER NOT NULL DEFAULT 0;
UPDATE tournament_games SET played = 1 WHERE match IS NOT NULL AND reason <> 'abandoned';
CREATE INDEX tournament_games_by_match ON tournament_games (match) WHERE match IS NOT NULL;

-- `place` gives their order. `rank` is shared by equals, and 0 for those who have none.
CREATE TABLE final_standings (
    tournament TEXT NOT NULL, place INTEGER NOT NULL, number INTEGER NOT NULL,
    rank INTEGER NOT NULL, points REAL NOT NULL, buchholz REAL NOT NULL,
    sonneborn_berger REAL NOT NULL,
    wins INTEGER NOT NULL, draws INTEGER NOT NULL, losses INTEGER NOT NULL,
    PRIMARY KEY (tournament, number)
) WITHOUT ROWID;
"""


def convert(execute: Execute) -> None:
    for (tournament,) in list(execute("SELECT id FROM tournaments WHERE phase = 'finished'", ())):
        rows = _as_version_5_had_them(execute, tournament)
        ranks: dict[tuple[float, ...], int] = {}
        for place, (number, figures) in enumerate(rows, start=1):
            execute(
                "INSERT INTO final_standings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                (tournament, place, number, ranks.setdefault(figures[:4], place), *figures),
            )


def _as_version_5_had_them(
    execute: Execute, tournament: str
) -> list[tuple[int, tuple[float, ...]]]:
    """Each entrant's number and figures under version 5's rules, best first.

    Those rules counted a walkover like any game, and a scoring bye as a win against oneself.
    """
    results: dict[int, list[tuple[int, float]]] = defaultdict(list)
    for first, second, reason, winner in execute(
        "SELECT first, second, reason, winner FROM tournament_games"
        " WHERE tournament = ? AND reason IS NOT NULL",
        (tournament,),
    ):
        other = 0.5 if reason in ("draw", "failed") else 0.0
        if second is not None:
            results[first].append((second, 1.0 if winner == first else other))
            results[second].append((first, 1.0 if winner == second else other))
        elif winner:
            results[first].append((first, 1.0))
    query = "SELECT number FROM entrants WHERE tournament = ? AND status <> 'barred' ORDER BY 1"
    numbers = [number for (number,) in execute(query, (tournament,))]
    points = {number: sum(taken for _, taken in results[number]) for number in numbers}

    def figures(number: int) -> tuple[float, ...]:
        games = [taken for opponent, taken in results[number] if opponent != number]
        return (
            points[number],
            sum(points[opponent] for opponent, _ in results[number]),
            sum(points[opponent] * taken for opponent, taken in results[number]),
            *(games.count(taken) for taken in (1.0, 0.5, 0.0)),
        )

    rows = [(number, figures(number)) for number in numbers]
    return sorted(rows, key=lambda row: row[1][:4], reverse=True)
