"""Writes out the seat that a rule may leave out: `hcp` is `hcp(me)`, and `hcp(M)` `hcp(me, M)`."""

import re

from redouble.bridge.cards import Seat
from redouble.languages.dealer import vocabulary
from redouble.languages.dealer.lexer import Token
from redouble.robot.bidding.facts import SEAT_WORDS
from redouble.robot.bidding.rules import RawExpression

SEEING_MORE = ("rnd", "trick", "dds", "par", "trix")
_NOT_OF_A_HAND = ("imp", "score", *SEEING_MORE, *vocabulary.REFUSED)
_SEATS = frozenset([*SEAT_WORDS, *vocabulary.HANDS])
_OF_A_HAND = {
    word: function
    for word, function in vocabulary.FUNCTIONS.items()
    if function not in _NOT_OF_A_HAND
}


def with_seats(text: RawExpression, bidder: Seat) -> list[Token]:
    written, tokens = text.tokens, list[Token]()
    pending: list[str] = []
    for place, token in enumerate(written):
        tokens.append(_braces_with_seat(text, token, bidder) if token.kind == "braces" else token)
        added, pending = pending, []
        if token.kind == "word" and (function := _OF_A_HAND.get(token.text.lower())):
            following = [each.text.lower() for each in written[place + 1 : place + 3]]
            if following[:1] == ["("]:
                pending = ["me", ","] if _SEATS.isdisjoint(following) else []
            elif function != "length" and not "".join(following).startswith("{"):
                added = ["(", "me", ")"]
        if added:
            tokens += [Token("word" if w == "me" else "symbol", w, token.span) for w in added]
    return tokens


def _braces_with_seat(text: RawExpression, token: Token, bidder: Seat) -> Token:
    seat = re.match(r"\{\s*([a-z]{2,})\s*,", token.text, re.IGNORECASE)
    if seat and seat[1].lower() in _SEATS - {"me"}:
        raise text.source.error(token.span, "a rule sees only the bidder's own hand: write 'me'")
    shapes = token.text[seat.end() if seat and seat[1].lower() == "me" else 1 :]
    return token._replace(text=f"{{{bidder.name},{shapes}")
