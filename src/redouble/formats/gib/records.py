"""GIB's hand records: four hands from North, the dealer, the vulnerability, the calls, the cards.

Any white space parts the words, and a record ends where the next hand begins.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise, takewhile

from redouble.bridge.auctions import CALL_SPELLINGS
from redouble.bridge.boards import (
    VULNERABILITIES,
    Board,
    Vulnerability,
    auction_of,
    result_of_play,
    unchecked_replace,
)
from redouble.bridge.cards import HAND_SIZE, SEATS, WHOLE_PACK, Seat, cards_in, plain
from redouble.bridge.deals import Deal
from redouble.bridge.errors import InputError
from redouble.bridge.hand_text import hand_text
from redouble.formats.lines import pictures
from redouble.formats.lines.barred import holds_a_barred_hand
from redouble.formats.lines.hand_spotting import (
    LABELLED_HAND,
    PBN_TAG,
    holds_a_hand,
    is_mostly_ranks,
    is_the_start_of_a_hand,
    whole_deal,
)
from redouble.formats.lines.stream import Finds, Found, LineStream
from redouble.formats.parts import Part
from redouble.formats.reading import legal_auction, legal_play, what_is_kept
from redouble.formats.text import FileLine
from redouble.formats.writing import BatchWriter, BulkBoards

_WORD = re.compile(r"\S+")
_SEAT = re.compile("north|east|south|west|[nesw]", re.IGNORECASE)
_LABEL = re.compile(f'"?(?:{_SEAT.pattern}):', re.IGNORECASE)
_VULNERABILITY = re.compile("[-neb]|none|n/?s|e/?w|both|all", re.IGNORECASE)
_VULNERABILITY_LETTERS = dict(zip(VULNERABILITIES, "-neb", strict=True))
_CUT_HAND = re.compile(r"(?=.*[tjqka])[0-9tjqka]*+\.[.0-9tjqka]*", re.IGNORECASE)
_SOUND_HAND = re.compile(r"(?=.{16}$)(?:[2-9tjqka]*+\.){3}[2-9tjqka]*", re.IGNORECASE)
_OF_OTHER_LAYOUTS = re.compile('[:|,"]')
_SHORTEST_HAND, _LONGEST_HAND = 12, 22
_WORDS_TO_RECOGNISE = 40
_MOST_HANDS_IN_DOUBT = 12

# The longest auction, and the whole pack.
_MOST_MOVES = 319 + 52

_CARDS = {
    name: card
    for card in cards_in(WHOLE_PACK)
    for name in (str(card), str(card).replace("T", "10"))
}
# With slips, and with GIB's commands, such as z for a claim.
_LIKE_A_MOVE = re.compile(r"\+?(?:\d[A-Z]{1,2}|[SHDC]\w|[A-Z!=@])\W?")


def starts_a_record(text: str) -> bool:
    """Four hands alone on a line are a deal as they stand, whatever follows."""
    words = text.split(None, _WORDS_TO_RECOGNISE)[:_WORDS_TO_RECOGNISE]
    if not _is_a_hand(words[0]) or "|" in text or whole_deal(text):
        return False
    return len(words) < len(SEATS) or any(_are_conditions(*pair) for pair in pairwise(words))


def starts_with_conditions(text: str) -> bool:
    words = text.split(None, 2)
    return len(words) > 1 and _are_conditions(words[0], words[1])


def skip_moves(lines: LineStream) -> None:
    """Those of a record that was not read as one. A trick would pass for a one-card ending."""
    while (line := lines.peek()) and "." not in line.text and _is_a_row_of_moves(line.text):
        lines.take()


def record_finds(lines: LineStream) -> Finds:
    """As many records as follow one another."""
    draft, latest = _Draft(), None
    while (line := lines.peek()) is not None:
        if latest is None or draft.goes_on_with(line, line.number == latest.number + 1):
            for word in _WORD.finditer(line.text):
                yield from draft.add(FileLine(line.file, line.number, word[0]))
            latest = line
        elif _starts_another_layout(line.text):
            break
        lines.take()
    yield from draft.finish()


class _Draft:
    """A record's hands, and its other words. More hands than four are of several records."""

    def __init__(self) -> None:
        self.hands: list[FileLine] = []
        self.words: list[FileLine] = []

    def goes_on_with(self, line: FileLine, is_adjacent: bool) -> bool:
        text = line.text
        first, *others = text.split()
        if not others and _is_a_hand(first):
            return True
        if len(self.hands) < len(SEATS) and not self.words and _holds_one_bare_hand(text):
            return True
        if _is_a_hand(first):
            return starts_a_record(text) and holds_a_hand(text)
        if "." in text and holds_a_hand(text):
            # The next record starts on this line, unless the word is a hand's label.
            is_owed = starts_with_conditions(text) if not self.words else len(self.words) == 1
            return is_owed or _is_a_move(first)
        if len(self.words) < 2:
            is_of_a_record = starts_with_conditions(text) or _is_a_row_of_moves(text)
            return is_of_a_record or not _starts_another_layout(text)
        return _is_a_row_of_moves(text) or (
            is_adjacent and any(map(_is_a_move, [first, *others[-1:]]))
        )

    def add(self, word: FileLine) -> Finds:
        if _is_a_hand(word.text):
            if self.words:
                yield from self.finish()
            elif len(self.hands) == _MOST_HANDS_IN_DOUBT:
                yield from _without_conditions(self.hands[:4])
                del self.hands[:4]
            self.hands.append(word)
        elif len(self.words) > 2 + _MOST_MOVES:
            return
        elif self.words or len(self.hands) >= len(SEATS) or _SEAT.fullmatch(word.text):
            self.words.append(word)

    def finish(self) -> Finds:
        hands, words = self.hands, self.words
        self.hands, self.words = [], []
        if not words:
            yield from _without_conditions(hands)
            return
        # Five hands are more likely a record with a word too many than two records.
        if len(hands) > 5 or (len(hands) == 5 and _is_cut_off(hands)):
            yield from _without_conditions(hands[:-4])
            hands = hands[-4:]
        try:
            yield _record(hands, words)
        except InputError as error:
            yield error


