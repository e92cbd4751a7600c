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
article { box-sizing: border-box; min-height: 49mm; padding: 2mm 2mm 3mm 4mm; display: grid;
  grid-template-columns: 1fr auto; align-items: center; border: 0.2mm dashed #777;
  break-inside: avoid; overflow-wrap: anywhere }
h2 { margin: 0; font-size: 12pt; line-height: 1.15 }
code { display: block; margin: 1mm 0; font: bold 16pt ui-monospace, monospace; white-space: nowrap }
small { font-size: 8pt }
p { margin: 0; grid-column: 1 / -1; font-size: 9pt }
svg { width: 31mm; height: 31mm }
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
    picture, ways = "", []
    if directions.page:
        # Any mask can be read, and choosing the best takes most of the time.
        qr = segno.make_qr(f"{directions.page}#link={card.code}", error="M", mask=0)
        picture = qr.svg_inline(omitsize=True)
        ways.append(f"Scan, or open <b>{escape(directions.page.removesuffix('/'))}</b>")
    if directions.coop:
        ways.append(f"Your own client: <b>{escape(directions.coop)}</b>")
        ways.append("Type the code where it asks for your name.")
    return (
        f"<article><div><small>{escape(card.section[:60] or 'Battleship')}</small>"
        f"<h2><bdi>{escape(card.name)}</bdi></h2> <code>{card.code}</code>"
        f"<small>Your Battleship code. Keep it secret.</small></div>"
        f"{picture}<p>{'<br>'.join(ways)}</p></article>"
    )
