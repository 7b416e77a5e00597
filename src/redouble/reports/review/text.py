"""A review as text and as JSON, written a board at a time."""

import json
import unicodedata
from collections.abc import Iterator
from typing import Protocol, TextIO

from redouble.analysis.review.double_dummy import Losses, Record, Review, ReviewTotals, Slip
from redouble.analysis.review.players import player_name, tag
from redouble.bridge.cards import SEATS
from redouble.bridge.wording import counted
from redouble.reports.review import wording

ROLE_HEADINGS = {"lead": "Opening leads", "declarer": "Declarer", "defence": "Later defence"}
_COLUMN = 16


class ReviewReport(Protocol):
    """Takes the boards' reviews one by one, and then their totals."""

    def add(self, review: Review) -> None: ...

    def finish(self, totals: ReviewTotals) -> None: ...


class TextReport:
    """A paragraph for each board, and a table of the players."""

    def __init__(self, out: TextIO) -> None:
        self._out = out

    def add(self, review: Review) -> None:
        board = review.board
        lines = [
            f"{wording.heading(board)}: {board.deal}",
            f"{wording.terms(board)}. {wording.par_line(review)}".rstrip(),
            f"{wording.outcome(board)}. {wording.double_dummy_line(review)}".rstrip(),
            *(f"  Trick {each.trick}: {wording.slip_line(review, each)}" for each in review.slips),
            *(f"  {line}" for line in wording.closing_lines(review)),
        ]
        put(self._out, "\n".join(lines) + "\n")

    def finish(self, totals: ReviewTotals) -> None:
        lines = [extent(totals)]
        if totals.played:
            lines += [*_player_rows(totals), "", *averages(totals), wording.CAVEAT]
        put(self._out, "\n".join(lines))


class JsonReport:
    """One JSON object for each board, and one for the totals."""

    def __init__(self, out: TextIO) -> None:
        self._out = out

    def add(self, review: Review) -> None:
        print(json.dumps(_board_keys(review)), file=self._out, flush=True)

    def finish(self, totals: ReviewTotals) -> None:
        keys = {
            "boards": totals.boards,
            "played": totals.played,
            "unexplained": totals.unexplained,
            **_record_keys(totals.everyone),
            "players": [{"name": name, **_record_keys(each)} for name, each in totals.players],
        }
        print(json.dumps({"totals": keys}), file=self._out, flush=True)


def put(out: TextIO, text: str) -> None:
    # A name must not end the run on a console that lacks its letters.
    encoding = out.encoding or "utf-8"
    print(text.encode(encoding, "replace").decode(encoding), file=out, flush=True)


def extent(totals: ReviewTotals) -> str:
    text = f"{counted(totals.boards, 'board')}, {totals.played:,} with recorded play."
    if totals.unexplained:
        text += f" On {totals.unexplained:,} of those, the cards do not account for the result."
    return text


def averages(totals: ReviewTotals) -> Iterator[str]:
    for role, losses in totals.everyone.items():
        if not losses.boards:
            continue
        if role == "lead":
            share = _estimate(losses.clean / losses.boards, losses.clean_error, 100, 1)
            figure = f"{share} % cost nothing"
        else:
            mean = _estimate(losses.tricks / losses.boards, losses.mean_error, 1, 2)
            figure = f"{mean} tricks lost a board"
        line = f"{ROLE_HEADINGS[role]}: {figure}, over {counted(losses.boards, 'board')}"
        if (recorded := totals.recorded[role].boards) < losses.boards:
            line += f" ({losses.tricks / recorded:.2f} over the {recorded:,} with such a card)"
        yield line


def _estimate(value: float, error: float | None, scale: int, places: int) -> str:
    return " ± ".join(f"{each * scale:.{places}f}" for each in (value, error) if each is not None)


def _player_rows(totals: ReviewTotals) -> Iterator[str]:
    rows = [("Tricks lost / boards", list(ROLE_HEADINGS.values()))]
    rows += [(name, list(map(_cell, record.values()))) for name, record in totals.players]
    widest = max(_width(name) for name, _ in rows)
    for name, cells in rows:
        yield name + " " * (widest - _width(name)) + "".join(f"{c:>{_COLUMN}}" for c in cells)


def _cell(losses: Losses) -> str:
    return f"{losses.tricks} / {losses.boards}" if losses.boards else "-"


def _width(text: str) -> int:
    """In a terminal's columns."""
    letters = (each for each in text if not unicodedata.combining(each))
    return sum(1 + (unicodedata.east_asian_width(each) in "WF") for each in letters)


def _board_keys(review: Review) -> dict[str, object]:
    board, par = review.board, review.par
    return {
        "board": board.number,
        "room": tag(board, "Room") or None,
        "deal": str(board.deal),
        "dealer": board.dealer.letter,
        "vulnerability": board.vulnerability.value,
        "players": {seat.letter: player_name(board, seat) or None for seat in SEATS},
        "tricks": review.table and review.table.to_dict(),
        "par": par and {"score": par.score, "contracts": list(map(str, par.contracts))},
        "contract": board.contract and str(board.contract),
        "declarer": None if board.declarer is None else board.declarer.letter,
        "result": board.result,
        "score": wording.score(board),
        "played": list(map(str, board.play)),
        "trace": review.trace or None,
        "slips": list(map(_slip_keys, review.slips)),
        "unexplained": review.unexplained,
    }


def _slip_keys(slip: Slip) -> dict[str, object]:
    return {
        "trick": slip.trick,
        "seat": slip.seat.letter,
        "player": slip.player.letter,
        "role": slip.role,
        "card": str(slip.card),
        "cost": slip.cost,
        "better": list(map(str, slip.better)),
    }


def _record_keys(record: Record) -> dict[str, object]:
    return {
        role: {
            "boards": losses.boards,
            "clean": losses.clean,
            "cost": losses.tricks,
            "standard_error": losses.mean_error,
        }
        for role, losses in record.items()
    }
