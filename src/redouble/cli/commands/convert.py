"""`redouble convert`: boards from one format to others, and from several files to one."""

import os
from argparse import Namespace
from contextlib import suppress
from pathlib import Path

from redouble.bridge.errors import InputError
from redouble.bridge.wording import counted
from redouble.cli.messages import INTERRUPTED, tell
from redouble.cli.options import output
from redouble.cli.options.parser import OptionParser, executor_for
from redouble.formats.input_files import claim_file_to_read, input_name
from redouble.formats.read import read_boards
from redouble.formats.reading import Detail
from redouble.services.boards import BoardFile
from redouble.services.convert import convert

_MOST_NAMED = 4


def _options(arguments: list[str]) -> Namespace:
    parser = OptionParser(
        "convert",
        "Copy boards into another format, or join several files into one, and say "
        "what the format cannot hold.",
        usage="redouble convert IN OUT [options]\n"
        "       redouble convert IN [IN ...] -o OUT [options]",
    )
    add = parser.add_argument
    add(
        "files",
        nargs="+",
        metavar="FILE",
        help="the files to read, in any format that is read; without -o, the last is the one to "
        "write. - is standard input or output",
    )
    parser.add_outputs(
        f"a file to write; may be repeated. Its extension is one of {output.EXTENSIONS}",
        metavar="OUT",
    )
    add("--join", action="store_true", help="read every FILE, and write only to -o")
    parser.add_skip_bad()
    parser.add_threads()
    output.add_output_options(parser)
    options = parser.parse_intermixed_args(arguments)
    if len(options.files) > 1 and not options.join and _ends_with_output(parser, options):
        options.outputs.insert(0, options.files.pop())
    if not options.outputs:
        parser.error("give the file to write, such as -o set.lin, or -o - for standard output")
    if options.files.count("-") > 1:
        parser.error("standard input can be read only once")
    return options


def _ends_with_output(parser: OptionParser, options: Namespace) -> bool:
    """A shell's pattern gives only files that exist, so the last may be one more to read."""
    *others, last = map(Path, options.files)
    is_there = os.path.lexists(last)
    is_new = str(last) in ("-", "/dev/stdout") or not is_there or last.is_char_device()
    if not options.outputs:
        if len(others) > 1 and not is_new:
            parser.error(f"{last} exists, so it may be one of the files to join: give -o OUT")
        return True
    if len(others) > 1:
        return False
    first, name = others[0], options.files[-1]
    is_alike = bool(last.suffix) and last.suffix.lower() == first.suffix.lower()
    # As in set.pbn and set.dup, but not monday/set.pbn and tuesday/set.pbn.
    stems = [Path(each).stem for each in options.outputs if Path(each).suffix != last.suffix]
    is_namesake = last.stem in stems or (last.stem == first.stem and not is_alike)
    if not is_new and (is_namesake or (not is_alike and _start_alike(first, last))):
        parser.error(
            f"{name} may be an earlier copy, so it is not clear whether to read or write it. "
            "To write it, put -o before it. To read it, add --join"
        )
    if is_alike and is_new and not is_namesake:
        parser.error(f"cannot read {name}: there is no such file. To write it, put -o before it")
    return is_new


def _start_alike(*files: Path) -> bool:
    """Whether their first deals are the same. A pipe can be read only once."""
    if not all(file.is_file() for file in files):
        return False
    with suppress(InputError):
        boards = [next(read_boards(file, detail=Detail.DEAL, partial=True)) for file in files]
        return len({board.deal for board in boards}) == 1
    return False


def main(arguments: list[str]) -> int:
    options = _options(arguments)
    for path in options.files:
        claim_file_to_read(path)
    outputs = output.chosen_outputs(options.outputs, options)
    with (
        executor_for(options) as executor,
        output.open_export(outputs, options, executor) as export,
    ):
        files = [BoardFile(path, skip=options.skipper, partial=True) for path in options.files]
        is_interrupted = output.write_files(
            export, lambda watch: convert(files, export, progress=watch)
        )
    if len(options.files) > 1:
        names = ", ".join(map(input_name, options.files))
        is_many = len(options.files) > _MOST_NAMED
        tell(f"Joined {counted(len(options.files), 'file') if is_many else names}.")
    output.tell_written(export)
    if options.skipper:
        options.skipper.tell_count()
    return INTERRUPTED if is_interrupted else 0
