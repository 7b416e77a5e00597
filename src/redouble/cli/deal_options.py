"""The command line of `redouble deal`."""

from argparse import Namespace

from redouble.cli import scripts
from redouble.cli.auction_option import add_auction_options, check_auction_options
from redouble.cli.cluster_option import add_cluster_option
from redouble.cli.options import Options, whole_number
from redouble.cli.output_options import EXTENSIONS, add_output_options, chosen_outputs
from redouble.cli.resuming import add_resume_option
from redouble.cli.skipping import add_skip_option
from redouble.simulation.seating import Rotation


def deal_options(arguments: list[str]) -> Namespace:
    parser = Options(
        prog="redouble deal",
        description="Deal hands that fit a script in Dealer's language.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add(
        "scripts",
        nargs="*",
        metavar="SCRIPT",
        help="a script file, or - for standard input. Several are mixed, "
        "and each may have its share before it, as in 4:stayman.dl",
    )
    scripts.add_text_option(parser)
    add(
        "-n",
        dest="count",
        type=whole_number(1),
        help="how many deals (default: as the script says)",
    )
    add("--seed", type=whole_number(None), help="repeat a run")
    add(
        "--record-seed",
        action="store_true",
        help="write the seed in PBN files and handouts; whoever reads it can deal the whole set",
    )
    add(
        "-o",
        dest="outputs",
        action="append",
        default=[],
        metavar="FILE",
        help="write the deals to FILE, or to standard output with -; may be repeated. "
        f"The extension is one of {EXTENSIONS}",
    )
    add(
        "--input",
        metavar="FILE",
        help="take the deals from FILE, or from standard input with -, and keep those that fit",
    )
    add_skip_option(parser)
    add_auction_options(parser, "keep the deals whose book auction starts with these calls")
    scripts.add_run_options(parser)
    add_cluster_option(parser)
    add_resume_option(parser)
    _add_lesson_options(parser)
    add_output_options(parser)
    words = scripts.with_text_attached(arguments, ["-e", "--quota"])
    # Intermixed parsing would take what follows -- for options after all.
    end = words.index("--") if "--" in words else len(words)
    options = parser.parse_intermixed_args(words[:end])
    options.scripts += words[end + 1 :]
    _check(parser, options)
    options.files = chosen_outputs(options.outputs, options)
    options.rotation = Rotation.NONE
    if options.alternate or options.rotate:
        options.rotation = Rotation.BETWEEN_PARTNERS if options.alternate else Rotation.WITH_DEALER
    return options


def _add_lesson_options(parser: Options) -> None:
    add = parser.add_argument_group("lessons").add_argument
    add(
        "--rotate",
        action="store_true",
        help="turn the hands, so that the hand of the script's dealer is each board's dealer",
    )
    add(
        "--alternate",
        action="store_true",
        help="turn the hands between two partners only, who deal in turn",
    )
    add(
        "--quota",
        dest="quotas",
        action="append",
        default=[],
        metavar="[SHARE:]CONDITION",
        help="one kind of deal in a mix, such as 4:short_clubs; may be repeated",
    )
    add("--title", metavar="TEXT", help="the set's title, in place of the script's")


def _check(parser: Options, options: Namespace) -> None:
    has_text = options.text is not None
    check_auction_options(parser, options)
    needs_none = options.quotas or options.auction
    if (options.scripts and has_text) or not (options.scripts or has_text or needs_none):
        parser.error("give either a script file or -e TEXT")
    if options.quotas and len(options.scripts) > 1:
        parser.error(
            f"--quota goes with one script, but '{options.scripts[1]}' would be a second. "
            "Each kind needs a --quota of its own, in one word, as in: --quota 4:void"
        )
    if options.input == "":
        parser.error("--input needs a file's name")
    if options.skipper and not options.input:
        parser.error("--skip-bad is for the boards of --input FILE")
