"""Scores and par, in the words of Deal's `score` and `parscore`."""

from typing import TYPE_CHECKING

from redouble.bridge.cards import Seat, holding_in
from redouble.bridge.errors import MalformedError
from redouble.bridge.scoring import Contract, Doubling, Strain, imps
from redouble.languages.tcl.bridge_words import seat_named, strain_named, whole_number

if TYPE_CHECKING:
    from redouble.bridge.boards import Vulnerability
    from redouble.bridge.par import ParContract
    from redouble.bridge.tables import TrickTable
    from redouble.languages.tcl.interpreter import Interpreter

_DOUBLINGS = {
    word: doubling
    for times, doubling in enumerate(Doubling)
    for word in (doubling.name.lower(), str(times))
} | {"": Doubling.UNDOUBLED}
_VULNERABLE = {"vul": True, "nonvul": False, "1": True, "0": False}
_PASSED_OUT = ("Pass", "", 0, "", "Pass   Pass    Pass    Pass")
_LONGER_THAN_ANY_FIT = 14


def install(tcl: "Interpreter") -> None:
    def score(contract: str, vulnerability: str, tricks: str) -> int:
        if vulnerability not in _VULNERABLE:
            raise MalformedError(f"declarer is vul or nonvul, not '{vulnerability}'")
        return _contract(tcl.split(contract)).score(
            whole_number(tricks, "a count of tricks"), vulnerable=_VULNERABLE[vulnerability]
        )

    def par(dealer: str, vulnerability: str, *tricks: str) -> tuple[object, ...]:
        """The twenty tricks are in the order of `TrickTable.entries`."""
        from redouble.bridge.boards import Vulnerability
        from redouble.bridge.tables import TrickTable

        table = TrickTable(tuple([whole_number(each, "a count of tricks") for each in tricks]))
        return _par(tcl.hands(), table, seat_named(dealer), Vulnerability.parse(vulnerability))

    tcl.define("::redouble::score", score)
    tcl.define("::redouble::imps", lambda points: imps(whole_number(points, "a score")))
    tcl.define("::redouble::par", par)


def _contract(words: tuple[str, ...]) -> Contract:
    doubling = _DOUBLINGS.get(" ".join(words[2:]))
    if len(words) < 2 or doubling is None:
        raise MalformedError(
            f"'{' '.join(words)}' is not a contract such as {{3 notrump}} or {{4 spades doubled}}"
        )
    return Contract(whole_number(words[0], "a contract's level"), strain_named(words[1]), doubling)


def _par(
    hands: tuple[int, ...], table: "TrickTable", dealer: Seat, vulnerability: "Vulnerability"
) -> tuple[object, ...]:
    """Deal names one contract: the best fit, then the lowest bid, then the later seat to speak."""
    from redouble.bridge.par import par

    result = par(table, dealer, vulnerability)
    if not result.contracts:
        return _PASSED_OUT
    # They come lowest first, and `max` keeps the first of equals.
    best = max(result.contracts, key=lambda each: _fit(hands, each))
    passes = max((seat - dealer) % 4 for seat in best.declarers)
    level, strain = best.contract.level, best.contract.strain
    doubled = best.contract.doubling is Doubling.DOUBLED
    contract = f"{level} {strain.name.lower()}{' doubled' * doubled}"
    auction = f"{'Pass ' * passes}{level}{strain.value}{' X' * doubled}"
    return contract, dealer.after(passes).name.lower(), result.score, best.tricks, auction


def _fit(hands: tuple[int, ...], played: "ParContract") -> int:
    strain, declarer = played.contract.strain, played.declarers[0]
    if strain is Strain.NOTRUMP:
        return _LONGER_THAN_ANY_FIT
    return holding_in(hands[declarer] | hands[declarer.partner], strain.trump).bit_count()
