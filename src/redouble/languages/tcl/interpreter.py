"""The Tcl that `tkinter` carries, with the core's commands in it and a way to add Python's."""

from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NoReturn

from redouble import _native
from redouble.bridge.errors import InputError, RedoubleError

if TYPE_CHECKING:
    from redouble.bridge.tables import TrickTable

_VERSIONS = ("8.6", "8.7", "9.")
_HOW_TO_INSTALL = (
    "Install python3-tk on Debian and Ubuntu, python3-tkinter on Fedora, or python-tk with "
    "Homebrew. Python's own installers and conda include it. No other command needs it."
)
# A callback of tkinter's cannot raise a Tcl error with a message, so this does it.
_PYTHON_COMMANDS = """
namespace eval ::redouble {
    proc python args {
        lassign [call_python {*}$args] failed result
        if {$failed} {return -code error -errorcode REDOUBLE $result}
        return $result
    }
}
"""


class TclError(InputError):
    """An error that Tcl raised. `trace` and `code` are Tcl's errorInfo and errorCode."""

    def __init__(self, message: str, trace: str = "", code: str = "REDOUBLE") -> None:
        super().__init__(message)
        self.trace, self.code = trace, code


class Interpreter:
    """A Tcl interpreter that has Deal's commands."""

    def __init__(self) -> None:
        self._tk, self._failure = _start_tcl()
        self.session = _native.start_tcl_session(self._tk.interpaddr())
        self.deck = self.session.deck
        self.stored_tricks: Callable[[], TrickTable | None] = lambda: None
        self._functions: dict[str, Callable[..., object]] = {}
        self._ending: BaseException | None = None
        # To tell later whether a script has replaced one of Tcl's own commands.
        names = self.split(
            self._tk.eval("concat [info commands ::*] [info commands ::tcl::mathfunc::*]")
        )
        self.first_roles = {name: self.session.role_of(name) for name in names}
        self._tk.eval(_PYTHON_COMMANDS)
        self._tk.createcommand("::redouble::call_python", self._run_function)

    def define(self, name: str, function: Callable[..., object]) -> None:
        """A command that takes text. A RedoubleError from it is an ordinary Tcl error."""
        self._functions[name] = function
        self.call("interp", "alias", "", name, "", "::redouble::python", name)

    def call(self, *words: object) -> str:
        """A tuple or a list is passed as a Tcl list."""
        try:
            result: str = self._tk.call(*words)
        except self._failure as error:
            self._raise_any_ending()
            trace, code = (self._global(name) for name in ("errorInfo", "errorCode"))
            raise TclError(str(error), trace, code) from None
        self._raise_any_ending()
        return result

    def split(self, text: str) -> tuple[str, ...]:
        try:
            return tuple(self._tk.splitlist(text))
        except self._failure as error:
            raise TclError(str(error)) from None

    def hands(self) -> tuple[int, int, int, int]:
        north, east, south, west = self.deck.hands
        return north, east, south, west

    def end_with(self, error: BaseException) -> None:
        """From any thread: no `catch` holds the script back, and the caller gets the error."""
        self._ending = self._ending or error
        self.session.cancel()

    def fail(self, error: BaseException) -> NoReturn:
        """The same, from a command."""
        self.end_with(error)
        raise error

    def forget_ending(self) -> None:
        """So that what the script wrote can still be flushed."""
        self._ending = None
        with suppress(self._failure):
            self._tk.eval("list")

    def _raise_any_ending(self) -> None:
        if self._ending:
            raise self._ending from None

    def _global(self, name: str) -> str:
        try:
            return str(self._tk.call("set", f"::{name}"))
        except self._failure:
            return ""

    def _run_function(self, name: str, *words: str) -> tuple[bool, object]:
        function = self._functions[name]
        try:
            result = function(*words)
        except RedoubleError as error:
            return True, str(error)
        except BaseException as error:
            if isinstance(error, TypeError) and (usage := _usage_if_wrong(function, words)):
                return True, f'wrong # args: should be "{name.lstrip(":")}{usage.rstrip()}"'
            self.end_with(error)
            return True, ""
        return False, "" if result is None else result


def _start_tcl() -> tuple[Any, type[Exception]]:
    try:
        import tkinter
    except ImportError as error:
        raise RedoubleError(
            f"this needs Tcl, through Python's tkinter module ({error}).\n{_HOW_TO_INSTALL}"
        ) from None

    class PlainTcl(tkinter.Tk):
        def readprofile(self, baseName: str, className: str) -> None:  # noqa: N803
            """Runs none of the start-up files that Tk looks for in the home folder."""

    try:
        tk = PlainTcl(useTk=False).tk
    except tkinter.TclError as error:
        raise RedoubleError(f"Python's Tcl does not start: {error}\n{_HOW_TO_INSTALL}") from None
    tk.wantobjects(False)
    if not (version := tk.eval("info patchlevel")).startswith(_VERSIONS):
        raise RedoubleError(f"this needs Tcl 8.6 or 9, and Python's tkinter has Tcl {version}")
    return tk, tkinter.TclError


def _usage_if_wrong(function: Callable[..., object], words: tuple[str, ...]) -> str:
    """The function's parameters as Tcl shows them, if the words do not fit them."""
    from inspect import signature

    try:
        signature(function).bind(*words)
    except TypeError:
        shown = [
            f"?{each.name} ...?"
            if each.kind is each.VAR_POSITIONAL
            else (each.name if each.default is each.empty else f"?{each.name}?")
            for each in signature(function).parameters.values()
        ]
        return " " + " ".join(shown)
    return ""