def _is_cut_off(hands: list[FileLine]) -> bool:
    return whole_deal(" ".join(hand.text for hand in hands[1:])) is not None


def _without_conditions(hands: list[FileLine]) -> Iterator[InputError]:
    """An error for each deal that the hands may be of."""
    rows = [list(row) for _, row in groupby(hands, key=lambda hand: hand.number)]
    for row in rows if all(len(row) > 1 for row in rows) else [hands]:
        for start in range(0, len(row), len(SEATS)):
            try:
                _record(row[start : start + len(SEATS)], [])
            except InputError as error:
                yield error


def _record(hands: list[FileLine], words: list[FileLine]) -> Found:
    first = hands[0]
    if len(hands) != len(SEATS):
        raise first.error(
            f"a deal is four hands such as AKQ2.J93.T84.Q76; the one here has {len(hands)}"
        )
    with first.blamed():
        deal = Deal.parse("N:" + " ".join(hand.text for hand in hands).upper())
    if deal.size != HAND_SIZE:
        raise first.error(f"a hand in a GIB hand record has 13 cards, not {deal.size}")
    if len(words) < 2:
        raise hands[-1].error(
            "in a GIB hand record, the dealer and the vulnerability follow the hands, as in 'w -'"
        )
    with words[0].blamed():
        dealer = Seat.parse(words[0].text[:40])
    if not _VULNERABILITY.fullmatch(words[1].text):
        raise words[1].error(f"{words[1].quoted} is not a vulnerability: n, e, b, or - for none")
    vulnerability = Vulnerability.parse(words[1].text)
    return Found("GIB record", deal, None, dealer, vulnerability, moves=words[2:])


