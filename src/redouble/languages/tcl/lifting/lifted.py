"""The deals that `main` must see: all but those that it surely rejects without leaving a trace.

Tcl still runs the whole of `main` on them. So the condition may let too many through, and is
wrong only if it keeps one back.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from redouble.conditions.expressions import Expression
from redouble.conditions.logic import FALSE, TRUE, all_of, any_of, is_always, negation
from redouble.languages.tcl.interpreter import Interpreter
from redouble.languages.tcl.lifting.control import COMMANDS
from redouble.languages.tcl.lifting.footprints import SOME_PLAIN, Prover, Texts, either, made_from
from redouble.languages.tcl.lifting.hands import Hands
from redouble.languages.tcl.lifting.harmless_commands import walk
from redouble.languages.tcl.lifting.numbers import Number
from redouble.languages.tcl.lifting.paths import Departure, Fate
from redouble.languages.tcl.lifting.scripts import Follower
from redouble.languages.tcl.lifting.syntax import CannotLiftError, Parser
from redouble.languages.tcl.lifting.values import OneOf, Spliced, Value


class OtherCode:
    """The part of `main` that is left to Tcl, the writer of deals, and what runs at the end.

    `assigned` has the values that the lifted part of `main` gives to each global.
    """

    def __init__(
        self,
        tcl: Interpreter,
        parser: Parser,
        assigned: Mapping[str, Collection[Value]],
        departures: Sequence[Departure],
    ) -> None:
        self._tcl, self._assigned = tcl, assigned
        self._kept = [each for each in departures if not each.is_rejected]
        values: dict[str, Texts] = {}
        for name, given in assigned.items():
            values[_array_of(name)] = either(values.get(_array_of(name), ()), *map(_texts, given))
        self._prover = Prover(tcl, parser, values, walk)
        self._reads = cache(self._reads_with)

    def is_proved(self) -> bool:
        """Whether all the commands that it can run are known, so that it defines none."""
        return self._reads(_longest_rest(self._kept)) is not None

    def may_see(self) -> set[str]:
        """The globals in which it may find what a skipped deal would have left.

        If every deal that Tcl sees sets a variable anew, what was left there is lost anyway.
        """
        seen = set()
        for name in self._assigned:
            if stale := [each for each in self._kept if name not in each.settled]:
                reads = self._reads(_longest_rest(stale)) if self.is_proved() else None
                if reads is None or _array_of(name) in reads:
                    seen.add(name)
        return seen

    def _reads_with(self, rest_of_main: str) -> frozenset[str] | None:
        # A script that calls deal_loop itself may go on to do anything.
        if not (scripts := self._tcl.split(self._tcl.call("::redouble::other_scripts"))):
            return None
        try:
            code = frozenset([rest_of_main, *scripts])
            return self._prover.footprint(lambda: self._prover.run(code)).reads
        except CannotLiftError:
            return None


def _longest_rest(departures: Iterable[Departure]) -> str:
    rests = (each.statement.rest for each in departures if each.fate is Fate.LEFT_TO_TCL)
    return max(rests, key=len, default="")


def _array_of(name: str) -> str:
    return name.partition("(")[0]


def _texts(value: Value) -> Texts:
    if isinstance(value, Number):
        return SOME_PLAIN
    if isinstance(value, Spliced):
        return made_from(*map(_texts, value.parts))
    return either(value.texts if isinstance(value, OneOf) else [value])


class Test(NamedTuple):
    """A condition that `main` demands, and the statement that demands it."""

    condition: Expression
    statement: str


class Lifted(NamedTuple):
    """The tests lifted from `main`.

    A deal must pass all the `tests`, while the `variables` and commands stay as they are.
    """

    tests: list[Test]
    variables: set[str]
    # Each command's name, and the namespace in which it is used.
    lookups: set[tuple[str, str]]

    @property
    def condition(self) -> Expression:
        return all_of(test.condition for test in self.tests)


_NOTHING = Lifted([], set(), set())


def lift(tcl: Interpreter, changing: Collection[str] = ()) -> Lifted:
    """`changing` are globals that are not to be taken for constants."""
    if int(tcl.call("set", "::redouble::has_hidden_code")):
        return _NOTHING
    body = tcl.call("set", "::redouble::main")
    parser = Parser(tcl)
    hands = Hands(tcl, parser)
    changing, watched = set(changing), set[str]()
    while True:
        follower = Follower(tcl, parser, hands, changing, watched, COMMANDS)
        follower.follow_main(body)
        variables, departures = follower.variables, follower.paths.departures
        carried_over = variables.constants.intersection(variables.assigned)
        other_code = OtherCode(tcl, parser, variables.assigned, departures)
        seen = other_code.may_see()
        if not carried_over and not seen:
            # No trace tells of a new command that hides one in another namespace.
            can_hide = int(tcl.call("::redouble::can_be_hidden", list(follower.lookups)))
            if can_hide and not other_code.is_proved():
                return _NOTHING
            return Lifted(_tests(departures), variables.constants, follower.lookups)
        changing |= carried_over
        watched |= seen


def _tests(departures: Sequence[Departure]) -> list[Test]:
    """One for each of the first rejections, and one for all that follows."""
    first_kept = next((at for at, each in enumerate(departures) if not each.is_rejected), None)
    leading, rest = departures[:first_kept], departures[first_kept:]
    tests = [Test(negation(each.where), each.statement.text) for each in leading]
    if first_kept is None:
        return [*tests, Test(FALSE, "")]
    stays: Expression = FALSE
    for each in reversed(rest):
        if is_always(each.where, True):
            stays = FALSE if each.is_rejected else TRUE
        elif not is_always(stays, not each.is_rejected):
            join, test = (
                (all_of, negation(each.where)) if each.is_rejected else (any_of, each.where)
            )
            stays = test if stays in (TRUE, FALSE) else join([test, stays])
    return tests if stays is TRUE else [*tests, Test(stays, rest[0].statement.text)]
