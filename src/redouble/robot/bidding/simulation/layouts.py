"""Deals the three hidden hands so that they fit the auction.

It shuffles, and discards what does not fit. Where that finds too few deals, a walk makes more from
those, and where it finds none, the walk looks for the deals that fit most calls.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from redouble._native import ShownHands
from redouble.bridge.cards import HAND_SIZE, WHOLE_PACK
from redouble.generator.seeds import derived_seed
from redouble.robot.bidding.book import AuctionState, Hands

_BLOCK, _SHUFFLED_AT_ONCE = 2048, 16_384
# What each stage of shuffling may spend, for each deal wanted.
_TRIES_A_DEAL = 1024
_WALKERS = 128
_WALK_STEPS, _CLIMBS = 24, 12
_ONE = np.uint64(1)
_BIT_NUMBER = np.uint64(63)


def layouts(state: AuctionState, seat: int, hand: int, count: int, seed: int) -> Hands:
    """Always `count` deals, by deal and seat, in which that seat has that hand."""
    random = Shuffler(derived_seed(seed, f"layouts/{state.dealer:d}/{state.calls}/{seat:d}/{hand}"))
    unseen = np.uint64(WHOLE_PACK - hand)
    calls = {
        other: [step.shown for step in state.steps if step.seat == other] for other in range(4)
    }
    trial = random.hands(np.full(_BLOCK // 4, unseen))
    hidden = sorted(
        (other for other in range(4) if other != seat),
        key=lambda other: len(_fitting(calls[other], trial)),
    )
    deals = np.full((count, 4), hand, np.uint64)
    deals[:, hidden] = _hidden_hands([calls[other] for other in hidden], unseen, count, random)
    return deals


class Shuffler:
    """Draws random hands, alike with any NumPy: it uses only a generator's raw words, which stay
    fixed from one release to the next."""

    def __init__(self, seed: int) -> None:
        self._words = np.random.PCG64(seed).random_raw

    def hands(self, packs: Hands, size: int = HAND_SIZE) -> Hands:
        """So many cards of each pack. The packs are of one size."""
        hands = np.empty(len(packs), np.uint64)
        # A block at a time, since shuffling takes a kilobyte for each pack.
        for start in range(0, len(packs), _SHUFFLED_AT_ONCE):
            block = slice(start, start + _SHUFFLED_AT_ONCE)
            hands[block] = self._hands(packs[block], size)
        return hands

    def _hands(self, packs: Hands, size: int) -> Hands:
        distinct, places = np.unique(packs, return_inverse=True)
        bits = _bit_numbers(distinct)[places]
        # A key ends in its card, so there are no ties for a sort to settle in its own way.
        keys = self._words(bits.shape) << np.uint64(6) | bits
        keys.sort(axis=1)
        hands: Hands = (_ONE << (keys[:, :size] & _BIT_NUMBER)).sum(axis=1, dtype=np.uint64)
        return hands


def _bit_numbers(packs: Hands) -> Hands:
    is_held = packs[:, None] >> np.arange(64, dtype=np.uint64) & _ONE
    return np.nonzero(is_held)[1].astype(np.uint64).reshape(len(packs), -1)


def _fitting(calls: Sequence[ShownHands], hands: Hands) -> Hands:
    return calls[-1].fitting(np.ascontiguousarray(hands), True) if calls else hands


def _hidden_hands(
    calls: Sequence[Sequence[ShownHands]], unseen: np.uint64, count: int, random: Shuffler
) -> Hands:
    """By deal and seat. The seat that is hardest to fit comes first."""
    blocks = max(count * _TRIES_A_DEAL // _BLOCK, 16)
    firsts = np.empty(0, np.uint64)
    # Spare hands make it rare for two deals to share one.
    for _ in range(blocks):
        firsts = np.append(firsts, _fitting(calls[0], random.hands(np.full(_BLOCK, unseen))))
        if len(firsts) >= 4 * count:
            break
    is_hopeful = len(firsts) > 0
    if not is_hopeful:
        firsts = random.hands(np.full(_BLOCK, unseen))

    def shuffled(start: int, size: int) -> Hands:
        # The first hands take turns: dealing round one until the others fit would be biased.
        first = firsts[np.arange(start, start + size) % len(firsts)]
        second = random.hands(unseen ^ first)
        return np.stack([first, second, unseen ^ first ^ second], axis=1)

    found = np.empty((0, 3), np.uint64)
    for block in range(blocks * is_hopeful):
        deals = shuffled(block * _BLOCK, _BLOCK)
        for place in (1, 2):
            deals = deals[np.isin(deals[:, place], _fitting(calls[place], deals[:, place]))]
        found = np.concatenate([found, deals])[:count]
        if len(found) == count:
            break
    if len(found) == count and len(firsts) >= count:
        return found
    if not len(found):
        found = _best_fits(calls, shuffled(0, _WALKERS), random)
    return _walked(calls, np.resize(found, (count, 3)), random)[0]


def _best_fits(calls: Sequence[Sequence[ShownHands]], deals: Hands, random: Shuffler) -> Hands:
    for _ in range(_CLIMBS):
        deals, misfits = _walked(calls, np.resize(deals, (_WALKERS, 3)), random)
        deals = deals[misfits == misfits.min()]
        if not misfits.min():
            break
    return deals


def _walked(
    calls: Sequence[Sequence[ShownHands]], deals: Hands, random: Shuffler
) -> tuple[Hands, NDArray[np.int64]]:
    """Two seats exchange a card, unless more calls would then misfit. Among the deals that fit,
    that is Metropolis's walk, which favours none. Also gives how many calls each deal misfits."""
    misfits = np.stack([_misfits(calls[place], deals[:, place]) for place in range(3)], axis=1)
    for step in range(3 * _WALK_STEPS):
        pair = [step % 3, (step + 1) % 3]
        cards = random.hands(deals[:, pair[0]], 1) | random.hands(deals[:, pair[1]], 1)
        changed = deals[:, pair] ^ cards[:, None]
        after = np.stack([_misfits(calls[pair[n]], changed[:, n]) for n in range(2)], axis=1)
        is_kept = after.sum(axis=1) <= misfits[:, pair].sum(axis=1)
        kept = np.ix_(is_kept, pair)
        deals[kept], misfits[kept] = changed[is_kept], after[is_kept]
    return deals, misfits.sum(axis=1)


def _misfits(calls: Sequence[ShownHands], hands: Hands) -> NDArray[np.int64]:
    hands = np.ascontiguousarray(hands)
    counts = np.zeros(len(hands), np.int64)
    for call in calls:
        fitting = set(call.fitting(hands, False).tolist())
        counts += [hand not in fitting for hand in hands.tolist()]
    return counts
