"""The words for one manoeuvre, and for the trick on the table."""

from collections import defaultdict
from collections.abc import Sequence

from redouble.bridge.cards import RANKS, SUIT_SYMBOLS, Card, Suit, cards_in
from redouble.bridge.positions import SUITS
from redouble.bridge.wording import NUMBERS, RANK_NAMES, listed, plural
from redouble.robot.single_dummy.words.courses import Manoeuvre, Technique, Trick

PLACES = {0: "hand", 2: "dummy"}
_MOST_NAMED, _TEN = 3, 10


def card_name(card: Card) -> str:
    return SUIT_SYMBOLS[card.suit] + RANKS[card.rank - 2].replace("T", "10")


def _some(count: int, suit: Suit) -> str:
    return f"{NUMBERS[count]} {suit.label}" if count > 1 else f"a {suit.label[:-1]}"


def _holding(trick: Trick, seat: int, suit: Suit) -> list[Card]:
    return cards_in(trick.hands[seat] & SUITS[suit])


def _has_the_master(trick: Trick, suit: Suit) -> bool:
    return any(not trick.higher(card) for seat in PLACES for card in _holding(trick, seat, suit))


def _unblocked(tricks: Sequence[Trick]) -> str:
    """Of cards that were thrown under a winner, by a hand with lower ones that are not equals."""
    cards = []
    for trick in tricks:
        if trick.cards[0].suit == trick.cards[2].suit:
            seat = trick.leader if trick.cards[0].rank < trick.cards[2].rank else 2 - trick.leader
            card = trick.cards[0 if seat == trick.leader else 2]
            lowest = _holding(trick, seat, card.suit)[-1]
            between = SUITS[card.suit] & (1 << card.bit) - (1 << lowest.bit)
            cards += [card] * bool(between & trick.hands[2 - seat])
    return f" (unblocking the {listed(map(card_name, cards))})" if cards else ""


def winners(manoeuvre: Manoeuvre) -> str:
    """What is cashed."""
    cards = manoeuvre.cards
    names = manoeuvre.suit.label if len(cards) > _MOST_NAMED else listed(map(card_name, cards))
    return f"the {names}{_unblocked(manoeuvre.tricks)}"


def phrase(manoeuvre: Manoeuvre) -> str:
    kind, suit, cards, tricks = manoeuvre[:4]
    trick, card, count = tricks[0], cards[0], len(cards)
    name, one, rank = card_name(card), _some(1, suit), RANK_NAMES[card.rank]
    here, there = PLACES.get(trick.leader), PLACES.get(2 - trick.leader)
    match kind:
        case Technique.DRAW:
            return _drawing(manoeuvre)
        case Technique.CASH:
            return f"{'run' if count > _MOST_NAMED else 'cash'} {winners(manoeuvre)}"
        case Technique.DISCARD:
            thrown = [each.cards[2].suit for each in tricks]
            losers = listed(_some(thrown.count(each), each) for each in dict.fromkeys(thrown))
            return f"throw {losers} from {there} on {winners(manoeuvre)}"
        case Technique.RUFF:
            is_high = card != _holding(trick, 2 - trick.leader, card.suit)[-1]
            return f"ruff {one} in {there}{f' with the {name}' * is_high}"
        case Technique.LOSER_ON_LOSER:
            cover = ", unless it is covered" * (trick.higher(card).bit_count() == 1)
            return f"lead the {name} and throw {_some(1, trick.cards[2].suit)} from {there}{cover}"
        case Technique.FINESSE:
            return f"lead {one} from {here} and finesse the {rank}"
        case Technique.RUN:
            return f"lead the {name} from {here} and let it run"
        case Technique.LEAD_UP:
            return f"lead {one} from {here} to the {rank}"
        case Technique.DRIVE_OUT | Technique.DUCK:
            return _losing(manoeuvre)
        case Technique.HOLD_UP:
            times = {1: "once", 2: "twice"}.get(count, f"{NUMBERS[count]} times")
            return f"when they lead {suit.label}, hold up the {name} {times}"


