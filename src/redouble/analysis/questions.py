"""What the questions of which lead and which contract share: the race, and its verdict."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterator, Sequence
from functools import partial
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from redouble.analysis.answers import Answer
from redouble.analysis.measures import SCALES, Measure, Numbers
from redouble.analysis.race import Chunk, Outcomes, Race, RaceResult, Standing
from redouble.analysis.situations import Constraints, DealBuffer, Situation
from redouble.bridge.annotations import Annotations
from redouble.bridge.boards import Board
from redouble.bridge.deals import unchecked_deal
from redouble.bridge.errors import InputError, MalformedError
from redouble.parallel.executor import Executor
from redouble.solver.batch import Tally
from redouble.stats.confidence_sequence import Sample

DEFAULT_SAMPLES, MAX_SAMPLES = 2000, 100_000
_TRIFLES = {
    "imps": "{:g} IMPs a deal",
    "matchpoints": "{:.0%} of the matchpoints",
    "total": "{:g} points a deal",
    "defeats": "{:.0%} in the chance of beating the contract",
    "tricks": "{:g} tricks a deal",
}


class QuestionSettings(NamedTuple):
    scoring: str
    samples: int
    stops_early: bool
    seed: int
    threads: int


def listed(names: Sequence[str]) -> str:
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last


class Question(ABC):
    """`scores` are for the hand's side, by option and outcome."""

    SCORINGS: ClassVar[tuple[str, ...]]

    def __init__(
        self,
        situation: Situation,
        settings: QuestionSettings,
        names: list[str],
        scores: list[Numbers],
    ) -> None:
        if settings.scoring not in self.SCORINGS:
            forms = ", ".join(self.SCORINGS)
            raise MalformedError(f"scoring is one of {forms}, not {settings.scoring!r:.80}")
        if settings.samples > MAX_SAMPLES:
            raise InputError(f"samples is at most {MAX_SAMPLES:,}, not {settings.samples:,}")
        self.situation, self.settings, self.names, self._scores = situation, settings, names, scores
        self.knowledge = Constraints(situation)
        self.race = Race(self._measure(settings.scoring), settings.samples, self._measure("total"))

    @abstractmethod
    def answer(self, differences: tuple[Board, ...] = ()) -> Answer:
        """From the deals solved so far, of which there are some."""

    @abstractmethod
    def _play(
        self, executor: Executor, show: Callable[[], None], heats: Sequence[Chunk]
    ) -> Generator[Outcomes, None, None]: ...

    @abstractmethod
    def _result_text(self, option: int, outcome: int) -> str: ...

    def _board_fields(self) -> dict[str, Any]:
        known = self.situation
        return {
            "dealer": known.dealer,
            "vulnerability": known.vulnerability,
            "auction": known.calls,
        }

    def _measure(self, scoring: str) -> Measure:
        return Measure(self._scores, SCALES[scoring])

    def run(self, executor: Executor, tally: Tally) -> None:
        """After a KeyboardInterrupt, what was solved still gives an answer."""
        _, samples, stops_early, seed, threads = self.settings
        play = partial(self._play, executor, lambda: tally.show(self.race.deals))
        try:
            with self.knowledge.dealing(samples, seed, threads) as stock:
                self._stock: DealBuffer = stock
                self.race.run(play, stops_early=stops_early)
        finally:
            tally.hide()

    @property
    def hands(self) -> NDArray[np.uint64]:
        """Of the deals solved, by deal and seat."""
        return self._stock[: self.race.deals]

    def differences(self) -> Iterator[Board]:
        """Each is numbered by its place in the run."""
        race, fields = self.race, self._board_fields()
        order = race.standing().order
        for place, hands in enumerate(self.hands):
            outcomes = {n: int(race.outcomes[n, place]) for n in order if race.counts[n] > place}
            scores = {n: int(self._scores[n][outcome]) for n, outcome in outcomes.items()}
            if len(set(scores.values())) == 1:
                continue
            alike: dict[str, list[str]] = {}
            for n, outcome in outcomes.items():
                result = f"{self._result_text(n, outcome)}, {scores[n]:+}"
                alike.setdefault(result, []).append(self.names[n])
            results = " ".join(f"{', '.join(names)}: {text}." for text, names in alike.items())
            side = "EW" if self.situation.seat.side else "NS"
            notes = Annotations(comments={"Deal": (f"Double dummy, scores for {side}. {results}",)})
            deal = unchecked_deal(tuple(hands.tolist()))
            yield Board(deal, number=place + 1, annotations=notes, **fields)

    def _rate(self, option: int, is_success: Numbers) -> tuple[float, tuple[float, float]]:
        """`is_success` is by outcome."""
        sample = Sample.of(self.race.values(option, is_success), is_success.min(), is_success.max())
        low, high = sample.interval()
        return sample.mean, (float(low), float(high))

    def _against(self, option: int, rival: int, scoring: str) -> float:
        gain = self.race.gains(option, rival, self._measure(scoring)).mean
        return gain + (0.5 if scoring == "matchpoints" else 0.0)

    def _entry_fields(self, option: int, standing: Standing) -> dict[str, Any]:
        best = standing.order[0]
        gains = self.race.gains(option, best, self.race.measure)
        return {
            "name": self.names[option],
            "samples": self.race.counts[option],
            "out": option not in standing.live,
            "imps": self._against(option, best, "imps"),
            "matchpoints": self._against(option, best, "matchpoints"),
            "gain": gains.mean,
            "interval": gains.interval(),
        }

    def _answer_fields(self, standing: Standing) -> dict[str, Any]:
        return {
            "verdict": self._verdict(standing),
            "clear": standing.finding is RaceResult.CLEAR,
            "scoring": self.settings.scoring,
            "samples": self.race.deals,
            "seed": self.settings.seed,
            "meanings": tuple(
                (clue.seat, clue.call, clue.meaning_in(self.hands)) for clue in self.knowledge.clues
            ),
            "warnings": tuple(self.knowledge.warnings),
        }

    def _too_close(self, live: Sequence[int]) -> str:
        return f"It is too close to call between {listed([self.names[n] for n in live])}"

    def _verdict(self, standing: Standing) -> str:
        if standing.finding is RaceResult.CLEAR:
            return f"The best is {self.names[standing.live[-1]]}."
        if standing.finding is RaceResult.CIRCLE:
            return "There is no best: each option loses to some other."
        close = self._too_close(standing.live)
        if standing.finding is RaceResult.OPEN:
            return f"{close}."
        trifle = _TRIFLES[self.settings.scoring].format(self.race.measure.scale.trifle)
        return f"{close}: they are within {trifle.replace('%', ' %')} of the first."
