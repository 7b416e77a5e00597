"""`redouble dealer`: Dealer's flags, and Dealer's output."""

import io
import re
import sys
import time
from argparse import SUPPRESS, Namespace
from contextlib import AbstractContextManager, ExitStack
from itertools import pairwise
from pathlib import Path
from typing import TextIO

from redouble import __version__
from redouble.bridge.boards import Vulnerability
from redouble.bridge.errors import InputError
from redouble.cli.messages import tell
from redouble.cli.options import scripts
from redouble.cli.options.parser import OptionParser, thread_count, whole_number
from redouble.cli.progress import DealerMeter, Meter
from redouble.cli.watching import clear_of, verdict, watch
from redouble.formats.atomic import log_file, whole_text_file
from redouble.generator.run import Run, StopReason
from redouble.languages.dealer.printing import Printer, event_name
from redouble.languages.dealer.reports import closing_lines, report
from redouble.languages.dealer.running import SWAPS, RunRequest, limits, locating_faults, start_run
from redouble.languages.dealer.script import Print, PrintLayout, Script
from redouble.languages.dealer.solving_warnings import warn_of_long_solving, warn_of_par_on_boards

_LIBRARY_FOLDERS = (".", "..", "../..")
_WITH_VALUE = (
    "-g",
    "-p",
    "-s",
    "-t",
    "-l",
    "-C",
    "-P",
    "-M",
    "-R",
    "--threads",
    "--effort",
    "--param",
)
_SWAP_FLAGS = {
    0: "no swapping (the default)",
    2: "follow each shuffle with East and West swapped",
    3: "follow each shuffle with the five other orders of East, South and West",
}


