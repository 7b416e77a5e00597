"""What the commands share in writing files of boards."""

import argparse
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from functools import partial
from typing import TYPE_CHECKING

from redouble.bridge.errors import InputError
from redouble.bridge.wording import counted
from redouble.cli.messages import tell
from redouble.cli.options.parser import OptionParser
from redouble.cli.progress import Watch, watching
from redouble.formats.outputs import NoBoardsError, Output
from redouble.formats.registry import OUTPUT_FORMATS, format_for, format_named
from redouble.formats.writing import Style, paper_named, sheets_named
from redouble.parallel.executor import Executor
from redouble.parallel.progress import OnProgress, Progress

# These bring in the solver, which a run that writes no file may not need.
if TYPE_CHECKING:
    from redouble.parallel.checkpoint import Checkpoint
    from redouble.services.export import Export

EXTENSIONS = " ".join(target.extensions[0] for target in OUTPUT_FORMATS)


def add_board_outputs(parser: OptionParser, noun: str = "boards") -> None:
    parser.add_outputs(
        f"write the {noun} to FILE, or to standard output with -; may be repeated. "
        f"The extension is one of {EXTENSIONS}"
    )


def add_output_options(parser: OptionParser) -> None:
    add = parser.add_argument_group("output files").add_argument
    add("--to", metavar="FORMAT", help="the format of - and of a file whose extension names none")
    add(
        "--double-dummy", action="store_true", help="solve the boards, and add their tables and par"
    )
    add(
        "--sheets",
        metavar="KINDS",
        action="append",
        default=[],
        help="a handout's pages, with commas between: records (the default), seats, "
        "partnerships, N, E, S, W, NS, EW",
    )
    add("--paper", metavar="SIZE", help="a handout's paper: a4 (the default) or letter")
    add("--no-comments", action="store_true", help="leave out the boards' commentary")
    parser.add_trust_tables()


def chosen_outputs(paths: Iterable[str], options: argparse.Namespace) -> list[Output]:
    """Refuses an option that would do nothing, before any work is done."""
    outputs = [Output(path, format_for(path, options.to)) for path in paths]
    names = {output.target.name for output in outputs}
    if options.to and format_named(options.to).name not in names:
        raise InputError(
            f"--to {options.to} applies to no output: it is for - and for a file whose "
            "extension names no format"
        )
    if options.double_dummy and not outputs:
        raise InputError("--double-dummy needs a file to write, such as -o set.pdf")
    if (options.sheets or options.paper) and not names & {"html", "pdf"}:
        raise InputError("--sheets and --paper are for handouts: write a .pdf or .html file")
    _style(options, "")
    return outputs


def open_export(
    outputs: list[Output],
    options: argparse.Namespace,
    executor: Executor,
    *,
    origin: str = "",
    checkpoint: "Checkpoint | None" = None,
) -> "Export":
    """For a command that has `add_output_options`."""
    from redouble.services.export import Export

    return Export(
        outputs,
        _style(options, origin),
        executor=executor,
        comments=not options.no_comments,
        trusts_tables=options.trust_tables,
        checkpoint=checkpoint,
    )


def _style(options: argparse.Namespace, origin: str) -> Style:
    sheets = sheets_named(",".join(options.sheets or ["records"]))
    return Style(origin, paper_named(options.paper or "a4"), sheets, options.double_dummy)


def finish_files(export: "Export", *, in_haste: bool = False) -> bool:
    """Says what the files lack, and whether Ctrl-C is to blame. `in_haste` is for after one."""
    is_cut_short = write_files(export, partial(export.finish, in_haste=in_haste))
    return is_cut_short or (in_haste and not export.outputs.is_finished)


def write_files(export: "Export", finish: Callable[[OnProgress], int]) -> bool:
    """As `finish_files`, by a service that ends with `export.finish`.

    Until that service first reports its progress, Ctrl-C ends the command with no file written.
    """
    outputs = export.outputs
    watch: Watch | None = None
    try:
        with ExitStack() as stack:

            def progress(state: Progress) -> None:
                nonlocal watch
                watch = watch or stack.enter_context(watching(stops_searches=False))
                watch(state)

            left = finish(progress)
    except NoBoardsError as error:
        tell(f"No file is written, since {error}.")
        return bool(watch and watch.is_interrupted)
    for loss in outputs.losses():
        tell(f"warning: {loss}")
    if left:
        fate = "the files lack them" if outputs.needs_tricks else "they are written without tables"
        tell(f"Interrupted with {counted(left, 'board')} still to solve, so {fate}.")
    return left > 0 or outputs.is_cut_short


def tell_written(export: "Export", noun: str = "board") -> None:
    if export.outputs.is_finished:
        tell(f"{counted(export.outputs.count, noun)} written to {export.outputs.names}.")
