"""The options of `compare`: calls, contracts with their declarers, and strategies such as
`invite: 4S if hcp(partner) >= 16 else 3S`."""

import re
from dataclasses import replace
from typing import NamedTuple

from redouble.bridge.auctions import CALL_SPELLINGS, DOUBLE, REDOUBLE, Auction, Call, Outcome
from redouble.bridge.cards import Seat, plain
from redouble.bridge.errors import InputError, MalformedError
from redouble.bridge.scoring import Contract, Doubling
from redouble.bridge.wording import listed
from redouble.conditions.expressions import Constant, Expression, Op, Operation
from redouble.conditions.logic import TRUE
from redouble.conditions.predeal import Predeal
from redouble.languages.dealer.parser import parse_script
from redouble.languages.dealer.script import Script
from redouble.languages.own_words import with_own_words
from redouble.languages.source import ScriptText

_DECLARED = re.compile(
    r"([1-7] ?(?:NT?|[CDHS]) ?[X*×]{0,2})(?: ?(?:BY|[-/])? ?([NESW]|NORTH|EAST|SOUTH|WEST))?"
)
_IF, _ELSE = (re.compile(rf"\b{word}\b", re.I) for word in ("if", "else"))
_PLAY = re.compile(r"^\s*play\s+(?:in\s+)?", re.I)
_DOUBLINGS = list(Doubling)
_EXAMPLE = "invite: 4S if hcp(partner) >= 16 else 3S"


class Strategy(NamedTuple):
    """A way to reach a contract, which may depend on the deal.

    On each deal, `chooser` gives the place in `endings` of the one that is reached.
    """

    name: str
    endings: tuple[Outcome, ...]
    chooser: Expression
    warnings: tuple[str, ...]


class TriedCall(NamedTuple):
    """A call after which the auction goes on."""

    name: str
    call: Call


class Viewpoint(NamedTuple):
    """Whose choice it is, and after which calls."""

    seat: Seat
    auction: Auction

    @property
    def standing(self) -> Outcome:
        """If all now pass."""
        ended = Auction(self.auction.dealer, self.auction.calls)
        ended.all_pass()
        return ended.outcome


def parse_declared(text: str) -> tuple[Contract, Seat | None]:
    """`4S`, `3NT N`, `5DX-W` or `4♥ by East`."""
    if not (match := _DECLARED.fullmatch(" ".join(plain(text).split()))):
        raise MalformedError(
            f"'{text.strip():.60}' is not a contract such as 4S, 3NT by North or 5DX-W"
        )
    return Contract.parse(match[1]), Seat.parse(match[2]) if match[2] else None


def ending_text(ending: Outcome) -> str:
    if ending.declarer is None:
        return "passed out"
    return f"{ending.contract} by {ending.declarer.label}"


def parse_call(text: str, auction: Auction) -> TriedCall | None:
    """If the option is a legal call, with no more than a name."""
    name, body = _named(text)
    call = CALL_SPELLINGS.get("".join(plain(body).split()))
    if call is None or call not in auction.legal_calls:
        return None
    return TriedCall(name or " ".join(body.split()), call)


def _named(text: str) -> tuple[str, str]:
    """Any name, and the rest."""
    name, colon, body = text.partition(":")
    # A condition may have a colon of its own.
    if not colon or ("?" in name and _IF.search(name)):
        return "", text
    return " ".join(name.split()), body


def parse_strategy(text: str, viewpoint: Viewpoint, where: Script | None = None) -> Strategy:
    """Its conditions may use the names that `where` defines."""
    name, body = _named(text)
    *branches, last = _ELSE.split(body)
    if _IF.search(last) or any(len(_IF.findall(branch)) != 1 for branch in branches):
        raise MalformedError(f"'{text:.80}' needs one 'else' for each 'if', as in '{_EXAMPLE}'")
    endings, tests, warnings = [], [], []
    for ending, condition in map(_IF.split, branches):
        condition = with_own_words(condition, viewpoint.seat, where.definitions if where else ())
        source = ScriptText(f"<{name or 'strategy'}>", condition.strip())
        endings.append(_ending(ending, viewpoint))
        tests.append(_test(source, where))
        warnings += source.warnings
    endings.append(_ending(last, viewpoint))
    name = name or " ".join(body.split())
    for ending in dict.fromkeys(endings):
        if cause := _obstacle(ending, viewpoint):
            warnings.append(
                f"'{name:.80}': the auction no longer allows {ending_text(ending)}, since {cause}"
            )
    seen = [seat for seat in Seat if any(seat in test.seats for test in tests)]
    if opponents := [seat.label for seat in seen if seat.side != viewpoint.seat.side]:
        warnings.append(
            f"'{name:.80}' reads the cards of {listed(opponents)}, which your side cannot "
            "see: that is fair only if it stands for a choice of theirs"
        )
    chooser: Expression = Constant(len(tests))
    for place, test in reversed(list(enumerate(tests))):
        chooser = Operation(Op.IF, test, Constant(place), chooser)
    return Strategy(name, tuple(endings), chooser, tuple(warnings))


