"""What GIB's switches ask of a bidder: how likely an auction is to go on, and psychic calls."""

from redouble.bridge.auctions import BIDS, PASS
from redouble.bridge.cards import lengths_in
from redouble.generator.seeds import derived_seed
from redouble.robot.bidding.facts import CALL_CODES
from redouble.robot.bidding.layouts import layouts
from redouble.robot.bidding.turns import AuctionState, BookCall

_DEALS = 40
_HIGHEST_PSYCHE = CALL_CODES["2S"]


def chance_of_going_on(turn: AuctionState, hand: int, call: str, seed: int) -> float:
    """The share of deals that fit on which, by the book, not everybody passes after this call."""
    deals, later = layouts(turn, turn.seat, hand, _DEALS, seed), turn.after(call)
    while len(deals) and not later.is_over:
        places = later.choose_each(deals[:, later.seat]).tolist()
        deals = deals[[later.choice_at(place).call == PASS for place in places]]
        later = later.after(PASS)
    return 1 - len(deals) / _DEALS


def psyche(turn: AuctionState, hand: int, seed: int) -> BookCall | None:
    """On half of the hands that would pass before their side has acted: the cheapest natural bid
    in the shortest suit that has one."""
    has_acted = any(step.call != PASS for step in turn.steps[-2::-2])
    is_tempted = derived_seed(seed, f"psyche/{turn.calls}/{hand}") % 2
    if has_acted or not is_tempted or turn.choose(hand).call != PASS:
        return None
    lengths = dict(zip("SHDC", lengths_in(hand), strict=True))
    options = [
        option
        for option in turn.menu.options
        if option.call in BIDS and option.call[1:] in lengths
        if CALL_CODES[option.call] <= _HIGHEST_PSYCHE and not option.status.artificial
    ]
    options.sort(key=lambda option: (lengths[option.call[1:]], CALL_CODES[option.call]))
    return BookCall(options[0].call, options[0]) if options else None
