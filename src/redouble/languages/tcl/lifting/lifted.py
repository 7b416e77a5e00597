"""The deals that `main` must see: all but those that it surely rejects without leaving a trace.

Tcl still runs the whole of `main` on them. So the condition may let too many through, and is
wrong only if it keeps one back.
"""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from redouble.conditions.expressions import Expression
from redouble.conditions.logic import FALSE, TRUE, all_of, any_of, is_always, negation
from redouble.languages.tcl.interpreter import Interpreter
from redouble.languages.tcl.lifting.control import COMMANDS
from redouble.languages.tcl.lifting.hands import Hands
from redouble.languages.tcl.lifting.leftovers import OtherCode
from redouble.languages.tcl.lifting.paths import Departure
from redouble.languages.tcl.lifting.scripts import Follower
from redouble.languages.tcl.lifting.syntax import Parser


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
