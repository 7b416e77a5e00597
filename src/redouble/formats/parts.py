"""The parts of a board, of which most formats hold only some."""

import re
from collections.abc import Collection, Iterator
from enum import StrEnum

from redouble.bridge.annotations import NO_ANNOTATIONS, Annotations
from redouble.bridge.auctions import Auction
from redouble.bridge.boards import DUPLICATE_CYCLE, PLACEHOLDERS, Board
from redouble.bridge.cards import SEATS


class Part(StrEnum):
    """A part of a board. Other packages' formats say with these values what they hold."""

    NUMBER = "number"
    DEALER = "dealer"
    VULNERABILITY = "vulnerability"
    TRICKS = "tricks"
    AUCTION = "auction"
    CONTRACT = "contract"
    PLAY = "play"
    RESULT = "result"
    # The tags North, East, South and West.
    PLAYERS = "players"
    # The tag Event.
    TITLE = "title"
    # Any others.
    TAGS = "tags"
    # The notes and alerts of calls.
    NOTES = "notes"
    # Comments, notes on cards, glyphs, tables, and what stands between boards.
    COMMENTS = "comments"


_CARD = re.compile(r"[^\s*+-]+")
_WORDS = {
    Part.NUMBER: "board numbers",
    Part.DEALER: "dealers",
    Part.TRICKS: "double-dummy tables",
    Part.AUCTION: "auctions",
    Part.CONTRACT: "contracts",
    Part.RESULT: "results",
    Part.PLAYERS: "players' names",
    Part.TITLE: "titles",
    Part.NOTES: "notes on calls",
}
# Tags that spell out a field of the board, or follow from one.
FIELD_TAGS = {
    "Board": Part.NUMBER,
    "Dealer": Part.DEALER,
    "Auction": Part.AUCTION,
    "Contract": Part.CONTRACT,
    "Declarer": Part.CONTRACT,
    "Play": Part.PLAY,
    "Result": Part.RESULT,
    **dict.fromkeys(
        ("OptimumResultTable", "DoubleDummyTricks", "OptimumScore", "ExactTricks"), Part.TRICKS
    ),
}
_TAG_PARTS = {"Event": Part.TITLE, **{seat.label: Part.PLAYERS for seat in SEATS}, **FIELD_TAGS}


def lost_parts(board: Board, place: int, holds: Collection[str]) -> set[str]:
    """In words. What a reader would put back by itself, such as the usual dealer, is not lost."""
    number = board.number if Part.NUMBER in holds else place + 1
    calls = board.auction if Part.AUCTION in holds else ()
    present = {
        Part.NUMBER: board.number != number,
        Part.DEALER: board.dealer != DUPLICATE_CYCLE.dealer_on(number),
        Part.VULNERABILITY: board.vulnerability is not DUPLICATE_CYCLE.vulnerability_on(number),
        Part.TRICKS: board.tricks,
        Part.AUCTION: board.auction,
        # Going through the auction is slow, so it is done only where the answer matters.
        Part.CONTRACT: Part.CONTRACT not in holds
        and board.contract
        and (board.contract, board.declarer) != Auction(board.dealer, calls).outcome,
        Part.PLAY: board.play,
        Part.RESULT: board.result is not None,
    }
    parts = [part for part, is_there in present.items() if is_there]
    lost = set(_lost_tags(board, holds)) if board.tags else set()
    if board.annotations is not NO_ANNOTATIONS:
        parts += _annotated(board.annotations)
    return lost | {_WORDS.get(part, part) for part in parts if part not in holds}


def _lost_tags(board: Board, holds: Collection[str]) -> Iterator[str]:
    sections = board.annotations.sections
    for name, value in board.tags.items():
        part = _TAG_PARTS.get(name, Part.TAGS)
        is_passed_out = name == "Contract" and board.auction and not board.contract
        if value.strip() in PLACEHOLDERS or is_passed_out:
            continue
        if name in ("Auction", "Play") and not sections.get(name):
            continue
        if part not in holds and part is not Part.TAGS:
            yield _WORDS.get(part, part)
        elif Part.TAGS in holds or (part is Part.TRICKS and board.tricks):
            continue
        elif name == "Play" and len(_CARD.findall(" ".join(sections[name]))) == len(board.play):
            # It is only unfinished.
            continue
        elif name in ("Auction", "Play"):
            yield f"the part of an irregular {name.lower()} that follows its fault"
        elif part is Part.TAGS or name in FIELD_TAGS:
            yield f"the tag {name}"


def has_tables(annotations: Annotations) -> bool:
    """Rows under a tag that stands for no field of the board."""
    return any(name.partition(" ")[0] not in FIELD_TAGS for name in annotations.sections)


def _annotated(annotations: Annotations) -> Iterator[Part]:
    calls = annotations.calls.values()
    if any(remark.note or remark.alert for remark in calls):
        yield Part.NOTES
    if (
        any(remark.glyphs or remark.comments for remark in calls)
        or has_tables(annotations)
        or any((annotations.cards, annotations.comments, annotations.before, annotations.after))
    ):
        yield Part.COMMENTS
