"""Deal's commands that solve and score: `tricks`, `dds`, `score`, `parscore`, and what its
libraries need."""

from functools import cache, cached_property
from typing import TYPE_CHECKING, NamedTuple

from redouble.bridge.cards import HAND_SIZE, SEATS, Card, Seat, cards_of, holding_in, parse_holding
from redouble.bridge.deals import Deal
from redouble.bridge.errors import IllegalError, InputError, MalformedError
from redouble.bridge.scoring import Contract, Doubling, Strain, imps

if TYPE_CHECKING:
    from redouble.bridge.boards import Vulnerability
    from redouble.bridge.par import ParContract
    from redouble.bridge.positions import Position
    from redouble.bridge.tables import TrickTable
    from redouble.languages.tcl.interpreter import Interpreter
    from redouble.solver.solver import Solver

_NO_GOAL = "-1"
_FLAGS = "-reuse, -noreuse, -diagram, -goal, -leader or -trick"

_DOUBLINGS = {
    word: doubling
    for times, doubling in enumerate(Doubling)
    for word in (doubling.name.lower(), str(times))
} | {"": Doubling.UNDOUBLED}
_VULNERABLE = {"vul": True, "nonvul": False, "1": True, "0": False}
_PASSED_OUT = ("Pass", "", 0, "", "Pass   Pass    Pass    Pass")
_LONGER_THAN_ANY_FIT = 14


def install(tcl: "Interpreter") -> None:
    commands = _Commands(tcl)
    tcl.define("tricks", commands.tricks)
    tcl.define("dds", commands.dds)
    # The solver's cache holds for any deal, so there is never anything to forget.
    tcl.define("dds_reset", lambda: None)
    tcl.define("::redouble::stored_tricks", commands.stored_tricks)
    tcl.define("::redouble::best_leads", commands.best_leads)
    _install_scoring(tcl)


class _Request(NamedTuple):
    """The words of a `dds` command."""

    options: dict[str, str]
    tricks: list[str]
    declarer: str = "south"
    denomination: str = "notrump"


class _Commands:
    def __init__(self, tcl: "Interpreter") -> None:
        self._tcl = tcl

    @cached_property
    def _solver(self) -> "Solver":
        from redouble.solver.solver import Solver

        return Solver()

    def tricks(
        self, declarer: str = "south", denomination: str = "notrump", goal: str = _NO_GOAL
    ) -> int:
        seat, strain, target = _seat_named(declarer), _strain_named(denomination), _goal(goal)
        deal = Deal(self._tcl.hands())
        if target is None:
            return self._solver.tricks(deal, declarer=seat, strain=strain)
        return int(self._solver.makes(deal, target, declarer=seat, strain=strain))

    def dds(self, *words: str) -> int:
        """Declarer's tricks from the current one on, or whether they reach the goal."""
        request = _request(words)
        declarer, goal = (
            _seat_named(request.declarer),
            _goal(request.options.get("-goal", _NO_GOAL)),
        )
        position = self._position(request)
        if position is None:
            return 0
        declaring, left = position.turn.side == declarer.side, position.tricks_left
        if goal is not None and not position.trick:
            # One search. It asks about the leader's opponents, whichever side they are.
            needed = left - goal + 1 if declaring else goal
            reached = self._solver.makes(
                position.deal, needed, declarer=position.turn.after(3), strain=position.strain
            )
            return int(reached != declaring)
        value = self._solver.value(position)
        taken = value if declaring else left - value
        return taken if goal is None else int(taken >= goal)

    def stored_tricks(self, declarer: str, denomination: str) -> int | str:
        """Empty if the input does not say."""
        entry = 4 * _strain_named(denomination).trump + _seat_named(declarer)
        table = self._tcl.stored_tricks()
        stored = table.entries[entry] if table is not None else None
        return "" if stored is None else stored

    def best_leads(self, declarer: str, denomination: str) -> list[str]:
        from redouble.bridge.positions import Position

        leader = _seat_named(declarer).after()
        position = Position(Deal(self._tcl.hands()), _strain_named(denomination), leader)
        values = self._solver.card_values(position)
        return [str(card) for card, value in values.items() if value == max(values.values())]

    def _position(self, request: _Request) -> "Position | None":
        """From the start of the current trick. None once every card is played."""
        from redouble.bridge.positions import Position

        strain, options = _strain_named(request.denomination), request.options
        leader = _seat_named(request.declarer).after()
        if "-leader" in options:
            leader = _seat_named(options["-leader"])
        diagram = options.get("-diagram")
        hands = Deal(self._tcl.hands() if diagram is None else self._diagram(diagram)).hands
        tricks = [list(map(Card.parse, self._tcl.split(trick))) for trick in request.tricks]
        current = tricks.pop() if tricks and len(tricks[-1]) < len(SEATS) else []
        for trick in filter(None, tricks):
            hands = _without_trick(hands, trick)
        if not any(hands) and not current:
            return None
        if unheld := [card for card in current if not sum(hands) >> card.bit & 1]:
            raise IllegalError(f"-trick plays {unheld[0]}, which no hand holds")
        try:
            return Position(Deal(hands), strain, leader, current)
        except IllegalError as error:
            reason = str(error).removeprefix("trick 1: ")
            raise IllegalError(f"-trick, with {leader.label} on lead: {reason}") from None

    def _diagram(self, text: str) -> tuple[int, ...]:
        hands = self._tcl.split(text)
        if len(hands) != len(SEATS):
            raise MalformedError(f"a diagram is four hands, from North, not {len(hands)}")
        return tuple(map(_hand, SEATS, map(self._tcl.split, hands)))