def _obstacle(ending: Outcome, viewpoint: Viewpoint) -> str:
    """Why no further calls lead there, if none do."""
    standing = viewpoint.standing
    if ending == standing:
        return ""
    if viewpoint.auction.has_ended:
        return "it is over"
    (contract, declarer), last = ending, standing.contract
    if last is None:
        return ""
    reached = f"it has reached {ending_text(standing)}"
    if contract is None or declarer is None or _height(contract) < _height(last):
        return reached
    if _height(contract)[0] == _height(last)[0]:
        return reached if declarer != standing.declarer else ""
    first = next((b for b in _bidders(contract, viewpoint) if b.side == declarer.side), declarer)
    return f"{first.label} bid the strain first" if first != declarer else ""


def _height(contract: Contract) -> tuple[int, int]:
    return Call(f"{contract.level}{contract.strain.label}").rank, _DOUBLINGS.index(
        contract.doubling
    )


def _test(source: ScriptText, where: Script | None) -> Expression:
    script = parse_script(source, earlier=where and replace(where, predeal=Predeal()))
    if script.condition is TRUE or script.predeal:
        raise InputError(f"'if' needs a condition and no predeal, as in '{_EXAMPLE}'")
    if script.condition.needs_solver or script.condition.is_random:
        raise InputError(f"'{source.text:.80}': a strategy reads the cards, not tricks, par or rnd")
    return script.condition


def _ending(text: str, viewpoint: Viewpoint) -> Outcome:
    text = _PLAY.sub("", text)
    word = re.sub(r"[\s-]", "", text).lower()
    if word in ("passout", "passedout"):
        return Outcome()
    if word in ("p", "pass", "allpass"):
        return viewpoint.standing
    if (call := CALL_SPELLINGS.get(word.upper())) in (DOUBLE, REDOUBLE):
        return _doubled(call == REDOUBLE, viewpoint)
    contract, declarer = parse_declared(text)
    return Outcome(contract, _declarer(contract, viewpoint) if declarer is None else declarer)


def _doubled(again: bool, viewpoint: Viewpoint) -> Outcome:
    contract, declarer = viewpoint.standing
    is_ours = declarer is not None and declarer.side == viewpoint.seat.side
    if contract and is_ours == again and contract.doubling is _DOUBLINGS[again]:
        return Outcome(Contract(contract.level, contract.strain, _DOUBLINGS[again + 1]), declarer)
    if again:
        raise InputError("XX needs an auction in which your side's last bid stands doubled")
    raise InputError("X needs an auction in which the opponents' last bid stands undoubled")


def _bidders(contract: Contract, viewpoint: Viewpoint) -> list[Seat]:
    """Of its strain, in order."""
    dealer, calls = viewpoint.auction.dealer, viewpoint.auction.calls
    return [dealer.after(n) for n, call in enumerate(calls) if call.strain is contract.strain]


def _declarer(contract: Contract, viewpoint: Viewpoint) -> Seat:
    seat, standing = viewpoint.seat, viewpoint.standing
    if standing.contract and standing.declarer is not None:
        last_bid = standing.contract.level, standing.contract.strain
        if last_bid == (contract.level, contract.strain):
            return standing.declarer
    bidders = _bidders(contract, viewpoint)
    ours = [bidder for bidder in bidders if bidder.side == seat.side]
    if bidders and not ours:
        raise InputError(
            f"only the opponents have bid the strain of {contract}, so say who declares it, "
            f"as in '{contract} by {bidders[0].label}'"
        )
    return ours[0] if ours else seat
