"""Boards to bytes and back, for the tests of every format."""

import io
import tempfile
from pathlib import Path

from redouble.formats.read import read_boards
from redouble.formats.registry import format_named
from redouble.formats.writing import Style
from tests.support.common import ROOT

RECORD_FILES = sorted((ROOT.parent / "shared" / "data" / "records").rglob("*.*"))


def _finished(boards, name, style):
    writer = format_named(name).writer(io.BytesIO(), Style(**style))
    try:
        for board in boards:
            writer.check(board)
            writer.add(board)
        writer.finish()
    finally:
        writer.close()
    return writer


def written(boards, name, **style):
    return _finished(boards, name, style).out.getvalue()


def losses(boards, name, **style):
    """How many boards lose each thing."""
    return dict(_finished(boards, name, style).losses)


def read_bytes(data, **options):
    """Messages call the file `boards`."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "boards"
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        return list(read_boards(path, **options))


def as_we_have_it(board):
    """The number, deal, auction and play, to compare with `as_endplay_has_it`."""
    return board.number, str(board.deal), list(board.auction), list(map(str, board.play))


def as_endplay_has_it(board):
    hands = " ".join(hand.to_pbn() for _, hand in sorted(board.deal, key=lambda pair: pair[0]))
    calls = [
        f"{call.level}{_strain(call.denom)}"
        if hasattr(call, "level")
        else call.penalty.abbr.upper() or "P"
        for call in board.auction
    ]
    cards = [_strain(card.suit) + card.rank.abbr for card in board.play]
    return board.board_num, f"N:{hands}", calls, cards


def _strain(denomination):
    return "NT" if denomination.name == "nt" else denomination.name[0].upper()
