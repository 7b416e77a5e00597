"""Reads each playout as a player would: as a series of manoeuvres, such as a finesse or a ruff."""

from collections import Counter
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from redouble.bridge.cards import WHOLE_PACK, Card, Seat, Suit, cards_in
from redouble.bridge.positions import SUITS, order_of_play
from redouble.bridge.views import PlayerView
from redouble.robot.play.holdings import Weights
from redouble.robot.single_dummy.playouts import Results, cards_of

_EIGHT, _NINE, _TEN = 8, 9, 10


class Technique(Enum):
    """What declarer does in a trick that his side leads."""

    DRAW = auto()
    CASH = auto()
    # A winner, on which the other hand throws a loser.
    DISCARD = auto()
    RUFF = auto()
    # A card that may lose, on which the other hand discards though it could ruff.
    LOSER_ON_LOSER = auto()
    DRIVE_OUT = auto()
    # Third hand plays the lower card of a tenace, or the card led is run.
    FINESSE = auto()
    RUN = auto()
    # Third hand plays its best card, which may lose.
    LEAD_UP = auto()
    DUCK = auto()
    # The defenders lead, and declarer refuses to win.
    HOLD_UP = auto()


# Rounds of a suit that follow one another make one manoeuvre, if they are of these kinds.
_SERIES = {
    Technique.DRAW,
    Technique.CASH,
    Technique.DISCARD,
    Technique.DRIVE_OUT,
    Technique.HOLD_UP,
}


class Trick(NamedTuple):
    """`cards` are in the order played, and `leader` and `winner` count from declarer. `hands` has
    declarer's, the defenders' and dummy's cards as the trick began."""

    cards: tuple[Card, ...]
    leader: int
    winner: int | None
    hands: tuple[int, int, int]

    def card_of(self, seat: int) -> Card | None:
        place = (seat - self.leader) % 4
        return self.cards[place] if place < len(self.cards) else None

    def higher(self, card: Card) -> int:
        """The defenders' cards that beat it in its suit."""
        return self.hands[1] & SUITS[card.suit] & -(1 << card.bit)

    @property
    def is_won(self) -> bool:
        return self.winner in (0, 2)


class Manoeuvre(NamedTuple):
    """One or more tricks of a kind, in one suit. `cards` has the card that matters in each.

    `is_finished` says that the defenders have no more of the suit.
    """

    kind: Technique
    suit: Suit
    cards: tuple[Card, ...]
    tricks: tuple[Trick, ...]
    is_finished: bool

    @property
    def is_forced(self) -> bool:
        """Whether second hand took the choice away, with an honour or by showing out."""
        trick = self.tricks[0]
        led, second, third = trick.cards[:3]
        is_high = second.rank > max(led.rank, _TEN)
        is_void = second.suit != led.suit and bool(trick.hands[1] & SUITS[led.suit])
        return third.suit == led.suit and (is_void or (is_high and second.suit == led.suit))

    def split(self, count: int) -> tuple["Manoeuvre", ...]:
        """After so many of its tricks, if it has more."""
        if len(self.cards) <= count:
            return (self,)
        return (
            self._replace(cards=self.cards[:count], tricks=self.tricks[:count], is_finished=False),
            self._replace(cards=self.cards[count:], tricks=self.tricks[count:]),
        )

    @property
    def is_a_try(self) -> bool:
        """Whether it hopes that a card will win."""
        return self.kind in (Technique.FINESSE, Technique.RUN, Technique.LEAD_UP)

    @property
    def is_from_the_top(self) -> bool:
        return self.kind in (Technique.CASH, Technique.DRAW)


class LineCourse(NamedTuple):
    """One playout. `opening` is the trick on the table, if a defender led to it. Declarer has
    only winners after the first `settled` manoeuvres. `sources` has his tricks by suit, and his
    ruffs."""

    weight: float
    opening: Trick | None
    manoeuvres: tuple[Manoeuvre, ...]
    settled: int
    is_made: bool
    sources: Counter[Suit | None]


def courses_of(
    view: PlayerView, results: Results, weights: Weights, *, for_tricks: bool
) -> list[LineCourse]:
    """Of the layouts on which there was something to play for."""
    courses, first = [], len(view.played) // 4
    for result, weight in zip(results, weights.tolist(), strict=True):
        if not (cards := cards_of(result)):
            continue
        tricks = list(_tricks(view, [*view.played, *cards]))
        opening = tricks[first] if tricks[first].leader % 2 else None
        rest = tricks[first + bool(opening) :]
        claimed = (len(view.played) + int(result["settled"]) + 3) // 4 - first - bool(opening)
        settled = len(_manoeuvres(rest[: max(claimed, 0)], view.trump))
        manoeuvres = _manoeuvres(rest, view.trump)
        # A ruff is sure only at its own time.
        ruffs = (count for count, each in enumerate(manoeuvres, 1) if each.kind is Technique.RUFF)
        settled = max([settled, *ruffs])
        is_made = for_tricks or int(result["tricks"]) >= view.tricks_needed
        sources = Counter(_source(trick, view.trump) for trick in tricks if trick.is_won)
        courses.append(LineCourse(weight, opening, manoeuvres, settled, is_made, sources))
    return courses


