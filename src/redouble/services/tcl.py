"""Runs Tcl scripts as Deal would, and writes their deals to standard output."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from typing import NamedTuple

from redouble.generator.seeds import fresh_seed
from redouble.languages.tcl.program import Exit, Program


class TclFile(NamedTuple):
    """A script to read. One that is run as a program has `arguments`."""

    path: str
    arguments: list[str] | None = None


class TclText(NamedTuple):
    """Code from the command line, and the flag that errors name it by."""

    code: str
    flag: str


def run_tcl(
    steps: Iterable[TclFile | TclText | int],
    count: int | None,
    *,
    threads: int,
    on_one_line: bool,
    verbose: bool,
    trusts_tables: bool,
    listening: Callable[[Callable[[BaseException], None]], AbstractContextManager[None]],
) -> int:
    """Takes the steps in order, where a number is a seed, and then writes `count` deals, if any.
    Gives the script's exit status.

    Tcl calls no Python while it runs, so there is no `progress`. Instead the run takes place
    inside `listening`, which is given a function that ends it with an error, from any thread.
    """
    program = Program(fresh_seed(), threads)
    program.supply.trusts_tables = trusts_tables
    try:
        with listening(program.tcl.end_with), program.running():
            for step in steps:
                if isinstance(step, TclFile):
                    program.run_file(*step)
                elif isinstance(step, TclText):
                    program.run_text(*step)
                else:
                    program.seed(step)
            if count is not None:
                program.write_deals(count, on_one_line=on_one_line, verbose=verbose)
    except Exit as ending:
        return ending.status
    return 0
