"""Reads and sets variables on every path, and notes which globals that rests on."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from redouble.languages.tcl.interpreter import Interpreter, TclError
from redouble.languages.tcl.lifting.formulas import known
from redouble.languages.tcl.lifting.paths import Paths, Upvar
from redouble.languages.tcl.lifting.syntax import CannotLiftError
from redouble.languages.tcl.lifting.values import Value


class Variables:
    """A script's variables.

    The globals that are `changing` have no known value, and the `watched` may not be set.

    Globals go by their full names, and each element of an array is a variable by itself.
    `namespace` is that of the procedure being followed, if any.
    """

    def __init__(
        self, tcl: Interpreter, paths: Paths, changing: Collection[str], watched: Collection[str]
    ) -> None:
        self._tcl, self._paths = tcl, paths
        self._changing, self._watched = changing, watched
        self.namespace: str | None = None
        self.constants: set[str] = set()
        self.assigned: dict[str, list[Value]] = {}

    def read(self, name: str, key: str | None = None) -> Value:
        name = name if key is None else f"{name}({key})"
        state = self._paths.state
        if not (full_name := self._full_name(name)):
            return known(state.of_procedure.get(name))
        if full_name in state.of_main:
            return known(state.of_main[full_name])
        if full_name in self._changing or self._is_link(full_name):
            raise CannotLiftError
        self.constants.add(full_name)
        try:
            return self._tcl.call("set", full_name)
        except TclError:
            raise CannotLiftError from None

    def is_unset(self, name: str) -> bool:
        """Surely, which is known only of a procedure's own."""
        return not self._full_name(name) and name not in self._paths.state.of_procedure

    def write(self, name: str, value: Value) -> Value:
        state = self._paths.state
        if not (full_name := self._full_name(name)):
            _check_kind(name, state.of_procedure)
            self._paths.state = replace(state, of_procedure={**state.of_procedure, name: value})
            return value
        if self.namespace is not None or full_name in self._watched or self._is_link(full_name):
            raise CannotLiftError
        if full_name not in self.assigned:
            _check_kind(full_name, self.assigned)
            array, element = _split(full_name)
            is_array = bool(int(self._tcl.call("array", "exists", array)))
            exists = int(self._tcl.call("info", "exists", array))
            if "::" in array[2:] or array == "::env" or (exists and is_array != bool(element)):
                raise CannotLiftError
        self.assigned.setdefault(full_name, []).append(value)
        self._paths.state = replace(state, of_main={**state.of_main, full_name: value})
        return value

    def link(self, name: str, namespace: str) -> None:
        """For `global` and `variable`."""
        state = self._paths.state
        own = {_split(each)[0] for each in state.of_procedure}
        if "(" in name or "::" in name or name in own or self.namespace is None:
            raise CannotLiftError
        link = Upvar(f"{namespace}::{name}")
        self._paths.state = replace(state, links={**state.links, name: link})

    def _full_name(self, name: str) -> str | None:
        name, element = _split(name)
        if ":::" in name or (self.namespace and "::" in name and not name.startswith("::")):
            raise CannotLiftError
        if self.namespace is None or "::" in name:
            return "::" + name.removeprefix("::") + element
        if name not in (links := self._paths.state.links):
            return None
        if not (link := links[name]):
            raise CannotLiftError
        return link.full_name + element

    def _is_link(self, full_name: str) -> bool:
        return bool(int(self._tcl.call("::redouble::is_link", _split(full_name)[0])))


def _split(name: str) -> tuple[str, str]:
    """The variable, and any element of it in its brackets."""
    array, bracket, key = name.partition("(") if name.endswith(")") else (name, "", "")
    return array, bracket + key


def _check_kind(name: str, others: Iterable[str]) -> None:
    """Tcl fails if a variable is used both as an array and as a scalar."""
    array, element = _split(name)
    if any(each == array and bool(key) != bool(element) for each, key in map(_split, others)):
        raise CannotLiftError
