"""Where a ship is most likely, in any position that anyone sends."""

from random import Random

from battle.common.refusal import Refusal
from battle.rules.fleet.chart import Chart
from battle.rules.fleet.fleets import SIDE, SQUARES
from battle.rules.squares import Square

# The larger sample is for the rare position so tight that the smaller one finds no fleet.
SAMPLE_SIZES = (1500, 12_000)
_DECIMALS = 6


def advise(chart: Chart) -> tuple[Square, list[list[float]]]:
    """The likeliest square, and every square's chance by row. The same chart gives the
    same answer.
    """
    # The daemon imports this module only to name the function to a worker, and needs no NumPy.
    from battle.bots.fleet.posterior import placement_chances
    from battle.bots.fleet.tables import Candidates

    candidates = Candidates(chart)
    chances = placement_chances(candidates, Random(0), SAMPLE_SIZES)
    if chances is None:
        raise Refusal("impossible_position", f"No {chart.rules.name} fleet fits this position.")
    heat = candidates.heat(chances).clip(0, 1).round(_DECIMALS)
    return SQUARES[heat.argmax()], heat.reshape(SIDE, SIDE).tolist()
