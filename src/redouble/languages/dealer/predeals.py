"""Parses what follows `predeal`."""

import re

from redouble.bridge.cards import HAND_SIZE, Seat, Suit
from redouble.bridge.errors import IllegalError
from redouble.conditions.predeal import Predeal
from redouble.languages.dealer.expressions import PRECEDENCE
from redouble.languages.dealer.functions import SUIT_LETTERS
from redouble.languages.dealer.reader import Reader
from redouble.languages.dealer.vocabulary import SEATS, SUITS

_HOLDING = re.compile("[SHDC](?:10|[2-9TJQKAX])*")
_HINT = "For example: predeal north SAKQ, HT9, C2   or   predeal north AKQ.T9xx.xxx.J32"


def parse_predeal(reader: Reader, predeal: Predeal) -> Predeal:
    while True:
        if reader.key() in SUITS:
            predeal = _with_length(reader, predeal)
        else:
            predeal = _with_cards(reader, predeal)
        ahead = int(reader.key() == ",")
        if reader.key(ahead) not in SEATS and not _at_length(reader, ahead):
            return predeal
        reader.accept(",")


def _at_length(reader: Reader, ahead: int) -> bool:
    """As opposed to a condition that starts with a suit's length."""
    return (
        reader.key(ahead) in SUITS
        and reader.key(ahead + 4) == "=="
        and reader.peek(ahead + 5).kind == "number"
        and reader.key(ahead + 6) not in PRECEDENCE
    )


def _with_length(reader: Reader, predeal: Predeal) -> Predeal:
    suit = reader.suit()
    opening = reader.expect("(")
    seat = reader.seat()
    reader.close(opening)
    reader.expect("==", "A predeal gives an exact length. Put a range in the condition.")
    return predeal.with_length(seat, suit, reader.number_within(0, HAND_SIZE, "a suit's length"))


def _with_cards(reader: Reader, predeal: Predeal) -> Predeal:
    seat = reader.seat()
    reader.accept(",")
    if reader.peek().kind == "hand":
        with reader.blaming(token := reader.take()):
            return _with_hand(predeal, seat, token.text)
    if not _at_holding(reader, 0):
        raise reader.unexpected("a suit letter and its cards", _HINT)
    while True:
        with reader.blaming(token := reader.take()):
            predeal = predeal.with_holding(
                seat, SUIT_LETTERS[token.text[0].upper()], token.text[1:]
            )
        if reader.key() == "," and _at_holding(reader, 1):
            reader.take()
        elif reader.key() == "," and reader.key(1) not in (*SEATS, *SUITS):
            reader.take()
            raise reader.unexpected("a suit letter and its cards", _HINT)
        elif not (reader.key() and _at_holding(reader, 0)):
            return predeal


def _at_holding(reader: Reader, ahead: int) -> bool:
    token = reader.peek(ahead)
    is_word = token.kind == "word" and not reader.at_definition(ahead)
    return is_word and _HOLDING.fullmatch(token.text.upper()) is not None


def _with_hand(predeal: Predeal, seat: Seat, text: str) -> Predeal:
    holdings = text.replace("-", "").split(".")
    size = sum(len(holding.replace("10", "T")) for holding in holdings)
    if size != HAND_SIZE:
        raise IllegalError(f"this hand has {size} cards. Give part of a hand as in: SAK, H2")
    for suit, holding in zip(Suit, holdings, strict=True):
        predeal = predeal.with_holding(seat, suit, holding, whole=True)
    return predeal
