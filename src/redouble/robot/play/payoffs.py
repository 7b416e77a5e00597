"""What each card is worth on each layout, at the form of scoring."""

import numpy as np

from redouble.bridge.cards import HAND_SIZE
from redouble.bridge.scoring import BOOK, IMP_STEPS, trick_score
from redouble.bridge.views import PlayerView
from redouble.robot.play.holdings import Numbers
from redouble.robot.play.settings import PlaySettings, Scoring

_GAME, _PART_SCORE_BONUS = 100, 50


def successes(view: PlayerView, tricks: Numbers) -> Numbers:
    """1 where the side makes the contract, or beats it. `tricks` are its own, in all."""
    target = BOOK + view.contract.level
    return (tricks >= (target if view.is_declaring else HAND_SIZE + 1 - target)).astype(np.int64)


def payoffs(view: PlayerView, settings: PlaySettings, tricks: Numbers, weights: Numbers) -> Numbers:
    """`tricks` and the result are by layout and card. See `Candidate` for the units."""
    if settings.scoring is Scoring.PAR:
        return 100 * successes(view, tricks)
    if settings.scoring is Scoring.MATCHPOINTS:
        # The field is taken to play the card that takes most tricks.
        field = tricks[:, [(weights @ tricks).argmax()]]
        shares: Numbers = 50 + 50 * np.sign(tricks - field)
        return shares
    scores = _scores(view, settings)
    points = scores[tricks] if view.is_declaring else -scores[HAND_SIZE - tricks]
    losses: Numbers = points.max(axis=1, keepdims=True) - points
    if settings.scoring is Scoring.TOTAL:
        return -losses
    return -np.searchsorted(IMP_STEPS, losses, side="right")


def _scores(view: PlayerView, settings: PlaySettings) -> Numbers:
    """Declarer's, by tricks. At total points, a part score may turn the contract into a game."""
    contract, vulnerable = view.contract, view.vulnerability.includes(view.declarer)
    scores = np.array([contract.score(n, vulnerable=vulnerable) for n in range(HAND_SIZE + 1)])
    if settings.scoring is Scoring.TOTAL:
        below, carried = trick_score(contract), settings.part_scores[view.declarer % 2]
        if below < _GAME <= below + carried:
            scores[BOOK + contract.level :] += (500 if vulnerable else 300) - _PART_SCORE_BONUS
    return scores
