"""What a judged call is worth, as the bundled parts/worth.rules estimates it."""

from functools import cache

from redouble.bridge.auctions import PASS, Call
from redouble.bridge.cards import SUITS_BY_LETTER, Suit
from redouble.conditions.expressions import Expression
from redouble.robot.bidding.facts import Obligation
from redouble.robot.bidding.rule_files.rules import bundled_expression
from redouble.robot.bidding.rule_files.terms import Argument, Glossary, shared_constant

_SLAM = shared_constant(6)
_SLAM_TRIES = ("gerber", "quantitative", "control", "pick_a_slam")
_PENALTIES = ("penalty", "lightner")

_PASS = "worth_of_pass"
_DOUBLE = "worth_of_double({:d}, {:d})"
_SUIT = "worth_of_suit(t, height, aim, {:d}, {:d}, {:d})"
_NOTRUMP = "worth_of_notrump(height, aim, {:d}, {:d}, {:d})"


class Worths:
    """Gives the worth of calls, in hundredths of an IMP, by one system's definitions."""

    def __init__(self, glossary: Glossary) -> None:
        self._glossary = glossary
        self._parsed = cache(self._parse)

    def of(
        self, call: Call, level: Expression, obligation: Obligation, *, is_general: bool
    ) -> Expression:
        """A bid that agrees a suit is valued in that suit."""
        if call is PASS:
            return self._parsed(_PASS)
        if not call.is_bid:
            return self._parsed(_DOUBLE.format(obligation.name in _PENALTIES, not is_general))
        asks = call in ("4NT", "5NT") and obligation.artificial
        aim = _SLAM if asks or obligation.name in _SLAM_TRIES else level
        suit = SUITS_BY_LETTER.get(call[1:]) if obligation.agrees is None else obligation.agrees
        form = _NOTRUMP if suit is None else _SUIT
        text = form.format(obligation.force, obligation.artificial, not is_general)
        return self._parsed(text, ("height", level), ("aim", aim), ("t", suit or Suit.SPADES))

    def _parse(self, text: str, *scope: tuple[str, Argument]) -> Expression:
        return self._glossary.parse(bundled_expression(text), dict(scope))
