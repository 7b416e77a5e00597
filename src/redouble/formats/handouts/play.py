"""The play, trick by trick."""

from collections.abc import Iterator

from redouble.bridge.boards import Board, position_of_record
from redouble.formats.handouts.drawing import GREY, Text
from redouble.formats.handouts.lines import TextRow
from redouble.formats.handouts.pieces import card_words

_SIZE = 8.5
_FIRST_CARD, _CARD_ROOM = 25, 23.5
_TRICK_ROOM = _FIRST_CARD + 4 * _CARD_ROOM


def play_lines(board: Board, room: float) -> Iterator[TextRow]:
    """Tricks run down the columns. Each has its number, its leader and its cards."""
    position = position_of_record(board) if len(board.play) > 1 else None
    if position is None:
        return
    leaders = (position.leader, *position.winners)

    def trick(number: int, x: float) -> Iterator[Text]:
        yield Text(x + 10, 0, str(number + 1), 7.5, colour=GREY, anchor=1)
        yield Text(x + 17.5, 0, leaders[number].letter, 7.5, colour=GREY, anchor=0.5)
        for turn, card in enumerate(board.play[4 * number : 4 * number + 4]):
            wins = position.winners[number : number + 1] == (leaders[number].after(turn),)
            yield Text(x + _FIRST_CARD + turn * _CARD_ROOM, 0, card_words(card), _SIZE, wins)

    count, columns = -(-len(board.play) // 4), int(room // _TRICK_ROOM)
    # The last place is for the key.
    rows, step = count // columns + 1, (room + 10) / columns
    key = Text((columns - 1) * step + _FIRST_CARD, 0, "Winning cards are bold", 7, colour=GREY)
    for row in range(rows):
        texts = [text for at in range(row, count, rows) for text in trick(at, at // rows * step)]
        yield TextRow(10.5, [*texts, key] if row == rows - 1 else texts)
