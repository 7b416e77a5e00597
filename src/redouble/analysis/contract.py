"""Which contract or strategy: declarer's tricks in each, and the ranking that they give."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from redouble.analysis.answers import Choice, Comparison, Figures
from redouble.analysis.questions import Question, QuestionSettings, Solving
from redouble.analysis.race import Chunk, Numbers, Outcomes, Standing
from redouble.analysis.situations import Constraints
from redouble.bridge.auctions import Outcome
from redouble.bridge.boards import Board
from redouble.bridge.cards import HAND_SIZE, Seat
from redouble.bridge.deals import unchecked_deal
from redouble.bridge.scoring import BOOK, Strain
from redouble.generator.evaluation import evaluate
from redouble.languages.strategies import Strategy, ending_text
from redouble.solver.solver import own_solver

# An outcome is the place of the strategy's ending times this, plus declarer's tricks.
_RESULTS = HAND_SIZE + 1


def declarers_tricks(
    deals: list[list[int]], plays: list[list[tuple[Strain, Seat] | None]]
) -> list[list[int]]:
    """By deal and option, as `plays` is: the strain and declarer, or None if it is passed out.

    Options that differ only in level or doubling share one search.
    """
    rows = []
    for hands, own in zip(deals, plays, strict=True):
        deal = unchecked_deal(tuple(hands))
        # The transposition table lasts while the strain stays the same.
        wanted = sorted({play for play in own if play}, key=lambda play: play[0].trump)
        tricks = {
            (strain, declarer): own_solver().tricks(deal, declarer=declarer, strain=strain)
            for strain, declarer in wanted
        }
        rows.append([tricks[play] if play else 0 for play in own])
    return rows


class ContractQuestion(Question):
    """Which strategy to follow. A plain contract is a strategy with one ending."""

    SCORINGS = ("imps", "matchpoints", "total")

    def __init__(
        self, known: Constraints, settings: QuestionSettings, strategies: Sequence[Strategy]
    ) -> None:
        self._strategies = strategies
        scores = [
            np.concatenate([_scores(ending, known) for ending in strategy.endings])
            for strategy in strategies
        ]
        super().__init__(known, settings, [each.name for each in strategies], scores)
        self.warnings += [warning for each in strategies for warning in each.warnings]

    def _endings(self, chunk: Chunk) -> NDArray[np.int32]:
        """Their places, by option and deal."""
        choosers = [self._strategies[option].chooser for option in chunk.options]
        return evaluate(choosers, self._deals[chunk.deals])

    def _solving(self, chunk: Chunk) -> Solving:
        endings = [self._strategies[option].endings for option in chunk.options]
        plays = [
            [_play_of(own[place]) for own, place in zip(endings, places, strict=True)]
            for places in self._endings(chunk).T.tolist()
        ]
        return partial(declarers_tricks, self._deals[chunk.deals].tolist(), plays)

    def _outcomes(self, chunk: Chunk, tricks: Outcomes) -> Outcomes:
        return (self._endings(chunk) * _RESULTS + tricks).astype(np.int16)

    def _result_text(self, option: int, outcome: int) -> str:
        ending = self._strategies[option].endings[outcome // _RESULTS]
        return ending_text(ending) + (f" takes {outcome % _RESULTS}" if ending.contract else "")

    def answer(self, differences: tuple[Board, ...] = ()) -> Comparison:
        standing = self.race.standing()
        return Comparison(
            choices=tuple(self._choice(option, standing) for option in standing.order),
            differences=differences,
            **self._answer_fields(standing),
        )

    def _choice(self, option: int, standing: Standing) -> Choice:
        endings, count = self._strategies[option].endings, self.race.counts[option]
        places = (self.race.outcomes[option, :count] // _RESULTS).tolist()
        reached = Counter(ending_text(endings[place]) for place in sorted(places))
        makes, interval = self._rate(option, np.concatenate([_makes(each) for each in endings]))
        imps, matchpoints = (
            {self.names[rival]: self._against(option, rival, scoring) for rival in standing.order}
            for scoring in ("imps", "matchpoints")
        )
        return Choice(
            contracts=Figures({text: times / count for text, times in reached.items()}),
            makes=makes,
            makes_interval=interval,
            score=float(self.race.values(option, self._scores[option]).mean()),
            imps_against=Figures(imps),
            matchpoints_against=Figures(matchpoints),
            **self._entry_fields(option, standing),
        )


def _play_of(ending: Outcome) -> tuple[Strain, Seat] | None:
    contract, declarer = ending
    return None if contract is None or declarer is None else (contract.strain, declarer)


def _scores(ending: Outcome, known: Constraints) -> Numbers:
    contract, declarer = ending
    if contract is None or declarer is None:
        return np.zeros(_RESULTS)
    vulnerable = known.situation.vulnerability.includes(declarer)
    sign = 1 if declarer.side == known.seat.side else -1
    return np.array(
        [sign * contract.score(n, vulnerable=vulnerable) for n in range(_RESULTS)], float
    )


def _makes(ending: Outcome) -> Numbers:
    needed = BOOK + ending.contract.level if ending.contract else _RESULTS
    return (np.arange(_RESULTS) >= needed).astype(np.float64)
