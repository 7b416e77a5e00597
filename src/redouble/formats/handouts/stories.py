"""What happened at the table, for the panel beside a hand record: players, auction and play."""

from collections.abc import Iterator
from itertools import zip_longest

from redouble.bridge.annotations import Remark
from redouble.bridge.boards import (
    Board,
    is_passed_out,
    north_south_score,
    position_of_record,
    tag_text,
)
from redouble.bridge.cards import HAND_SIZE, SEATS
from redouble.bridge.scoring import BOOK
from redouble.bridge.wording import counted
from redouble.formats.handouts.drawing import GREY, Mark, Panel, Text
from redouble.formats.handouts.pieces import (
    BAND,
    BAND_BASELINE,
    BIDDING_ORDER,
    INSET,
    PADDING,
    call_words,
    card_words,
    contract_words,
    frame,
    score_words,
    signed,
)
from redouble.formats.handouts.typesetting import TextRow, Typesetter, prose

_TOP = BAND + 2.0
# What a panel needs besides its lines.
STORY_MARGINS = _TOP + PADDING

_SIZE = 8.5
_FIRST_CARD, _CARD_ROOM = 25, 23.5
_TRICK_ROOM = _FIRST_CARD + 4 * _CARD_ROOM


def has_story(board: Board) -> bool:
    has_players = bool(board.tags) and any(tag_text(board, seat.label) for seat in SEATS)
    return has_players or bool(board.auction or _contract(board) or _outcome(board) or _room(board))


def story_panels(
    setter: Typesetter,
    board: Board,
    lines: list[TextRow],
    width: float,
    lowest: float,
    highest: float,
) -> Iterator[Panel]:
    """One panel that is at least `lowest` high, and more if `highest` is not enough."""
    room = width - 2 * INSET
    headline = Text(INSET, BAND_BASELINE, _contract(board), 10.5, bold=True)
    score = Text(width - INSET, BAND_BASELINE, _score(board), 9, anchor=1)
    if any(line.texts for line in lines) and not has_story(board):
        headline = headline._replace(text="Notes")
    marks: list[Mark] = [each for each in (headline, score) if each.text]
    y = _TOP
    for line in lines:
        if y + line.height + PADDING > highest:
            yield Panel(width, highest, frame(width, highest) + marks)
            more = headline._replace(text=f"Board {board.number}, continued")
            marks, y = [setter.fitted(more, room)], _TOP
        marks += line.placed(INSET, y, room)
        y += line.height
    height = max(lowest, y + PADDING)
    yield Panel(width, height, frame(width, height) + marks)


def story_lines(setter: Typesetter, board: Board, caption: str, room: float) -> Iterator[TextRow]:
    yield from prose(setter, caption, 9, room)
    facts = " · ".join(filter(None, (setter.printable(_room(board)), _outcome(board))))
    yield from prose(setter, facts, 9.5, room)
    yield TextRow(3, [])
    yield from _players(setter, board, room / 4)
    yield from _auction(setter, board, room)


def _auction(setter: Typesetter, board: Board, room: float) -> Iterator[TextRow]:
    column = room / 4
    notes = {place: setter.printable(note) for place, note in sorted(board.notes.items())}
    different = dict.fromkeys(filter(None, notes.values()))
    numbers = {note: number for number, note in enumerate(different, 1)}
    texts: list[Text] = []
    for place, call in enumerate(board.auction):
        turn = BIDDING_ORDER.index(board.dealer.after(place))
        number = numbers.get(notes.get(place, ""))
        alert = "!" if board.annotations.calls.get(place, Remark()).alert else ""
        texts.append(Text(turn * column, 0, call_words(call) + alert, 10.5))
        if number:
            x = texts[-1].x + setter.width(texts[-1]) + 1
            texts.append(Text(x, -3.2, str(number), 7, bold=True))
        if turn == 3 or place == len(board.auction) - 1:
            yield TextRow(13, texts)
            texts = []
    if numbers:
        yield TextRow(3, [])
    for note, number in numbers.items():
        lines = prose(setter, note, 8.5, room, 6 + 5.5 * len(str(len(numbers))))
        lines[0].texts.insert(0, Text(0, 0, str(number), 7.5, bold=True))
        yield from lines


def _players(setter: Typesetter, board: Board, column: float) -> Iterator[TextRow]:
    seats = [
        Text(turn * column, 0, seat.label, 9, bold=True) for turn, seat in enumerate(BIDDING_ORDER)
    ]
    names = [
        setter.wrapped(
            Text(seat.x, 0, setter.printable(tag_text(board, seat.text)), 8.5, colour=GREY),
            column - 4,
        )
        for seat in seats
    ]
    if board.auction or any(names):
        yield TextRow(12, seats)
        for line in zip_longest(*names):
            yield TextRow(10.5, [name for name in line if name])
        yield TextRow(2, [], is_underlined=True)


def _room(board: Board) -> str:
    """It tells apart the two records of a board in a team match."""
    room = tag_text(board, "Room").strip()
    return f"{room.title()} room" if room.lower() in ("open", "closed") else room and f"Room {room}"


def _contract(board: Board) -> str:
    declarer = "" if board.declarer is None else board.declarer.label
    if board.contract:
        return contract_words(board.contract) + (declarer and f" by {declarer}")
    if is_passed_out(board):
        return "Passed out"
    return declarer and f"Declarer {declarer}"


def _outcome(board: Board) -> str:
    parts = []
    if board.play:
        parts.append(f"Lead {card_words(board.play[0])}")
    if board.result is not None:
        parts.append(counted(board.result, "trick"))
        if board.contract and board.deal.size == HAND_SIZE:
            surplus = board.result - BOOK - board.contract.level
            parts[-1] += f" ({signed(surplus) if surplus else '='})"
    return " · ".join(parts)


def _score(board: Board) -> str:
    score = north_south_score(board)
    return "" if score is None else score_words(score)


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
