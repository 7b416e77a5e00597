"""Reads PBN games as boards."""

import logging
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import TypeVar

from redouble.bridge.boards import Board, Numbering, Vulnerability
from redouble.bridge.cards import Card, Seat
from redouble.bridge.deals import Deal
from redouble.bridge.errors import InputError
from redouble.bridge.scoring import Contract
from redouble.formats import pbn_play
from redouble.formats.deal_lines import holds_a_hand
from redouble.formats.pbn_syntax import Game, Tag, games
from redouble.formats.pbn_tables import TABLE_TAGS, stored_tricks
from redouble.formats.text import Line

# By name, in lower case.
_Tags = dict[str, Tag]
_Value = TypeVar("_Value")

_UNKNOWN = ("", "?")
_NO_CONTRACT = re.compile(r"-|p|ap|pass|all ?pass|passed( out)?|[shdc]|nt?", re.IGNORECASE)
_BELONG_TO_A_DEAL = ("board", "dealer", "vulnerable", "contract", "play", *TABLE_TAGS)


def pbn_boards(lines: Iterable[Line], numbering: Numbering, *, play: bool) -> Iterator[Board]:
    inheritance, place = _Inheritance(), 0
    for game in games(lines):
        _refuse_stray_hands(game)
        for own_tags in _by_board(game.tags):
            tags = inheritance.applied_to(own_tags)
            if deal := _parsed(tags, "deal", Deal.parse):
                board = _board(deal, tags, place, numbering)
                place += 1
                yield _with_play(board, tags) if play else board
            else:
                _refuse_board_without_deal(own_tags)


class _Inheritance:
    """`#` is a tag's previous value, and `##text` holds for later games that lack the tag."""

    def __init__(self) -> None:
        self._previous: _Tags = {}
        self._standing: set[str] = set()

    def applied_to(self, own_tags: _Tags) -> _Tags:
        tags = {name: self._previous[name] for name in self._standing}
        for name, tag in own_tags.items():
            if tag.value.startswith("##"):
                self._standing.add(name)
                tag = replace(tag, value=tag.value[2:])
            elif tag.value == "#":
                previous = self._previous.get(name)
                tag = replace(tag, value=previous.value if previous else "")
            tags[name] = self._previous[name] = tag
        # Another deal's tricks would be wrong for this one.
        for name in TABLE_TAGS:
            self._previous.pop(name, None)
            self._standing.discard(name)
        return tags


def _by_board(tags: list[Tag]) -> Iterator[_Tags]:
    """A repeated tag is ignored, unless it starts another board with no empty line before it."""
    names = [tag.name.lower() for tag in tags]
    deals_to_come = names.count("deal")
    board: _Tags = {}
    for name, tag in zip(names, tags, strict=True):
        if name in board and name != "note" and "deal" in board and deals_to_come:
            yield board
            board = {}
        deals_to_come -= name == "deal"
        board.setdefault(name, tag)
    yield board


def _refuse_stray_hands(game: Game) -> None:
    """Other loose text, such as a title or Dealer's statistics, is passed over."""
    texts = [(line, line.text) for line in game.loose_text] + [
        (line, pbn_play.without_cards(line) if tag.name.lower() == "play" else line.text)
        for tag in game.tags
        if tag.name[-5:] != "Table"
        for line in tag.section
    ]
    for line, text in texts:
        if holds_a_hand(text):
            raise line.error(f"{line.quoted} stands outside a Deal tag, in a PBN file")


def _refuse_board_without_deal(tags: _Tags) -> None:
    """A game may be just a heading or a page of comment."""
    for name in ("board",) if "deal" in tags else _BELONG_TO_A_DEAL:
        if (tag := tags.get(name)) and tag.value.strip() not in _UNKNOWN:
            raise tag.line.error(
                f"the game with this {tag.name} tag has no deal (an empty line ends a game)"
            )


def _parsed(tags: _Tags, name: str, parse: Callable[[str], _Value]) -> _Value | None:
    tag = tags.get(name)
    if tag is None or tag.value.strip() in _UNKNOWN:
        return None
    with tag.line.blamed():
        return parse(tag.value.strip())


def _board(deal: Deal, tags: _Tags, place: int, numbering: Numbering) -> Board:
    return numbering.board(
        deal,
        place,
        number=_parsed(tags, "board", _number),
        dealer=_parsed(tags, "dealer", _seat),
        vulnerability=_parsed(tags, "vulnerable", Vulnerability.parse),
        tricks=stored_tricks(tags) if deal.size == 13 else None,
    )


def _number(text: str) -> int | None:
    """Teachers also label boards with words."""
    return int(text) if re.fullmatch("[0-9]{1,18}", text) else None


def _seat(text: str) -> Seat | None:
    """`^S` is a declarer who should have been dummy."""
    return None if text == "-" else Seat.parse(text.removeprefix("^"))


def _contract(text: str) -> Contract | None:
    """An ending has a strain but no level."""
    return None if _NO_CONTRACT.fullmatch(text) else Contract.parse(text)


def _with_play(board: Board, tags: _Tags) -> Board:
    if contract := _parsed(tags, "contract", _contract):
        board = replace(board, contract=contract, declarer=_parsed(tags, "declarer", _seat))
    tag = tags.get("play")
    if tag is None or not pbn_play.has_cards(tag):
        return board
    cards: list[Card] = []
    try:
        start = board.position()
        if start is None:
            raise tag.line.error("cards are played, but there is no contract or no declarer")
        cards.extend(pbn_play.cards_played(tag, start))
    except InputError as error:
        # Records of real play have revokes and slips, and the deal is still good.
        logging.getLogger("redouble").warning(
            "warning: %s; board %d keeps the %d cards before it", error, board.number, len(cards)
        )
    return replace(board, play=tuple(cards))
