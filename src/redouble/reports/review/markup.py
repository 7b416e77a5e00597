"""What the pages of a review share: their style, and a board's diagram, auction and play."""

import re
from collections.abc import Callable, Iterable, Sequence
from html import escape

from redouble.analysis.review.players import player_name
from redouble.bridge.boards import Board
from redouble.bridge.cards import SEATS, SUIT_SYMBOLS, Card, Seat, Suit, holding_in, holding_text
from redouble.bridge.positions import order_of_play
from redouble.formats.handouts.drawing import RED_SUITS
from redouble.formats.handouts.pieces import call_words

_HEAD = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="only light">
<meta name="format-detection" content="telephone=no">
<style>
body { margin: 0 auto; padding: 12px; max-width: 1040px; background: #f1f1ee; color: #1c1c1c;
  font: 15px/1.4 system-ui, "DejaVu Sans", sans-serif; overflow-wrap: break-word }
h1 { margin: .5em 0 .1em; font-size: 1.7em }
h2 { margin: 0; font-size: 1.2em }
p, ul { margin: .4em 0 }
a { color: #14503c }
section { margin: 16px 0; padding: 14px 18px; background: #fff; border: 1px solid #ccc;
  border-radius: 6px; overflow-x: auto }
section > header { display: flex; flex-wrap: wrap; justify-content: space-between; gap: 0 2em;
  align-items: baseline; padding-bottom: 6px; border-bottom: 2px solid #14503c }
nav a { display: inline-block; margin-right: .7em }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
caption { text-align: left; font-weight: bold; white-space: nowrap }
th, td { padding: 1px 7px; text-align: center; white-space: nowrap }
thead { border-bottom: 1px solid #888 }
thead th, small, .note { color: #555; font-size: .87em }
.totals { width: 100%; margin-top: 10px }
.totals tbody th { text-align: left; font-weight: normal; white-space: normal }
.totals tbody tr:nth-child(even) { background: #f3f3f0 }
.totals td:nth-child(3n + 2), .totals [colspan] { border-left: 1px solid #ccc }
.parts { display: flex; flex-wrap: wrap; gap: 14px 28px; justify-content: space-between;
  align-items: start; margin: 10px 0 }
.parts table + table { margin-top: 14px }
.deal { display: grid; grid-template: ". N N" "W . E" ". S S" / auto 3.5em auto; gap: 4px 8px;
  width: fit-content; white-space: nowrap }
.deal small { display: block; max-width: 11em; white-space: normal }
.suit { font-variant-emoji: text }
.deal .suit { display: inline-block; width: 1em }
.red { color: #c0151c }
.play td { padding: 1px 5px; text-align: left }
.play i { display: inline-block; width: .8em; font-style: normal }
.play td:nth-child(6) { text-align: center }
mark { padding: 0 2px; margin: 0 -2px; border: 1.5px solid; border-radius: 3px; color: inherit;
  background: #ffeeb0; font-weight: bold }
.slip { margin: 6px 0; padding: 3px 10px; border-left: 4px solid #b98600; background: #fffaea }
.choice { display: flex; flex-wrap: wrap; gap: 10px 24px; align-items: start; margin-top: 12px;
  padding: 6px 0 6px 12px; border-left: 4px solid var(--edge) }
.choice > :first-child { flex: 1 1 100% }
h3 { margin: 0; font-size: 1em }
.mistake { --edge: #b3261e; --fill: #ffdcd8 }
.close { --edge: #b98600; --fill: #ffeeb0 }
.unlucky { --edge: #2a62a8; --fill: #dcebff }
.unjudged { --edge: #777; --fill: #fff }
mark[class] { border-color: var(--edge); background: var(--fill) }
mark.close { border-style: dashed }
mark.unlucky { border-radius: 1em }
mark.unjudged { border-style: dotted; font-weight: normal }
summary { cursor: pointer }
@media (max-width: 480px) { body { padding: 4px; font-size: 13px } section { padding: 10px } }
@media print { body { background: none; font-size: 11px } nav { display: none }
  section { break-inside: avoid } }
</style>
"""
_SUIT = re.compile(f"[{SUIT_SYMBOLS}]")
_FROM_WEST = (Seat.WEST, *SEATS[:3])


def page_start(title: str) -> str:
    title = escape(title)
    return f"{_HEAD}<title>{title}</title>\n</head>\n<body>\n<h1>{title}</h1>\n"


def diagram(board: Board, hands: Sequence[int], seats: Iterable[Seat] = SEATS) -> str:
    """Of the hands in those `seats`."""

    def hand(seat: Seat) -> str:
        name = html_text(player_name(board, seat))
        holdings = (" ".join(holding_text(holding_in(hands[seat], suit))) for suit in Suit)
        suits = "<br>".join(
            html_text(f"{symbol} {ranks.replace('T', '10') or '—'}")
            for symbol, ranks in zip(SUIT_SYMBOLS, holdings, strict=True)
        )
        label = f"<small><b>{seat.label}</b> {name}</small>"
        return f'<div style="grid-area:{seat.letter}">{label}{suits}</div>'

    return f'<div class="deal">{"".join(map(hand, seats))}</div>'


def call_html(call: str) -> str:
    return html_text(call_words(call))


def auction_table(dealer: Seat, calls: Iterable[str]) -> str:
    """The `calls` are HTML."""
    cells = [""] * _FROM_WEST.index(dealer) + list(calls)
    rows = (row(cells[first : first + 4]) for first in range(0, len(cells), 4))
    return table("Auction", [seat.label for seat in _FROM_WEST], rows)


def play_table(
    board: Board, cards: Sequence[Card], cell: Callable[[Card], str], trace: Sequence[int] = ()
) -> str:
    """`cell` gives a card's HTML. A `trace` adds the tricks that declarer is due."""
    assert board.contract
    assert board.declarer is not None
    bits = [card.bit for card in cards]
    seats, rows = order_of_play(bits, board.declarer.after(), board.contract.strain.trump), []
    for first in range(0, len(cards), 4):
        cells, trick = dict.fromkeys(_FROM_WEST, ""), cards[first : first + 4]
        for place, card in enumerate(trick):
            cells[seats[first + place]] = f"<i>{'' if place else '▸'}</i>{cell(card)}"
        due = [str(trace[first + len(trick)])] if trace else []
        rows.append(row([*cells.values(), *due], f"<small>{first // 4 + 1}</small>"))
    columns = ["", *(seat.label for seat in _FROM_WEST), *(["Due"] if trace else [])]
    return f'<div class="play">{table("Play", columns, rows)}</div>'


def table(caption: str, columns: Iterable[str], rows: Iterable[str]) -> str:
    head = "".join(f"<th>{name}</th>" for name in columns)
    return (
        f"<table><caption>{caption}</caption><thead><tr>{head}</tr></thead>"
        f"<tbody>{''.join(rows)}</tbody></table>"
    )


def row(cells: Iterable[str], label: str | None = None) -> str:
    head = "" if label is None else f'<th scope="row">{label}</th>'
    return f"<tr>{head}{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>"


def html_text(text: str) -> str:
    return _SUIT.sub(_symbol, escape(text))


def _symbol(match: re.Match[str]) -> str:
    # The selector stops phones from drawing the symbol as an emoji, in colours of its own.
    classes = "suit red" if match[0] in RED_SUITS else "suit"
    return f'<span class="{classes}">{match[0]}\ufe0e</span>'
