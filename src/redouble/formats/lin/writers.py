"""Writes LIN, a board to a line, and the same as hand-viewer links."""

from collections.abc import Iterable, Iterator
from urllib.parse import quote

from redouble.bridge.annotations import NO_ANNOTATIONS, Annotations, Remark
from redouble.bridge.auctions import BIDS, DOUBLE, PASS, REDOUBLE
from redouble.bridge.boards import Board, auction_of, result_of_play, tag_text
from redouble.bridge.cards import WHOLE_SUIT, holding_text
from redouble.formats.lin.spelling import FROM_SOUTH, NAME_TAGS, VULNERABILITY_LETTERS, escaped
from redouble.formats.parts import Part, has_tables
from redouble.formats.writing import Writer

_VIEWER = "https://www.bridgebase.com/tools/handviewer.html?lin="
_CALLS = {PASS: "p", DOUBLE: "d", REDOUBLE: "r"} | {bid: bid[:2] for bid in BIDS}
_HAND = "S%sH%sD%sC%s"
# An "o" alone says nothing, since every board of a teacher's file has one.
_SLOTS = {"open": "o%d,Open room", "closed": "c%d"}
_AFTER_THE_DEAL = ("Auction end", "Play", "Play end")
_NO_REMARK = Remark()


class LinWriter(Writer):
    """Writes LIN, a board to a line.

    `qx` first, as in the files that teachers upload. Always `pn`, where endplay starts a board.

    Comments are in `at`, which the hand viewer shows. endplay takes `nt` for the last call's note.
    """

    holds = frozenset(Part) - {Part.TRICKS, Part.TAGS}
    takes_partial = True
    # A title holds until the next.
    _had_title = False

    def lost_parts(self, board: Board, place: int) -> set[str]:
        lost = super().lost_parts(board, place)
        if _room(board) in _SLOTS:
            lost.discard("the tag Room")
        if board.annotations is not NO_ANNOTATIONS:
            lost.update(_lost_annotations(board.annotations))
        return lost

    def write(self, board: Board) -> None:
        self.put(self._lin(board) + "\n")
        self._had_title = bool(tag_text(board, "Event"))

    def _lin(self, board: Board) -> str:
        slot, names, heading = "o%d", ",,,", ""
        if board.tags:
            slot = _SLOTS.get(_room(board), slot)
            names = ",".join(escaped(tag_text(board, name), is_name=True) for name in NAME_TAGS)
        if (title := tag_text(board, "Event")) or self._had_title:
            heading = f"mn|{escaped(title)}|"
        hands = ",".join([_hand(board.deal.hands[seat]) for seat in FROM_SOUTH])
        return (
            f"qx|{slot % board.number}|pn|{names}|{heading}st||"
            f"md|{FROM_SOUTH.index(board.dealer) + 1}{hands}|rh||ah|Board {board.number}|"
            f"sv|{VULNERABILITY_LETTERS[board.vulnerability]}|{''.join(self._record(board))}"
        )

    def _record(self, board: Board) -> Iterator[str]:
        annotations = board.annotations
        comments = annotations.comments
        for name, texts in comments.items():
            yield "" if name in _AFTER_THE_DEAL else _comments(texts)
        for place, call in enumerate(board.auction):
            remark = annotations.calls.get(place, _NO_REMARK)
            yield f"mb|{_CALLS[call]}{'!' if remark.alert else ''}|"
            if remark is not _NO_REMARK:
                yield f"an|{escaped(remark.note)}|" if remark.note else ""
                yield _comments(remark.comments) if remark.comments else ""
        if comments:
            yield _comments(comments.get("Auction end", ()) + comments.get("Play", ()))
        yield "pg||"
        if board.contract or board.declarer is not None or board.result is not None:
            yield from self._play(board)
        if "Play end" in comments:
            yield _comments(comments["Play end"]) + "pg||"

    def _play(self, board: Board) -> Iterator[str]:
        bid = auction_of(board).outcome
        if not bid.contract or bid != (board.contract, board.declarer):
            for what, is_there in {
                "a contract": board.contract or board.declarer is not None,
                "play": board.play,
                "a result": board.result is not None,
            }.items():
                if is_there:
                    self.lose(f"{what} without an auction that leads to it")
            return
        for place, card in enumerate(board.play):
            yield f"pc|{card}|"
            if remark := board.annotations.cards.get(place):
                yield _comments((remark.note, *remark.comments))
            if place % 4 == 3:
                yield "pg||"
        if board.result is not None and board.result != result_of_play(board):
            yield f"mc|{board.result}|pg||"


class LinkWriter(LinWriter):
    """Writes each board as a link to BBO's hand viewer."""

    def write(self, board: Board) -> None:
        self.put(_VIEWER + quote(self.encoded(self._lin(board)), safe="") + "\n")


def _hand(cards: int) -> str:
    """An unknown hand is left out. The hand viewer fills one in only if it has the other three."""
    if not cards:
        return ""
    return _HAND % (
        holding_text(cards & WHOLE_SUIT),
        holding_text(cards >> 16 & WHOLE_SUIT),
        holding_text(cards >> 32 & WHOLE_SUIT),
        holding_text(cards >> 48),
    )


def _room(board: Board) -> str:
    return board.tags.get("Room", "").strip().lower()


def _comments(texts: Iterable[str]) -> str:
    return "".join(f"at|{escaped(text)}|" for text in texts if text.strip())


def _lost_annotations(annotations: Annotations) -> Iterator[str]:
    cards = annotations.cards.values()
    if any(each.glyphs for each in (*annotations.calls.values(), *cards)):
        yield "verdicts such as ! and ? on calls and cards"
    if any(each.alert for each in cards):
        yield "alerts on cards"
    if has_tables(annotations):
        yield "tables"
    if annotations.before or annotations.after:
        yield "what stands between boards"
