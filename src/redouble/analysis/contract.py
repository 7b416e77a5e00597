"""Which call, contract or strategy: declarer's tricks in each, and the ranking that they give."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from redouble.analysis.answers import Choice, Comparison, Figures
from redouble.analysis.layouts import LAYOUTS, Deals
from redouble.analysis.questions import Question, QuestionSettings, Solving
from redouble.analysis.race import Chunk, Numbers, Outcomes, Standing
from redouble.analysis.situations import Constraints
from redouble.bridge.auctions import Outcome
from redouble.bridge.boards import Board
from redouble.bridge.cards import HAND_SIZE, Seat
from redouble.bridge.deals import unchecked_deal
from redouble.bridge.scoring import BOOK, Strain
from redouble.bridge.wording import listed
from redouble.generator.evaluation import evaluate
from redouble.languages.strategies import Strategy, TriedCall, ending_text
from redouble.solver.solver import own_solver

if TYPE_CHECKING:
    from redouble.analysis.continuations import Continuation

# An outcome is the place of the option's ending times this, plus declarer's tricks.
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
    """Which option to take. A contract has one ending and a strategy a few. A call has as many as
    the book reaches after it, so its endings and their scores grow as the deals are bid."""

    SCORINGS = ("imps", "matchpoints", "total")

    def __init__(
        self,
        known: Constraints,
        settings: QuestionSettings,
        options: Sequence[Strategy | TriedCall],
    ) -> None:
        self._options = [
            each if isinstance(each, Strategy) else _continuation(known, each) for each in options
        ]
        scores = [_scores(option.endings, known) for option in self._options]
        super().__init__(known, settings, [each.name for each in options], scores)
        self.warnings += [
            w for each in options if isinstance(each, Strategy) for w in each.warnings
        ]
        # Of the endings, by option and deal.
        self._places = np.zeros_like(self.race.outcomes)

    def _solving(self, chunk: Chunk) -> Solving:
        deals, plays = self._deals[chunk.deals], []
        for number in chunk.options:
            option = self._options[number]
            if isinstance(option, Strategy):
                places = evaluate([option.chooser], deals)[0].tolist()
            else:
                places = option.places(deals)
                new = option.endings[len(self._scores[number]) // _RESULTS :]
                self._scores[number] = np.append(self._scores[number], _scores(new, self.known))
            self._places[number, chunk.deals] = places
            plays.append([_play_of(option.endings[place]) for place in places])
        return partial(declarers_tricks, deals.tolist(), list(map(list, zip(*plays, strict=True))))

    def _outcomes(self, chunk: Chunk, tricks: Outcomes) -> Outcomes:
        return (self._places[chunk.options, chunk.deals] * _RESULTS + tricks).astype(np.int16)

    def _result_text(self, option: int, outcome: int) -> str:
        ending = self._options[option].endings[outcome // _RESULTS]
        return ending_text(ending) + (f" takes {outcome % _RESULTS}" if ending.contract else "")

    def _describe(self, layouts: Deals) -> None:
        super()._describe(layouts)
        if all(isinstance(each, Strategy) for each in self._options):
            return
        from redouble.analysis.meanings import misread_calls

        if misread := misread_calls(self.known, layouts):
            self.warnings.append(
                f"after {listed(misread)} the book expects other hands than those dealt, and it "
                "bids on by its own meanings. Give a system or card that makes those calls with "
                "such hands, or compare final contracts, as in 'play 3NT'"
            )

    def answer(self, differences: tuple[Board, ...] = ()) -> Comparison:
        standing = self.race.standing()
        choices = tuple(self._choice(option, standing) for option in standing.order)
        fields = self._answer_fields(standing)
        fields["warnings"] += tuple(f"{c.name}: {text}" for c in choices for text in c.cautions)
        return Comparison(choices=choices, differences=differences, **fields)

    def _choice(self, option: int, standing: Standing) -> Choice:
        own, count = self._options[option], self.race.counts[option]
        endings = own.endings
        places, tricks = (
            each.tolist() for each in divmod(self.race.outcomes[option, :count], _RESULTS)
        )
        reached = Counter(ending_text(endings[place]) for place in sorted(places))
        if isinstance(own, Strategy):
            kind, meaning, cautions = "strategy" if len(endings) > 1 else "contract", "", []
        else:
            kind, meaning, reached = "call", own.meaning, Counter(dict(reached.most_common()))
            cautions = [
                own.misunderstanding(self._deals[:LAYOUTS]),
                *own.accidents(self._deals[:count], places, tricks),
            ]
        makes, interval = self._rate(option, np.concatenate([_makes(each) for each in endings]))
        imps, matchpoints = (
            {self.names[rival]: self._against(option, rival, scoring) for rival in standing.order}
            for scoring in ("imps", "matchpoints")
        )
        return Choice(
            kind=kind,
            meaning=meaning,
            cautions=tuple(filter(None, cautions)),
            contracts=Figures({text: times / count for text, times in reached.items()}),
            makes=makes,
            makes_interval=interval,
            score=float(self.race.values(option, self._scores[option]).mean()),
            imps_against=Figures(imps),
            matchpoints_against=Figures(matchpoints),
            **self._entry_fields(option, standing),
        )


def _continuation(known: Constraints, tried: TriedCall) -> "Continuation":
    # Only now, since it brings in the bidder.
    from redouble.analysis.continuations import Continuation

    return Continuation(known.state, tried.call)


def _play_of(ending: Outcome) -> tuple[Strain, Seat] | None:
    contract, declarer = ending
    return None if contract is None or declarer is None else (contract.strain, declarer)


def _scores(endings: Sequence[Outcome], known: Constraints) -> Numbers:
    """By outcome."""
    return np.array([_ending_scores(ending, known) for ending in endings], float).ravel()


def _ending_scores(ending: Outcome, known: Constraints) -> Numbers:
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