def _options(arguments: list[str]) -> Namespace:
    parser = OptionParser(
        prog="redouble dealer",
        description="Run a script as Dealer would, with Dealer's output.",
        epilog="DealerV2's -0 TEXT to -9 TEXT are read as --param.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    count = whole_number(0)
    add("script", nargs="?", metavar="SCRIPT", help="default: standard input")
    add("ignored", nargs="?", help=SUPPRESS)
    add("-g", dest="generate", type=count, metavar="N", help="stop after N shuffles")
    add("-p", dest="produce", type=count, metavar="N", help="stop after N matching deals")
    add("-s", dest="seed", type=whole_number(None), metavar="N", help="the seed")
    add(
        "-t",
        dest="seconds",
        type=whole_number(0, 10**9),
        metavar="N",
        help="stop if nothing matches in N seconds",
    )
    add("-l", dest="record", type=count, metavar="N", help="read library.dat from deal N on")
    add(
        "-e",
        dest="every_layout",
        action="store_true",
        help="try every layout of the two unknown hands",
    )
    add("-v", action="count", default=0, help="turn the closing statistics off")
    add("-q", action="count", default=0, help="suppress printpbn")
    add("-m", action="count", default=0, help="show a progress meter")
    add("-u", action="store_true", help="no effect, as in Dealer: ranks are in upper case")
    for ways, summary in _SWAP_FLAGS.items():
        add(f"-{ways}", dest="swapping", action="store_const", const=ways, default=0, help=summary)
    add(
        "-C",
        dest="csv",
        metavar="FILE",
        help="append csvrpt's rows to FILE; w:FILE starts it afresh",
    )
    add(
        "-P",
        dest="par_vulnerability",
        type=whole_number(0, 3),
        metavar="N",
        help="who is vulnerable for par: 0 nobody, 1 NS, 2 EW, 3 both",
    )
    add("-M", type=whole_number(1, 2), metavar="N", help="no effect: only what is needed is solved")
    add(
        "-R",
        dest="threads",
        type=thread_count,
        default=SUPPRESS,
        metavar="N",
        help="the same as --threads",
    )
    add("-V", action="store_true", help="print the version")
    scripts.add_run_options(parser)
    options = parser.parse_intermixed_args(_spelt_out(arguments))
    if options.ignored is not None:
        tell(f"warning: only one script is read; '{options.ignored}' is ignored")
    modes = [options.every_layout, options.record is not None, options.swapping != 0]
    if sum(modes) > 1:
        parser.error("-e, -l and swapping each choose the deals: give only one")
    return options


def _spelt_out(arguments: list[str]) -> list[str]:
    """Rewrites `-s -5` and DealerV2's `-1 TEXT`. Dealer's own -0, -2 and -3 take no text, so what
    follows one of those counts as text only if it cannot be the script."""
    has_parameters = any(re.fullmatch("-[14-9]", word) for word in arguments)
    has_script = any(
        _is_file(word) and before not in _WITH_VALUE for before, word in pairwise(["", *arguments])
    )
    words, spelt = list(reversed(arguments)), []
    while words:
        word = words.pop()
        if words and re.fullmatch("-[a-zA-Z0-9]*[gpstl]", word) and re.match("-[0-9]", words[-1]):
            word += words.pop()
        elif words and re.fullmatch("-[0-9]", word):
            could_be_text = not words[-1].startswith("-") and not _is_file(words[-1])
            if word[1] not in "023" or (could_be_text and (has_parameters or has_script)):
                word = f"--param={word[1]}={words.pop()}"
        spelt.append(word)
    return spelt


def _is_file(word: str) -> bool:
    try:
        return Path(word).exists()
    except OSError:
        return False


def main(arguments: list[str]) -> int:
    started = time.monotonic()
    options = _options(arguments)
    if options.V:
        print(f"Version info....\nRedouble {__version__}, standing in for Dealer")
        return 0
    name, decoded = scripts.read_script(options.script)
    script = scripts.parse(name, decoded.text, dict(options.param))
    request = _request(script, options)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Dealer copies a label's bytes from the script.
        encoding = None if sys.stdout.isatty() else decoded.encoding
        errors = "surrogateescape" if encoding == "utf-8" else "replace"
        sys.stdout.reconfigure(encoding=encoding, errors=errors)

    prints = script.print_actions(without=PrintLayout.PBN if options.q % 2 else None)
    if any(action.layout is PrintLayout.PBN for action in prints):
        warn_of_par_on_boards(script, request)
    run = _deal(script, request, prints, options, started)

    # In Dealer, each board that printpbn prints has the effect of another -v.
    switches = options.v + run.produced * sum(action.layout is PrintLayout.PBN for action in prints)
    if switches % 2 == 0:
        seconds = time.monotonic() - started
        sys.stdout.write(closing_lines(run.generated, run.produced, request.seed, seconds))
    elif options.seed is None and script.seed is None:
        tell(f"Initial random seed {request.seed}")
    _remark_on_ending(run, options)
    return verdict(run)


def _request(script: Script, options: Namespace) -> RunRequest:
    seed = script.chosen_seed(options.seed)
    if options.every_layout:
        # As in Dealer, the script's own limits do not cut the list short.
        produce, generate = options.produce or None, options.generate or None
    else:
        produce, generate = limits(
            options.produce or script.produce,
            options.generate or script.generate,
            prints=script.prints,
        )
    if not (produce or options.generate or options.every_layout) and options.record is None:
        warn_of_long_solving(script, "-p COUNT")
    return RunRequest(
        # Dealer prints a negative seed as unsigned.
        seed if seed >= 0 else seed % 2**64,
        produce,
        generate,
        swaps=SWAPS[options.swapping],
        every_layout=options.every_layout,
        library=None if options.record is None else (_library(), options.record),
        par_vulnerability=dict(enumerate(Vulnerability)).get(options.par_vulnerability),
        effort=options.effort,
    )


def _library() -> Path:
    for folder in _LIBRARY_FOLDERS:
        if (path := Path(folder, "library.dat")).is_file():
            return path
    raise InputError("-l reads library.dat, which is not in this folder or the two above it")


def _deal(
    script: Script, request: RunRequest, prints: list[Print], options: Namespace, started: float
) -> Run:
    meter = DealerMeter() if options.m % 2 else Meter()
    # The tag would carry a secret seed into every copy of a board.
    is_secret = options.seed is None and script.seed is None
    event = event_name(options.script, None if is_secret else request.seed)
    with ExitStack() as stack:
        csv_out = stack.enter_context(_csv_file(options.csv)) if options.csv else None
        printer = stack.enter_context(Printer(script, prints, sys.stdout, event, csv_out=csv_out))
        run = start_run(script, request, clear_of(meter, printer.print_deals) if prints else None)
        scripts.show_warnings(script)
        if options.explain:
            from redouble.reports.explain import explanation

            tell(explanation(script, run.source))
        with locating_faults():
            watch(
                run, options.threads, meter, started + options.seconds if options.seconds else None
            )
        for action in script.actions:
            if not isinstance(action, Print):
                sys.stdout.write(report(action, run.statistics, run.produced))
            elif action.layout is PrintLayout.BY_SEAT:
                printer.print_by_seat(action)
    return run


def _csv_file(name: str) -> AbstractContextManager[TextIO]:
    path = Path(name.removeprefix("w:"))
    return whole_text_file(path) if name.startswith("w:") else log_file(path, "a")


def _remark_on_ending(run: Run, options: Namespace) -> None:
    if options.every_layout and (options.produce or options.generate):
        tell("warning: -p and -g cut -e's list short, and its first layouts are no fair sample")
    elif run.ending is StopReason.EXHAUSTED and not run.produced:
        tell(f"warning: none of the {run.generated:,} deals generated matched the condition")
