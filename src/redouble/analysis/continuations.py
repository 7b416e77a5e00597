"""A call that is tried: what partner takes it to mean, and where the book goes on from it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import NDArray

from redouble.analysis.layouts import Deals
from redouble.bridge.auctions import PASS, Call, Outcome
from redouble.bridge.cards import HAND_SIZE, Suit, lengths_in
from redouble.bridge.scoring import BOOK
from redouble.languages.strategies import ending_text
from redouble.robot.bidding.book import UNREAD, AuctionState, Hands, Step
from redouble.robot.bidding.inference.hidden_hands import (
    false_promises,
    meanings_to_partner,
    points_and_lengths,
)
from redouble.robot.bidding.simulation.outcomes import Branch

# So many hands stand for those that make a call, and so many of them for one hand.
_SHOWN, _NEAREST = 256, 12
# A card in a suit's length counts as so many points, in how alike two hands are.
_POINTS_A_CARD = 2
_LONG, _SUPPORT = 6, 3
_FEWEST_TRUMPS, _MOST_DOWN, _FEWEST_ACCIDENTS = 7, 3, 2
_SHARE_IN_A_MISFIT, _SHARE_FAR_DOWN = 0.05, 0.15


class Continuation:
    """The auction after a call of the seat whose turn it is. `endings` are those reached so far."""

    def __init__(self, state: AuctionState, call: Call) -> None:
        after = state.after(call)
        self._step = after.steps[-1]
        self._branch = Branch(_Committed.of(after, self._step))
        self._is_last = after.is_over
        self.endings: list[Outcome] = []
        meanings = meanings_to_partner(self._step)
        self._is_understood = bool(meanings) or call is PASS
        self.meaning = "; or ".join(meanings) or (
            "No call to make" if call is PASS else "Not in the book, so partner has to guess"
        )
        if self._step.obligation.artificial:
            self.meaning += " (artificial)"

    def places(self, deals: Deals) -> list[int]:
        """In `endings`, of where each deal ends."""
        reached = self._branch.outcomes(deals)
        self.endings += [each for each in dict.fromkeys(reached) if each not in self.endings]
        return [self.endings.index(each) for each in reached]

    def misunderstanding(self, deals: Deals) -> str:
        """How partner is misled by the call, on most of these deals, if at all."""
        step = self._step
        is_placing = step.call.is_bid and step.call.level > 1
        instead = f". To play there, give 'play {step.call}'" if is_placing else ""
        if not self._is_understood:
            return f"the book has no meaning for {step.call} here, so partner has to guess{instead}"
        hands = np.ascontiguousarray(deals[:, step.seat])
        if step.call is PASS or 2 * len(step.shown.fitting(hands, False)) > len(hands):
            return ""
        lies = false_promises(step, hands)
        if not lies and not step.obligation.artificial:
            return ""
        lie = f", and expects {' and '.join(lies)}" if lies else ""
        return f"partner takes {step.call} as '{self.meaning}'{lie}{instead}"

    def accidents(self, deals: Deals, places: Sequence[int], tricks: Sequence[int]) -> list[str]:
        """The kinds of contract that no player would want to reach, where they are common."""
        misfits, failures = Counter[str](), Counter[str]()
        for hands, place, taken in zip(deals.tolist(), places, tricks, strict=True):
            contract, declarer = ending = self.endings[place]
            if contract is None or declarer is None or self._is_last:
                continue
            trumps = (*lengths_in(hands[declarer] | hands[declarer.partner]), HAND_SIZE)
            # A six-card fit at the one level is an everyday contract.
            if trumps[contract.strain.trump] < _FEWEST_TRUMPS - (contract.level == 1):
                misfits[ending_text(ending)] += 1
            elif BOOK + contract.level - taken > _MOST_DOWN:
                failures[ending_text(ending)] += 1
        kinds = (
            (misfits, _SHARE_IN_A_MISFIT, "with six trumps or fewer"),
            (failures, _SHARE_FAR_DOWN, "four or more down"),
        )
        return [
            f"{100 * times.total() / len(deals):.0f} % of the deals end {text}, "
            f"most often in {times.most_common(1)[0][0]}"
            for times, least, text in kinds
            if times.total() >= max(least * len(deals), _FEWEST_ACCIDENTS)
        ]


@dataclass(eq=False, repr=False, slots=True)
class _Committed(AuctionState):
    """An auction in which a player stands by the `tried` call, though the book would not make it.

    The book's later rules would catch up with a hand that has underbid, as by trying for slam after
    a simple raise. So a later action stands only if one of the most similar hands that do make the
    tried call would take it too. Otherwise the player follows them, as far as the cards allow.
    """

    tried: Step

    @classmethod
    def of(cls, state: AuctionState, tried: Step) -> "_Committed":
        return cls(*(getattr(state, each.name) for each in fields(AuctionState)), tried=tried)  # type: ignore[misc]

    def after(self, call: Call) -> "_Committed":
        return self.of(AuctionState.after(self, call), self.tried)

    def choose_each(self, hands: Hands) -> NDArray[np.int32]:
        places, tried = AuctionState.choose_each(self, hands), self.tried
        if self.seat != tried.seat or tried.shown.reading == UNREAD:
            return places
        astray = np.setdiff1d(hands, tried.shown.fitting(np.ascontiguousarray(hands), False))
        if not len(astray):
            return places
        shown = self.shown(self.seat).first(_SHOWN)
        theirs, features = AuctionState.choose_each(self, shown), points_and_lengths(shown)
        for hand, own in zip(astray, points_and_lengths(astray), strict=True):
            distances = abs(features - own) @ [1, *[_POINTS_A_CARD] * len(Suit)]
            nearest = theirs[np.argsort(distances, kind="stable")[:_NEAREST]].tolist()
            is_own = hands == hand
            places[is_own] = self._restrained(int(places[is_own][0]), nearest, own[1:].tolist())
        return places

    def _restrained(self, place: int, nearest: list[int], lengths: list[int]) -> int:
        """The place of the call to make, where the book's is at `place`."""
        call, tried = self.choice_at(place).call, self.tried.call
        votes = Counter(self.choice_at(each).call for each in nearest)
        if call is PASS or call in votes or self._answers_a_question(call):
            return place
        # A hand that has acted may go on to show a long suit.
        if tried is not PASS and call.strain is not tried.strain and _cards(call, lengths) >= _LONG:
            return place
        ours = {step.call.strain for step in self.steps[-2::-2] if not step.obligation.artificial}
        for other, _ in votes.most_common():
            is_supported = other.strain in ours and _cards(other, lengths) >= _SUPPORT
            is_lower = other.strain is call.strain and other.rank < call.rank
            if other is PASS or is_supported or is_lower:
                return next(each for each in nearest if self.choice_at(each).call is other)
        return place

    def _answers_a_question(self, call: Call) -> bool:
        """As for aces, which only the hand itself can count."""
        obligation = self.rules.obligations.get(call)
        return bool(obligation and obligation.artificial and self.steps[-2].obligation.artificial)


def _cards(call: Call, lengths: Sequence[int]) -> int:
    """In the suit that it names, if any."""
    return 0 if call.strain is None else (*lengths, 0)[call.strain.trump]
