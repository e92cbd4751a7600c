"""A fleet as a PNG."""

from io import BytesIO

from battle.rules.fleet.fleets import SIDE, Fleet

CELL_PIXELS = 16


def picture(fleet: Fleet) -> bytes:
    # Pillow is imported late, so a server that is never asked for a picture saves its memory.
    from PIL import Image

    cells = Image.new("RGB", (SIDE, SIDE), "navy")
    for (top, left), (bottom, right) in fleet:
        cells.paste("grey", (left, top, right + 1, bottom + 1))
    image = cells.resize((SIDE * CELL_PIXELS, SIDE * CELL_PIXELS), Image.Resampling.NEAREST)
    file = BytesIO()
    image.save(file, "PNG")
    return file.getvalue()
