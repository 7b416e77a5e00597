"""Standard leads and signals, and the public facts of each suit that they depend on.

The robot plays them, and reads them, by the same functions.
"""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from redouble.bridge.cards import SEATS, WHOLE_SUIT, Seat, holding_in, parse_holding
from redouble.bridge.positions import winning_place
from redouble.bridge.scoring import STRAINS
from redouble.bridge.views import PlayerView
from redouble.robot.play.holdings import LENGTH, TOP, Numbers

NOTRUMP = 4

TEN, QUEEN = map(parse_holding, "TQ")
_PARTNER = 2


class Role(IntEnum):
    """A seat, counted from declarer."""

    DECLARER, BEFORE_DUMMY, DUMMY, AFTER_DUMMY = range(4)


class Action(IntEnum):
    """What playing a card of the suit would be."""

    OPENING_LEAD, LEAD, FOLLOW, DISCARD, RUFF = range(5)


class SuitKind(IntEnum):
    """What the contract makes of the suit."""

    NOTRUMP, SIDE_SUIT, TRUMPS = range(3)


class SuitContexts(NamedTuple):
    """The public facts that leads, signals and the policy depend on, as a number for each suit.

    Seats count from the player. `live` are the suit's cards in the hands or on the table, `winning`
    those that would take the lead in this trick, and `in_trick` those already in it. `holder` has
    the lead in the trick, and `opener` first led the suit; both are 4 for nobody. `bidders` and
    `voids` have a bit a seat.
    """

    role: Numbers
    act: Numbers
    kind: Numbers
    place: Numbers
    trick: Numbers
    level: Numbers
    live: Numbers
    winning: Numbers
    in_trick: Numbers
    holder: Numbers
    is_held_by_master: Numbers
    rounds: Numbers
    opener: Numbers
    has_played: Numbers
    bidders: Numbers
    voids: Numbers
    dummy_trumps: Numbers
    live_trumps: Numbers

    def at(self, places: Numbers) -> "SuitContexts":
        return SuitContexts(*(field[places] for field in self))


def contexts_of(view: PlayerView) -> SuitContexts:
    """By suit, for the seat whose turn it is. Any player's view gives the same."""
    history, turn, trump = view.history, view.turn, view.trump
    trick = [card.bit for card in view.trick]
    in_trick = sum(1 << bit for bit in trick)
    gone = sum(history.spent) - in_trick
    place = winning_place(trick, trump) if trick else 0
    best, holder = (trick[place], (place - len(trick)) % 4) if trick else (0, 4)
    is_master = bool(trick) and not holding_in(~gone, best >> 4) >> best % 16 + 1
    dummy = view.held(view.dummy_seat) if view.played else 0
    live_trumps = 0 if trump == NOTRUMP else holding_in(~gone, trump).bit_count()
    leads = list(zip(view.played[::4], history.players[::4], strict=True))[: len(history.winners)]
    rows = []
    for suit in range(4):
        leaders = [seat for card, seat in leads if card.suit == suit]
        if trick and best >> 4 == suit:
            winning = WHOLE_SUIT & -2 << best % 16
        else:
            winning = WHOLE_SUIT if not trick or suit == trump else 0
        rows.append((
            (turn - view.declarer) % 4,
            _act(view, suit),
            SuitKind.NOTRUMP if trump == NOTRUMP else SuitKind.SIDE_SUIT + (suit == trump),
            len(trick),
            len(history.winners),
            view.contract.level,
            holding_in(~gone, suit),
            winning,
            holding_in(in_trick, suit),
            holder,
            is_master,
            len(leaders),
            (leaders[0] - turn) % 4 if leaders else 4,
            holding_in(history.spent[turn], suit) != 0,
            sum(1 << (seat - turn) % 4 for seat in _bidders(view, suit)),
            sum(1 << (seat - turn) % 4 for seat in SEATS if holding_in(history.voids[seat], suit)),
            holding_in(dummy, trump).bit_count(),
            live_trumps,
        ))  # fmt: skip
    return SuitContexts(*np.array(rows, np.int64).T)


def _act(view: PlayerView, suit: int) -> Action:
    if not view.trick:
        return Action.LEAD if view.played else Action.OPENING_LEAD
    if view.trick[0].suit == suit:
        return Action.FOLLOW
    return Action.RUFF if suit == view.trump else Action.DISCARD


def _bidders(view: PlayerView, suit: int) -> set[Seat]:
    calls = enumerate(view.calls)
    return {view.dealer.after(n) for n, call in calls if call.strain is STRAINS[suit]}


class Options(NamedTuple):
    """The real choices in some holdings: each run of touching cards, and the spot cards as one.
    `rows` are the places of their holdings."""

    rows: Numbers
    cards: Numbers
    are_spots: NDArray[np.bool_]


