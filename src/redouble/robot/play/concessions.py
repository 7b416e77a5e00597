"""Concessions: on every possible layout, an opponent could claim all the tricks that are left."""

from dataclasses import replace
from itertools import combinations
from math import comb

from redouble.bridge.cards import HAND_SIZE, cards_in
from redouble.bridge.views import PlayerView
from redouble.robot.play.claims import is_sure

# As many as an ending of five tricks has. With more, the robot plays on.
_MOST_LAYOUTS = 252


def is_hopeless(view: PlayerView) -> bool:
    """Losing double dummy is not enough, since an opponent who must guess may guess wrong."""
    if len(view.hidden_seats) != 2:
        return False
    first, second = view.hidden_seats
    voids = view.history.voids
    forced = view.unseen & voids[second]
    free = [1 << card.bit for card in cards_in(view.unseen & ~voids[first] & ~forced)]
    room = HAND_SIZE - (view.seen[first] | forced).bit_count()
    if comb(len(free), room) > _MOST_LAYOUTS:
        return False
    return all(_is_lost(view, forced + sum(cards)) for cards in combinations(free, room))


def _is_lost(view: PlayerView, first_holds: int) -> bool:
    holdings = zip(view.hidden_seats, (first_holds, view.unseen - first_holds), strict=True)
    return any(
        is_sure(replace(view, seat=seat, hand=view.seen[seat] | held), view.tricks_left)
        for seat, held in holdings
        if seat.side != view.seat.side
    )
