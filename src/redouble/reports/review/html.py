"""A review as one HTML page, with no scripts and nothing to fetch."""

import re
import shutil
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from typing import TextIO

from redouble.analysis.review.double_dummy import Losses, Review, ReviewTotals, Slip
from redouble.analysis.review.players import one_line, player_name, tag
from redouble.bridge.boards import Board
from redouble.bridge.cards import SEATS, SUIT_SYMBOLS, Seat, Suit, holding_in, holding_text
from redouble.bridge.positions import Position
from redouble.bridge.scoring import STRAINS
from redouble.bridge.tables import TrickTable
from redouble.formats.handouts.drawing import RED_SUITS
from redouble.formats.handouts.pieces import call_words, card_words, contract_words
from redouble.reports.review import wording
from redouble.reports.review.text import ROLE_HEADINGS, averages, extent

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
.play td:last-child { text-align: center }
mark { padding: 0 2px; margin: 0 -2px; border: 1.5px solid; border-radius: 3px; color: inherit;
  background: #ffeeb0; font-weight: bold }
.slip { margin: 6px 0; padding: 3px 10px; border-left: 4px solid #b98600; background: #fffaea }
summary { cursor: pointer }
@media (max-width: 480px) { body { padding: 4px; font-size: 13px } section { padding: 10px } }
@media print { body { background: none; font-size: 11px } nav { display: none }
  section { break-inside: avoid } }
</style>
"""
_KEY = (
    "In the play, ▸ marks the card led, and a box a card that cost, with the tricks lost. "
    "“Due” is declarer's double-dummy total after the trick. Open a slip to see its position."
)
_SUIT = re.compile(f"[{SUIT_SYMBOLS}]")
_FROM_WEST = (Seat.WEST, *SEATS[:3])
# More links than this would bury the totals.
_MOST_LINKS = 128


class HtmlReport:
    """A page with a section for each board. The totals come first, so those wait in `spool`."""

    def __init__(self, out: TextIO, spool: TextIO, source: str) -> None:
        self._out, self._spool, self._source = out, spool, one_line(source)
        self._event: str | None = None
        self._links: list[str] = []
        self._count = 0

    def add(self, review: Review) -> None:
        board, event = review.board, tag(review.board, "Event")
        self._event = event if self._event in (None, event) else ""
        self._count += 1
        if self._count <= _MOST_LINKS:
            name = wording.heading(board).removeprefix("Board ").removesuffix(" room")
            self._links.append(f'<a href="#b{self._count}">{escape(name.replace(",", ""))}</a>')
        self._spool.write(f'<section id="b{self._count}">\n{_board(review)}\n</section>\n')

    def finish(self, totals: ReviewTotals) -> None:
        title = escape(f"Review of {self._event or self._source}")
        self._out.write(
            f"{_HEAD}<title>{title}</title>\n</head>\n<body>\n<h1>{title}</h1>\n"
            f"<p>{extent(totals)}</p>\n{_totals(totals) if totals.played else ''}"
        )
        if 1 < self._count <= _MOST_LINKS:
            self._out.write(f"<nav><b>Boards:</b> {' '.join(self._links)}</nav>\n")
        self._spool.seek(0)
        shutil.copyfileobj(self._spool, self._out)
        self._out.write("</body>\n</html>\n")


def _totals(totals: ReviewTotals) -> str:
    roles = "".join(f'<th colspan="3">{name}</th>' for name in ROLE_HEADINGS.values())
    columns = "<th>Boards</th><th>Tricks lost</th><th>A board</th>" * len(ROLE_HEADINGS)
    rows = "\n".join(
        _row((cell for losses in record.values() for cell in _figures(losses)), _text(name))
        for name, record in totals.players
    )
    return (
        "<section>\n<header><h2>Tricks given away</h2></header>\n"
        f"<ul>{''.join(f'<li>{line}</li>' for line in averages(totals))}</ul>\n"
        f'<table class="totals"><thead><tr><td></td>{roles}</tr><tr><td></td>{columns}</tr></thead>'
        f"<tbody>\n{rows}</tbody></table>\n"
        f"<p class=\"note\">{wording.CAVEAT} Dummy's cards count as declarer's. "
        f"± is one standard error.</p>\n</section>\n"
        f'<p class="note">{_KEY}</p>\n'
    )


def _figures(losses: Losses) -> tuple[str, ...]:
    if not losses.boards:
        return ("–",) * 3
    return str(losses.boards), f"<b>{losses.tricks}</b>", f"{losses.tricks / losses.boards:.2f}"


def _board(review: Review) -> str:
    board, position = review.board, review.board.position()
    tables = (_auction(board) if board.auction else "") + (
        _tricks(review.table) if review.table else ""
    )
    play = _play(review, position) if position and position.played else ""
    facts = " ".join(filter(None, (wording.double_dummy_line(review), wording.par_line(review))))
    return "\n".join(
        [
            f"<header><h2>{_text(wording.heading(board))}</h2>{wording.terms(board)}</header>",
            f"<p><b>{_text(wording.outcome(board, contract_words))}</b><br>{facts}</p>",
            f'<div class="parts">{_diagram(board, board.deal.hands)}<div>{tables}</div>',
            f"<div>{play}</div></div>",
            *(_slip(review, position, slip) for slip in review.slips if position),
            f"<p>{' '.join(wording.closing_lines(review))}</p>",
        ]
    )


def _slip(review: Review, position: Position, slip: Slip) -> str:
    played = position.played[: position.played.index(slip.card)]
    before = Position(position.deal, position.strain, position.leader, played)
    so_far = " ".join(map(card_words, before.trick))
    turn = f"{slip.seat.label} to {f'play after {so_far}' if so_far else 'lead'}."
    won = f"North-South have won {before.tricks_won('N')}, East-West {before.tricks_won('E')}."
    return (
        f'<details class="slip"><summary><b>Trick {slip.trick}:</b> '
        f"{_text(wording.slip_line(review, slip, card_words))}</summary>"
        f"<p>{won} {_text(turn)}</p>{_diagram(review.board, before.hands)}</details>"
    )


def _diagram(board: Board, hands: Sequence[int]) -> str:
    def hand(seat: Seat) -> str:
        name = _text(player_name(board, seat))
        holdings = (" ".join(holding_text(holding_in(hands[seat], suit))) for suit in Suit)
        suits = "<br>".join(
            _text(f"{symbol} {ranks.replace('T', '10') or '—'}")
            for symbol, ranks in zip(SUIT_SYMBOLS, holdings, strict=True)
        )
        label = f"<small><b>{seat.label}</b> {name}</small>"
        return f'<div style="grid-area:{seat.letter}">{label}{suits}</div>'

    return f'<div class="deal">{"".join(map(hand, SEATS))}</div>'


def _auction(board: Board) -> str:
    calls = [""] * _FROM_WEST.index(board.dealer) + [_text(call_words(c)) for c in board.auction]
    rows = (_row(calls[first : first + 4]) for first in range(0, len(calls), 4))
    return _table("Auction", [seat.label for seat in _FROM_WEST], rows)


def _tricks(table: TrickTable) -> str:
    seats = (Seat.NORTH, Seat.SOUTH, Seat.EAST, Seat.WEST)
    rows = (_row((str(table[seat, strain]) for strain in STRAINS), seat.letter) for seat in seats)
    return _table("Double-dummy tricks", ["", *map(_text, SUIT_SYMBOLS), "NT"], rows)


def _play(review: Review, position: Position) -> str:
    columns = ["", *(seat.label for seat in _FROM_WEST), "Due"]
    return f'<div class="play">{_table("Play", columns, _play_rows(review, position))}</div>'


def _play_rows(review: Review, position: Position) -> Iterator[str]:
    costs = {slip.card: slip.cost for slip in review.slips}
    for number, leader in enumerate((position.leader, *position.winners)):
        if not (trick := position.played[4 * number : 4 * number + 4]):
            return
        cells = dict.fromkeys(_FROM_WEST, "")
        for place, card in enumerate(trick):
            text = _text(card_words(card))
            text = f"<mark>{text} −{costs[card]}</mark>" if card in costs else text
            cells[leader.after(place)] = f"<i>{'' if place else '▸'}</i>{text}"
        total = review.trace[4 * number + len(trick)]
        yield _row([*cells.values(), str(total)], f"<small>{number + 1}</small>")


def _table(caption: str, columns: Iterable[str], rows: Iterable[str]) -> str:
    head = "".join(f"<th>{name}</th>" for name in columns)
    return (
        f"<table><caption>{caption}</caption><thead><tr>{head}</tr></thead>"
        f"<tbody>{''.join(rows)}</tbody></table>"
    )


def _row(cells: Iterable[str], label: str | None = None) -> str:
    head = "" if label is None else f'<th scope="row">{label}</th>'
    return f"<tr>{head}{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>"


def _text(text: str) -> str:
    return _SUIT.sub(_symbol, escape(text))


def _symbol(match: re.Match[str]) -> str:
    # The selector stops phones from drawing the symbol as an emoji, in colours of its own.
    classes = "suit red" if match[0] in RED_SUITS else "suit"
    return f'<span class="{classes}">{match[0]}\ufe0e</span>'
