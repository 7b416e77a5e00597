"""Chooses the card that does best, double dummy, over the layouts that may be."""

import math
import time
from contextlib import closing
from functools import partial

import numpy as np

from redouble.bridge.cards import HAND_SIZE, Card
from redouble.bridge.scoring import BOOK, IMP_STEPS, Scoring, score_with_part_score
from redouble.bridge.views import PlayerView
from redouble.parallel.executor import Executor
from redouble.robot.play.beliefs import Beliefs
from redouble.robot.play.choices import CardOption, CardOptions
from redouble.robot.play.holdings import Hands, Numbers, total
from redouble.robot.play.results import CardCandidate, CardDecision
from redouble.robot.play.settings import PlaySettings
from redouble.robot.sampling import effective_size
from redouble.solver.solver import own_solver, search_of

# A card that is e times as natural as the sample's best may trail it by so many standard errors.
_BENEFIT_OF_DOUBT = 0.5
# However natural it is. A card that gains on no layout gets no such benefit.
_MOST_DOUBT = 0.9
# With fewer tricks left, starting threads takes longer than the solving.
_TRICKS_FOR_THREADS = 9


def monte_carlo(beliefs: Beliefs, settings: PlaySettings) -> CardDecision:
    """Here `settings.seconds` is the time for this one card."""
    deadline = time.monotonic() + (settings.seconds or math.inf)
    view = beliefs.view
    choices = CardOptions(view).choices(beliefs.rng("carding"))[: settings.breadth or None]
    if len(choices) == 1:
        return CardDecision(choices[0].card)
    count = settings.declaring_samples if view.is_declaring else settings.defending_samples
    layouts = beliefs.draw(count)
    cards = [choice.card for choice in choices]
    tricks = side_tricks(view, layouts.hands, cards, settings, deadline)
    weights = layouts.weights[: len(tricks)]
    is_exact = layouts.is_complete and len(tricks) == len(layouts.hands)

    scores = payoffs(view, settings, tricks, weights)
    tables = scores, tricks, successes(view, tricks)
    means = [((weights @ table) / weights.sum()).tolist() for table in tables]
    candidates = list(map(CardCandidate, (choice.cards for choice in choices), *means))
    merits = means[0] if is_exact else _merits(scores, weights, choices)
    # The sort is stable, so the more natural of equal cards comes first.
    order = sorted(range(len(choices)), key=lambda n: (-merits[n], -candidates[n].tricks))
    return CardDecision(choices[order[0]].card, tuple(candidates[n] for n in order), len(tricks))


def side_tricks(
    view: PlayerView,
    hands: Hands,
    cards: list[Card],
    settings: PlaySettings,
    deadline: float = math.inf,
) -> Numbers:
    """The side's for the whole deal, by layout and card, until the time is up."""
    trick, trump, leader = [card.bit for card in view.trick], view.trump, view.trick_leader
    bits, guess = [card.bit for card in cards], -1

    def solved(held: list[int]) -> list[int]:
        values = dict(search_of(own_solver()).card_values(held, trump, leader, trick, guess))
        return [values[bit] for bit in bits]

    held = (hands & ~np.uint64(sum(view.history.spent))).tolist()
    threads = settings.threads if view.tricks_left >= _TRICKS_FOR_THREADS else 1
    rows = []
    with closing(Executor(threads).map(solved, held, quick=True)) as results:
        for values in results:
            rows.append(values)
            guess = max(values)
            settings.while_thinking(view)
            if time.monotonic() > deadline:
                break
    won = sum(winner.side == view.seat.side for winner in view.history.winners)
    return np.array(rows, np.int64) + won


def _merits(scores: Numbers, weights: Numbers, choices: list[CardOption]) -> list[float]:
    """Each card's mean score less the best's, with the benefit of the doubt if it is natural."""
    best = int((weights @ scores).argmax())
    shares = weights / weights.sum()
    size, merits = effective_size(shares), []
    for choice, gains in zip(choices, (scores - scores[:, [best]]).T, strict=True):
        gain = int(weights @ gains) / int(weights.sum())
        error = math.sqrt(total(shares * (gains - gain) * (gains - gain)) / size)
        doubt = _BENEFIT_OF_DOUBT * (choice.naturalness - choices[best].naturalness)
        merits.append(gain + min(doubt, _MOST_DOUBT if gains.max() > 0 else 0) * error)
    return merits


def successes(view: PlayerView, tricks: Numbers) -> Numbers:
    """1 where the side makes the contract, or beats it. `tricks` are its own, in all."""
    target = BOOK + view.contract.level
    return (tricks >= (target if view.is_declaring else HAND_SIZE + 1 - target)).astype(np.int64)


def payoffs(view: PlayerView, settings: PlaySettings, tricks: Numbers, weights: Numbers) -> Numbers:
    """What each card is worth on each layout, in the units of `CardCandidate.score`."""
    if settings.scoring is Scoring.PAR:
        return 100 * successes(view, tricks)
    if settings.scoring is Scoring.MATCHPOINTS:
        # The field is taken to play the card that takes most tricks.
        field = tricks[:, [(weights @ tricks).argmax()]]
        shares: Numbers = 50 + 50 * np.sign(tricks - field)
        return shares
    points = side_scores(view, settings, tricks)
    losses: Numbers = points.max(axis=1, keepdims=True) - points
    if settings.scoring is Scoring.TOTAL:
        return -losses
    return -np.searchsorted(IMP_STEPS, losses, side="right")


def side_scores(view: PlayerView, settings: PlaySettings, tricks: Numbers) -> Numbers:
    """What the player's side scores for taking so many tricks in all."""
    scores = _scores(view, settings)
    return scores[tricks] if view.is_declaring else -scores[HAND_SIZE - tricks]


def _scores(view: PlayerView, settings: PlaySettings) -> Numbers:
    """Declarer's, by tricks. At total points, a part score may turn the contract into a game."""
    contract, vulnerable = view.contract, view.vulnerability.includes(view.declarer)
    carried = settings.part_scores[view.declarer.side] if settings.scoring is Scoring.TOTAL else 0
    score = partial(score_with_part_score, contract, vulnerable=vulnerable, carried=carried)
    return np.array([score(tricks) for tricks in range(HAND_SIZE + 1)])
