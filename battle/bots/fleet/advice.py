"""The hard bot's shot, and the chances behind it."""

from battle.rules.chart import Chart
from battle.rules.refusal import Refusal
from battle.rules.squares import Square


def advise(chart: Chart) -> tuple[Square, list[list[float]]]:
    raise Refusal("busy", "Advice is not ready.")
