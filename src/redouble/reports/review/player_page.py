"""One player's review as an HTML page, with no scripts and nothing to fetch."""

import re
from collections.abc import Iterator
from typing import TextIO

from redouble.analysis.review.judgements import JudgedBoard, Judgement, PlayerReview
from redouble.bridge.auctions import Call
from redouble.bridge.cards import SUIT_SYMBOLS, Card
from redouble.bridge.views import controller
from redouble.formats.handouts.pieces import card_words, contract_words
from redouble.reports.review import player, wording
from redouble.reports.review.markup import (
    auction_table,
    call_html,
    diagram,
    html_text,
    page_start,
    play_table,
)

_MARKS = {
    "mistake": "mistake",
    "close": "close",
    "unlucky": "bad luck",
    "unjudged": "not judged",
}
_CARD = re.compile(r"(?<![\w.])[SHDC][2-9TJQKA]\b")
_BID = re.compile(r"(?<![\w.])([1-7])([SHDC])(?=X{0,2}\b)")
_SYMBOLS = dict(zip("SHDC", SUIT_SYMBOLS, strict=True))


def write_page(review: PlayerReview, out: TextIO) -> None:
    out.write(page_start(f"Review of {review.player}"))
    out.write(f'<p>{player.summary(review)}</p>\n<p class="note">{player.METHOD}</p>\n')
    anchors = {id(each.board): f"b{number}" for number, each in enumerate(review.boards, 1)}
    for title, judgements, meaning in player.sections(review):
        choices = (_choice(review, each, anchors[id(each.board)]) for each in judgements)
        out.write(_section(title, "\n".join(choices), meaning))
    if omitted := "".join(f"<li>{html_text(line)}</li>" for line in player.omissions(review)):
        out.write(_section("Not judged", f"<ul>{omitted}</ul>"))
    key = " &nbsp; ".join(f'<mark class="{name}">{words}</mark>' for name, words in _MARKS.items())
    out.write(f'<p class="note">On the boards below, ▸ marks the card led. Key: {key}</p>\n')
    for each in review.boards:
        out.write(f'<section id="{anchors[id(each.board)]}">\n{_board(each)}\n</section>\n')
    out.write("</body>\n</html>\n")


def _section(title: str, body: str, meaning: str = "") -> str:
    return f"<section>\n<header><h2>{title}</h2>{meaning}</header>\n{body}\n</section>\n"


def _choice(review: PlayerReview, judgement: Judgement, anchor: str) -> str:
    board = judgement.board
    link = f'<a href="#{anchor}">{html_text(wording.heading(board))}</a>'
    moment = "" if judgement.trick is None else f", {_sentence(player.moment(judgement))}"
    return (
        f'<div class="choice {judgement.verdict}"><div><h3>{link}{moment}</h3>'
        f"<small>{wording.terms(board)}</small>"
        f"<p><b>{_sentence(player.deed(judgement))}.</b> "
        f"{_sentence(player.ruling(review, judgement))}</p>"
        f"<p>{_sentence(judgement.why)}</p></div>{''.join(_as_seen(judgement))}</div>"
    )


def _as_seen(judgement: Judgement) -> Iterator[str]:
    """The hands, the calls and the cards that the player could see, up to the choice."""
    board, place, seat = judgement.board, judgement.place, judgement.seat
    if isinstance(judgement.choice, Call):
        calls = [*map(call_html, board.auction[:place]), _marked(judgement.choice, judgement)]
        yield diagram(board, board.deal.hands, [seat])
        yield auction_table(board.dealer, calls)
        return
    assert board.declarer is not None
    gone = sum(1 << card.bit for card in board.play[:place])
    seats = [controller(seat, board.declarer), *([board.declarer.partner] if place else [])]
    yield diagram(board, [hand & ~gone for hand in board.deal.hands], seats)
    if board.auction:
        yield auction_table(board.dealer, map(call_html, board.auction))
    if place:
        yield play_table(
            board,
            board.play[: place + 1],
            lambda card: _marked(card, judgement if card == judgement.choice else None),
        )


def _board(judged: JudgedBoard) -> str:
    board = judged.board
    calls = {each.place: each for each in judged.judgements if each.trick is None}
    cards = {each.choice: each for each in judged.judgements if each.trick}
    parts = [diagram(board, board.deal.hands, board.deal.known_seats)]
    if board.auction:
        cells = (_marked(call, calls.get(place)) for place, call in enumerate(board.auction))
        parts.append(auction_table(board.dealer, cells))
    if board.play:
        parts.append(play_table(board, board.play, lambda card: _marked(card, cards.get(card))))
    return (
        f"<header><h2>{html_text(wording.heading(board))}</h2>{wording.terms(board)}</header>\n"
        f"<p><b>{html_text(wording.outcome(board, contract_words))}</b><br>{judged.note}</p>\n"
        f'<div class="parts">{"".join(parts)}</div>'
    )


def _marked(choice: Call | Card, judgement: Judgement | None) -> str:
    text = call_html(choice) if isinstance(choice, Call) else html_text(card_words(choice))
    if not judgement or judgement.verdict not in _MARKS:
        return text
    return f'<mark class="{judgement.verdict}" title="{_MARKS[judgement.verdict]}">{text}</mark>'


def _sentence(text: str) -> str:
    """With suit symbols in its cards and bids."""
    text = _CARD.sub(lambda match: card_words(Card.parse(match[0])), text)
    text = _BID.sub(lambda match: match[1] + _SYMBOLS[match[2]], text)
    return html_text(text.replace(" %", "\xa0%"))