def _tricks(view: PlayerView, cards: Sequence[Card]) -> Iterator[Trick]:
    seats = order_of_play([card.bit for card in cards], Seat(1), view.trump)
    hands = view.hand, WHOLE_PACK ^ view.hand ^ view.dummy, view.dummy
    for start in range(0, len(cards), 4):
        some = tuple(cards[start : start + 4])
        yield Trick(
            some, int(seats[start]), int(seats[start + 4]) if len(some) == 4 else None, hands
        )
        left = ~sum(1 << card.bit for card in some)
        hands = hands[0] & left, hands[1] & left, hands[2] & left


def _source(trick: Trick, trump: int) -> Suit | None:
    """A ruff is a trick of its own only in the hand that has no more trumps than the other."""
    assert trick.winner is not None
    card = trick.card_of(trick.winner)
    assert card
    lengths = [
        (trick.hands[seat] & SUITS[card.suit]).bit_count()
        for seat in (trick.winner, 2 - trick.winner)
    ]
    is_ruff = card.suit == trump != trick.cards[0].suit
    return None if is_ruff and lengths[0] <= lengths[1] else card.suit


def _manoeuvres(tricks: Sequence[Trick], trump: int) -> tuple[Manoeuvre, ...]:
    found: list[Manoeuvre] = []
    untold = 0
    for trick in tricks:
        if not (new := _held_up(trick, trump) if trick.leader % 2 else _led(trick, trump)):
            untold |= trick.hands[1] & sum(1 << card.bit for card in trick.cards)
            continue
        # A reader would not know why a card that the defenders' own play has set up is a winner.
        if new.kind is Technique.CASH and untold & SUITS[new.suit] & -(1 << new.cards[0].bit):
            continue
        is_series = new.kind in _SERIES
        if is_series and found and found[-1][:2] == new[:2]:
            last = found.pop()
            cards, rounds = last.cards + new.cards, last.tricks + new.tricks
            new = last._replace(cards=cards, tricks=rounds, is_finished=new.is_finished)
        found.append(new)
    return tuple(found)


def _held_up(trick: Trick, trump: int) -> Manoeuvre | None:
    suit = trick.cards[0].suit
    ours = cards_in((trick.hands[0] | trick.hands[2]) & SUITS[suit])
    if trump < len(SUITS) or trick.winner not in (1, 3) or not ours or trick.higher(ours[0]):
        return None
    return Manoeuvre(Technique.HOLD_UP, suit, (ours[0],), (trick,), is_finished=False)


def _led(trick: Trick, trump: int) -> Manoeuvre | None:
    """None if the playout stopped before third hand played."""
    if len(trick.cards) < 3:
        return None
    led, (kind, card) = trick.cards[0], _kind(trick, trump)
    left = trick.hands[1] & SUITS[led.suit] & ~sum(1 << each.bit for each in trick.cards)
    return Manoeuvre(kind, led.suit, (card,), (trick,), not left)


def _kind(trick: Trick, trump: int) -> tuple[Technique, Card]:
    led, third = trick.cards[0], trick.cards[2]
    suit, partner = SUITS[led.suit], trick.hands[2 - trick.leader]
    if third.suit == trump != led.suit:
        return Technique.RUFF, third
    if third.suit != led.suit and led.suit != trump < len(SUITS):
        if trick.higher(led) and partner & SUITS[trump]:
            return Technique.LOSER_ON_LOSER, led
        if not trick.higher(led) and trick.higher(third):
            return Technique.DISCARD, led
    top = third if third.suit == led.suit and third.rank > led.rank else led
    if not (higher := trick.higher(top)):
        is_draw = led.suit == trump and trick.hands[1] & suit
        return Technique.DRAW if is_draw else Technique.CASH, top
    above = suit & -(higher & -higher)
    # Those of ours that are as good as the card played.
    equals = (trick.hands[0] | trick.hands[2]) & suit & ~above
    equals &= -(1 << (trick.hands[1] & suit & (1 << top.bit) - 1).bit_length())
    if top.rank < _TEN and higher.bit_count() > (
        3 if top.rank >= _EIGHT else top.rank == _EIGHT - 1
    ):
        return Technique.DUCK, top
    if partner & above:
        return Technique.RUN if top == led else Technique.FINESSE, top
    if top == led or equals.bit_count() > higher.bit_count():
        is_sequence = equals.bit_count() > 1 and top.rank >= _NINE
        return Technique.DRIVE_OUT if is_sequence else Technique.DUCK, top
    return Technique.LEAD_UP if top.rank >= _TEN else Technique.DUCK, top