def options_in(contexts: SuitContexts, holdings: Numbers) -> Options:
    foreign = contexts.live & ~holdings
    # A low lead, ruff or second card takes the lead in the trick without trying to win it.
    is_casual = (contexts.place < 2) & (contexts.act != Action.RUFF) | (contexts.winning & 1 == 1)
    found = [Options(holdings[:0], holdings[:0], holdings[:0] > 0)]
    rows, rest = np.arange(len(holdings)), holdings
    while len(rows := rows[rest > 0]):
        rest = rest[rest > 0]
        top = TOP[rest]
        is_low = (top < TEN) & (LENGTH[foreign[rows] & -top] >= 2)
        are_spots = is_low & (is_casual[rows] | (top & contexts.winning[rows] == 0))
        gap = TOP[foreign[rows] & top - 1]
        cards = np.where(are_spots | (gap == 0), rest, rest & -gap)
        found.append(Options(rows, cards, are_spots))
        rest = rest ^ cards
    return Options(*map(np.concatenate, zip(*found, strict=True)))


def standard_cards(contexts: SuitContexts, holdings: Numbers, options: Options) -> Numbers:
    """Those of each option that a partner would expect. Where there is no rule, it is all of them.
    `contexts` and `holdings` are by option."""
    cards, spots = options.cards, options.are_spots
    top, low = TOP[cards], cards & -cards
    is_defender, is_leading = contexts.role % 2 == 1, contexts.place == 0
    is_first_round = (contexts.rounds == 0) & (contexts.has_played == 0)
    is_side_suit = contexts.kind != SuitKind.TRUMPS
    follows_partner = (contexts.act == Action.FOLLOW) & (contexts.place == _PARTNER)
    is_discard = contexts.act == Action.DISCARD
    can_ruff_soon = (
        follows_partner & (contexts.kind == SuitKind.SIDE_SUIT) & (LENGTH[holdings] == 2)
    )
    likes_it = np.where(is_discard, holdings >= QUEEN << 1, holdings >= QUEEN) | can_ruff_soon
    is_high = np.where(follows_partner | is_discard, likes_it, LENGTH[holdings] % 2 == 0)
    rules = (
        (~is_defender & spots, low),
        (contexts.role == Role.DECLARER, cards),
        (contexts.role == Role.DUMMY, np.where(is_leading, top, low)),
        (is_leading & spots & is_side_suit, _spot_lead(contexts, holdings, cards)),
        (spots & is_side_suit & is_first_round & is_high & (cards != low), cards ^ low),
        (spots | (contexts.act == Action.RUFF), low),
        (is_leading | is_discard, top),
        (follows_partner, np.where(top & contexts.winning, low, top)),
        # Always to play one of a bare pair would tell declarer where the other is.
        ((cards == holdings) & (LENGTH[cards] == 2), cards),
    )
    return _first_that_applies(rules, low)


def _spot_lead(contexts: SuitContexts, holdings: Numbers, spots: Numbers) -> Numbers:
    length, top, low = LENGTH[holdings], TOP[spots], spots & -spots
    below = [holdings]
    for _ in range(3):
        below.append(below[-1] ^ TOP[below[-1]])
    is_nothing = (holdings < TEN) & (contexts.kind == SuitKind.NOTRUMP)
    rules = (
        ((length == 2) & (spots == holdings), top),
        ((contexts.rounds > 0) | (length < 3), low),
        (is_nothing, TOP[np.where(length == 3, spots, below[1] & spots)]),
        (length == 3, low),
    )
    return _first_that_applies(rules, TOP[below[3] & spots])


def _first_that_applies(rules: Sequence[tuple[ArrayLike, Numbers]], otherwise: Numbers) -> Numbers:
    for applies, cards in reversed(rules):
        otherwise = np.where(applies, cards, otherwise)
    return otherwise


def is_wasteful(contexts: SuitContexts, holdings: Numbers, options: Options) -> NDArray[np.bool_]:
    """An honour thrown away, or more than the trick calls for. Arguments are by option."""
    cards = options.cards
    low = cards & -cards
    lower, wins = holdings & low - 1, low & contexts.winning > 0
    is_last = contexts.place == 3
    is_partners = (contexts.holder == _PARTNER) & (is_last | (contexts.is_held_by_master == 1))
    is_thrown = ~wins & ((lower > 0) | (contexts.act != Action.FOLLOW) & (low >= TEN))
    is_needless = is_partners & ((lower > 0) | (contexts.act == Action.RUFF))
    is_dear = is_last & (lower & contexts.winning > 0)
    # Where it costs nothing double dummy, second hand high can only spare declarer a guess.
    is_second_hand = (
        (contexts.place == 1) & (contexts.role % 2 == 1) & (contexts.act == Action.FOLLOW)
    )
    is_hasty = is_second_hand & (lower > 0)
    wasteful: NDArray[np.bool_] = is_thrown | is_hasty | wins & (is_needless | is_dear)
    return wasteful
