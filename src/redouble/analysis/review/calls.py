"""Judges one call on what its player could see: the book bids on after it and after its rivals,
on deals that fit the auction so far."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from redouble.analysis.review.agreements import CallContext
from redouble.analysis.review.judgements import Assessment
from redouble.analysis.review.reasons import key_holding, seat_names, share_of
from redouble.analysis.review.trials import Duel, Standard, TriedLayouts, challenger
from redouble.bridge.auctions import PASS, Call, Outcome
from redouble.bridge.cards import SEATS, WHOLE_PACK
from redouble.bridge.deals import unchecked_deal
from redouble.bridge.scoring import BOOK, Doubling
from redouble.generator.seeds import derived_seed
from redouble.robot.bidding.simulation.outcomes import Branch, gains_over, results
from redouble.robot.play.holdings import Hands
from redouble.robot.play.settings import PlaySettings
from redouble.robot.reading.auction_reading import AuctionReading
from redouble.solver.solver import own_solver

# To find a suspect, to pick its rival, and to decide.
_LAYOUTS = 24, 48, 160
# The less is known of the side's methods, the more the player knows that we do not.
_NAMED = Standard(least=1, doubt=1.5)
_UNKNOWN = Standard(least=1, doubt=2.5)
_NOT_UNDERSTOOD = Standard(least=2, doubt=4, often=0.8)
_PLAINLY_WRONG = Standard(least=0.25, doubt=1, clearness=1.5)
# A smaller swing on the real deal is not worth calling bad luck.
_UNLUCKY_POINTS = 130
# A contract is named as where a call leads if it is reached so often.
_USUALLY = 0.6
_UNDERTRICKS_TO_DOUBLE = 2


class _Trial(NamedTuple):
    """A sample whose tricks are declarer's, with its contracts by choice and layout."""

    sample: TriedLayouts
    outcomes: list[list[Outcome]]


