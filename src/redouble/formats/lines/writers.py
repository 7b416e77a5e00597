"""Writes Dealer's one-line and compact forms, and Deal's `line` and `ddline`."""

from redouble.bridge.boards import Board
from redouble.bridge.cards import SEATS, WHOLE_SUIT, holding_text
from redouble.formats.parts import Part
from redouble.formats.writing import BatchWriter, BulkBoards, Writer

_DOTTED, _SPACED = "%s.%s.%s.%s", "%s %s %s %s"


def _filled(template: str, board: Board) -> str:
    holdings = [
        hand >> shift & WHOLE_SUIT for hand in board.deal.hands for shift in (0, 16, 32, 48)
    ]
    return template % tuple(map(holding_text, holdings))


class _HandsWriter(BatchWriter):
    """`template` takes the sixteen holdings."""

    template: str

    def write(self, board: Board) -> None:
        self.put(_filled(self.template, board))

    def write_dealt(self, dealt: BulkBoards) -> None:
        from redouble.formats.holding_text import filled

        self.put("".join(filled(self.template, dealt.hands, range(4))))


class OneLineWriter(_HandsWriter):
    """Writes as Dealer's `printoneline` does."""

    takes_endings = True
    template = "".join(f"{seat} {_DOTTED} " for seat in "nesw") + "\n"


class CompactWriter(_HandsWriter):
    """Writes as Dealer's `printcompact` does."""

    takes_endings = True
    template = "".join(f"{seat} {_DOTTED}\n" for seat in "nesw")


class LineWriter(_HandsWriter):
    """Writes as `deal -l` does."""

    template = "|".join([_SPACED] * 4) + "\n"


class DdLineWriter(Writer):
    """Writes Deal's `ddline`: the hands, and each declarer's tricks."""

    holds = frozenset((Part.TRICKS,))
    needs_tricks = True

    def write(self, board: Board) -> None:
        entries = self.whole_table(board).entries
        tricks = [" ".join(map(str, entries[seat::4])) for seat in SEATS]
        self.put(_filled(f"{_DOTTED}|" * 4, board) + "|".join(tricks) + "\n")
