"""The `redouble` command. It imports a subcommand only to run it, to start quickly."""

import gc
import os
import signal
import sys
from contextlib import suppress
from importlib import import_module

from redouble import __version__
from redouble.bridge.errors import InputError, RedoubleError
from redouble.cli.messages import BAD_INPUT, FAILED, INTERRUPTED

_COMMANDS = {
    "deal": "deal hands that fit a script, as diagrams, statistics, files or handouts",
    "odds": "say how likely a condition is, or how a value is distributed",
    "solve": "play double dummy: tricks and par, or what each card of a position is worth",
    "bid": "give a hand's call, bid a file's boards, or explain an auction",
    "lead": "rank a hand's opening leads, from the auction",
    "compare": "rank calls, contracts, or strategies that depend on partner's hand",
    "play": "play out a file's contracts, with the robot in any or all seats",
    "plan": "find declarer's line, its chance, and the layouts on which it works",
    "suit": "find the best lines in one suit, and the chance of each number of tricks",
    "review": "find a player's mistakes, or the cards that cost a trick",
    "match": "play a duplicate match between two bidders, two robots or other programs",
    "join": "bid and play in one seat at another program's table",
    "convert": "copy boards from one file format to another",
    "serve": "start the web app, and open it in the browser",
    "dealer": "stand in for Dealer, with its flags and its output",
    "tcl": "stand in for Deal, with its flags, its Tcl scripts and its output",
    "gib": "stand in for GIB: bid and play a deal, solve double dummy, or describe an auction",
}
_USAGE = "\n".join(
    [
        "usage: redouble COMMAND [options]\n",
        *(f"  {name:8}{summary}" for name, summary in _COMMANDS.items()),
        "\n'redouble COMMAND --help' lists a command's options.",
    ]
)
_ABOUT = {
    **dict.fromkeys(["-h", "--help", "help"], _USAGE),
    **dict.fromkeys(["-V", "--version"], f"redouble {__version__}"),
}


def start() -> int:
    """The entry point: settings that are ours to make only because the process is ours."""
    # Planning multiplies only small matrices, and idle BLAS threads would spin on our cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Collecting during imports, and again on exit, is a tenth of a short run.
    gc.set_threshold(100_000)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) is signal.SIG_DFL:
        signal.signal(signal.SIGHUP, signal.default_int_handler)
    arguments, status = sys.argv[1:], 0
    if not _answered_at_once(arguments):
        from redouble.cli.console import take_over_streams

        take_over_streams()
        status = main(arguments)
    gc.freeze()
    return status


def _answered_at_once(arguments: list[str]) -> bool:
    """Importing the file guards would double the time of `--version` and `--help`."""
    if arguments and arguments[0] in _ABOUT:
        # `main` meets the same error, and reports it.
        with suppress(OSError):
            print(_ABOUT[arguments[0]], flush=True)
            return True
    return False


def main(arguments: list[str]) -> int:
    from redouble.cli.console import spell_plainly
    from redouble.formats.file_claims import claim_redirection, own_claims

    spell_plainly()
    with own_claims():
        claim_redirection(sys.stdout, "standard output")
        return _status_of(arguments)


def _status_of(arguments: list[str]) -> int:
    try:
        status = _dispatch(arguments)
        sys.stdout.flush()
    except RedoubleError as error:
        return _fail(error.report(), BAD_INPUT if isinstance(error, InputError) else FAILED)
    except KeyboardInterrupt:
        return _fail("Interrupted.", INTERRUPTED)
    except MemoryError:
        return _fail("error: out of memory", FAILED)
    except BrokenPipeError:
        # The reader has all it wants, as with `| head`.
        _discard_unwritten_output()
        return FAILED
    except OSError as error:
        _discard_unwritten_output()
        place = f"{error.filename}: " if error.filename else ""
        return _fail(f"error: {place}{error.strerror or error}", FAILED)
    return status


def _dispatch(arguments: list[str]) -> int:
    if not arguments:
        return _fail(_USAGE, BAD_INPUT)
    command, *options = arguments
    if command in _ABOUT:
        print(_ABOUT[command])
        return 0
    if command not in _COMMANDS:
        raise InputError(f"'{command}' is not a command\n{_USAGE}")
    status: int = import_module(f"redouble.cli.commands.{command}").main(options)
    return status


def _fail(message: str, status: int) -> int:
    print(message, file=sys.stderr)
    return status


def _discard_unwritten_output() -> None:
    """Else Python tries it again on exit, and prints a traceback."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
