"""Random endings: four hands of one size from the whole pack, every ending equally likely.

The planner knows only full deals, so a condition is met by testing each ending.
"""

import hashlib
import itertools
from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.typing import NDArray

from redouble.bridge.cards import WHOLE_PACK, cards_in
from redouble.conditions.faults import Faults
from redouble.conditions.logic import all_of, conjuncts
from redouble.generator.deal_arrays import DealArray
from redouble.generator.evaluation import Evaluator
from redouble.generator.plan.plans import random_key
from redouble.generator.run import GaveUpError
from redouble.generator.stream import Batches, DealSpec, filtered
from redouble.parallel.progress import OnProgress, Progress

_PACK = np.array([card.bit for card in cards_in(WHOLE_PACK)], dtype=np.uint8)
_SMALLEST_BLOCK, _DOUBLINGS = 256, 5
# What an ending, and one that is solved, add to the effort.
_TRIES_AN_ENDING, _TRIES_A_SOLVED_ENDING = 20, 2_000
_TO_SOLVE = 64


def random_endings(cards: int, seed: int) -> Iterator[DealArray]:
    """For ever. The bits come from SHAKE-128, which no version of NumPy can change."""
    serial, key = 0, random_key(seed)
    for block in itertools.count():
        size = _SMALLEST_BLOCK << min(block, _DOUBLINGS)
        bits = hashlib.shake_128(f"{seed:x}/endings/{block}".encode()).digest(8 * cards * size)
        hands = _shuffled(np.frombuffer(bits, dtype="<u2").reshape(4 * cards, size))
        yield DealArray(hands, np.arange(serial, serial + len(hands), dtype=np.uint64), key)
        serial += len(hands)


def _shuffled(draws: NDArray[np.uint16]) -> NDArray[np.uint64]:
    """Fisher and Yates' shuffle, from 16-bit draws by card and ending."""
    choices = len(_PACK) - np.arange(len(draws))[:, None]
    # A draw past the last multiple of its choices would favour the first cards.
    draws = draws[:, (draws < 2**16 - 2**16 % choices).all(axis=0)]
    endings = np.arange(draws.shape[1])
    packs = np.repeat(_PACK[:, None], len(endings), axis=1)
    hands = np.zeros((4, len(endings)), dtype=np.uint64)
    for dealt, picks in enumerate(draws % choices):
        places = dealt + picks
        hands[dealt % 4] |= np.uint64(1) << packs[places, endings]
        packs[places, endings] = packs[dealt]
    return np.ascontiguousarray(hands.T)


def matching_endings(
    spec: DealSpec,
    cards: int,
    seed: int,
    threads: int,
    count: int | None,
    effort: int,
    progress: OnProgress,
) -> Batches:
    """As `matching_batches`. What has no meaning on an ending is refused at once."""
    condition = all_of([*spec.predeal.tests(), spec.condition])
    plain = condition
    if condition.needs_solver:
        safe = filter(Faults([condition]).cannot_fault, conjuncts(condition))
        plain = all_of(part for part in safe if not part.needs_solver)
    sieve = Evaluator([plain], for_full_deals=False)
    judge = None if plain is condition else Evaluator([condition], for_full_deals=False)

    def sifted(wanted: int | None, progress: OnProgress) -> Batches:
        produced = tries = 0
        for batch in random_endings(cards, seed):
            passed = batch[sieve.values(batch, threads)[0] != 0]
            tries += len(batch) * _TRIES_AN_ENDING
            size = _TO_SOLVE if judge else len(batch)
            for start in range(0, max(len(passed), 1), size):
                piece = passed[start : start + size]
                if judge and len(piece):
                    tries += len(piece) * _TRIES_A_SOLVED_ENDING
                    piece = piece[judge.values(piece, threads)[0] != 0]
                piece = piece[: None if wanted is None else wanted - produced]
                produced += len(piece)
                if len(piece):
                    yield piece
                progress(Progress(produced, produced / wanted if wanted else None, tries))
                if produced == wanted:
                    return
            if tries >= effort * (produced + 1):
                raise GaveUpError(produced)

    if spec.predicates and count != 0:
        return filtered(partial(sifted, None), spec.predicates, count, effort, progress)
    return sifted(count, progress)
