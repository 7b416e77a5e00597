"""What the whole table knows of each suit when a card is to be played."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from redouble.bridge.cards import SEATS, WHOLE_SUIT, Seat, holding_in
from redouble.bridge.positions import winning_place
from redouble.bridge.scoring import STRAINS
from redouble.bridge.views import PlayerView
from redouble.robot.play.holdings import Numbers

NOTRUMP = 4


class Role(IntEnum):
    """A seat, counted from declarer."""

    DECLARER, BEFORE_DUMMY, DUMMY, AFTER_DUMMY = range(4)


class Action(IntEnum):
    """What playing a card of the suit would be."""

    OPENING_LEAD, LEAD, FOLLOW, DISCARD, RUFF = range(5)


class SuitKind(IntEnum):
    """What the contract makes of the suit."""

    NOTRUMP, SIDE_SUIT, TRUMPS = range(3)


class SuitContexts(NamedTuple):
    """The public facts that leads, signals and the policy depend on, as a number for each suit.

    Seats count from the player. `live` are the suit's cards in the hands or on the table, `winning`
    those that would take the lead in this trick, and `in_trick` those already in it. `holder` has
    the lead in the trick, and `opener` first led the suit; both are 4 for nobody. `bidders` and
    `voids` have a bit a seat.
    """

    role: Numbers
    act: Numbers
    kind: Numbers
    place: Numbers
    trick: Numbers
    level: Numbers
    live: Numbers
    winning: Numbers
    in_trick: Numbers
    holder: Numbers
    is_held_by_master: Numbers
    rounds: Numbers
    opener: Numbers
    has_played: Numbers
    bidders: Numbers
    voids: Numbers
    dummy_trumps: Numbers
    live_trumps: Numbers

    def at(self, places: Numbers) -> "SuitContexts":
        return SuitContexts(*(field[places] for field in self))


def contexts_of(view: PlayerView) -> SuitContexts:
    """By suit, for the seat whose turn it is. Any player's view gives the same."""
    history, turn, trump = view.history, view.turn, view.trump
    trick = [card.bit for card in view.trick]
    in_trick = sum(1 << bit for bit in trick)
    gone = sum(history.spent) - in_trick
    place = winning_place(trick, trump) if trick else 0
    best, holder = (trick[place], (place - len(trick)) % 4) if trick else (0, 4)
    is_master = bool(trick) and not holding_in(~gone, best >> 4) >> best % 16 + 1
    dummy = view.held(view.dummy_seat) if view.played else 0
    live_trumps = 0 if trump == NOTRUMP else holding_in(~gone, trump).bit_count()
    leads = list(zip(view.played[::4], history.players[::4], strict=True))[: len(history.winners)]
    rows = []
    for suit in range(4):
        leaders = [seat for card, seat in leads if card.suit == suit]
        if trick and best >> 4 == suit:
            winning = WHOLE_SUIT & -2 << best % 16
        else:
            winning = WHOLE_SUIT if not trick or suit == trump else 0
        rows.append((
            (turn - view.declarer) % 4,
            _act(view, suit),
            SuitKind.NOTRUMP if trump == NOTRUMP else SuitKind.SIDE_SUIT + (suit == trump),
            len(trick),
            len(history.winners),
            view.contract.level,
            holding_in(~gone, suit),
            winning,
            holding_in(in_trick, suit),
            holder,
            is_master,
            len(leaders),
            (leaders[0] - turn) % 4 if leaders else 4,
            holding_in(history.spent[turn], suit) != 0,
            sum(1 << (seat - turn) % 4 for seat in _bidders(view, suit)),
            sum(1 << (seat - turn) % 4 for seat in SEATS if holding_in(history.voids[seat], suit)),
            holding_in(dummy, trump).bit_count(),
            live_trumps,
        ))  # fmt: skip
    return SuitContexts(*np.array(rows, np.int64).T)


def _act(view: PlayerView, suit: int) -> Action:
    if not view.trick:
        return Action.LEAD if view.played else Action.OPENING_LEAD
    if view.trick[0].suit == suit:
        return Action.FOLLOW
    return Action.RUFF if suit == view.trump else Action.DISCARD


def _bidders(view: PlayerView, suit: int) -> set[Seat]:
    calls = enumerate(view.calls)
    return {view.dealer.after(n) for n, call in calls if call.strain is STRAINS[suit]}
