"""Random endings that meet a condition. The planner knows only full deals, so these are sifted."""

from functools import partial

from redouble.conditions.faults import Faults
from redouble.conditions.logic import all_of, conjuncts
from redouble.generator.endings import random_endings
from redouble.generator.evaluation import Evaluator
from redouble.generator.run import GaveUpError
from redouble.generator.stream import Batches, DealSpec, filtered
from redouble.parallel.progress import OnProgress, Progress

# What an ending, and one that is solved, add to the effort.
_TRIES_AN_ENDING, _TRIES_A_SOLVED_ENDING = 20, 2_000
_TO_SOLVE = 64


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
