"""Standard leads and signals. The robot plays them, and reads them, by the same functions."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from redouble.robot.play.contexts import Action, Role, SuitContexts, SuitKind
from redouble.robot.play.holdings import JACK, LENGTH, TOP, Numbers

TEN, QUEEN = JACK >> 1, JACK << 1
_PARTNER = 2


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
