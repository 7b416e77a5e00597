"""How to play one suit: the best line for each number of tricks, and its exact chance."""

from redouble.analysis.suit.answers import SuitAnalysis, analyse
from redouble.analysis.suit.combination import Combination, parse_combination
from redouble.parallel.progress import OnProgress, Progress, no_progress

__all__ = ["Combination", "SuitAnalysis", "parse_combination"]


def suit(combination: Combination, *, progress: OnProgress = no_progress) -> SuitAnalysis:
    """It is too quick to share out, so it takes no executor."""
    # Calling into Python is also what lets Ctrl-C reach the search.
    return analyse(combination, lambda: progress(Progress(0)))
