"""Whether any legal auction fits a pattern, whatever the hands and the systems."""

from collections.abc import Iterator
from functools import cache, lru_cache, reduce

from redouble.bridge.auctions import BIDS, DOUBLE, PASS, REDOUBLE
from redouble.robot.bidding.facts import NATURAL, AuctionFacts
from redouble.robot.bidding.limits import MAX_AUCTIONS_A_PATTERN
from redouble.robot.bidding.patterns import ANY_CALL, Bindings, Element, Pattern, matching, names_in
from redouble.robot.bidding.rules import TRUMP, CallForm

CALLS = (PASS, DOUBLE, REDOUBLE, *BIDS)
_FIRST = AuctionFacts.first(vulnerable=False, they_vulnerable=False)
# Whatever may follow some auction may follow one of these.
_LOWEST_STARTS = ("", "1C", "1C P", "1C P P", "1C X", "1C X P", "1C X P P")


class TooManyAuctionsError(Exception):
    """The search for one that fits was given up."""


def can_occur(pattern: Pattern, call: CallForm | None = None) -> bool:
    """With a turn still to come, at which that call is legal."""
    last = ANY_CALL
    if call is not None and call.strain in (PASS, DOUBLE, REDOUBLE):
        last = call.strain
    elif call is not None:
        last = f"{call.level or '?'}{'?' if call.strain == TRUMP else call.strain}"
    elements = (*pattern.elements, (last,))
    return _can_be_called(elements, pattern.is_tail)


@lru_cache(maxsize=4096)
def _can_be_called(elements: tuple[Element, ...], is_tail: bool) -> bool:
    starts = _LOWEST_STARTS if is_tail else _LOWEST_STARTS[:1]
    pending: list[tuple[int, Iterator[tuple[AuctionFacts, Bindings]]]] = [
        (0, ((reduce(_after, start.split(), _FIRST), ()) for start in starts))
    ]
    # Whatever may follow a bid may follow a lower one, if all else is alike.
    lowest: dict[object, int] = {}
    tried = 0
    while pending:
        place, ways = pending[-1]
        if (way := next(ways, None)) is None:
            pending.pop()
        elif place == len(elements):
            return True
        else:
            state, bindings = way
            key = (place, bindings, bool(state.bid), state.is_ours, state.doubled, state.passes)
            if key in lowest and lowest[key] <= state.bid:
                continue
            lowest[key], tried = state.bid, tried + 1
            if tried > MAX_AUCTIONS_A_PATTERN:
                raise TooManyAuctionsError
            pending.append((place + 1, _ways_on(*way, elements[place], place + 1 == len(elements))))
    return False


def _ways_on(
    state: AuctionFacts, bindings: Bindings, element: Element, is_last: bool
) -> Iterator[tuple[AuctionFacts, Bindings]]:
    # Any call may be a convention, and patterns do not see the passes before the opening bid.
    name = next(iter(names_in(element)), "")
    for call in CALLS if state.bid or is_last else BIDS:
        if state.allows(call) and (extended := matching(element, bindings, call, name)) is not None:
            yield _after(state, call), extended


@cache
def _after(state: AuctionFacts, call: str) -> AuctionFacts:
    """Without the history, so that auctions which allow the same calls are equal."""
    return state.after(call, NATURAL)._replace(seats=_FIRST.seats, position=_FIRST.position)
