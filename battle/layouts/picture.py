"""A fleet as a PNG."""

from io import BytesIO

import png

from battle.layouts.writing import HULL, WATER, grid_rows
from battle.rules.fleet.fleets import SIDE, Fleet

CELL_PIXELS = 16
_RGB = {WATER: bytes([0, 0, 128]), HULL: bytes([128, 128, 128])}


def picture(fleet: Fleet) -> bytes:
    rows = (b"".join(_RGB[cell] * CELL_PIXELS for cell in row) for row in grid_rows(fleet))
    writer = png.Writer(SIDE * CELL_PIXELS, SIDE * CELL_PIXELS, greyscale=False)
    file = BytesIO()
    writer.write_packed(file, (row for row in rows for _ in range(CELL_PIXELS)))
    return file.getvalue()
