"""One run of Deal: scripts are found and read in order, and then the deals are written."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from redouble.bridge.errors import InputError, RedoubleError
from redouble.formats.file_claims import claim_input
from redouble.formats.text import decode, warn
from redouble.languages.source import ScriptText
from redouble.languages.tcl import bridge_commands, holding_procs
from redouble.languages.tcl.interpreter import Interpreter, TclError
from redouble.languages.tcl.supply import Supply

_PRELUDE = ("control", "evaluators", "statistics", "inputs", "tricks", "lifting")
_IN_NEXT = re.compile(r'"(?:::)?(?:redouble::call_next (\S+)|(\S+)::next\b.*)"\n    \(reset line')

LIBRARY = Path(__file__).parent / "library"
_INSTALLED = "/usr/share/deal/"
# Debian installs Deal's ex/NAME.tcl in here, as ex/NAME.txt.
_INSTALLED_MANUAL = Path("/usr/share/doc/deal/html")
# Deal's own would run GIB, or put its input formats in the place of ours.
_ALWAYS_OURS = ("lib/gib.tcl", "lib/features.tcl")
_TCL_ENCODINGS = {"utf-8": "utf-8", "cp1252": "cp1252", "latin-1": "iso8859-1"}
_DEAL_FOLDERS = ("format/", "input/", "lib/", "ex/")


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
        holding_procs.install(tcl)
        bridge_commands.install(tcl)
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


class ScriptFiles:
    """The scripts that a run has read, by name."""

    def __init__(self) -> None:
        # The user's, and not ours, by the name that Tcl was given.
        self.sources: dict[str, ScriptText] = {}

    def prepare(self, name: str, sourced_from: str) -> tuple[str, str, str]:
        """The path, and its encoding for Tcl's `source`. If Tcl cannot read it, its text."""
        path = _found(name, sourced_from)
        if path.is_relative_to(LIBRARY):
            return path.as_posix(), "utf-8", ""
        shown = name if path == Path(name) else path.as_posix()
        claim_input(path, shown)
        try:
            data = path.read_bytes()
        except OSError as error:
            raise InputError(f"cannot read {shown}: {error.strerror}") from None
        text, encoding = decode(data, shown)
        text = text.partition("\x1a")[0]
        self.sources[shown] = ScriptText(shown, text)
        # UTF-16 has zero bytes, and a pipe gives its text only once.
        if b"\0" in data or not path.is_file():
            return shown, "", text
        return shown, _TCL_ENCODINGS[encoding], ""


def _found(name: str, sourced_from: str) -> Path:
    for path in _candidates(name, sourced_from):
        # Not Path.exists, which raises an error for a name that is too long.
        if os.path.exists(path):  # noqa: PTH110
            return path
    inside = name.removeprefix(_INSTALLED)
    hint = (
        ". If it is a file of Deal's, set DEAL_HOME to the folder that Deal is in"
        if inside.startswith(_DEAL_FOLDERS)
        else ""
    )
    raise InputError(f"cannot read {name}: there is no such file{hint}")


def _candidates(name: str, sourced_from: str) -> Iterator[Path]:
    given = Path(os.path.expanduser(name))  # noqa: PTH111
    inside = name.replace("\\", "/").removeprefix(_INSTALLED).removeprefix("./")
    is_deals = inside.startswith(_DEAL_FOLDERS) and ".." not in inside
    if inside in _ALWAYS_OURS or (is_deals and name.startswith(_INSTALLED)):
        yield LIBRARY / inside
    yield given
    if is_deals:
        yield LIBRARY / inside
    elif given.is_absolute():
        return
    yield Path(inside)
    if home := os.environ.get("DEAL_HOME"):
        yield Path(home, inside)
    if sourced_from and not Path(sourced_from).is_relative_to(LIBRARY):
        yield Path(sourced_from).parent / inside
    yield Path(_INSTALLED, inside)
    if inside.startswith("ex/") and inside.endswith(".tcl"):
        yield (_INSTALLED_MANUAL / inside).with_suffix(".txt")
