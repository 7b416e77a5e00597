"""`--skip-bad`, for the commands that read files of boards."""

from redouble.bridge.errors import InputError
from redouble.bridge.wording import counted
from redouble.cli.messages import tell
from redouble.cli.options.parser import OptionParser


class Skipper:
    """Reports and counts the damaged boards, with --skip-bad."""

    def __init__(self) -> None:
        self.count = 0

    def __call__(self, error: InputError) -> None:
        self.count += 1
        tell(f"warning: {error}; the board is skipped")

    def tell_count(self) -> None:
        if self.count:
            tell(f"{counted(self.count, 'bad board')} skipped.")


def add_skip_option(parser: OptionParser) -> None:
    parser.add_argument(
        "--skip-bad",
        action="store_const",
        const=Skipper(),
        dest="skipper",
        help="report and count the file's damaged boards, and go on",
    )
