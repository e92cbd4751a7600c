"""`battleship arena --rules gomoku`: a level, or somebody's bot, against another player."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from random import Random

from battle.arena.bot import Bot, BotFault
from battle.arena.contestants import BuiltIn, Written
from battle.arena.gomocup.engine import running_engine
from battle.bots.gomoku.openings import balanced_opening
from battle.cli.intervals import wilson_interval
from battle.common.refusal import Refusal
from battle.common.text import counted, printable
from battle.rules.gomoku.board import RULES_NAME, Colour, GomokuBoard
from battle.rules.squares import Square

ChooseMove = Callable[[GomokuBoard], Square]
# Gives a player for the length of one game.
Entering = Callable[[], AbstractContextManager[ChooseMove]]


def report(
    ours: str | Bot,
    opponent: str,
    engine: str | None,
    move_ms: int,
    games: Iterable[int],
    seed: str,
) -> Iterator[str]:
    """The lines of the report. If a program fails or the user interrupts, the score so far is still
    given before the error is raised.
    """
    rng, score = Random(seed), _Score()
    failure: BaseException | None = None
    if isinstance(ours, Bot):
        name, us = printable(ours.command), _written_bot(ours, move_ms)
    else:
        name, us = ours, _built_in(ours, move_ms, rng)
    if engine is None:
        them = _built_in(opponent, move_ms, rng)
    else:
        opponent, them = printable(engine), partial(running_engine, engine, move_ms)
    try:
        for _, (opening, colour) in zip(games, pairings(Random(seed)), strict=False):
            score.games.append((colour, _play(opening, colour, us, them)))
    except Refusal as refusal:
        failure = Refusal(refusal.code, f"Game {len(score.games) + 1}: {refusal.message}")
    except (BotFault, KeyboardInterrupt) as ending:
        failure = ending
    if score.games:
        yield f"{RULES_NAME}, {name} against {opponent}, {move_ms:,} ms a move, seed {seed}"
        yield from score.lines()
    if failure:
        raise failure


def _written_bot(bot: Bot, move_ms: int) -> Entering:
    matches = count(1)
    return lambda: nullcontext(Written(bot, move_ms, next(matches)).stone)


def _built_in(level: str, move_ms: int, rng: Random) -> Entering:
    return lambda: nullcontext(BuiltIn(level, move_ms, rng).stone)


def pairings(rng: Random) -> Iterator[tuple[list[Square], Colour]]:
    """Each game's opening and our colour. Every opening is played once with each colour."""
    while True:
        opening = balanced_opening(rng)
        for colour in Colour:
            yield opening, colour


def _play(opening: list[Square], colour: Colour, ours: Entering, theirs: Entering) -> Colour | None:
    board = GomokuBoard(opening)
    with ours() as our_move, theirs() as their_move:
        while not board.is_over:
            board.place((our_move if board.to_move is colour else their_move)(board))
    return board.winner


@dataclass
class _Score:
    """Each game as our colour and the winner's, in the order of `pairings`."""

    games: list[tuple[Colour, Colour | None]] = field(default_factory=list)

    def lines(self) -> Iterator[str]:
        total, counts = len(self.games), Counter(self.games)
        wins = sum(counts[colour, colour] for colour in Colour)
        low, high = wilson_interval(wins, total)
        yield (
            f"Won {wins:,} of {counted(total, 'game')}: {wins / total:.1%}"
            f" (95% interval {low:.1%} to {high:.1%})"
        )
        for colour in Colour:
            won, drawn, lost = (counts[colour, end] for end in (colour, None, colour.other))
            yield f"As {colour.name.lower()}: {won:,} won, {drawn:,} drawn, {lost:,} lost"
        won_games = [colour is winner for colour, winner in self.games]
        pairs = Counter(map(sum, zip(won_games[::2], won_games[1::2], strict=False)))
        yield (
            f"Openings: {pairs[2]:,} won from both sides, {pairs[1]:,} from one,"
            f" {pairs[0]:,} from neither"
        )
