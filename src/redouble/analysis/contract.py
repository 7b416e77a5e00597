"""Which contract, or which strategy."""

from collections import Counter
from collections.abc import Callable, Generator, Sequence
from contextlib import closing

import numpy as np
from numpy.typing import NDArray

from redouble.analysis.answers import Choice, Comparison, Figures
from redouble.analysis.measures import Numbers
from redouble.analysis.questions import Question, QuestionSettings
from redouble.analysis.race import Chunk, Outcomes, Standing
from redouble.analysis.situations import Situation
from redouble.analysis.trials import ContractTrial, declarers_tricks
from redouble.bridge.auctions import Outcome, is_over, outcome
from redouble.bridge.boards import Board
from redouble.bridge.cards import HAND_SIZE, Seat
from redouble.bridge.errors import InputError
from redouble.bridge.scoring import BOOK, Strain
from redouble.conditions.expressions import Constant, Expression, Op, Operation
from redouble.generator.evaluation import evaluate
from redouble.languages.strategies import Strategy, Viewpoint, ending_text, parse_strategy
from redouble.parallel.executor import Executor

# An outcome is the place of the strategy's ending times this, plus declarer's tricks.
_RESULTS = HAND_SIZE + 1
_MAX_OPTIONS, _MAX_ENDINGS = 40, 100


def seat_to_choose(calls: Sequence[str], dealer: Seat, seat: Seat | None) -> Seat:
    outcome(calls, dealer)
    if seat is not None:
        return seat
    if is_over(calls):
        raise InputError("the auction is over, so give the seat that holds the hand")
    return dealer.after(len(calls)) if calls else Seat.SOUTH


class ContractQuestion(Question):
    SCORINGS = ("imps", "matchpoints", "total")

    def __init__(
        self, situation: Situation, settings: QuestionSettings, options: Sequence[str]
    ) -> None:
        viewpoint = Viewpoint(situation.seat, situation.dealer, situation.calls)
        strategies = [parse_strategy(text, viewpoint, situation.script) for text in options]
        self._strategies = strategies
        _check(strategies)
        self._choosers = [_chooser(strategy) for strategy in strategies]
        scores = [
            np.concatenate([_scores(ending, situation) for ending in strategy.endings])
            for strategy in strategies
        ]
        super().__init__(situation, settings, [each.name for each in strategies], scores)
        self.knowledge.warnings += [warning for each in strategies for warning in each.warnings]

    def _play(
        self, executor: Executor, show: Callable[[], None], heats: Sequence[Chunk]
    ) -> Generator[Outcomes, None, None]:
        trials = map(self._trial, heats)
        with closing(executor.map(declarers_tricks, trials, while_waiting=show)) as results:
            for heat, tricks in zip(heats, results, strict=True):
                yield (self._endings(heat) * _RESULTS + np.array(tricks).T).astype(np.int16)
                show()

    def _endings(self, heat: Chunk) -> NDArray[np.int32]:
        """Their places, by option and deal."""
        return evaluate([self._choosers[n] for n in heat.options], self._stock[heat.deals])

    def _trial(self, heat: Chunk) -> ContractTrial:
        endings = [self._strategies[option].endings for option in heat.options]
        plays = [
            [_play_of(own[place]) for own, place in zip(endings, places, strict=True)]
            for places in self._endings(heat).T.tolist()
        ]
        return ContractTrial(self._stock[heat.deals].tolist(), plays)

    def _result_text(self, option: int, outcome: int) -> str:
        ending = self._strategies[option].endings[outcome // _RESULTS]
        return ending_text(ending) + f" takes {outcome % _RESULTS}" * bool(ending.contract)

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


def _check(strategies: Sequence[Strategy]) -> None:
    if not 2 <= len(strategies) <= _MAX_OPTIONS:
        raise InputError(f"give 2 to {_MAX_OPTIONS} options to compare, such as 3NT and 4S")
    name, times = Counter(each.name for each in strategies).most_common(1)[0]
    if times > 1:
        raise InputError(f"two options are named '{name:.80}'")
    if any(len(each.endings) > _MAX_ENDINGS for each in strategies):
        raise InputError(f"a strategy has at most {_MAX_ENDINGS} contracts")


def _chooser(strategy: Strategy) -> Expression:
    """The place of its ending."""
    chooser: Expression = Constant(len(strategy.tests))
    for place, test in reversed(list(enumerate(strategy.tests))):
        chooser = Operation(Op.IF, test, Constant(place), chooser)
    return chooser


def _play_of(ending: Outcome) -> tuple[Strain, Seat] | None:
    contract, declarer = ending
    return None if contract is None or declarer is None else (contract.strain, declarer)


def _scores(ending: Outcome, situation: Situation) -> Numbers:
    contract, declarer = ending
    if contract is None or declarer is None:
        return np.zeros(_RESULTS)
    vulnerable = situation.vulnerability.includes(declarer)
    sign = 1 if declarer.side == situation.seat.side else -1
    return np.array(
        [sign * contract.score(n, vulnerable=vulnerable) for n in range(_RESULTS)], float
    )


def _makes(ending: Outcome) -> Numbers:
    needed = BOOK + ending.contract.level if ending.contract else _RESULTS
    return (np.arange(_RESULTS) >= needed).astype(np.float64)
