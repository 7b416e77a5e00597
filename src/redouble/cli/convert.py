"""`redouble convert`: boards from one format to others."""

from argparse import Namespace
from collections.abc import Iterator

from redouble.bridge.boards import Board
from redouble.bridge.errors import IllegalError
from redouble.cli.messages import counted, tell
from redouble.cli.options import Options
from redouble.cli.output_options import (
    EXTENSIONS,
    add_output_options,
    chosen_outputs,
    export_to,
    tell_losses,
)
from redouble.cli.skipping import add_skip_option
from redouble.formats.boards_file import read_boards
from redouble.formats.input_files import input_name
from redouble.formats.outputs import Outputs


def _options(arguments: list[str]) -> Namespace:
    parser = Options(
        prog="redouble convert",
        description="Copy boards into another format, and say what that cannot hold.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("input", metavar="IN", help="a file in any format that is read, or - for standard input")
    add(
        "output",
        nargs="?",
        metavar="OUT",
        help=f"the file to write, or - for standard output. Its extension is one of {EXTENSIONS}",
    )
    add(
        "-o",
        dest="outputs",
        action="append",
        default=[],
        metavar="FILE",
        help="another file to write; may be repeated",
    )
    add_skip_option(parser)
    parser.add_threads()
    add_output_options(parser)
    options = parser.parse_intermixed_args(arguments)
    if options.output is not None:
        options.outputs.insert(0, options.output)
    if not options.outputs:
        parser.error("give the file to write, such as set.lin, or - for standard output")
    return options


def main(arguments: list[str]) -> int:
    options = _options(arguments)
    with export_to(chosen_outputs(options.outputs, options), options) as export:
        export.finish(_boards(options, export.outputs))
    tell_losses(export)
    names = ", ".join(output.name for output in export.outputs.files)
    tell(f"{counted(export.outputs.count, 'board')} written to {names}.")
    if options.skipper:
        options.skipper.tell_count()
    return 0


def _boards(options: Namespace, outputs: Outputs) -> Iterator[Board]:
    name, is_empty = input_name(options.input), True
    for board in read_boards(options.input, partial=True, on_damage=options.skipper):
        if not (refusal := outputs.refusal(board)):
            is_empty = False
            yield board
        elif options.skipper:
            options.skipper(IllegalError(f"{name}: {refusal}"))
        else:
            raise IllegalError(f"{name}: {refusal}")
    if is_empty:
        raise IllegalError(f"{name} has no board that can be written")