def _is_a_hand(word: str) -> bool:
    """Sound or damaged."""
    if len(word) < _SHORTEST_HAND:
        return len(word) > 3 and bool(_CUT_HAND.fullmatch(word) or is_the_start_of_a_hand(word))
    if _SOUND_HAND.fullmatch(word):
        return True
    # One hand with a stray sign is shorter than a line of another layout.
    is_one_hand = len(word) <= _LONGEST_HAND and word.count(".") > 1 and not _LABEL.match(word)
    return (is_one_hand or not _OF_OTHER_LAYOUTS.search(word)) and is_mostly_ranks(word)


def _holds_one_bare_hand(text: str) -> bool:
    return (
        text.count(".") == 3
        and any(map(_is_a_hand, text.split()))
        and not LABELLED_HAND.search(text)
    )


def _are_conditions(dealer: str, vulnerability: str) -> bool:
    return bool(_SEAT.fullmatch(dealer) and _VULNERABILITY.fullmatch(vulnerability))


def _starts_another_layout(text: str) -> bool:
    return (
        holds_a_hand(text)
        or holds_a_barred_hand(text)
        or pictures.starts_a_picture(text)
        or bool(PBN_TAG.match(text))
    )


class RecordWriter(BatchWriter):
    """Writes GIB's hand records."""

    holds = frozenset((Part.DEALER, Part.VULNERABILITY, Part.AUCTION, Part.PLAY, Part.RESULT))

    def write(self, board: Board) -> None:
        rows = [
            *map(hand_text, board.deal.hands),
            f"{board.dealer.letter} {_VULNERABILITY_LETTERS[board.vulnerability]}",
        ]
        if board.auction:
            rows.append(" ".join(board.auction).replace("NT", "N"))
        is_as_bid = (board.contract, board.declarer) == auction_of(board).outcome
        if is_as_bid:
            cards = list(map(str, board.play))
            rows += [" ".join(cards[start : start + 4]) for start in range(0, len(cards), 4)]
        elif board.play:
            self.lose("play without the auction that led to it")
        if board.result is not None and not (is_as_bid and board.result == result_of_play(board)):
            self.lose("results that do not follow from 52 cards played")
        self.put(("\n" if self.count else "") + "\n".join(rows).lower() + "\n")

    def write_dealt(self, dealt: BulkBoards) -> None:
        from redouble.formats.holding_text import HAND, filled

        deals = filled(f"{HAND}\n" * len(SEATS), dealt.hands, SEATS)
        last_rows = [
            [f"{seat.letter} {letter}\n" for letter in _VULNERABILITY_LETTERS.values()]
            for seat in SEATS
        ]
        records = [
            hands + last_rows[dealer][vulnerability]
            for hands, (_, dealer, vulnerability) in zip(deals, dealt.labels.tolist(), strict=True)
        ]
        self.put(("\n" if self.count else "") + "\n".join(records).lower())


def _is_a_move(word: str) -> bool:
    name = plain(word)
    return name in CALL_SPELLINGS or name in _CARDS


def _is_a_row_of_moves(text: str) -> bool:
    """Sound or damaged, but not a title."""
    words = plain(text).split()
    moves = [word for word in words if _is_a_move(word) or _LIKE_A_MOVE.fullmatch(word)]
    return 2 * len(moves) > len(words)


def with_moves(board: Board, words: Sequence[FileLine]) -> Board:
    """Those before the first fault, of which it warns."""
    names = [plain(word.text) for word in words]
    calls = [CALL_SPELLINGS[name] for name in takewhile(CALL_SPELLINGS.__contains__, names)]
    legal, cause = legal_auction(calls, board.dealer)
    auction, bid = legal.calls, legal.outcome
    rest = [] if cause else names[len(calls) :]
    cards = [_CARDS[name] for name in takewhile(_CARDS.__contains__, rest)]
    position, objection = legal_play(cards, board.deal, bid)
    play = position.played if position else ()
    if (kept := len(auction) + len(play)) < len(words):
        noun, count = ("card", len(play)) if position and not cause else ("call", len(auction))
        cause = cause or objection or f"{words[kept].quoted} is not a {noun}"
        words[kept].warn(what_is_kept(cause, board.number, count, noun))
    board = unchecked_replace(board, auction=auction, play=play, **bid._asdict())
    return unchecked_replace(board, result=result_of_play(board))
