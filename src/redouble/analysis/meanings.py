"""What a report may say of each call: only what is true of the hands that were dealt."""

from collections.abc import Mapping

from redouble.analysis.answers import TAKEN_TO_HAVE
from redouble.analysis.layouts import Deals, Shares, range_text
from redouble.analysis.situations import Constraints
from redouble.bridge.auctions import PASS
from redouble.bridge.cards import Seat
from redouble.bridge.scoring import Strain, suit_named
from redouble.robot.bidding.book import Bidders, Step
from redouble.robot.bidding.inference.hidden_hands import book_meanings, is_misread

# Of the hands: those that the meanings shown must cover, and the fewest for any one of them.
_FAIR_SHARE, _LEAST_SHARE, _NEARLY_ALL = 0.5, 0.1, 0.95


def call_meanings(
    known: Constraints, deals: Deals, hands: Mapping[str, Shares]
) -> tuple[tuple[Seat, str, str], ...]:
    """The seat, call and meaning of the hidden seats' calls. `hands` are those of the `deals`.

    A meaning is the book's, or else what the hand holds. That of a pass may be empty.
    """
    meanings, misread_sides = [], set()
    for step in known.state.steps:
        own = deals[:, step.seat]
        if step.seat in known.hidden:
            # The book's later meanings rest on its earlier ones.
            text = "" if step.seat.side in misread_sides else _book_text(book_meanings(step, own))
            meanings.append(
                (step.seat, step.call, text or _hand_text(step, hands[step.seat.letter]))
            )
        if not known.situation.is_exact and is_misread(step, own):
            misread_sides.add(step.seat.side)
    return tuple(meanings)


def misread_calls(known: Constraints, deals: Deals) -> list[str]:
    steps = (step for step in known.state.steps if is_misread(step, deals[:, step.seat]))
    return [f"{step.seat.label}'s {step.call}" for step in steps]


def _book_text(shares: Mapping[str, float]) -> str:
    common = {meaning: share for meaning, share in shares.items() if share >= _LEAST_SHARE}
    if sum(common.values()) < _FAIR_SHARE:
        return ""
    return "; or ".join(
        meaning if share >= _NEARLY_ALL else f"{meaning} ({100 * share:.0f} %)"
        for meaning, share in common.items()
    )


def _hand_text(step: Step, hand: Shares) -> str:
    if step.call is PASS:
        return ""
    text, strain = f"{TAKEN_TO_HAVE} {range_text(hand['hcp'])} HCP", step.call.strain
    if strain is None or strain is Strain.NOTRUMP:
        return text
    suit = suit_named(strain).label
    return f"{text} and {range_text(hand[suit])} {suit}"


def ways_of_reading(known: Constraints) -> dict[str, str]:
    """By side."""
    if known.situation.is_exact:
        return {"NS": "exact", "EW": "exact"}
    return {
        side: "unknown" if bidders is Bidders.UNKNOWN else "named"
        for side, bidders in zip(("NS", "EW"), known.state.systems.bidders, strict=True)
    }
