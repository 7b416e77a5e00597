"""A review as one HTML page, with no scripts and nothing to fetch."""

import shutil
from html import escape
from typing import TextIO

from redouble.analysis.review.double_dummy import Losses, Review, ReviewTotals, Slip
from redouble.analysis.review.players import one_line, tag
from redouble.bridge.cards import SUIT_SYMBOLS, Card, Seat
from redouble.bridge.positions import Position
from redouble.bridge.scoring import STRAINS
from redouble.bridge.tables import TrickTable
from redouble.formats.handouts.pieces import card_words, contract_words
from redouble.reports.review import wording
from redouble.reports.review.markup import (
    auction_table,
    call_html,
    diagram,
    html_text,
    page_start,
    play_table,
    row,
    table,
)
from redouble.reports.review.text import ROLE_HEADINGS, averages, extent

_KEY = (
    "In the play, ▸ marks the card led, and a box a card that cost, with the tricks lost. "
    "“Due” is declarer's double-dummy total after the trick. Open a slip to see its position."
)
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
        title = f"Review of {self._event or self._source}"
        self._out.write(
            f"{page_start(title)}"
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
        row((cell for losses in record.values() for cell in _figures(losses)), html_text(name))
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
    tables = (
        auction_table(board.dealer, map(call_html, board.auction)) if board.auction else ""
    ) + (_tricks(review.table) if review.table else "")
    play = _play(review) if position and position.played else ""
    facts = " ".join(filter(None, (wording.double_dummy_line(review), wording.par_line(review))))
    return "\n".join(
        [
            f"<header><h2>{html_text(wording.heading(board))}</h2>{wording.terms(board)}</header>",
            f"<p><b>{html_text(wording.outcome(board, contract_words))}</b><br>{facts}</p>",
            f'<div class="parts">{diagram(board, board.deal.hands)}<div>{tables}</div>',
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
        f"{html_text(wording.slip_line(review, slip, card_words))}</summary>"
        f"<p>{won} {html_text(turn)}</p>{diagram(review.board, before.hands)}</details>"
    )


def _tricks(tricks: TrickTable) -> str:
    seats = (Seat.NORTH, Seat.SOUTH, Seat.EAST, Seat.WEST)
    rows = (row((str(tricks[seat, strain]) for strain in STRAINS), seat.letter) for seat in seats)
    return table("Double-dummy tricks", ["", *map(html_text, SUIT_SYMBOLS), "NT"], rows)


def _play(review: Review) -> str:
    costs = {slip.card: slip.cost for slip in review.slips}

    def cell(card: Card) -> str:
        text = html_text(card_words(card))
        return f"<mark>{text} −{costs[card]}</mark>" if card in costs else text

    return play_table(review.board, review.board.play, cell, review.trace)
