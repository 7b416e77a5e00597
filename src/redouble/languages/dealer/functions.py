"""Parses the arguments of the functions that read one hand, and of the double-dummy functions."""

import re
from collections.abc import Mapping

import numpy as np

from redouble.bridge.cards import Seat, Suit, parse_holding
from redouble.bridge.scoring import Strain
from redouble.conditions import evaluators
from redouble.conditions.expressions import (
    Constant,
    Expression,
    Op,
    Operation,
    ParScore,
    ShapeValue,
    Table,
    Tricks,
)
from redouble.languages.dealer import vocabulary
from redouble.languages.dealer.reader import Reader
from redouble.languages.dealer.shape_lists import parse_shape_list

SUIT_LETTERS = {suit.letter: suit for suit in Suit}
_CARD = re.compile("(10|[2-9TJQKA])([SHDC])|([SHDC])(10|[2-9TJQKA])")
_EXAMPLES = {
    "hascard": "hascard(north, AS)",
    "shape": "shape(north, any 4333)",
    "quality": "quality(north, spades)",
    "holds": 'holds(north, "SAK?? *H")',
}
_STRAINS = {
    **{name: Strain(suit.letter) for name, suit in vocabulary.SUITS.items()},
    **dict.fromkeys(("notrump", "notrumps", "nt"), Strain.NOTRUMP),
}
_STRAIN_LETTERS = {strain.value.lower(): strain for strain in Strain}


def parse_hand_function(
    reader: Reader, name: str, word: str, counts: Mapping[str, tuple[int, ...]]
) -> Expression:
    """Reads what is between the brackets. `word` is the name as spelt, in lower case."""
    seat = reader.seat()
    if name == "length":
        return evaluators.length(seat, vocabulary.SUITS[word])
    if name == "cccc":
        return evaluators.kaplan_rubens(seat)
    if name in _EXAMPLES:
        reader.expect(",", f"For example: {_EXAMPLES[name]}")
    if name == "shape":
        return ShapeValue(seat, parse_shape_list(reader).astype(np.int32))
    if name == "hascard":
        return evaluators.has_card(seat, *_card(reader))
    if name == "holds":
        return _wildcard_hand(reader, seat)
    if name == "quality":
        return evaluators.total(evaluators.suit_quality(), seat, reader.suit())
    return evaluators.total(
        _table(name, counts), seat, reader.suit() if reader.accept(",") else None
    )


def _table(name: str, counts: Mapping[str, tuple[int, ...]]) -> Table:
    if name == "loser":
        return evaluators.losers()
    if name == "ltc":
        return evaluators.modern_losers()
    return evaluators.card_points(evaluators.CONTROLS if name == "control" else counts[name])


def _wildcard_hand(reader: Reader, seat: int) -> Expression:
    from redouble.conditions.wildcards import holds

    if reader.peek().kind not in ("string", "hand"):
        raise reader.unexpected("cards in double quotes", f"For example: {_EXAMPLES['holds']}")
    with reader.blaming(token := reader.take()):
        return holds(seat, token.text)


def _card(reader: Reader) -> tuple[Suit, int]:
    match = _CARD.fullmatch(reader.peek().text.upper())
    if match is None or reader.peek().kind != "word":
        raise reader.unexpected("a card", "A card is a rank and a suit, such as AS, TD or 2C.")
    reader.take()
    return SUIT_LETTERS[match[2] or match[3]], parse_holding(match[1] or match[4])


def parse_tricks(reader: Reader, word: str) -> Expression:
    """For `tricks` and `dds`."""
    declarer = reader.seat()
    reader.expect(",", f"For example: {word}(south, notrump)")
    if reader.at_number():
        # Dealer3's spelling.
        strain = list(Strain)[reader.number_within(0, 4, "a strain's number")]
    else:
        expected = "spades, hearts, diamonds, clubs or notrump"
        strain = reader.word_or_letter(_STRAINS, _STRAIN_LETTERS, expected)
    return Tricks.of(declarer, strain.trump)


def parse_par(reader: Reader) -> Expression:
    sides = {name: seats[0] for name, seats in vocabulary.SIDES.items()}
    seat = reader.one_of(sides | vocabulary.SEATS | vocabulary.SEAT_LETTERS, "NS, EW or a seat")
    vulnerability = None
    if reader.accept(","):
        # Not `nv` or `vul`, which say nothing of the other side.
        expected = "who is vulnerable: none, NS, EW or all"
        vulnerability = reader.one_of(vocabulary.VULNERABILITIES, expected)
    score = ParScore.at(vulnerability)
    return score if seat.side == Seat.NORTH.side else Operation(Op.SUBTRACT, Constant(0), score)


def parse_trix(reader: Reader) -> list[Expression]:
    """For each declarer from North, the five strains from clubs up."""
    letters = {letter: (seat,) for letter, seat in vocabulary.SEAT_LETTERS.items()}
    declarers = reader.one_of({**vocabulary.HANDS, **letters}, "a seat, NS, EW or deal")
    return [Tricks.of(declarer, strain.trump) for declarer in declarers for strain in Strain]
