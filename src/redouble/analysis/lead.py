"""Which opening lead."""

from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from typing import Any, NamedTuple

import numpy as np

from redouble.analysis.answers import Lead, LeadRanking
from redouble.analysis.measures import SCALES, Measure
from redouble.analysis.questions import Question, QuestionSettings, listed
from redouble.analysis.race import Chunk, Outcomes, Standing
from redouble.analysis.situations import Situation
from redouble.analysis.trials import LeadTrial, defenders_tricks
from redouble.bridge.auctions import closing_passes, outcome
from redouble.bridge.boards import Board
from redouble.bridge.cards import HAND_SIZE, Card, Seat, Suit
from redouble.bridge.errors import IllegalError, InputError
from redouble.bridge.hands import Hand
from redouble.bridge.scoring import BOOK, Contract
from redouble.languages.strategies import parse_declared
from redouble.parallel.executor import Executor

# A lead's outcome is the defenders' tricks.
_TRICKS = np.arange(HAND_SIZE + 1, dtype=np.float64)
_MOST_LEADS_NAMED = 4


class Defence(NamedTuple):
    """What is led against. `calls` are a whole auction, or none."""

    contract: Contract
    declarer: Seat
    calls: tuple[str, ...]
    warnings: tuple[str, ...]


def defence_of(
    calls: tuple[str, ...], dealer: Seat, contract: str | None, declarer: Seat | None
) -> Defence:
    if calls and (contract is not None or declarer is not None):
        raise InputError("the auction settles the contract and declarer: give it or them, not both")
    if calls:
        passes = closing_passes(calls)
        bid, bidder = outcome([*calls, *passes], dealer)
        if bid is None or bidder is None:
            raise IllegalError("the auction is passed out, so there is no lead")
        unfinished = f"the auction is unfinished: it is passed to its end, in {bid}"
        return Defence(bid, bidder, (*calls, *passes), (unfinished,) * bool(passes))
    if contract is None:
        raise InputError("a lead needs an auction, or a contract such as '3NT by South'")
    bid, named = parse_declared(contract)
    seats = {named, declarer} - {None}
    if len(seats) > 1:
        raise InputError(f"'{contract}' names another declarer than the one given beside it")
    if (bidder := next(iter(seats), None)) is None:
        return Defence(bid, Seat.SOUTH, (), ("no declarer is named, so South declares",))
    return Defence(bid, bidder, (), ())


def touching(hand: Hand) -> list[tuple[Card, ...]]:
    """Each run of cards, from the top spade down."""
    runs: list[tuple[Card, ...]] = []
    for card in hand:
        if runs and runs[-1][-1].bit == card.bit + 1:
            runs[-1] += (card,)
        else:
            runs.append((card,))
    return runs


class LeadQuestion(Question):
    SCORINGS = ("imps", "matchpoints", "defeats", "tricks")

    def __init__(self, situation: Situation, settings: QuestionSettings, defence: Defence) -> None:
        self._defence, self._runs = defence, touching(situation.hand)
        self._is_beaten = (BOOK + defence.contract.level > HAND_SIZE - _TRICKS).astype(np.float64)
        vulnerable = situation.vulnerability.includes(defence.declarer)
        made = range(HAND_SIZE, -1, -1)
        scores = np.array([-defence.contract.score(n, vulnerable=vulnerable) for n in made], float)
        names = [str(run[0]) + "".join(str(card)[1:] for card in run[1:]) for run in self._runs]
        super().__init__(situation, settings, names, [scores] * len(names))
        self.knowledge.warnings[:0] = defence.warnings
        if not situation.calls and not _is_given(situation.where):
            self.knowledge.warnings.append(
                "with no auction and no condition, the other three hands are dealt at random"
            )

    def _measure(self, scoring: str) -> Measure:
        worths = {"defeats": self._is_beaten, "tricks": _TRICKS}.get(scoring)
        if worths is None:
            return super()._measure(scoring)
        return Measure([worths] * len(self._runs), SCALES[scoring])

    def _play(
        self, executor: Executor, show: Callable[[], None], heats: Sequence[Chunk]
    ) -> Generator[Outcomes, None, None]:
        strain, leader = self._defence.contract.strain, self.situation.seat
        trials = (
            LeadTrial(self._stock[deals].tolist(), strain, leader, [self._runs[n][0] for n in live])
            for deals, live in heats
        )
        with closing(executor.map(defenders_tricks, trials, while_waiting=show)) as results:
            for tricks in results:
                yield np.array(tricks, dtype=np.int16).T
                show()

    def _result_text(self, option: int, outcome: int) -> str:
        return f"declarer takes {HAND_SIZE - outcome}"

    def _too_close(self, live: Sequence[int]) -> str:
        by_suit: dict[Suit, list[str]] = {}
        for option in live:
            by_suit.setdefault(self._runs[option][0].suit, []).append(self.names[option])
        if len(by_suit) == 1:
            [(suit, names)] = by_suit.items()
            return (
                f"Lead a {suit.label[:-1]}: every other suit is out. "
                f"It is too close to call between {listed(names)}"
            )
        if len(live) <= _MOST_LEADS_NAMED:
            return super()._too_close(live)
        suits = [suit.label if len(names) > 1 else names[0] for suit, names in by_suit.items()]
        return f"It is too close to call between {listed(suits)}"

    def _board_fields(self) -> dict[str, Any]:
        contract, declarer, _, _ = self._defence
        return {**super()._board_fields(), "contract": contract, "declarer": declarer}

    def answer(self, differences: tuple[Board, ...] = ()) -> LeadRanking:
        standing = self.race.standing()
        return LeadRanking(
            contract=self._defence.contract,
            declarer=self._defence.declarer,
            leads=tuple(self._lead(option, standing) for option in standing.order),
            differences=differences,
            **self._answer_fields(standing),
        )

    def _lead(self, option: int, standing: Standing) -> Lead:
        defeats, interval = self._rate(option, self._is_beaten)
        return Lead(
            card=self._runs[option][0],
            cards=self._runs[option],
            defeats=defeats,
            defeats_interval=interval,
            tricks=float(self.race.values(option, _TRICKS).mean()),
            **self._entry_fields(option, standing),
        )


def _is_given(where: object) -> bool:
    return bool(where.strip()) if isinstance(where, str) else where is not None
