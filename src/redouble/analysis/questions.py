"""What the questions of which lead and which contract share: the race, and its verdict."""

import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from typing import Any, ClassVar, NamedTuple, TypeAlias

import numpy as np

from redouble.analysis.answers import Comparison, LeadRanking
from redouble.analysis.layouts import LAYOUTS, Deals, shares_of
from redouble.analysis.race import (
    SCALES,
    Chunk,
    Measure,
    Numbers,
    Outcomes,
    Race,
    RaceResult,
    Standing,
)
from redouble.analysis.situations import Constraints
from redouble.bridge.annotations import Annotations
from redouble.bridge.boards import Board
from redouble.bridge.cards import Seat
from redouble.bridge.deals import unchecked_deal
from redouble.bridge.errors import CancelledError, InputError, MalformedError
from redouble.bridge.wording import listed
from redouble.generator.seeds import short_seed
from redouble.parallel.executor import Executor
from redouble.parallel.progress import OnProgress, Progress
from redouble.stats.confidence_sequence import Sample

DEFAULT_SAMPLES = 2000
MAX_SAMPLES = 100_000
# Solves a chunk, and gives the tricks by deal and option. It pickles, for a cluster.
Solving: TypeAlias = Callable[[], list[list[int]]]


class QuestionSettings(NamedTuple):
    """How the options are ranked, and on how many deals at most. With no seed, one is drawn."""

    scoring: str = "imps"
    samples: int = DEFAULT_SAMPLES
    stops_early: bool = True
    seed: int | None = None


class Question(ABC):
    """A player's choice among some options, and what the deals solved so far say of it.

    `scores` are for the player's side, by option and outcome.
    """

    SCORINGS: ClassVar[tuple[str, ...]]

    def __init__(
        self,
        known: Constraints,
        settings: QuestionSettings,
        names: list[str],
        scores: list[Numbers],
    ) -> None:
        if settings.scoring not in self.SCORINGS:
            forms = ", ".join(self.SCORINGS)
            raise MalformedError(f"scoring is one of {forms}, not {settings.scoring!r:.80}")
        if settings.samples > MAX_SAMPLES:
            raise InputError(f"samples is at most {MAX_SAMPLES:,}, not {settings.samples:,}")
        self.known, self.settings, self.names, self._scores = known, settings, names, scores
        self.seed = short_seed() if settings.seed is None else settings.seed
        self.warnings, self.cancelled = known.warnings, False
        self.race = Race(self._measure(settings.scoring), settings.samples, self._measure("total"))

    @abstractmethod
    def answer(self, differences: tuple[Board, ...] = ()) -> LeadRanking | Comparison:
        """From the deals solved so far, of which there are some."""

    @abstractmethod
    def _solving(self, chunk: Chunk) -> Solving: ...

    @abstractmethod
    def _result_text(self, option: int, outcome: int) -> str: ...

    def _outcomes(self, chunk: Chunk, tricks: Outcomes) -> Outcomes:
        """Both are by option and deal."""
        return tricks

    def _board_fields(self) -> dict[str, Any]:
        known = self.known.situation
        return {
            "dealer": known.dealer,
            "vulnerability": known.vulnerability,
            "auction": known.calls,
        }

    def _measure(self, scoring: str) -> Measure:
        return Measure(self._scores, SCALES[scoring])

    def run(self, executor: Executor | None, progress: OnProgress) -> None:
        """If it is cancelled after some deals, it keeps them and sets `cancelled`.

        With no `executor` it is itself one job of another's, and uses that job's solver.
        """
        race, threads = self.race, executor.threads if executor else 1

        def report(_dealing: Progress | None = None) -> None:
            progress(Progress(race.deals, race.deals / race.most))

        def play(chunks: Sequence[Chunk]) -> Generator[Outcomes, None, None]:
            jobs = map(self._solving, chunks)
            results = (
                executor.map(operator.call, jobs, while_waiting=report)
                if executor
                else (job() for job in jobs)
            )
            with closing(results):
                for chunk, tricks in zip(chunks, results, strict=True):
                    yield self._outcomes(chunk, np.array(tricks, dtype=np.int16).T)
                    report()

        try:
            most = max(race.most, LAYOUTS)
            with self.known.dealing(most, self.seed, threads, report) as self._deals:
                self._describe(self._deals[:LAYOUTS])
                race.run(play, stops_early=self.settings.stops_early)
        except CancelledError:
            if not race.deals:
                raise
            self.cancelled = True

    def _describe(self, layouts: Deals) -> None:
        """Notes what the hidden hands hold, and what their calls are seen to mean."""
        self._shares = shares_of(layouts, self.known.hidden)
        self._meanings: tuple[tuple[Seat, str, str], ...] = ()
        self._reading: dict[str, str] = {}
        if self.known.situation.calls:
            from redouble.analysis.meanings import call_meanings, ways_of_reading

            self._meanings = call_meanings(self.known, layouts, self._shares)
            self._reading = ways_of_reading(self.known)

    @property
    def hands(self) -> Deals:
        """Of the deals solved, by deal and seat."""
        return self._deals[: self.race.deals]

    def differences(self) -> Iterator[Board]:
        """The deals on which the options scored differently, numbered by place in the run."""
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
            side = "EW" if self.known.seat.side else "NS"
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
        known = self.known.situation
        return {
            "hand": str(known.hand),
            "seat": self.known.seat,
            "dealer": known.dealer,
            "vulnerability": known.vulnerability,
            "auction": known.calls,
            "verdict": self._verdict(standing),
            "clear": standing.result is RaceResult.CLEAR,
            "scoring": self.settings.scoring,
            "samples": self.race.deals,
            "seed": self.seed,
            "reading": self._reading,
            "hands": self._shares,
            "meanings": self._meanings,
            "warnings": tuple(self.warnings),
        }

    def _too_close(self, live: Sequence[int]) -> str:
        return f"It is too close to call between {listed(self.names[n] for n in live)}"

    def _verdict(self, standing: Standing) -> str:
        if standing.result is RaceResult.CLEAR:
            return f"The best is {self.names[standing.live[-1]]}."
        if standing.result is RaceResult.CIRCLE:
            return "There is no best: each option loses to some other."
        close = self._too_close(standing.live)
        if standing.result is RaceResult.OPEN:
            return f"{close}."
        return f"{close}: they are within {self.race.measure.scale.tolerance_text} of the first."
