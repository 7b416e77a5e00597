"""What a judged call is worth, as the bundled parts/worth.rules estimates it."""

from redouble.bridge.auctions import PASS, Call
from redouble.bridge.cards import SUITS_BY_LETTER
from redouble.conditions.expressions import Expression
from redouble.languages.source import Span
from redouble.robot.bidding.facts import Obligation
from redouble.robot.bidding.rule_files.rules import BundledText, RawExpression
from redouble.robot.bidding.rule_files.terms import Argument, Glossary, shared_constant

_SLAM_LEVEL = 6
_SLAM_TRIES = ("keycards", "blackwood", "gerber", "quantitative", "control", "pick_a_slam")
_PENALTIES = ("penalty", "lightner")


def _text(expression: str) -> RawExpression:
    return RawExpression(BundledText("worth", expression), Span(0, len(expression)))


_PASS = _text("worth_of_pass")
_DOUBLE = _text("worth_of_double(for_penalty, booked)")
_SUIT = _text("worth_of_suit(t, height, aim, force, coded, booked)")
_NOTRUMP = _text("worth_of_notrump(height, aim, force, coded, booked)")


def worth_of(call: Call, obligation: Obligation, glossary: Glossary, *, is_general: bool) -> Expression:
    """In hundredths of an IMP. A bid that agrees a suit is valued in that suit."""
    is_try = obligation.name in _SLAM_TRIES or call in ("4NT", "5NT") and obligation.artificial
    numbers = {
        "for_penalty": obligation.name in _PENALTIES,
        "booked": not is_general,
        "height": call.level,
        "aim": max(call.level, _SLAM_LEVEL * is_try),
        "force": obligation.force,
        "coded": obligation.artificial,
    }
    scope: dict[str, Argument] = {name: shared_constant(int(n)) for name, n in numbers.items()}
    if not call.is_bid:
        return glossary.parse(_PASS if call is PASS else _DOUBLE, scope)
    suit = SUITS_BY_LETTER.get(call[1:]) if obligation.agrees is None else obligation.agrees
    return glossary.parse(_NOTRUMP, scope) if suit is None else glossary.parse(_SUIT, scope | {"t": suit})
