"""A page to print and cut up, with a card for each student. It needs no other file."""

from collections.abc import Iterable
from html import escape
from typing import NamedTuple

import segno

# Ten cards fit a sheet of A4 or of Letter.
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="robots" content="noindex">
<title>Battleship cards</title>
<style>
@page { margin: 12mm }
body { margin: 0; font: 10pt/1.3 system-ui, sans-serif; color: #000; background: #fff }
main { display: grid; grid-template-columns: 92mm 92mm; justify-content: center }
article { box-sizing: border-box; min-height: 49mm; padding: 3mm 1mm 3mm 4mm; display: flex;
  align-items: center; border: 0.2mm dashed #777; break-inside: avoid; overflow-wrap: anywhere }
div { flex: 1; min-width: 0 }
h2, p { margin: 0 }
h2 { font-size: 12pt; line-height: 1.15 }
small { font-size: 8pt }
code { display: block; margin: 2mm 0; font: bold 16pt ui-monospace, monospace; white-space: nowrap }
svg { width: 33mm; height: 33mm; flex: none }
</style>
<main>
%s
</main>
"""


class Card(NamedTuple):
    name: str
    section: str
    code: str


class Directions(NamedTuple):
    """Where students find the server. Either may be empty, if it has no such listener."""

    # The home page, ending in a slash.
    page: str
    # The co-op game's host and port.
    coop: str


def cards_page(cards: Iterable[Card], directions: Directions) -> str:
    return _PAGE % "\n".join(_card(each, directions) for each in cards)


def _card(card: Card, directions: Directions) -> str:
    lines = [
        f"<small>Battleship{' · ' if card.section else ''}{escape(card.section[:60])}</small>",
        f"<h2><bdi>{escape(card.name)}</bdi></h2>",
        f"<code>{card.code}</code>",
    ]
    picture = ""
    if directions.page:
        lines.append(f"<p>Scan, or open <b>{escape(directions.page.removesuffix('/'))}</b></p>")
        # Any mask can be read, and choosing the best takes most of the time.
        qr = segno.make_qr(f"{directions.page}#link={card.code}", error="M", mask=0)
        picture = qr.svg_inline(omitsize=True)
    if directions.coop:
        lines.append(f"<small>Own client: <b>{escape(directions.coop)}</b>, and type the code as ")
        lines.append("your name.</small>")
    lines.append("<small>Keep the code secret.</small>")
    return f"<article><div>{' '.join(lines)}</div>{picture}</article>"
