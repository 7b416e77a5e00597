"""`redouble tcl`: Deal's flags, Deal's scripts, and Deal's output."""

import getopt
import os
import signal
import socket
import threading
from argparse import ArgumentTypeError
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import product

from redouble.bridge.cards import HAND_SIZE, Seat
from redouble.bridge.errors import InputError
from redouble.cli.messages import INTERRUPTED, tell
from redouble.cli.options.parser import thread_count, whole_number
from redouble.parallel.executor import available_cores
from redouble.services.tcl import TclFile, TclText, run_tcl

_HELP = """\
usage: redouble tcl [options] [COUNT]

Run Tcl scripts as Deal 3.1 would, and write COUNT deals (default: 10).
A script is a program, and runs with your rights.

options, which take effect in the order given:
  -i FILE       read a script, or an output format such as format/pbn
  -e TEXT       run Tcl
  -I 'FORMAT ARGUMENTS'
                take deals from line, ddline, pbn, giblib, symmetric, smartstack or input/FORMAT.tcl
  -f            the same as -I line
  -N, -E, -S, -W 'AK52 - KQ72 A6542'
                give a seat its hand
  -s, --seed N  the seed
  -l            write each deal on one line
  -v            say how many tries each deal took
  -t            list the 560 shapes, and stop
  -x FILE [ARGUMENT ...]
                run a script with those arguments, and stop
  --trust-tables
                use the double-dummy tables that the input stores, instead of solving
  --threads N   draw deals on N threads (default: every core)
  -h, --help    show this"""
_SHORT, _LONG = "lvVtfhe:i:I:s:x:N:E:S:W:", ["help", "seed=", "threads=", "trust-tables"]
_DEFAULT_COUNT, _MAX_COUNT = 10, 2**62
_SECONDS_TO_UNWIND = 2.0

Flags = list[tuple[str, str]]


def main(arguments: list[str]) -> int:
    flags, rest = _read(arguments)
    given = dict(flags)
    if "-h" in given or "--help" in given:
        print(_HELP)
        return 0
    if "-t" in given:
        print(_shape_table())
        return 0
    threads = _number(given.get("--threads", str(available_cores())), thread_count, "--threads")
    return run_tcl(
        _steps(flags, rest),
        None if "-x" in given else _count(rest),
        threads=threads,
        on_one_line="-l" in given,
        verbose="-v" in given or "-V" in given,
        trusts_tables="--trust-tables" in given,
        listening=_hearing_interrupts,
    )


def _read(arguments: list[str]) -> tuple[Flags, list[str]]:
    """What follows `-x FILE` is the script's own."""
    flags: Flags = []
    others: list[str] = []
    words = list(reversed(arguments))
    while words and "-x" not in dict(flags):
        word = words.pop()
        if word == "--":
            break
        try:
            found, other = _one_flag(word, words)
        except getopt.GetoptError as error:
            raise InputError(f"{error}\n'redouble tcl --help' lists the options.") from None
        flags += found
        others += other
    if words[-1:] == ["--"]:
        words.pop()
    return flags, [*others, *reversed(words)]


def _one_flag(word: str, following: list[str]) -> tuple[Flags, list[str]]:
    """It takes the next word only if it needs a value."""
    try:
        return getopt.getopt([word], _SHORT, _LONG)
    except getopt.GetoptError:
        if not following:
            raise
        return getopt.getopt([word, following.pop()], _SHORT, _LONG)


def _count(words: list[str]) -> int:
    if len(words) > 1 or (words and not words[0][:1].isdigit()):
        extra = next((word for word in words if not word[:1].isdigit()), words[-1])
        raise InputError(f"'{extra}' is neither an option nor the one count. A script needs -i")
    return (
        min(_number(words[0], whole_number(0), "the count"), _MAX_COUNT)
        if words
        else _DEFAULT_COUNT
    )


def _number(text: str, read: Callable[[str], int], what: str) -> int:
    try:
        return read(text)
    except ArgumentTypeError as error:
        raise InputError(f"{what}: {error}") from None


def _steps(flags: Flags, rest: list[str]) -> Iterator[TclFile | TclText | int]:
    for flag, value in flags:
        if flag in ("-s", "--seed"):
            yield _number(value, whole_number(None), flag)
        elif flag in ("-i", "-x"):
            yield TclFile(value, rest if flag == "-x" else None)
        elif flag == "-e":
            yield TclText(value, flag)
        elif flag in ("-I", "-f"):
            yield TclText(f"deal::input {value if flag == '-I' else 'line'}", flag)
        elif flag[1:] in tuple("NESW"):
            yield TclText(f"{Seat.parse(flag[1]).name.lower()} is {value}", flag)


def _shape_table() -> str:
    three_suits = (
        each for each in product(range(HAND_SIZE + 1), repeat=3) if sum(each) <= HAND_SIZE
    )
    return "\n".join(
        f"{number:3} :" + "".join(f"{length:3}" for length in (*lengths, HAND_SIZE - sum(lengths)))
        for number, lengths in enumerate(three_suits)
    )


@contextmanager
def _hearing_interrupts(end_with: Callable[[BaseException], None]) -> Iterator[None]:
    """Python handles no signal while Tcl runs, so a thread hears Ctrl-C and stops Tcl."""
    heard, sent = socket.socketpair()
    sent.setblocking(False)
    has_ended = threading.Event()

    def listen() -> None:
        if not heard.recv(1):
            return
        end_with(KeyboardInterrupt())
        # Tcl cannot be stopped while it waits for input, or for another program.
        if not has_ended.wait(_SECONDS_TO_UNWIND):
            tell("Interrupted.")
            os._exit(INTERRUPTED)

    listener = threading.Thread(target=listen, daemon=True)
    previous = signal.set_wakeup_fd(sent.fileno(), warn_on_full_buffer=False)
    listener.start()
    try:
        yield
    finally:
        has_ended.set()
        signal.set_wakeup_fd(previous)
        sent.close()
        listener.join()
        heard.close()