def cashing(manoeuvres: Sequence[Manoeuvre]) -> str:
    """Of winners that are cashed one after another. If they go to and fro, it only counts them."""
    if len(manoeuvres) == 1:
        return phrase(manoeuvres[0])
    by_suit: dict[Suit, list[Card]] = defaultdict(list)
    for each in manoeuvres:
        by_suit[each.suit] += each.cards
    if len(manoeuvres) <= max(len(by_suit), _MOST_NAMED):
        return f"cash {', then '.join(map(winners, manoeuvres))}"
    names = (
        _some(len(cards), suit) if cards[1:] else f"the {card_name(cards[0])}"
        for suit, cards in by_suit.items()
    )
    last = card_name(manoeuvres[-1].cards[-1])
    return f"cash {listed(names)}, ending with the {last}"


def _drawing(manoeuvre: Manoeuvre) -> str:
    theirs, count = _holding(manoeuvre.tricks[0], 1, manoeuvre.suit), len(manoeuvre.cards)
    if not manoeuvre.is_finished:
        return f"draw {NUMBERS[count]} {plural(count, 'round')} of trumps with {winners(manoeuvre)}"
    # Which honour comes first matters only while they hold one.
    start = f", starting with the {card_name(manoeuvre.cards[0])}"
    return f"draw trumps{start * (len(theirs) > 1 and theirs[0].rank >= _TEN)}"


def _losing(manoeuvre: Manoeuvre) -> str:
    suit, card, trick = manoeuvre.suit, manoeuvre.cards[0], manoeuvre.tricks[0]
    stoppers, one = cards_in(trick.higher(card)), _some(1, suit)
    if manoeuvre.kind is Technique.DRIVE_OUT and len(stoppers) <= len(manoeuvre.cards):
        return f"play {suit.label} to drive out the {listed(map(card_name, stoppers))}"
    if manoeuvre.kind is Technique.DRIVE_OUT:
        return f"play the {card_name(card)} to force out a higher {suit.label[:-1]}"
    if card.rank > _TEN:
        return f"give up {one} by leading the {card_name(card)}"
    return f"{'duck' if _has_the_master(trick, suit) else 'give up'} {one}"


def third_hand(manoeuvre: Manoeuvre, card: Card) -> str:
    """The card for a trick that declarer's side has already led to."""
    name = card_name(card)
    if card.suit != manoeuvre.suit:
        return f"ruff with the {name}" if manoeuvre.kind is Technique.RUFF else f"throw the {name}"
    match manoeuvre.kind:
        case Technique.FINESSE:
            return f"finesse the {name}"
        case Technique.RUN:
            return f"let it run, playing the {name}"
        case Technique.DUCK if _has_the_master(manoeuvre.tricks[0], card.suit):
            return f"duck, playing the {name}"
    return f"play the {name}"


def reply(trick: Trick, seat: int, *, is_sure: bool) -> str:
    """The usual way with a defender's lead, from `seat`'s card on. Unless it `is_sure`, that
    depends on third hand's card."""
    assert trick.winner is not None
    led, first, best = trick.cards[0], trick.card_of(seat), trick.card_of(trick.winner)
    assert first
    assert best
    source = f"the {card_name(first)} from {PLACES[seat]}"
    start = f"{'play' if first.suit == led.suit else 'throw'} {source}"
    if first.suit == best.suit != led.suit and trick.winner != seat:
        return f"ruff with {source}"
    if not trick.is_won:
        is_low = (
            first.suit == led.suit == best.suit and first == _holding(trick, seat, led.suit)[-1]
        )
        return f"duck: {start}" if is_low and _has_the_master(trick, led.suit) else start
    if trick.winner == seat and trick.higher(best) and best.suit == led.suit and not is_sure:
        return f"try {source}"
    is_ruff = best.suit != led.suit
    way = f"with the {card_name(best)}" if is_sure or is_ruff else "as cheaply as you can"
    win = f"{'ruff' if is_ruff else 'win'} in {PLACES[trick.winner]} {way}"
    if trick.winner == seat:
        return win
    return f"{start}, and {win}" if trick.leader == (seat - 1) % 4 else start
