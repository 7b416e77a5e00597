"""A board as the pages show it."""

from redouble.bridge.annotations import Remark
from redouble.bridge.boards import Board, north_south_score, tag_text
from redouble.formats.handouts.commentary import comments, with_symbols
from redouble.web.schemas import boards
from redouble.web.schemas.common import whole_characters


def shown_board(board: Board) -> boards.Board:
    remarks = [board.annotations.calls.get(place, Remark()) for place in range(len(board.auction))]
    return boards.Board.model_validate(
        {
            "number": board.number,
            "dealer": board.dealer.letter,
            "vulnerability": board.vulnerability.value,
            "deal": str(board.deal),
            "hcp": {seat.letter: board.deal[seat].hcp for seat in board.deal.known_seats},
            "auction": [
                {"call": call, "note": _prose(remark.note), "alert": remark.alert}
                for call, remark in zip(board.auction, remarks, strict=True)
            ],
            "contract": board.contract and str(board.contract),
            "declarer": None if board.declarer is None else board.declarer.letter,
            "play": list(map(str, board.play)),
            "result": board.result,
            "score": north_south_score(board),
            "tags": {
                name: _tag(name, text) for name in board.tags if (text := tag_text(board, name))
            },
            "comments": [{"subject": on, "text": _prose(text)} for on, text in comments(board)],
        }
    )


def _tag(name: str, text: str) -> str:
    return _prose(text) if name in ("Event", "Description") else whole_characters(text)


def _prose(text: str) -> str:
    return with_symbols(whole_characters(text)).strip("\n")