class CallTrial:
    """The call that was made, against the rivals of its context."""

    def __init__(self, context: CallContext, settings: PlaySettings) -> None:
        self._context, self._state, self._settings = context, context.state, settings
        self._branch = cache(lambda call: Branch(self._state.after(call)))

    @property
    def is_choice(self) -> bool:
        """A pass with nothing else to think of is no decision."""
        return self._context.call != PASS or bool(self._context.obstacle or self._context.rivals)

    def assessment(self, deal: Hands | None, outcome: Outcome) -> Assessment:
        """The real `deal`, if it is known, and its auction's `outcome` tell only bad luck from
        none."""
        context = self._context
        if context.obstacle:
            return Assessment("unjudged", context.obstacle)
        if not context.rivals:
            return Assessment("sound")
        # Nobody is blamed for following the system.
        found = Assessment("sound") if context.is_the_books else self._judged()
        if deal is None or not context.settles_the_contract or found.verdict == "unjudged":
            return found
        real = self._tried(deal[None], context.rivals)
        if real.outcomes[0] != [outcome]:
            return found
        scores = real.sample.scores[0]
        gains = gains_over(self._settings.scoring, scores[1:] - scores[0]).tolist()
        if isinstance(found.alternative, Call):
            return found._replace(actual_cost=gains[context.rivals.index(found.alternative)])
        if scores.max() - scores[0] < _UNLUCKY_POINTS:
            return found
        rival = context.rivals[gains.index(max(gains))]
        trial = self._tried(self._deals(1), [rival])
        duel = Duel.of(trial.sample, 1, self._settings.scoring)
        if duel.verdict(self._standard) != "sound":
            return found
        unlucky = duel.assessment("unlucky", self._why(duel, trial, rival), rival)
        return unlucky._replace(actual_cost=max(gains))

    @property
    def _standard(self) -> Standard:
        if self._context.plain_fault:
            return _PLAINLY_WRONG
        if not self._context.is_understood:
            return _NOT_UNDERSTOOD
        return _NAMED if self._context.is_named else _UNKNOWN

    def _judged(self) -> Assessment:
        context, scoring = self._context, self._settings.scoring

        def sample(stage: int) -> TriedLayouts:
            return self._tried(self._deals(stage), context.rivals).sample

        place = 1 if context.plain_fault else challenger(sample, scoring, self._standard)
        if not place:
            return Assessment("sound")
        rival = context.rivals[place - 1]
        trial = self._tried(self._deals(2), [rival])
        duel = Duel.of(trial.sample, 1, scoring)
        if context.is_final and context.call != PASS and not context.plain_fault:
            # The book may bid on where a real partner would not, so the call gets the better fate.
            left = self._left_to_play(trial)
            if (other := Duel.of(left.sample, 1, scoring)).gain < duel.gain:
                trial, duel = left, other
        verdict = duel.verdict(self._standard)
        if verdict == "sound" and not (context.plain_fault and duel.gain > 0):
            return Assessment(verdict)
        if verdict == "close" and not (context.is_understood or context.plain_fault):
            return Assessment("unjudged", context.unknown)
        why = context.plain_fault, self._why(duel, trial, rival), context.excuse
        verdict = "close" if context.excuse or verdict == "sound" else verdict
        return duel.assessment(verdict, " ".join(filter(None, why)), rival)

    @cached_property
    def _reading(self) -> AuctionReading:
        return AuctionReading(self._state, self._context.notes)

    def _deals(self, stage: int) -> Hands:
        state, hand = self._state, self._context.hand.bits
        known = [hand if seat == state.seat else 0 for seat in SEATS]
        name = f"review/{state.dealer:d}/{' '.join(state.calls)}/{hand}/{stage}"
        return self._reading.layouts(
            known, _LAYOUTS[stage], derived_seed(self._settings.seed, name)
        )

    def _tried(self, deals: Hands, rivals: Sequence[Call]) -> _Trial:
        calls = self._context.call, *rivals
        return self._scored(deals, [self._branch(call).outcomes(deals) for call in calls])

    def _scored(self, deals: Hands, outcomes: list[list[Outcome]]) -> _Trial:
        state, rows = self._state, []
        for hands, ends in zip(deals.tolist(), zip(*outcomes, strict=True), strict=True):
            found = results(own_solver(), unchecked_deal(tuple(hands)), state.vulnerability, ends)
            rows.append([(each.tricks or 0, each.score) for each in found])
        tricks, scores = np.array(rows, np.int64).transpose(2, 0, 1)
        scores = -scores if state.seat.side else scores
        return _Trial(TriedLayouts(deals, np.ones(len(deals), np.int64), scores, tricks), outcomes)

    def _left_to_play(self, trial: _Trial) -> _Trial:
        """As if the call ended the auction, but for a double of a contract that is well down."""
        auction, deals = self._state.auction, trial.sample.hands
        auction.push(self._context.call)
        auction.all_pass()
        outcome = auction.outcome
        assert outcome.contract
        tricks = self._scored(deals, [[outcome] * len(deals)]).sample.tricks[:, 0]
        is_doubled = tricks <= BOOK + outcome.contract.level - _UNDERTRICKS_TO_DOUBLE
        ends = [_with(outcome, Doubling.DOUBLED) if each else outcome for each in is_doubled]
        return self._scored(deals, [ends, trial.outcomes[1]])

    def _why(self, duel: Duel, trial: _Trial, rival: Call) -> str:
        context, sample, seat = self._context, duel.sample, self._state.seat
        better, worse = (share_of(sample.mean(each)) for each in (duel.gains > 0, duel.gains < 0))
        name = _name(rival)
        if self._state.rules.obligations.get(rival) and rival == context.book.call != PASS:
            name += f" ({context.book.meaning})"
        sentences = [f"{name} scores better on {better} of the layouts, and worse on {worse}."]
        sentences += [_destination(trial, 0, context.call), _destination(trial, 1, rival)]
        names = seat_names([each for each in SEATS if each != seat], seat, None)
        unseen = WHOLE_PACK - context.hand.bits
        if words := key_holding(sample, duel.gains > 0, names, unseen, ()):
            sentences.append(f"{_name(rival)} gains {words}.")
        return " ".join(filter(None, sentences))


def _with(outcome: Outcome, doubling: Doubling) -> Outcome:
    contract = outcome.contract
    return outcome._replace(contract=contract and replace(contract, doubling=doubling))


def _name(call: Call) -> str:
    return {"P": "Pass", "X": "Double", "XX": "Redouble"}.get(call, call)


def _destination(trial: _Trial, choice: int, call: Call) -> str:
    """The contract that the call usually leads to, and how often that makes."""
    ends = trial.outcomes[choice]
    if any(end.contract and end.contract.doubling is Doubling.UNDOUBLED for end in ends):
        # It is the failures that get doubled, so those must count with the rest.
        ends = [_with(end, Doubling.UNDOUBLED) for end in ends]
    [(usual, count)] = Counter(ends).most_common(1)
    contract, declarer = usual
    if count < _USUALLY * len(ends) or contract is None or declarer is None:
        return ""
    tricks = trial.sample.tricks[[end == usual for end in ends], choice]
    made = share_of(int((tricks >= BOOK + contract.level).sum()) / count)
    fate = {"all": "always makes", "none": "never makes"}.get(made, f"makes {made} of the time")
    plays = "plays" if count == len(ends) else "usually plays"
    return f"After {_name(call)}, {declarer.label} {plays} {contract}, which {fate}."
