"""PBN's Play section, which has a column for each seat, as cards in the order played."""

import re
from collections.abc import Iterator

from redouble.bridge.cards import Card, Seat
from redouble.bridge.positions import Position
from redouble.formats.pbn_syntax import Tag
from redouble.formats.text import Line

_ANNOTATION = re.compile(r"=\d+=|\$\d+|[!?]+")
_TOKEN = re.compile(r"\^[A-Za-z]|[*+]|[^\s*+^]+|\^")
_LONE_CARD = re.compile(
    r"(?<!\S)[SHDC♠♥♦♣♤♡♢♧]\ufe0f?(?:10|[2-9TJQKA])(?![\w.♠♥♦♣♤♡♢♧])", re.IGNORECASE
)
_IRREGULARITIES = {"^R": "a revoke", "^L": "a lead out of turn"}

_Entry = tuple[Line, str]


def has_cards(tag: Tag) -> bool:
    return any(not _is_blank(text) for _, text in _entries(tag))


def without_cards(line: Line) -> str:
    """A trick such as `SA S2 H3 S4` would also read as an ending."""
    return _LONE_CARD.sub("", line.text)


def cards_played(tag: Tag, position: Position) -> Iterator[Card]:
    """An illegal card, or a gap before later cards, raises when its turn comes."""
    with tag.line.blamed():
        first_column = Seat.parse(tag.value)
    entries = list(_entries(tag))
    while True:
        place = 4 * len(position.winners) + (position.turn - first_column) % 4
        if place >= len(entries) or _is_blank(entries[place][1]):
            break
        line, text = entries[place]
        if irregularity := _IRREGULARITIES.get(text[:2].upper()):
            raise line.error(f"trick {len(position.winners) + 1} has {irregularity}")
        with line.blamed():
            position = position.play(Card.parse(text))
        yield position.played[-1]
    if sum(not _is_blank(text) for _, text in entries) > len(position.played):
        raise entries[min(place, len(entries) - 1)][0].error(
            f"trick {len(position.winners) + 1}: {position.turn.label}'s card is not given, "
            "though later ones are"
        )


def _entries(tag: Tag) -> Iterator[_Entry]:
    """Each card, with any mark of an irregularity before it."""
    mark = ""
    for line in tag.section:
        for token in _TOKEN.findall(_ANNOTATION.sub(" ", line.text)):
            if token == "*":
                return
            if token.startswith("^"):
                mark = token
            else:
                yield line, mark + token
                mark = ""


def _is_blank(text: str) -> bool:
    return not text.strip("-+")