def _request(words: tuple[str, ...]) -> _Request:
    options, tricks, names, rest = {}, [], [], iter(words)
    for word in rest:
        if word in ("-diagram", "-goal", "-leader", "-trick"):
            if (value := next(rest, None)) is None:
                raise InputError(f"dds needs a value after {word}")
            if word == "-trick":
                tricks.append(value)
            else:
                options[word] = value
        elif not word.startswith("-"):
            names.append(word)
        elif word not in ("-reuse", "-noreuse"):
            raise InputError(f"'{word}' is not a flag of dds: {_FLAGS}")
    if len(names) > 2:
        raise InputError(f"dds takes a declarer and a denomination, but '{names[2]}' follows them")
    return _Request(options, tricks, *names)


def _goal(word: str) -> int | None:
    goal = _whole_number(word, "a goal")
    if goal == int(_NO_GOAL):
        return None
    if not 1 <= goal <= HAND_SIZE:
        raise IllegalError(f"a goal is 1 to 13 tricks, or -1 for none, not {goal}")
    return goal


def _hand(seat: Seat, holdings: tuple[str, ...]) -> int:
    """Suits left off the end are void."""
    if len(holdings) > 4:
        raise MalformedError(f"{seat.label}'s hand in the diagram has {len(holdings)} suits")
    return sum(cards_of(_holding(text), suit) for suit, text in enumerate(holdings))


def _holding(text: str) -> int:
    """Each x is the lowest spot left."""
    named = text.rstrip("xX")
    holding, spots = parse_holding(named.strip("-")), (1 << len(text) - len(named)) - 1
    if holding & spots or spots.bit_length() > HAND_SIZE:
        raise IllegalError(f"'{text}' has more x's than there are lower cards")
    return holding | spots


def _without_trick(hands: tuple[int, ...], trick: list[Card]) -> tuple[int, ...]:
    """Who led to a finished trick is not given, so its cards may come in any order."""
    played = sum({1 << card.bit for card in trick})
    names = " ".join(map(str, trick))
    if len(trick) < len(SEATS):
        raise IllegalError(f"another -trick follows the unfinished {names}")
    if len(trick) > len(SEATS) or any((hand & played).bit_count() != 1 for hand in hands):
        raise IllegalError(f"the trick {names} is not one card from each hand")
    return tuple(hand & ~played for hand in hands)


def _install_scoring(tcl: "Interpreter") -> None:
    def score(contract: str, vulnerability: str, tricks: str) -> int:
        if vulnerability not in _VULNERABLE:
            raise MalformedError(f"declarer is vul or nonvul, not '{vulnerability}'")
        return _contract(tcl.split(contract)).score(
            _whole_number(tricks, "a count of tricks"), vulnerable=_VULNERABLE[vulnerability]
        )

    def par(dealer: str, vulnerability: str, *tricks: str) -> tuple[object, ...]:
        """The twenty tricks are in the order of `TrickTable.entries`."""
        from redouble.bridge.boards import Vulnerability
        from redouble.bridge.tables import TrickTable

        table = TrickTable(tuple([_whole_number(each, "a count of tricks") for each in tricks]))
        return _par(tcl.hands(), table, _seat_named(dealer), Vulnerability.parse(vulnerability))

    tcl.define("::redouble::score", score)
    tcl.define("::redouble::imps", lambda points: imps(_whole_number(points, "a score")))
    tcl.define("::redouble::par", par)


def _contract(words: tuple[str, ...]) -> Contract:
    doubling = _DOUBLINGS.get(" ".join(words[2:]))
    if len(words) < 2 or doubling is None:
        raise MalformedError(
            f"'{' '.join(words)}' is not a contract such as {{3 notrump}} or {{4 spades doubled}}"
        )
    return Contract(
        _whole_number(words[0], "a contract's level"), _strain_named(words[1]), doubling
    )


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


# Scripts pass the same few words on every deal.
@cache
def _seat_named(word: str) -> Seat:
    try:
        return Seat.parse(word)
    except MalformedError:
        raise MalformedError(f"'{word}' is not a seat: north, east, south or west") from None


@cache
def _strain_named(word: str) -> Strain:
    try:
        return Strain.parse(word)
    except MalformedError:
        raise MalformedError(
            f"'{word}' is not a denomination: spades, hearts, diamonds, clubs or notrump"
        ) from None


def _whole_number(word: str, what: str) -> int:
    try:
        return int(word)
    except ValueError:
        raise MalformedError(f"{what} is a whole number, not '{word}'") from None
