"""Which calls can be judged, given how little is known of a partnership's agreements, and which
other calls a player could fairly have been asked to make."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from redouble.bridge.annotations import Remark
from redouble.bridge.auctions import DOUBLE, PASS, REDOUBLE, Call
from redouble.bridge.hands import Hand
from redouble.bridge.scoring import Strain
from redouble.bridge.wording import counted
from redouble.robot.bidding.book import LOOSE, AuctionState, Bidders, Step
from redouble.robot.bidding.facts import GAME_BIDS, NATURAL
from redouble.robot.bidding.simulation.alternatives import alternatives
from redouble.robot.play.holdings import LENGTH, POINTS, holdings_of
from redouble.robot.reading.notes import promise_of

_ALERTED = "it is alerted"
_AFTER_A_CONVENTION = "it answers a call that may be a convention"
_UNKNOWN_SYSTEM = "it depends on the side's system, which is not named"
_OUTSIDE_THE_SYSTEM = "the auction has left the named system"

_PENALTY = "penalty"
_ASKING_BIDS = ("4NT", "5NT")
_GAMES = {Strain.NOTRUMP: Call("3NT"), Strain.HEARTS: Call("4H"), Strain.SPADES: Call("4S")}
_HANDS_A_CALL = 128
# In high-card points: what every system opens, and answers, and what none opens at the one level.
_OPENING, _RESPONSE, _TOO_WEAK, _TOO_STRONG_FOR_1NT = 13, 8, 7, 20
_SUPPORT, _OWN_SUIT, _GOOD_TRUMPS = 3, 6, 4
# By the level of the contract: what a hand needs to double it.
_QUICK_TRICKS = (0, 3, 3, 3, 3, 2.5, 2, 1)
# After more bids than this by partner, the player knows far more of that hand than a stranger.
_FEW_BIDS = 2


class CallContext:
    """One `call`, made with the `hand` in that `state`. `notes` go no further than the call."""

    def __init__(
        self, state: AuctionState, hand: Hand, call: Call, notes: Sequence[Remark]
    ) -> None:
        self.state, self.hand, self.call = state, hand, call
        self.notes = tuple(notes[: len(state.steps)])
        self.book = state.choose(hand.bits)
        self.is_named = state.systems.bidders[state.seat.side] is not Bidders.UNKNOWN
        self._alerts = {
            place
            for place, (remark, made) in enumerate(zip(notes, (*state.calls, call), strict=False))
            if remark.alert or promise_of(remark, made).is_artificial
        }
        self._ours = list(enumerate(state.steps))[len(state.steps) % 2 :: 2]

    @cached_property
    def is_in_the_book(self) -> bool:
        """Whether the side's calls so far can have meant what the book takes them to."""
        return all(self._fits_the_book(place, step) for place, step in self._ours)

    @property
    def is_understood(self) -> bool:
        """Whether the auction tells us about as much of partner's hand as it told the player."""
        bids = self.state.facts.seats[2].actions
        return self.is_in_the_book and (self.is_named or bids <= _FEW_BIDS)

    @property
    def is_the_books(self) -> bool:
        return self.is_in_the_book and self.call == self.book.call and bool(self.book.rule)

    @property
    def obstacle(self) -> str:
        """Why the call cannot be judged, if so."""
        obligation = self.state.rules.obligations.get(self.call)
        if len(self.state.steps) in self._alerts:
            return "" if self.is_the_books and obligation and obligation.artificial else _ALERTED
        if self.is_the_books or self.plain_fault:
            return ""
        is_known = self.call == PASS or (obligation and (obligation.artificial or self._is_natural))
        if self.is_named and self.is_in_the_book and is_known:
            return ""
        if self._is_asked:
            return _AFTER_A_CONVENTION
        return "" if self.is_final else self.unknown

    @property
    def unknown(self) -> str:
        """What a stranger to the partnership lacks."""
        return _OUTSIDE_THE_SYSTEM if self.is_named else _UNKNOWN_SYSTEM

    @property
    def excuse(self) -> str:
        """Why the call is no mistake, however it scores."""
        if self.call == PASS and self._is_direct and not (self.is_named and self.is_in_the_book):
            return "But partner has another turn, and the pass may be by agreement."
        return ""

    @property
    def settles_the_contract(self) -> bool:
        """Unlike a pass before the opening, or one that leaves partner a turn."""
        facts = self.state.facts
        return self.is_final and (self.call != PASS or bool(facts.bid and facts.passes))

    @property
    def _is_natural(self) -> bool:
        """A new suit of few cards is some convention, whatever the system says."""
        strain = self.call.strain
        if strain is None or strain is Strain.NOTRUMP or strain in self._strains(2):
            return True
        is_overcall = self.state.facts.bid and self.state.facts.is_silent
        return len(self.hand[strain]) >= (4 if is_overcall else 3)

    @property
    def _is_direct(self) -> bool:
        """Whether the right-hand opponent has just acted."""
        return bool(self.state.facts.bid) and not self.state.facts.passes

    @cached_property
    def is_final(self) -> bool:
        """Whether the call offers to end the auction, in any system."""
        facts, call = self.state.facts, self.call
        if call == PASS:
            return True
        if self.state.rules.obligations.get(call, NATURAL).artificial:
            return False
        if call == DOUBLE:
            return self._is_of_a_game
        if call not in GAME_BIDS or call in _ASKING_BIDS or call.strain is None:
            return False
        agreed = self._strains(0) & self._strains(2) - {Strain.NOTRUMP}
        if facts.trump is not None:
            agreed.add(Strain.parse(facts.trump))
        if call.strain is Strain.NOTRUMP:
            return call.level > 3 or not agreed & {Strain.HEARTS, Strain.SPADES}
        if agreed:
            return call.strain in agreed
        length = len(self.hand[call.strain])
        return length >= _OWN_SUIT or (call.strain in self._strains(2) and length >= 2)

    @cached_property
    def plain_fault(self) -> str:
        """What is wrong with an opening or a pass that no system would choose."""
        state, call, points = self.state, self.call, self.hand.hcp
        if call == self.book.call:
            return ""
        if state.facts.bid:
            opening = [step.call for step in state.steps if step.call != PASS]
            is_response = len(opening) == 1 and state.steps[-2:][0].call == opening[0]
            is_response &= state.facts.is_ours and state.facts.level == 1 and opening[0] != "1NT"
            is_timid = is_response and call == PASS and points >= _RESPONSE
            return f"With {points} points, an opening bid needs an answer." if is_timid else ""
        if call == PASS:
            return f"A hand of {points} points is an opening bid." if points >= _OPENING else ""
        if call.level > 1 or call.strain is None:
            return ""
        if points <= _TOO_WEAK or (call == "1NT" and points >= _TOO_STRONG_FOR_1NT):
            return f"Partner will not expect {counted(points, 'point')} for {call}."
        if call == "1NT":
            is_wild = not min(self.hand.shape) or max(self.hand.shape) > _OWN_SUIT
            return "Partner will expect a balanced hand for 1NT." if is_wild else ""
        is_short = call in ("1H", "1S") and len(self.hand[call.strain]) <= _SUPPORT
        return f"Partner will expect a real suit for {call}." if is_short else ""

    @cached_property
    def rivals(self) -> list[Call]:
        """Calls that tell the truth about the hand, the plainest first."""
        state, book, calls = self.state, self.book, list[Call]()
        if self.plain_fault:
            return [book.call]
        if not self.is_final and (self.is_the_books or not self.is_named):
            return []
        if self.is_in_the_book:
            near = [each.call for each in alternatives(state, self.hand.bits, book)]
            calls += [book.call] if book.rule else []
            calls += [call for call in near if call in _GAMES.values() or call == PASS]
        if self._may_pass:
            calls.append(PASS)
        if self.call == PASS and not self.is_the_books and (game := self._raise_to_game):
            calls.append(game)
        unfit = (self.call, REDOUBLE, *(() if self._may_double else (DOUBLE,)))
        rivals = [call for call in dict.fromkeys(calls) if call not in unfit]
        conventions = [c for c in rivals if state.rules.obligations.get(c, NATURAL).artificial]
        # Nearly everybody plays Stayman and transfers.
        is_shared = self.is_named or self._partners_call in ("1NT", "2NT")
        natural = [call for call in rivals if call not in conventions]
        return natural + conventions if is_shared else natural

    @property
    def _partners_call(self) -> Call:
        """The last. Before any, a pass stands in."""
        return self._ours[-1][1].call if self._ours else PASS

    @property
    def _may_double(self) -> bool:
        """The opponents know more of their contract than any sample does, so a penalty double
        needs defence in the player's own hand."""
        facts = self.state.facts
        if facts.doubling != DOUBLE:
            return False
        if self._is_direct and not (self.is_named or facts.is_silent):
            # What a double means once the side has bid is a matter of agreement.
            return False
        bid = self.state.auction.last_bid
        is_penalty = self.state.rules.obligations.get(DOUBLE, NATURAL).name == _PENALTY
        if not (is_penalty or bid in GAME_BIDS):
            return True
        assert bid
        assert bid.strain
        trumps = None if bid.strain is Strain.NOTRUMP else self.hand[bid.strain]
        has_trumps = trumps is not None and min(len(trumps), trumps.hcp) >= _GOOD_TRUMPS
        return has_trumps or self.hand.quick_tricks >= _QUICK_TRICKS[bid.level]

    def _fits_the_book(self, place: int, step: Step) -> bool:
        if step.shown.reading > LOOSE and step.call != PASS:
            return False
        if place in self._alerts and not step.obligation.artificial:
            return False
        if step.seat != self.state.seat:
            return True
        if len(step.shown.fitting(np.array([self.hand.bits], np.uint64), False)):
            return True
        return not step.obligation.artificial and self._is_a_stretch(step)

    def _is_a_stretch(self, step: Step) -> bool:
        """Whether the hand is within a point, and a card in each suit, of those that fit a call."""
        holdings = holdings_of(step.shown.first(_HANDS_A_CALL))
        counts = zip(
            (POINTS[holdings].sum(axis=0), *LENGTH[holdings]),
            (self.hand.hcp, *self.hand.shape),
            strict=True,
        )
        return all(shown.min() - 1 <= own <= shown.max() + 1 for shown, own in counts)

    @property
    def _is_asked(self) -> bool:
        """Whether partner's last call is a convention that still stands, or was a question."""
        if not self._ours:
            return False
        place, step = self._ours[-1]
        is_convention = place in self._alerts or step.obligation.artificial
        # Only a side's first double is for takeout in every system.
        is_unclear = step.call == DOUBLE and sum(each.call != PASS for _, each in self._ours) > 1
        return is_convention or step.call in _ASKING_BIDS or (is_unclear and not self.is_named)

    @property
    def _is_of_a_game(self) -> bool:
        """Whether a double is surely for penalty. One of a preempt is often for takeout, and one
        of a slam may ask for a lead."""
        bids = [(at, step) for at, step in enumerate(self.state.steps) if step.call.is_bid]
        place, last = bids[-1]
        is_natural = not (place in self._alerts or last.obligation.artificial)
        is_game = last.call in GAME_BIDS and last.call not in _ASKING_BIDS and last.call.level < 6
        facts, theirs = self.state.facts, [at for at, _ in bids if (place - at) % 2 == 0]
        is_takeout = self.state.rules.obligations.get(DOUBLE, NATURAL).name not in ("", _PENALTY)
        is_late = len(theirs) > 1 and (facts.passes == 2 or not facts.is_silent)
        return is_game and is_natural and is_late and not is_takeout

    @property
    def _may_pass(self) -> bool:
        """Outside the book, any bid of partner's below game may be forcing, and any double."""
        facts = self.state.facts
        if facts.is_forced or self._is_asked:
            return False
        partners = self._partners_call
        if facts.passes != 1 or partners == PASS:
            return True
        return partners in GAME_BIDS or (self.is_in_the_book and partners.is_bid)

    @property
    def _raise_to_game(self) -> Call | None:
        strain = self._partners_call.strain
        if strain not in _GAMES or not self.state.facts.is_ours or self._is_asked:
            return None
        has_support = strain is Strain.NOTRUMP or len(self.hand[strain]) >= _SUPPORT
        return _GAMES[strain] if has_support and self.state.facts.allows(_GAMES[strain]) else None

    def _strains(self, places: int) -> set[Strain]:
        """Those that the seat so many places after the player has bid, other than by convention."""
        return {
            step.call.strain
            for place, step in self._ours
            if step.seat == self.state.seat.after(places) and step.call.strain
            if not (step.obligation.artificial or place in self._alerts)
        }
