"""Parses what is between the brackets of `tricks`, `dds`, `par` and `trix`."""

from redouble.bridge.cards import Seat
from redouble.bridge.scoring import Strain
from redouble.conditions.expressions import Constant, Expression, Op, Operation, ParScore, Tricks
from redouble.languages.dealer import vocabulary
from redouble.languages.dealer.reader import Reader

_STRAINS = {
    **{name: Strain(suit.letter) for name, suit in vocabulary.SUITS.items()},
    **dict.fromkeys(("notrump", "notrumps", "nt"), Strain.NOTRUMP),
}
_STRAIN_LETTERS = {strain.value.lower(): strain for strain in Strain}


def parse_tricks(reader: Reader, word: str) -> Expression:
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
