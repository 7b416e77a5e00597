"""Random endings that meet a condition. The planner knows only full deals, so these are sifted."""

from redouble.conditions.faults import Faults
from redouble.conditions.logic import all_of, conjuncts
from redouble.generator.endings import random_endings
from redouble.generator.evaluation import Evaluator
from redouble.generator.stream import Batches, DealSpec, GaveUpError, filtered

# What an ending, and one that is solved, add to the effort.
_TRIES_AN_ENDING, _TRIES_A_SOLVED_ENDING = 20, 2_000
_TO_SOLVE = 64


def matching_endings(
    search: DealSpec, cards: int, seed: int, threads: int, count: int | None, effort: int
) -> Batches:
    """As `matching_batches`. What has no meaning on an ending is refused at once."""
    condition = all_of([*search.predeal.tests(), search.condition])
    plain = condition
    if condition.needs_solver:
        safe = filter(Faults([condition]).cannot_fault, conjuncts(condition))
        plain = all_of(part for part in safe if not part.needs_solver)
    sieve = Evaluator([plain], for_full_deals=False)
    judge = None if plain is condition else Evaluator([condition], for_full_deals=False)

    def sifted(wanted: int | None) -> Batches:
        produced = tries = 0
        for batch in random_endings(cards, seed):
            passed = batch[sieve.values(batch, threads)[0] != 0]
            tries += len(batch) * _TRIES_AN_ENDING
            size = _TO_SOLVE if judge else len(batch)
            for start in range(0, len(passed), size):
                piece = passed[start : start + size]
                if judge:
                    tries += len(piece) * _TRIES_A_SOLVED_ENDING
                    piece = piece[judge.values(piece, threads)[0] != 0]
                piece = piece[: None if wanted is None else wanted - produced]
                produced += len(piece)
                yield from [piece] if len(piece) else []
                if produced == wanted:
                    return
            if tries >= effort * (produced + 1):
                raise GaveUpError(produced)

    if search.predicates and count != 0:
        return filtered(sifted(None), search.predicates, count, effort)
    return sifted(count)
