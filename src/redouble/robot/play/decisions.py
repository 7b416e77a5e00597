"""A card, and why the robot chose it."""

from typing import NamedTuple

from redouble.bridge.cards import Card
from redouble.robot.single_dummy.results import DeclarerPlan


class Candidate(NamedTuple):
    """Touching `cards`, from the highest, over the layouts that were solved.

    `score` is the mean for the side that plays them: in IMPs or total points against the best card
    on each layout, or in percent at matchpoints and par. `tricks` is that side's mean for the whole
    deal, and `success` the share of layouts on which it makes the contract, or beats it.
    """

    cards: tuple[Card, ...]
    score: float
    tricks: float
    success: float


class CardDecision(NamedTuple):
    """`candidates` are best first, and there are none if there was nothing to choose."""

    card: Card
    candidates: tuple[Candidate, ...] = ()
    samples: int = 0
    is_planned: bool = False
    plan: DeclarerPlan | None = None
