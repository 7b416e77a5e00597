"""What the code that still runs could notice of the deals that lifting skips."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache

from redouble.languages.tcl.interpreter import Interpreter
from redouble.languages.tcl.lifting.footprints import Prover
from redouble.languages.tcl.lifting.harmless_commands import walk
from redouble.languages.tcl.lifting.numbers import Number
from redouble.languages.tcl.lifting.paths import Departure, Fate
from redouble.languages.tcl.lifting.syntax import CannotLiftError, Parser
from redouble.languages.tcl.lifting.texts import SOME_PLAIN, Texts, either, made_from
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
