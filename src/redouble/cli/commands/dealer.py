"""`redouble dealer`: Dealer's flags, and Dealer's output."""

import re
import sys
import time
from argparse import SUPPRESS, Namespace
from contextlib import AbstractContextManager, ExitStack, closing
from itertools import pairwise
from pathlib import Path
from typing import TextIO

from redouble import __version__
from redouble.bridge.boards import Vulnerability
from redouble.cli.console import encode_output_as
from redouble.cli.messages import FAILED, INTERRUPTED, tell
from redouble.cli.options import scripts
from redouble.cli.options.parser import (
    MAX_THREADS,
    OptionParser,
    add_number,
)
from redouble.cli.progress import SearchNotice, watching
from redouble.formats.atomic import log_file, whole_text_file
from redouble.parallel.executor import Executor
from redouble.parallel.progress import Progress
from redouble.reports.dealer import DealerPrinter, closing_lines
from redouble.services.dealer import DealerOptions, DealerRun, StopReason, run_dealer
from redouble.services.scripts import Script, parse, read_script, warn_of_unused

_WITH_VALUE = (*(f"-{flag}" for flag in "gpstlCPMR"), "--threads", "--effort", "--param")
_SWAP_FLAGS = {
    0: "no swapping (the default)",
    2: "follow each shuffle with East and West swapped",
    3: "follow each shuffle with the five other orders of East, South and West",
}


def _options(arguments: list[str]) -> Namespace:
    parser = OptionParser(
        "dealer",
        "Run a script as Dealer would, with Dealer's output.",
        epilog="DealerV2's -0 TEXT to -9 TEXT are read as --param.",
    )
    add = parser.add_argument
    add("script", nargs="?", metavar="SCRIPT", help="default: standard input")
    add("ignored", nargs="?", help=SUPPRESS)
    add_number(parser, "-g", "stop after N shuffles", 0, dest="generate")
    add_number(parser, "-p", "stop after N matching deals", 0, dest="produce")
    add_number(parser, "-s", "the seed", None, dest="seed")
    add_number(parser, "-t", "stop if nothing matches in N seconds", 0, 10**9, dest="seconds")
    add_number(parser, "-l", "read library.dat from deal N on", 0, dest="record")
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
    who = "who is vulnerable for par: 0 nobody, 1 NS, 2 EW, 3 both"
    add_number(parser, "-P", who, 0, 3, dest="par_vulnerability")
    add_number(parser, "-M", "no effect: only what is needed is solved", 1, 2)
    add_number(
        parser, "-R", "the same as --threads", 1, MAX_THREADS, dest="threads", default=SUPPRESS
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
    text = read_script("-" if options.script is None else options.script)
    script = parse(text, dict(options.param), tell)
    warn_of_unused(dict(options.param), text.text, tell)
    # Dealer copies a label's bytes from the script.
    encoding = None if sys.stdout.isatty() else text.encoding
    encode_output_as(encoding, "surrogateescape" if encoding == "utf-8" else "replace")

    is_seed_secret = options.seed is None and script.seed is None
    dealt = _deal(script, options, started, is_seed_secret)
    # In Dealer, each board that printpbn prints has the effect of another -v.
    if (options.v + dealt.pbn_boards) % 2 == 0:
        sys.stdout.write(closing_lines(dealt.run, dealt.seed, time.monotonic() - started))
    elif is_seed_secret:
        tell(f"Initial random seed {dealt.seed}")
    return _status(dealt, options)


def _deal(script: Script, options: Namespace, started: float, is_seed_secret: bool) -> DealerRun:
    chosen = DealerOptions(
        seed=options.seed,
        produce=options.produce,
        generate=options.generate,
        deadline=started + options.seconds if options.seconds else None,
        swapping=options.swapping,
        every_layout=options.every_layout,
        library_record=options.record,
        par_vulnerability=dict(enumerate(Vulnerability)).get(options.par_vulnerability),
        prints_pbn=options.q % 2 == 0,
        effort=options.effort,
    )
    with ExitStack() as opened:
        executor = opened.enter_context(Executor(options.threads))
        with watching(SearchNotice(_Meter() if options.m % 2 else None)) as watch:
            dealt = run_dealer(script, chosen, executor=executor, progress=watch, warn=tell)
            csv_out = opened.enter_context(_csv_file(options.csv)) if options.csv else None
            # PBN's Event tag would carry a secret seed into every copy of a board.
            seed = None if is_seed_secret else dealt.seed
            printer = DealerPrinter(
                script, dealt.prints, sys.stdout, path=options.script, seed=seed, csv_out=csv_out
            )
            opened.enter_context(printer)
            if options.explain:
                from redouble.reports.explain import explanation

                tell(explanation(script, dealt.run.source))
            for batch in opened.enter_context(closing(dealt.deals)):
                if sys.stdout.isatty():
                    watch.hide()
                printer.print_deals(batch)
        printer.print_results(dealt.run)
    return dealt


def _csv_file(name: str) -> AbstractContextManager[TextIO]:
    path = Path(name.removeprefix("w:"))
    return whole_text_file(path) if name.startswith("w:") else log_file(path, "a")


class _Meter:
    """Dealer's -m."""

    def __init__(self) -> None:
        self._percent: int | None = None

    def __call__(self, progress: Progress) -> None:
        if (percent := int(100 * (progress.share or 0))) != self._percent:
            self._percent = percent
            print(f"Calculating... {percent:2}% complete", end="\r", file=sys.stderr, flush=True)

    def hide(self) -> None:
        if self._percent is not None:
            self._percent = None
            print(" " * 38, end="\r", file=sys.stderr, flush=True)


def _status(dealt: DealerRun, options: Namespace) -> int:
    """The exit status. Says why, if the run was cut short."""
    run = dealt.run
    if options.every_layout and (options.produce or options.generate):
        tell("warning: -p and -g cut -e's list short, and its first layouts are no fair sample")
    elif run.stop_reason is StopReason.EXHAUSTED and not run.produced:
        tell(f"warning: none of the {run.generated:,} deals generated matched the condition")
    if run.stop_reason is StopReason.CANCELLED:
        tell(f"Interrupted. The {run.produced:,} deals produced so far are kept.")
        return INTERRUPTED
    if run.stop_reason is StopReason.GAVE_UP:
        tell(f"error: {run.why_it_gave_up()}")
        return FAILED
    if run.stop_reason is StopReason.TIMED_OUT:
        tell("error: no deal matched within the time that -t allows.")
        return FAILED
    return 0
