"""Which opening lead: the defenders' tricks after each, and the ranking that they give."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from redouble.analysis.answers import Lead, LeadRanking, PlayedLead
from redouble.analysis.questions import Question, QuestionSettings, Solving
from redouble.analysis.race import SCALES, Chunk, Measure, Standing
from redouble.analysis.situations import Constraints
from redouble.bridge.boards import Board
from redouble.bridge.cards import HAND_SIZE, Card, Seat, Suit
from redouble.bridge.deals import unchecked_deal
from redouble.bridge.errors import IllegalError, InputError
from redouble.bridge.hands import Hand
from redouble.bridge.positions import Position
from redouble.bridge.scoring import BOOK, Contract, Strain
from redouble.bridge.wording import listed
from redouble.solver.solver import own_solver, values_of_leads

# A lead's outcome is the defenders' tricks.
_TRICKS = np.arange(HAND_SIZE + 1, dtype=np.float64)
_MOST_LEADS_NAMED = 4


def defenders_tricks(
    deals: list[list[int]], strain: Strain, leader: Seat, cards: Sequence[Card]
) -> list[list[int]]:
    """By deal and card led."""
    openings = (Position(unchecked_deal(tuple(hands)), strain, leader) for hands in deals)
    return [values_of_leads(own_solver(), opening, cards) for opening in openings]


def touching(hand: Hand) -> list[tuple[Card, ...]]:
    """Each run of cards, from the top spade down."""
    runs: list[tuple[Card, ...]] = []
    for card in hand:
        if runs and runs[-1][-1].bit == card.bit + 1:
            runs[-1] += (card,)
        else:
            runs.append((card,))
    return runs


def _ranked(card: Card, leads: Sequence[Lead]) -> PlayedLead:
    own = next(lead for lead in leads if card in lead.cards)
    # Two small cards of a suit often fare alike on every deal.
    place = next(
        n for n, lead in enumerate(leads, 1) if (lead.out, lead.gain) == (own.out, own.gain)
    )
    low, high = own.interval
    return PlayedLead(
        card=card, place=place, out=own.out, cost=0.0 - own.gain, interval=(0.0 - high, 0.0 - low)
    )


class LeadQuestion(Question):
    """Which card to lead against the contract. Touching cards are one option.

    `played` is any card that was led at the table. It has no say in the ranking.
    """

    SCORINGS = ("imps", "matchpoints", "defeats", "tricks")

    def __init__(
        self,
        known: Constraints,
        settings: QuestionSettings,
        contract: Contract,
        played: Card | None = None,
    ) -> None:
        hand = known.situation.hand
        if not isinstance(hand, Hand):
            raise InputError("a lead is chosen from one hand, and not from a class of hands")
        if played is not None and played not in hand:
            raise IllegalError(f"the lead {played} is not in {known.seat.label}'s hand")
        self._contract, self._declarer, self._played = contract, known.seat.after(3), played
        self._runs = touching(hand)
        self._is_beaten = (BOOK + contract.level > HAND_SIZE - _TRICKS).astype(np.float64)
        vulnerable = known.situation.vulnerability.includes(self._declarer)
        made = range(HAND_SIZE, -1, -1)
        scores = np.array([-contract.score(n, vulnerable=vulnerable) for n in made], float)
        names = [str(run[0]) + "".join(str(card)[1:] for card in run[1:]) for run in self._runs]
        super().__init__(known, settings, names, [scores] * len(names))

    def _measure(self, scoring: str) -> Measure:
        worths = {"defeats": self._is_beaten, "tricks": _TRICKS}.get(scoring)
        if worths is None:
            return super()._measure(scoring)
        return Measure([worths] * len(self._runs), SCALES[scoring])

    def _solving(self, chunk: Chunk) -> Solving:
        deals, cards = self._deals[chunk.deals].tolist(), [self._runs[n][0] for n in chunk.options]
        return partial(defenders_tricks, deals, self._contract.strain, self.known.seat, cards)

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
        return {**super()._board_fields(), "contract": self._contract, "declarer": self._declarer}

    def answer(self, differences: tuple[Board, ...] = ()) -> LeadRanking:
        standing = self.race.standing()
        leads = tuple(self._lead(option, standing) for option in standing.order)
        return LeadRanking(
            contract=self._contract,
            declarer=self._declarer,
            leads=leads,
            played=None if self._played is None else _ranked(self._played, leads),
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
