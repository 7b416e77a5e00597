"""One run of Deal: scripts are read in order, and then the deals are written."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from redouble.bridge.errors import InputError, RedoubleError
from redouble.formats.text import warn
from redouble.languages.source import ScriptText
from redouble.languages.tcl import double_dummy, holding_procs, scoring
from redouble.languages.tcl.interpreter import Interpreter, TclError
from redouble.languages.tcl.script_files import LIBRARY, ScriptFiles
from redouble.languages.tcl.supply import Supply

_PRELUDE = ("control", "evaluators", "statistics", "inputs", "tricks", "lifting")
_IN_NEXT = re.compile(r'"(?:::)?(?:redouble::call_next (\S+)|(\S+)::next\b.*)"\n    \(reset line')


class Exit(BaseException):
    """The script's `exit`."""

    def __init__(self, status: int) -> None:
        self.status = status


class Program:
    """An interpreter set up as Deal's is, with its libraries and its supply of deals."""

    def __init__(self, seed: int, threads: int) -> None:
        self.tcl = tcl = Interpreter()
        self.supply = Supply(tcl, threads)
        self._files = ScriptFiles()
        tcl.define("exit", self._exit)
        tcl.define("::redouble::prepare_script", self._files.prepare)
        for module in (holding_procs, double_dummy, scoring):
            module.install(tcl)
        for name in _PRELUDE:
            tcl.call("source", "-encoding", "utf-8", (LIBRARY / f"{name}.tcl").as_posix())
        tcl.call("source", "/usr/share/deal/format/default")
        self.seed(seed)

    def seed(self, seed: int) -> None:
        self.tcl.call("::redouble::seed", str(seed))

    @contextmanager
    def running(self) -> Iterator[None]:
        """Errors are given their place in the script, and whatever was written is kept."""
        self.tcl.call("::redouble::open_output", _may_hold_output_back())
        try:
            try:
                yield
            except Exit:
                self._close()
                raise
            except BaseException:
                with suppress(TclError):
                    self._close()
                raise
            self._close()
        except TclError as error:
            raise self._explained(error) from None

    def run_file(self, name: str, arguments: list[str] | None = None) -> None:
        if arguments is not None:
            for variable, value in (("argv0", name), ("argv", arguments), ("argc", len(arguments))):
                self.tcl.call("set", f"::{variable}", value)
        self.tcl.call("source", name)

    def run_text(self, text: str, flag: str) -> None:
        """As given on the command line."""
        name = flag
        while name in self._files.sources:
            name += "'"
        self._files.sources[name] = ScriptText(flag, text)
        self.tcl.call("::redouble::evaluate", text, name)

    def write_deals(self, count: int, *, on_one_line: bool, verbose: bool) -> None:
        self.supply.counts_tries = verbose
        writer = "write_deal_compact" if on_one_line else "write_deal"
        self.tcl.call("set", "::redouble::writer", writer)
        try:
            self.tcl.call("::redouble::deal_all", count, writer, verbose)
        except TclError as error:
            # An input format may tell of its end with `error`. Tcl's own errors have a code.
            if error.code != "NONE" or not (found := _IN_NEXT.search(error.trace)):
                raise
            warn(f"the input {found[1] or found[2]} has ended: {error}")
        self.tcl.call("::redouble::finish")

    def _exit(self, status: str = "0") -> None:
        if not re.fullmatch(r"[-+]?\d{1,9}", status.strip()):
            raise InputError(f'expected integer but got "{status}"')
        raise Exit(int(status) % 256)

    def _close(self) -> None:
        self.supply.close()
        self.tcl.forget_ending()
        self.tcl.call("::redouble::close_output")

    def _explained(self, error: TclError) -> Exception:
        if error.code.startswith("POSIX EPIPE") and '"stdout"' in str(error):
            return BrokenPipeError()
        if error.code.startswith("POSIX ENOSPC"):
            return RedoubleError(str(error))

        from redouble.languages.tcl.error_places import located

        return located(error, self._files.sources, self.tcl)


def _may_hold_output_back() -> bool:
    """Not if someone is watching, or if errors go to the same place and would be out of order."""
    try:
        out, errors = sys.stdout.fileno(), sys.stderr.fileno()
        return not os.isatty(out) and not os.path.sameopenfile(out, errors)
    except (OSError, ValueError):
        return False
