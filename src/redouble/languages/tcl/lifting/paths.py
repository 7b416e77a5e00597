"""Follows every path through a script at once, and notes where each deal leaves it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import NamedTuple, NoReturn

from redouble.bridge.errors import IllegalError
from redouble.conditions.expressions import Constant, Expression
from redouble.conditions.logic import all_of, any_of, is_always, negation
from redouble.languages.tcl.lifting.syntax import CannotLiftError, Command
from redouble.languages.tcl.lifting.values import Value, merged

Variables = Mapping[str, Value | None]
Step = Callable[[], Value | None]


class Upvar(NamedTuple):
    """A procedure's name for a variable outside it."""

    full_name: str


@dataclass(frozen=True)
class PathState:
    """The variables at one point of a script.

    Among the deals that have not left, those that meet all of `reach` get here.

    `of_main` are the globals that `main` has set. None is a value that is not known.
    """

    reach: tuple[Expression, ...] = ()
    of_main: Variables = field(default_factory=dict)
    of_procedure: Variables = field(default_factory=dict)
    links: Mapping[str, Upvar | None] = field(default_factory=dict)
    result: Value | None = ""


class Fate(Enum):
    """How a deal leaves `main`."""

    REJECTED = auto()
    ACCEPTED = auto()
    LEFT_TO_TCL = auto()


class Departure(NamedTuple):
    """Some deals leaving `main`: of those not yet gone, the ones that meet `where`."""

    where: Expression
    fate: Fate
    statement: Command
    # The variables that `main` has surely set by then.
    settled: frozenset[str]

    @property
    def is_rejected(self) -> bool:
        return self.fate is Fate.REJECTED


class _Jump(NamedTuple):
    kind: str
    state: PathState


class _PathEndedError(Exception):
    pass


class Paths:
    """All the paths through `main`, and the deals that take each."""

    def __init__(self) -> None:
        self.state = PathState()
        self.departures: list[Departure] = []
        self.statement = Command((), "", "")
        self._jumps: list[_Jump] = []

    def leave(self, where: Expression, fate: Fate = Fate.LEFT_TO_TCL) -> None:
        if is_always(where, True):
            self.end(fate)
        if not is_always(where, False):
            self._depart([*self.state.reach, where], fate)

    def end(self, fate: Fate = Fate.LEFT_TO_TCL) -> NoReturn:
        self._depart(self.state.reach, fate)
        raise _PathEndedError

    def _depart(self, reach: Sequence[Expression], fate: Fate) -> None:
        settled = frozenset(name for name, known in self.state.of_main.items() if known is not None)
        self.departures.append(Departure(all_of(reach), fate, self.statement, settled))

    def jump(self, kind: str, result: Value | None = "") -> NoReturn:
        """To the end of the nearest `catching` of that kind."""
        self._jumps.append(_Jump(kind, replace(self.state, result=result)))
        raise _PathEndedError

    def follow(self, step: Step) -> PathState | None:
        """The state after it, if any deal gets there."""
        try:
            try:
                result = step()
            except (CannotLiftError, IllegalError, RecursionError):
                self.end()
        except _PathEndedError:
            return None
        return replace(self.state, result=result)

    def either(self, test: Expression, yes: Step, no: Step) -> Value | None:
        if isinstance(test, Constant):
            return yes() if test.value else no()
        return self.cases([(test, yes), (negation(test), no)])

    def cases(self, cases: Sequence[tuple[Expression, Step]]) -> Value | None:
        """Every deal meets exactly one of the tests."""
        before, jump_count = self.state, len(self._jumps)
        ends = []
        for test, step in cases:
            self.state = replace(before, reach=(*before.reach, test))
            ends.append(self.follow(step))
        return self._join(before, ends, len(self._jumps) > jump_count)

    def catching(self, kind: str, step: Step, *, alone: bool = False) -> Value | None:
        """With `alone`, a jump of another kind is an error, which is Tcl's to report."""
        before, outer = self.state, self._jumps
        self._jumps = []
        ends = [self.follow(step)]
        ends += [jump.state for jump in self._jumps if jump.kind == kind]
        others = [jump for jump in self._jumps if jump.kind != kind]
        for jump in others if alone else ():
            self.state = jump.state
            self.follow(self.end)
        self._jumps = outer if alone else [*outer, *others]
        return self._join(before, ends, bool(others) and not alone)

    def _join(
        self, before: PathState, ends: Iterable[PathState | None], some_jumped: bool
    ) -> Value | None:
        states = [state for state in ends if state]
        if not states:
            raise _PathEndedError
        tests = [all_of(state.reach[len(before.reach) :]) for state in states]
        joined = states[-1]
        for test, state in zip(tests[-2::-1], states[-2::-1], strict=True):
            joined = PathState(
                (),
                _merged_variables(test, state.of_main, joined.of_main),
                _merged_variables(test, state.of_procedure, joined.of_procedure),
                {
                    name: link
                    if (link := state.links.get(name)) == joined.links.get(name)
                    else None
                    for name in (*state.links, *joined.links)
                },
                merged(test, state.result, joined.result),
            )
        reach = (*before.reach, any_of(tests)) if some_jumped else before.reach
        self.state = replace(joined, reach=reach)
        return joined.result


def _merged_variables(test: Expression, yes: Variables, no: Variables) -> Variables:
    return {name: merged(test, yes.get(name), no.get(name)) for name in {**yes, **no}}
