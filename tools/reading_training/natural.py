"""A player with no system, who bids what the hand and partner's calls seem to be worth."""

from random import Random

import numpy as np

from redouble.bridge.auctions import CALLS, PASS, Call
from redouble.robot.bidding.book import AuctionState
from redouble.robot.play.holdings import LENGTH, POINTS, holdings_of

_STRAINS = ("S", "H", "D", "C", "NT")
# In tricks: how much a player prefers each strain.
_LIKING = (0.6, 0.6, 0, 0, 1.1)
_RUFFS = np.array([1.1, 0.6, 0.2, *[0] * 11])


class NaturalBidder:
    """For the seat whose turn it is."""

    def __init__(self, state: AuctionState, hand: int, chance: Random) -> None:
        self._state, self._chance = state, chance
        own = holdings_of(np.array([hand], np.uint64))[:, 0]
        theirs = holdings_of(state.shown(state.seat.partner).first(64))
        self._lengths, self._honours = LENGTH[own], POINTS[own]
        points, lengths = POINTS[theirs].sum(axis=0), LENGTH[theirs]
        self._points = int(self._honours.sum())
        # Partner has a share of the rest, and a prudent player counts on a little less.
        room = (40 - self._points) / 30
        self._together = self._points + max(points.min(), (points.mean() - points.std() / 2) * room)
        self._together = min(self._together, 40)
        self._support = lengths.mean(axis=1) - lengths.std(axis=1) * 0.7

    def contract(self) -> Call:
        """Straight to the level that the side can make, or a pass if the bidding is past it."""
        tricks = [*map(self._tricks_in, range(4)), self._tricks_in_notrump()]
        best = max(range(5), key=lambda n: tricks[n] + _LIKING[n] + self._chance.gauss(0, 0.35))
        taken = tricks[best] + self._chance.gauss(0, 0.45)
        if best < 4:
            # The law of total tricks, with a margin when the hand is too weak to defend.
            fit = self._lengths[best] + self._support[best]
            taken = max(taken, min(fit + self._chance.gauss(0, 0.5), 11.4) * (self._points < 12))
        level = min(round(taken) - 6, 7 if taken > 13.2 else 6)
        game = (4, 4, 5, 5, 3)[best]
        # Only a slam is worth going past game for.
        if (
            game < level < 6
            and self._allows(f"{game}{_STRAINS[best]}")
            and self._chance.random() < 0.9
        ):
            level = game
        return (
            Call(name) if level > 0 and self._allows(name := f"{level}{_STRAINS[best]}") else PASS
        )

    def cheap_call(self) -> Call:
        """A descriptive one for a hand that has decided to act: a suit, a raise, notrump, a double,
        or with strength a relay or a cue bid, which say nothing of the suit."""
        facts, options = self._state.facts, dict[Call, float]()
        bids = [call for call in CALLS if call.is_bid and facts.allows(call)][:5]
        for bid in bids:
            is_safe = self._together >= 11 + 3 * bid.level
            if bid[1:] == "NT":
                options[bid] = is_safe * (self._lengths.min() >= 2) * (bid.level < 4)
                continue
            length = self._lengths[suit := _STRAINS.index(bid[1:])]
            is_fit = length + self._support[suit] >= 7.2
            options[bid] = is_safe * (max(length - 3.6, 0) ** 2 + 2 * is_fit) * (bid.level < 6)
            options[bid] += (self._together >= 23) * (1.2 if bid is bids[0] else 0.25)
        if facts.doubling and facts.bid:
            options[facts.doubling] = 1.5 * (self._points >= 8 and self._together >= 18)
        options[PASS] = 0.01
        return self._chance.choices([*options], [*options.values()])[0]

    def _allows(self, name: str) -> bool:
        return self._state.facts.allows(Call(name))

    def _tricks_in(self, suit: int) -> float:
        fit = self._lengths[suit] + self._support[suit]
        ruffs = _RUFFS[np.delete(self._lengths, suit)].sum() * (fit >= 7)
        return 8.2 + 0.38 * (self._together - 21) + 0.7 * (fit - 8) + ruffs - 0.8 * max(7 - fit, 0)

    def _tricks_in_notrump(self) -> float:
        short = _RUFFS[self._lengths] * (self._support < 3.3)
        long = 0.4 * np.maximum(self._lengths - 4, 0) * (self._honours >= 6)
        return 6.5 + 0.42 * (self._together - 20) + long.sum() - 1.3 * short.sum()
