"""How the robot is asked to play."""

import math
import operator
from dataclasses import dataclass

from redouble.bridge.errors import InputError
from redouble.bridge.game import Scoring as Scoring

DEFAULT_SAMPLES = 100
MAX_SAMPLES = 10_000


@dataclass(frozen=True)
class PlaySettings:
    """Without `seconds`, a decision depends on these and the view alone, and never on `threads`.

    `declaring_samples` and `defending_samples` are the layouts for one card. With `seconds`, one
    player's time for a whole deal, they are the most. `part_scores` are North-South's and
    East-West's, for total points. `signal_weight` is how many times likelier a signal is true than
    false; None is the robot's own. `bidding_trust` is for the opponents' calls: 0 ignores them, and
    1 takes them almost at their word. A `breadth` weighs only so many of the most natural cards.
    Without `reads_cards`, the others' choice of cards says nothing of their hands.
    """

    scoring: Scoring = Scoring.IMPS
    declaring_samples: int = DEFAULT_SAMPLES
    defending_samples: int = DEFAULT_SAMPLES
    seconds: float | None = None
    plans: bool = True
    part_scores: tuple[int, int] = (0, 0)
    signal_weight: float | None = None
    bidding_trust: float = 0.5
    breadth: int = 0
    reads_cards: bool = True
    seed: int = 0
    threads: int = 1

    def __post_init__(self) -> None:
        for samples in (self.declaring_samples, self.defending_samples):
            if not 1 <= operator.index(samples) <= MAX_SAMPLES:
                raise InputError(f"a card takes 1 to {MAX_SAMPLES:,} samples, not {samples}")
        if self.seconds is not None and not 0 < self.seconds < math.inf:
            raise InputError(f"the time for a deal must be above 0 seconds, not {self.seconds}")
        if not all(0 <= points < 100 for points in self.part_scores):
            raise InputError(f"a part score is 0 to 99, not {max(self.part_scores, key=abs)}")
        if self.signal_weight is not None and not 1 <= self.signal_weight <= 1000:
            raise InputError(f"a signal's weight is 1 to 1000, not {self.signal_weight}")
        if not 0 <= self.bidding_trust <= 1:
            raise InputError(f"trust in the bidding is 0 to 1, not {self.bidding_trust}")
        if operator.index(self.breadth) < 0:
            raise InputError(f"the breadth is 0 or more, not {self.breadth}")
        if operator.index(self.threads) < 1:
            raise InputError(f"the robot needs at least 1 thread, not {self.threads}")
